package player

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/farsight/farsight/internal/sys/textfile"
)

// ReadParameters reads a file of parameters in any of these forms:
//
//	name, type, value, min, max, c_end, r_end   OpenBench's input
//	name, value                                 its output
//	Name,Curr,Start,Min,Max,C,C_end,R,R_end     its digest of a tune, whose Curr is the value
//	name, value, min, max, c_end, r_end         Fishtest's
//	{"name": {"value": 1, "min_value": 0, "max_value": 9, "step": 1}}   weather-factory's
//	{"name": 1}
//
// It skips empty lines, and remarks that begin with "#". As a spreadsheet saves it, the
// file may have a header that names its columns, and semicolons or tabs with decimal commas.
func ReadParameters(path string) ([]Parameter, error) {
	file, err := readParameterFile(path)
	return file.parameters, err
}

// RewriteParameters returns the text of a file of parameters with new values for some.
// All else stays as it is: the form, the other columns and the remarks.
func RewriteParameters(path string, values []Parameter) ([]byte, error) {
	file, err := readParameterFile(path)
	if err != nil {
		return nil, err
	}
	unwritten := map[string]Parameter{}
	for _, p := range values {
		unwritten[p.Key()] = p
	}
	var text []byte
	copied := 0
	for i, old := range file.parameters {
		p, isNew := unwritten[old.Key()]
		delete(unwritten, old.Key())
		if isNew && p.Text() != formatNumber(old.Value) {
			value := file.rows[i].numbers[0]
			text = append(text, file.text[copied:value.offset]...)
			text = append(text, file.marks.format(p, file.rows[i].separator)...)
			copied = value.offset + len(value.text)
		}
	}
	for _, p := range values {
		if _, left := unwritten[p.Key()]; left {
			return nil, fmt.Errorf("%s no longer has %.60s", path, p.Name)
		}
	}
	text = append(text, file.text[copied:]...)
	saved, err := os.ReadFile(path) // with its own line ends
	if bytes.Contains(saved, []byte("\r\n")) {
		text = bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
	}
	return text, err
}

// parameterText is a file that has been read.
type parameterText struct {
	text       string
	rows       []parameterRow
	parameters []Parameter // one for each row
	marks      decimalMarks
}

// A parameterRow is a parameter as its file spells it.
type parameterRow struct {
	line       int
	name, kind string
	numbers    []field // the value alone, or with min, max, c_end and r_end
	separator  rune
	isDigest   bool
}

// A field is a piece of a file's text.
type field struct {
	text   string
	offset int
}

func readParameterFile(path string) (f parameterText, err error) {
	const mostBytes = 16 << 20
	file, err := textfile.Open(path, nil)
	if err != nil {
		return f, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, mostBytes+1))
	if err != nil {
		return f, fmt.Errorf("%s: %w", path, err)
	}
	if len(content) > mostBytes {
		return f, fmt.Errorf("%s is larger than the limit of %d MiB for a file of parameters", path, mostBytes>>20)
	}
	f.text = string(content)
	readRows := parameterLines
	if strings.HasPrefix(strings.TrimSpace(f.text), "{") {
		readRows = parameterObject
	}
	var line int
	if f.rows, line, err = readRows(f.text); err != nil {
		return parameterText{}, fmt.Errorf("%s:%d: %w", path, line, err)
	}
	if len(f.rows) == 0 {
		return f, fmt.Errorf("%s holds no parameter; write lines of %s", path, strings.Join(parameterColumns, ", "))
	}
	f.marks = marksIn(f.rows)
	seen := map[string]int{}
	for _, row := range f.rows {
		p := Parameter{Name: row.name, Place: fmt.Sprintf("%s:%d", path, row.line)}
		if first := seen[p.Key()]; first > 0 {
			return parameterText{}, fmt.Errorf("%s: %.60s is on line %d already", p.Place, p.Name, first)
		}
		if err := p.read(row, f.marks); err != nil {
			return parameterText{}, p.Explain(err)
		}
		f.parameters, seen[p.Key()] = append(f.parameters, p), row.line
	}
	return f, nil
}

// parameterObject reads a JSON object of parameters. With an error, it gives the line.
func parameterObject(text string) (rows []parameterRow, line int, err error) {
	decoder := json.NewDecoder(strings.NewReader(text))
	line, counted := 1, 0
	currentLine := func() int {
		offset := int(decoder.InputOffset())
		line += strings.Count(text[counted:offset], "\n")
		counted = offset
		return line
	}
	err = eachMember(decoder, 0, func(name string, value field) error {
		row := parameterRow{line: currentLine() - strings.Count(value.text, "\n"), name: name, numbers: []field{value}}
		if strings.HasPrefix(value.text, "{") {
			members := map[string]field{}
			_ = eachMember(json.NewDecoder(strings.NewReader(value.text)), value.offset, func(key string, member field) error { // it has been parsed once
				members[key] = member
				return nil
			})
			row.numbers = nil
			for _, key := range []string{"value", "min_value", "max_value", "step"} {
				if member, ok := members[key]; ok {
					row.numbers = append(row.numbers, member)
				}
			}
			switch _, hasValue := members["value"]; {
			case len(row.numbers) == 4:
				row.numbers = append(row.numbers, field{text: formatNumber(UsualRate)})
			case !hasValue || len(members) > 1:
				return fmt.Errorf("%.60s: want value alone, or with min_value, max_value and step", name)
			}
		}
		rows = append(rows, row)
		return nil
	})
	if err == nil && strings.TrimSpace(text[decoder.InputOffset():]) != "" {
		err = errors.New("there is more after the object of parameters")
	}
	return rows, currentLine(), err
}

// eachMember visits the members of an object, whose text begins at an offset of the file, in their order.
func eachMember(decoder *json.Decoder, offset int, visit func(key string, value field) error) error {
	if _, err := decoder.Token(); err != nil {
		return err
	}
	for decoder.More() {
		key, err := decoder.Token()
		if err != nil {
			return err
		}
		var value json.RawMessage
		if err := decoder.Decode(&value); err != nil {
			return err
		}
		if err := visit(fmt.Sprint(key), field{string(value), offset + int(decoder.InputOffset()) - len(value)}); err != nil {
			return err
		}
	}
	if _, err := decoder.Token(); err != nil {
		return fmt.Errorf("the object does not end: %w", err)
	}
	return nil
}

func (p *Parameter) read(row parameterRow, marks decimalMarks) error {
	p.Whole = strings.EqualFold(row.kind, "int")
	if !p.Whole && row.kind != "" && !strings.EqualFold(row.kind, "float") {
		return fmt.Errorf("the type is %.20q, want int or float", row.kind)
	}
	for i, into := range []*float64{&p.Value, &p.Min, &p.Max, &p.Step, &p.Rate}[:len(row.numbers)] {
		var err error
		if *into, err = marks.parse(row.numbers[i].text, row.separator); err != nil {
			return fmt.Errorf("%s: %w", parameterColumns[2+i], err)
		}
	}
	if len(row.numbers) == 1 {
		return nil
	}
	// A digest has four decimals. OpenBench takes no rate of 0, and no step of 0 for a float, so there they were rounded away.
	const stepsInRange = 20
	if row.isDigest && p.Step == 0 && !p.Whole {
		p.Step = (p.Max - p.Min) / stepsInRange
	}
	if row.isDigest && p.Rate == 0 {
		p.Rate = UsualRate
	}
	switch {
	case p.Min > p.Max:
		return fmt.Errorf("min, %v, must be less than max, %v", p.Min, p.Max)
	case p.Value < p.Min || p.Value > p.Max:
		return fmt.Errorf("the value %v is outside its range, %v to %v", p.Value, p.Min, p.Max)
	case p.Step < 0 || p.Rate < 0:
		return errors.New("c_end and r_end must not be negative")
	}
	p.Held = p.Step == 0 || p.Rate == 0 || p.Min == p.Max
	return nil
}

// decimalMarks says which marks a file uses for decimals, in numbers that leave no doubt.
type decimalMarks struct{ point, comma bool }

var (
	// doubtful matches a number whose one mark could stand for decimals or for thousands.
	doubtful = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}[.,]\d{3}$`)
	// These match numbers with marks between their thousands.
	groupedByPoints = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d+)?$`)
	groupedByCommas = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$`)
)

// asTyped undoes a spreadsheet's minus sign, and the spaces that it puts between thousands.
var asTyped = strings.NewReplacer("−", "-", "\u00a0", "", "\u202f", "")

func marksIn(rows []parameterRow) (m decimalMarks) {
	for _, row := range rows {
		for _, number := range row.numbers {
			switch text := asTyped.Replace(number.text); {
			case doubtful.MatchString(text):
			case groupedByPoints.MatchString(text):
				m.comma = true
			case groupedByCommas.MatchString(text), strings.Contains(text, "."):
				m.point = true
			case strings.Contains(text, ","):
				m.comma = true
			}
		}
	}
	return m
}

// parse reads a number. In 2.500 or 2,500, the file's other numbers say what the mark is.
func (m decimalMarks) parse(text string, separator rune) (float64, error) {
	const largest = 1e15 // keeps every whole value exact, and every product of two finite
	text = asTyped.Replace(text)
	commaIsDecimal := groupedByPoints.MatchString(text) || !groupedByCommas.MatchString(text) && !strings.Contains(text, ".")
	if doubtful.MatchString(text) {
		// With nothing to go by, a point is the usual mark. But semicolons come from where the comma is.
		isPlain := !m.comma && separator != ';' && strings.Contains(text, ".")
		if m.point == m.comma && !isPlain {
			return 0, fmt.Errorf("the mark in %s could stand for decimals or thousands; leave it out, or add a 0 to the decimals", text)
		}
		commaIsDecimal = m.comma
	}
	plain := text
	if commaIsDecimal {
		plain = strings.Replace(strings.ReplaceAll(text, ".", ""), ",", ".", 1)
	} else if groupedByCommas.MatchString(text) {
		plain = strings.ReplaceAll(text, ",", "")
	}
	n, err := strconv.ParseFloat(plain, 64)
	if err != nil || !(math.Abs(n) <= largest) {
		return 0, fmt.Errorf("got %.40q, want a number such as 90 or 0.002", text)
	}
	return n, nil
}

// format spells a value as the file does, and so that it leaves no doubt.
func (m decimalMarks) format(p Parameter, separator rune) string {
	text := p.Text()
	if doubtful.MatchString(text) {
		text += "0"
	}
	if !m.point && (separator == ';' || separator == '\t' && m.comma) {
		return strings.Replace(text, ".", ",", 1)
	}
	return text
}
