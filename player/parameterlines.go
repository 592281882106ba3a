package player

import (
	"encoding/csv"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
)

// A header is the headings of a file's columns, in lower case and with "C end" as c_end.
type header []string

// usualHeaders are those of lines that have none above them, by their number of fields.
var usualHeaders = map[int]header{
	2: {"name", "value"},
	6: {"name", "value", "min", "max", "c_end", "r_end"},
	7: parameterColumns,
	9: {"name", "curr", "start", "min", "max", "c", "c_end", "r", "r_end"},
}

// parameterLines reads a text that has a parameter on each line. With an error, it gives the line.
func parameterLines(text string) (rows []parameterRow, line int, err error) {
	var columns header
	offset := 0
	for content := range strings.Lines(text) {
		line++
		fields, separator, err := splitParameter(content, offset)
		offset += len(content)
		if err != nil {
			return nil, line, err
		}
		if len(fields) == 0 {
			continue
		}
		if headings := headerOf(fields); len(rows) == 0 && headings != nil {
			if err := headings.check(); err != nil {
				return nil, line, err
			}
			columns = headings
			continue
		}
		row, ok := columns.row(fields)
		if !ok { // a line that does not fill just the header's columns must make sense by itself
			row, ok = usualHeaders[len(fields)].row(fields)
		}
		if !ok || row.name == "" {
			return nil, line, fmt.Errorf("got %.80q; want %s, or a name and a value", joinFields(fields), strings.Join(parameterColumns, ", "))
		}
		row.line, row.separator = line, separator
		rows = append(rows, row)
	}
	return rows, 0, nil
}

func joinFields(fields []field) string {
	var texts []string
	for _, f := range fields {
		texts = append(texts, f.text)
	}
	return strings.Join(texts, ", ")
}

// headerOf returns nil unless the fields are headings.
func headerOf(fields []field) (h header) {
	for _, f := range fields {
		h = append(h, strings.ToLower(strings.ReplaceAll(f.text, " ", "_")))
	}
	if !slices.Contains(h, "name") || !slices.Contains(h, "value") && !h.isDigest() {
		return nil
	}
	return h
}

func (h header) isDigest() bool { return slices.Contains(h, "curr") }

// numberColumns returns the headings of a row's numbers.
func (h header) numberColumns() []string {
	columns := slices.Clone(parameterColumns[2:])
	if !slices.ContainsFunc(columns[1:], func(column string) bool { return slices.Contains(h, column) }) {
		columns = columns[:1]
	}
	if h.isDigest() {
		columns[0] = "curr"
	}
	return columns
}

func (h header) check() error {
	for _, column := range h.numberColumns() {
		if !slices.Contains(h, column) {
			return fmt.Errorf("the header lacks %s; want %s, or name and value", column, strings.Join(parameterColumns, ", "))
		}
	}
	return nil
}

// row takes a line's fields by their headings, and reports whether the line fits them.
func (h header) row(fields []field) (row parameterRow, fits bool) {
	fits = h != nil && len(fields) <= len(h)
	take := func(column string) field {
		at := slices.Index(h, column)
		if at < 0 || at >= len(fields) {
			fits = false
			return field{}
		}
		return fields[at]
	}
	row.name, row.isDigest = take("name").text, h.isDigest()
	for _, column := range h.numberColumns() {
		row.numbers = append(row.numbers, take(column))
	}
	if slices.Contains(h, "type") {
		row.kind = take("type").text
	} else if row.isDigest && len(row.numbers) > 1 && !strings.ContainsAny(joinFields(row.numbers[1:2]), ".,") {
		row.kind = "int" // a digest has no type, but gives only a float's bounds decimals
	}
	return row, fits
}

var (
	commaBetweenFields = regexp.MustCompile(`\D,|,\D`)
	// remarkAfterNumber matches the last digit of a line's fields and a remark that follows them.
	remarkAfterNumber = regexp.MustCompile(`\d\s+(#|//)`)
)

// splitParameter cuts a line, which begins at an offset of its file, at its commas, or at the
// semicolons or tabs that a spreadsheet puts in their place.
func splitParameter(line string, offset int) (fields []field, separator rune, err error) {
	start := strings.TrimSpace(line)
	if start == "" || strings.HasPrefix(start, "#") || strings.HasPrefix(start, "//") || strings.HasPrefix(start, "sep=") { // Excel's note of the separator
		return nil, 0, nil
	}
	if remark := remarkAfterNumber.FindStringIndex(line); remark != nil && strings.ContainsAny(line[:remark[0]], ",;\t") && !strings.HasPrefix(start, `"`) {
		line = line[:remark[0]+1]
	}
	line = strings.TrimRight(line, " \t\r\n")
	reader := csv.NewReader(strings.NewReader(line))
	reader.LazyQuotes = true
	if strings.Contains(line, ";") && !strings.Contains(line, `", `) {
		reader.Comma = ';'
	} else if strings.Contains(line, "\t") && !commaBetweenFields.MatchString(line) {
		reader.Comma = '\t'
	}
	reader.TrimLeadingSpace = reader.Comma != '\t'
	texts, err := reader.Read()
	if err != nil && err != io.EOF {
		return nil, 0, err
	}
	for i, text := range texts {
		_, column := reader.FieldPos(i)
		text, column = strings.TrimSpace(text), min(column-1, len(line))
		fields = append(fields, field{text, offset + column + max(strings.Index(line[column:], text), 0)})
	}
	for len(fields) > 0 && fields[len(fields)-1].text == "" {
		fields = fields[:len(fields)-1]
	}
	return fields, reader.Comma, nil
}
