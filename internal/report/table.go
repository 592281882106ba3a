// Package report holds what the output of all commands has in common: tables, JSON,
// boards as SVG and commands to paste.
package report

import (
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Table collects rows. Its columns are aligned right, but for those whose
// heading starts with '<', which is not shown.
type Table struct {
	left []bool
	rows [][]string
}

// NewTable starts a table with its headings.
func NewTable(headings ...string) *Table {
	t := &Table{rows: [][]string{nil}}
	for _, heading := range headings {
		heading, left := strings.CutPrefix(heading, "<")
		t.left, t.rows[0] = append(t.left, left), append(t.rows[0], Printable(heading))
	}
	return t
}

// Add adds a row, with at most as many cells as there are headings.
func (t *Table) Add(cells ...any) {
	row := make([]string, len(cells))
	for i, cell := range cells {
		row[i] = Printable(fmt.Sprint(cell))
	}
	t.rows = append(t.rows, row)
}

// Write prints the table, with an indent before each line.
func (t *Table) Write(w io.Writer, indent string) {
	widths := make([]int, len(t.left))
	for _, row := range t.rows {
		for i, cell := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	for _, row := range t.rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			format := "%*s"
			if t.left[i] {
				format = "%-*s"
			}
			cells[i] = fmt.Sprintf(format, widths[i], cell)
		}
		fmt.Fprintln(w, strings.TrimRight(indent+strings.Join(cells, "  "), " "))
	}
}

// WriteMarkdown prints the table as Markdown, with its cells as plain text.
func (t *Table) WriteMarkdown(w io.Writer) {
	escape := strings.NewReplacer(`\`, `\\`, "|", `\|`, "<", "&lt;", "*", `\*`, "_", `\_`, "`", "\\`", "[", `\[`)
	for i, row := range t.rows {
		for _, cell := range row {
			fmt.Fprintf(w, "| %s ", escape.Replace(cell))
		}
		fmt.Fprintln(w, "|")
		if i == 0 {
			for _, left := range t.left {
				fmt.Fprint(w, map[bool]string{true: "|---", false: "|--:"}[left])
			}
			fmt.Fprintln(w, "|")
		}
	}
}

// Printable replaces the characters that a terminal would take for commands.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

// YesNo writes a truth value for a cell.
func YesNo(yes bool) string {
	if yes {
		return "yes"
	}
	return "no"
}

// Counted writes a number with a noun, which gets an s unless the number is 1.
func Counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
