package source

import (
	"regexp"
	"strconv"
	"strings"
)

// maxPrefix is how many tokens a type or a constructor's name may take.
const maxPrefix = 64

// node is a number, a list in brackets, or some other expression.
type node struct {
	key         string // in a dictionary, or as a designator
	first, next int    // its first token, and the one after its last
	number      *number
	isList      bool
	open        int // a list's opening bracket
	items       []node
	// times is the count of a list that is written as [item; count] or [item] * count.
	times int
	// missing are the zeros that a list leaves out, after its items.
	missing []node
	pack    string // the function that a pair is written with, if it is missing or a bare zero
}

// number is the sign and digits of a whole number, without a suffix such as "i16" or ".0".
type number struct {
	start, end, line int
	value, now       int  // as it is written, and as it is to be
	implied          bool // it is a missing zero, and its text is that of another number
}

var wholeNumber = regexp.MustCompile(`^(0|[1-9](?:[_']?[0-9]){0,17})(?:\.0*)?_?(?:[iuf](?:8|16|32|64|size)|[fFdDlLuU]{0,3})$`)

// parser reads one definition.
type parser struct {
	*File
	tooDeep bool
}

func (p *parser) value(i, depth int) node {
	if n, next := p.numberAt(i); n != nil {
		return node{first: i, next: next, number: n}
	}
	open, ok := p.opening(i)
	if !ok || depth == MaxDepth {
		p.tooDeep = p.tooDeep || ok
		return node{first: i, next: i}
	}
	list := node{first: i, next: p.after(open), isList: true, open: open}
	for at, end := open+1, list.next-1; at < end; {
		key, start := p.key(at)
		item := p.value(start, depth+1)
		next := item.next
		if at == open+1 && p.is(next, ";") && next+2 == end && p.length(next+1) > 0 {
			list.items, list.times = []node{item}, p.length(next+1)
			return list
		}
		for next < end && !p.is(next, ",") {
			next = p.after(next)
		}
		if next != item.next {
			item = node{first: start, next: next}
		}
		item.key = key
		list.items, at = append(list.items, item), next+1
	}
	if len(list.items) == 1 && open == i && p.is(list.next, "*") && (p.is(open, "[") || p.is(list.next-2, ",")) {
		if list.times = p.length(list.next + 1); list.times > 0 {
			list.next += 2
		}
	}
	return list
}

func (f *File) numberAt(i int) (n *number, next int) {
	digits := i
	if f.is(i, "-", "+") {
		digits++
	}
	first, t := f.token(i), f.token(digits)
	if t.kind != numeral || digits > i && strings.Trim(string(f.text[first.end:t.start]), " \t") != "" {
		return nil, i
	}
	match := wholeNumber.FindStringSubmatch(f.spelling(digits))
	if match == nil {
		return nil, i
	}
	n = &number{start: int(first.start), end: int(t.start) + len(match[1]), line: int(t.line)}
	for _, c := range []byte(match[1]) {
		if isDigit(c) {
			n.value = 10*n.value + int(c-'0')
		}
	}
	if f.is(i, "-") {
		n.value = -n.value
	}
	n.now = n.value
	return n, digits + 1
}

// opening finds the bracket of a list that begins at token i, perhaps after a
// type or a constructor: S(, vec![, new int[]{, [64]int{, std::to_array<int>(.
func (f *File) opening(i int) (int, bool) {
	for at, steps := i, 0; steps < maxPrefix; steps++ {
		t, next := f.token(at), f.after(at)
		switch {
		case at > i && !f.continues(at) && !f.is(at, "{"):
			return 0, false
		case f.is(at, "<") && at > i:
			for next < at+maxPrefix && !f.is(next-1, ">") {
				next++
			}
		case t.kind == word || f.is(at, ".", "::", "&", "!"):
		case t.closer == 0:
			return 0, false
		case !f.is(at, "["):
			return at, true
		case at > i && !f.is(at-1, "!", "&"): // a length, or an index
		case f.continues(next) && (f.is(next, "[") || f.token(next).kind == word && !f.is(next, "as")): // a Go type
		default:
			return at, true
		}
		at = next
	}
	return 0, false
}

// key reads `P:`, `"P":`, `chess.PAWN:`, `[PAWN] =` or `.pawn =`, and returns
// the last name in it with the token that follows.
func (f *File) key(i int) (key string, next int) {
	at := i
	if f.is(at, "[") {
		at++
	}
	for ; at < i+maxPrefix; at++ {
		switch k := f.token(at).kind; {
		case k == word || k == quoted || k == numeral:
			key = strings.Trim(f.spelling(at), `"'`)
		case f.is(at, ":", "=", "=>") && key != "":
			return key, at + 1
		case f.is(at, ".", "::") || f.is(at, "]") && f.after(i) == at+1:
		default:
			return "", i
		}
	}
	return "", i
}

// initialiser finds where the value begins, if token i is a name that is being given one.
func (f *File) initialiser(i int) (int, bool) {
	at := i + 1
	switch {
	case f.is(i-1, "define") && f.is(i-2, "#"):
		return at, f.continues(at) || f.is(at, "{")
	case f.token(i).kind == quoted:
		return at + 1, f.is(at, ":")
	}
	for steps := 0; f.is(at, "[") && steps < maxPrefix; steps++ {
		at = f.after(at)
	}
	if f.is(at, "{") {
		return at, true
	}
	// A type can follow the name after a colon, or in Go without one.
	annotated := f.is(at, ":")
	for steps := 0; steps < maxPrefix && !f.is(at, "=", ":=") && f.continues(at); steps++ {
		inName := f.token(at).kind == word || steps > 0 && f.is(at, ".")
		inAnnotation := annotated && (f.token(at).kind == numeral || f.is(at, ":", "::", "[", "(", "&", "'", "<", ">"))
		if !inName && !inAnnotation {
			break
		}
		at = f.after(at)
	}
	return at + 1, f.is(at, "=", ":=")
}

// integerType finds the narrowest integer type that tokens first to last name.
func (f *File) integerType(first, last int) (name string, low, high int) {
	bits, unsigned := 0, false
	for i := first; i <= last; i++ {
		s := f.spelling(i)
		if match := sizedType.FindStringSubmatch(s); match != nil && f.token(i).kind == word {
			bits, _ = strconv.Atoi(match[2])
			name, unsigned = s, match[1] == "u" || match[1] == "U"
		} else if size, ok := namedTypes[s]; ok {
			name, bits = s, size
			unsigned = f.is(i-1, "unsigned") || s == "ushort" || s == "byte" && !strings.HasSuffix(f.Path, ".java")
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

var (
	sizedType  = regexp.MustCompile(`^([uU]|[isIS]|)(?:[iI]nt)?(8|16)(?:_t|Array)?$`)
	namedTypes = map[string]int{"char": 8, "byte": 8, "sbyte": 8, "short": 16, "ushort": 16}
)
