package player

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/farsight/farsight/internal/sys/textfile"
)

// Parameter is a number of a player that can be tuned: one of Farsight's search, one
// of its weights, a factor on a group of them, or an engine's option.
type Parameter struct {
	Name string
	// Whole says that the player takes whole numbers only. A tuner's Value may lie between two.
	Whole bool
	Value float64
	// Min, Max, Step and Rate are for a tuner, and zero if a file gave the value alone. Step is how
	// far to probe, and Rate how far to follow a result; OpenBench calls them c_end and r_end.
	Min, Max, Step, Rate float64
	// Place is the file and line that gave it, if any.
	Place string `json:"-"`
}

var parameterColumns = []string{"name", "type", "value", "min", "max", "c_end", "r_end"}

// Text returns the value as the player is given it.
func (p Parameter) Text() string {
	if p.Whole {
		return formatNumber(math.Round(p.Value))
	}
	return formatNumber(p.Value)
}

// String returns the parameter's line, as OpenBench and [ReadParameters] read it.
func (p Parameter) String() string {
	name, kind := p.Name, "float"
	if strings.ContainsAny(name, ",;\"#") {
		name = `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
	}
	if p.Step == 0 {
		return name + ", " + p.Text()
	}
	if p.Whole {
		kind = "int"
	}
	return strings.Join([]string{name, kind, p.Text(), formatNumber(p.Min), formatNumber(p.Max), formatNumber(p.Step), formatNumber(p.Rate)}, ", ")
}

// formatNumber writes at most nine digits, and never an exponent or a negative zero, which engines misread.
func formatNumber(n float64) string {
	if n != math.Trunc(n) {
		n, _ = strconv.ParseFloat(strconv.FormatFloat(n, 'g', 9, 64), 64)
	}
	return strconv.FormatFloat(n+0, 'f', -1, 64)
}

// ReadParameters reads a file of OpenBench's lines: "name, type, value, min, max, c_end, r_end",
// or "name, value". It skips empty lines and those that begin with "#". As a spreadsheet saves
// it, the file may have a header that names its columns, and semicolons or tabs with decimal commas.
func ReadParameters(path string) (parameters []Parameter, err error) {
	file, err := textfile.Open(path, nil)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	lines, seen := textfile.NewScanner(file), map[string]int{}
	var columns header
	for lines.Scan() {
		fields, decimalComma, err := splitParameter(lines.Text())
		if err == nil && len(fields) == 0 {
			continue
		}
		p := Parameter{Place: fmt.Sprintf("%s:%d", path, lines.Line())}
		if err == nil && len(parameters) == 0 && isHeader(fields) {
			if columns, err = fields, header(fields).check(); err == nil {
				continue
			}
		}
		if err == nil {
			err = p.read(columns.arrange(fields), decimalComma)
		}
		if first := seen[strings.ToLower(p.Name)]; err == nil && first > 0 {
			err = fmt.Errorf("%s is on line %d already", p.Name, first)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", p.Place, err)
		}
		parameters, seen[strings.ToLower(p.Name)] = append(parameters, p), lines.Line()
	}
	if err := lines.Err(); err != nil {
		return nil, fmt.Errorf("%s:%d: %w", path, lines.Line(), err)
	}
	if len(parameters) == 0 {
		return nil, fmt.Errorf("%s holds no parameter; write lines of %s", path, strings.Join(parameterColumns, ", "))
	}
	return parameters, nil
}

// columnOf finds one of [parameterColumns] among headings, in which "C end" stands for c_end.
func columnOf(headings []string, column string) int {
	return slices.IndexFunc(headings, func(heading string) bool { return strings.EqualFold(strings.ReplaceAll(heading, " ", "_"), column) })
}

func isHeader(fields []string) bool {
	return columnOf(fields, "name") >= 0 && columnOf(fields, "value") >= 0
}

// header is the headings of a file's columns, if it has any.
type header []string

// places returns where those of [parameterColumns] are that the header has, and the first that it lacks.
func (h header) places() (places []int, lacking string) {
	for _, column := range parameterColumns {
		if at := columnOf(h, column); at >= 0 {
			places = append(places, at)
		} else {
			lacking = cmp.Or(lacking, column)
		}
	}
	return places, lacking
}

func (h header) check() error {
	if places, lacking := h.places(); lacking != "" && len(places) != 2 {
		return fmt.Errorf("the header lacks %s; want %s, or name and value", lacking, strings.Join(parameterColumns, ", "))
	}
	return nil
}

// arrange puts a line's fields in OpenBench's order, and leaves out those of other columns.
// A line that does not fill just the header's columns must make sense by itself.
func (h header) arrange(fields []string) (arranged []string) {
	places, _ := h.places()
	if h == nil || len(fields) > len(h) || len(fields) <= slices.Max(places) {
		return fields
	}
	for _, at := range places {
		arranged = append(arranged, fields[at])
	}
	return arranged
}

var commaBetweenFields = regexp.MustCompile(`\D,|,\D`)

// splitParameter cuts a line at its commas, or at the semicolons or tabs that a spreadsheet puts in their
// place. A comma may then be a decimal one.
func splitParameter(line string) (fields []string, decimalComma bool, err error) {
	if line = strings.TrimSpace(line); strings.HasPrefix(line, "#") || strings.HasPrefix(line, "sep=") { // Excel's note of the separator
		return nil, false, nil
	}
	reader := csv.NewReader(strings.NewReader(line))
	reader.LazyQuotes = true
	if strings.Contains(line, ";") && !strings.Contains(line, `", `) {
		reader.Comma = ';'
	} else if strings.Contains(line, "\t") && !commaBetweenFields.MatchString(line) {
		reader.Comma = '\t'
	}
	reader.TrimLeadingSpace = reader.Comma != '\t'
	if fields, err = reader.Read(); err == io.EOF {
		return nil, false, nil
	}
	for i := range fields {
		fields[i] = strings.TrimSpace(fields[i])
	}
	for len(fields) > 0 && fields[len(fields)-1] == "" {
		fields = fields[:len(fields)-1]
	}
	return fields, reader.Comma != ',', err
}

func (p *Parameter) read(fields []string, decimalComma bool) error {
	if p.Name = fields[0]; p.Name == "" || len(fields) != 2 && len(fields) != len(parameterColumns) {
		return fmt.Errorf("got %.80q; want %s, or a name and a value", strings.Join(fields, ", "), strings.Join(parameterColumns, ", "))
	}
	numbers := fields[1:]
	if len(fields) > 2 {
		if p.Whole, numbers = strings.EqualFold(fields[1], "int"), fields[2:]; !p.Whole && !strings.EqualFold(fields[1], "float") {
			return fmt.Errorf("%.60s: the type is %.20q, want int or float", p.Name, fields[1])
		}
	}
	for i, into := range []*float64{&p.Value, &p.Min, &p.Max, &p.Step, &p.Rate}[:len(numbers)] {
		var err error
		if *into, err = parseNumber(numbers[i], decimalComma); err != nil {
			return fmt.Errorf("%.60s: %s: %w", p.Name, parameterColumns[2+i], err)
		}
	}
	if len(fields) == 2 {
		return nil
	}
	if err := p.check(); err != nil {
		return fmt.Errorf("%.60s: %w", p.Name, err)
	}
	return nil
}

// largestNumber keeps every whole value exact, and every product of two finite.
const largestNumber = 1e15

var maybeThousands = regexp.MustCompile(`^[-+]?[1-9]\d{0,2},\d{3}$`)

func parseNumber(text string, decimalComma bool) (float64, error) {
	plain := text
	if maybeThousands.MatchString(text) {
		return 0, fmt.Errorf("the comma in %s could mark decimals or thousands; write a point, or leave it out", text)
	} else if decimalComma {
		plain = strings.Replace(text, ",", ".", 1)
	}
	n, err := strconv.ParseFloat(plain, 64)
	if err != nil || !(math.Abs(n) <= largestNumber) {
		return 0, fmt.Errorf("got %.40q, want a number such as 90 or 0.002", text)
	}
	return n, nil
}

func (p Parameter) check() error {
	switch {
	case p.Min >= p.Max:
		return fmt.Errorf("min, %v, must be less than max, %v", p.Min, p.Max)
	case p.Value < p.Min || p.Value > p.Max:
		return fmt.Errorf("the value %v is outside its range, %v to %v", p.Value, p.Min, p.Max)
	case p.Step <= 0 || p.Rate <= 0:
		return errors.New("c_end and r_end must be more than 0")
	}
	return nil
}
