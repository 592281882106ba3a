package source

import (
	"math"
	"regexp"
	"strconv"
	"strings"
)

// Literal is a number as it is written, with its sign if it has one.
type Literal struct {
	// First is its first token, and Next the one after its last.
	First, Next int
	// Start and End span its sign and digits, without a suffix such as "i16".
	Start, End, Line int
	Suffix           string
	Value            float64
	// Decimals counts the digits after the point; 1.5e-3 has four.
	Decimals int
	// Decimal is false if it is written in base 2, 8 or 16.
	Decimal bool
	// Fraction says that it is written with a point or an exponent.
	Fraction bool
}

var decimal = regexp.MustCompile(`^((?:[0-9](?:[_']?[0-9])*)?(?:\.((?:_?[0-9])*))?(?:[eE]([-+]?[0-9]+))?)(['_]?[a-zA-Z]\w*)?$`)

// Literal reads the number that begins at token i, which may be a sign on the same line.
func (f *File) Literal(i int) (Literal, bool) {
	digits := i
	if f.Is(i, "-", "+") {
		digits++
	}
	first, t := f.Token(i), f.Token(digits)
	if t.Kind != Numeral || digits > i && strings.Trim(string(f.Text[first.End:t.Start]), " \t") != "" {
		return Literal{}, false
	}
	l := Literal{First: i, Next: digits + 1, Start: int(first.Start), End: int(t.End), Line: int(t.Line)}
	spelling := f.Spelling(digits)
	if len(spelling) > 1 && spelling[0] == '0' && strings.IndexByte("xXbBoO0123456789", spelling[1]) >= 0 && !strings.Contains(spelling, ".") {
		value, _ := strconv.ParseUint(strings.TrimRight(strings.ReplaceAll(spelling, "'", ""), "uUlLn"), 0, 64) // 0 if it has a longer suffix
		l.Value = float64(value)
	} else if !l.readDecimal(spelling) {
		return Literal{}, false
	}
	if f.Is(i, "-") && l.Value != 0 {
		l.Value = -l.Value
	}
	return l, true
}

func (l *Literal) readDecimal(spelling string) bool {
	match := decimal.FindStringSubmatch(spelling)
	if match == nil {
		return false
	}
	exponent, _ := strconv.Atoi(match[3]) // 0 if there is none
	l.Decimal, l.Fraction, l.Suffix = true, strings.ContainsAny(match[1], ".eE"), match[4]
	l.Decimals = max(len(strings.ReplaceAll(match[2], "_", ""))-exponent, 0)
	l.End -= len(l.Suffix)
	value, err := strconv.ParseFloat(strings.Map(withoutSeparators, match[1]), 64)
	l.Value = value
	return err == nil
}

func withoutSeparators(r rune) rune {
	if r == '_' || r == '\'' {
		return -1
	}
	return r
}

// Spell writes a value in the manner of a literal, to take the place of its sign and digits.
func (f *File) Spell(l Literal, value float64) string {
	if value == l.Value {
		return string(f.Text[l.Start:l.End])
	}
	text := strconv.FormatFloat(math.Abs(value), 'f', -1, 64)
	if l.Fraction { // it keeps its type, and its width if it can
		_, digits, _ := strings.Cut(text, ".")
		text = strconv.FormatFloat(math.Abs(value), 'f', max(len(digits), l.Decimals, 1), 64)
	}
	switch {
	case value < 0:
		return "-" + text
	case f.Text[l.Start] == '+':
		return "+" + text
	}
	return text
}

var (
	sizedType  = regexp.MustCompile(`^([uU]|[isIS]|)(?:[iI]nt)?(8|16)(?:_t|Array)?$`)
	namedTypes = map[string]int{"char": 8, "byte": 8, "sbyte": 8, "short": 16, "ushort": 16}
)

// NarrowType finds an integer type of 8 or 16 bits that tokens first to last
// name, and gives its limits. The name is "" if there is none.
func (f *File) NarrowType(first, last int) (name string, low, high int) {
	bits, unsigned := 0, false
	for i := first; i <= last; i++ {
		if f.Token(i).Kind != Word {
			continue
		}
		s := f.Spelling(i)
		if match := sizedType.FindStringSubmatch(s); match != nil {
			bits, _ = strconv.Atoi(match[2])
			name, unsigned = s, match[1] == "u" || match[1] == "U"
		} else if size, ok := namedTypes[s]; ok {
			name, bits = s, size
			unsigned = f.Is(i-1, "unsigned") || s == "ushort" || s == "byte" && f.Language != "Java"
		}
	}
	switch {
	case bits == 0:
		return "", 0, 0
	case unsigned:
		return name, 0, 1<<bits - 1
	}
	return name, -1 << (bits - 1), 1<<(bits-1) - 1
}
