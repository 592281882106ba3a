package positions

import (
	"math"
	"regexp"
	"strings"
)

// A numberStyle is how a spreadsheet shows the numbers of one column.
type numberStyle struct {
	wrapped bool // round brackets only wrap a value; otherwise (300) is -300
	// groups holds the marks that part thousands, as in 1,130 or 1.130. Spaces and
	// apostrophes always do.
	groups string
}

// grouped matches a number whose thousands are parted. Its groups are the mark
// and any fraction.
var grouped = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}(?:([,. '])\d{3})+([.,]\d+)?$`)

// plain respells a number as a program would write it, and leaves other text alone.
func (s numberStyle) plain(cell string) string {
	const shortest = len("1,000")
	if inner, ok := strings.CutSuffix(cell, "-"); ok && isUnsigned(inner) {
		cell = "-" + inner
	} else if strings.HasPrefix(cell, "(") {
		cell = bare(cell)
		if !s.wrapped && isUnsigned(cell) {
			cell = "-" + cell
		}
	}
	if len(cell) < shortest || !strings.ContainsAny(cell[1:len(cell)-3], ",. '") {
		return cell
	}
	if match := grouped.FindStringSubmatch(cell); match != nil && (match[2] != "" || strings.Contains(s.groups+" '", match[1])) {
		return strings.ReplaceAll(cell, match[1], "")
	}
	return cell
}

func isUnsigned(cell string) bool {
	return cell != "" && isDigit(cell[0]) && strings.Trim(cell, "0123456789,. '") == ""
}

// styleOf finds the style of a column. "1,130" may also be a decimal, so its mark
// parts thousands only if it is never a decimal mark, and the column is in
// centipawns or the mark is the comma of a file that commas part.
func styleOf(rows []row, index int, format Format) (s numberStyle) {
	const largestPawns = 15
	var bracketed, others int
	var decimalMarks string
	var large, largeInBrackets bool
	for _, r := range rows {
		text := cell(r.cells, index)
		inner := strings.TrimSuffix(bare(text), "-")
		value, isNumber := parseNumber(inner)
		if strings.HasPrefix(text, "(") {
			bracketed++
			s.wrapped = s.wrapped || !isUnsigned(inner) || isNumber && value == 0
			largeInBrackets = largeInBrackets || !isNumber || value > doubleScale.win
		} else if text != "" {
			others++
		}
		if mark := strings.IndexAny(inner, ",."); isNumber && mark < 0 {
			large = large || math.Abs(value) > largestPawns
		} else if isNumber && !strings.Contains(decimalMarks, inner[mark:mark+1]) && !grouped.MatchString(inner) {
			decimalMarks += inner[mark : mark+1]
		}
	}
	s.wrapped = s.wrapped || bracketed > 0 && others == 0 && !largeInBrackets
	for _, mark := range []string{",", "."} {
		if !strings.Contains(decimalMarks, mark) && (large || mark == "," && format == CSV) {
			s.groups += mark
		}
	}
	return s
}

// findStyles finds the style of each column, if the file has columns.
func (l *layout) findStyles(rows []row) {
	if l.format.delimiter() != 0 {
		l.styles = make([]numberStyle, min(l.width, maxColumns))
		for index := range l.styles {
			if index != l.fen {
				l.styles[index] = styleOf(rows, index, l.format)
			}
		}
	}
}

// tidy makes plain numbers of a line's cells, and joins those that are one label.
func (l *layout) tidy(cells []string) []string {
	for index := range min(len(cells), len(l.styles)) {
		if index != l.fen {
			cells[index] = l.styles[index].plain(cells[index])
		}
	}
	for i := range l.mergers {
		l.mergers[i].apply(cells)
	}
	return cells
}
