package source

import (
	"bytes"
	"errors"
	"slices"
	"strconv"
	"strings"
)

// field is a number with the spaces before it.
type field struct {
	*number
	spaces int
	text   string // what it becomes
}

// Replace gives each entry that Entries returned the values at the same index,
// which are as many as it has, or none to leave it alone. Columns that line up stay lined up.
func (t *Table) Replace(values [][]int) error {
	f := t.file
	for i, e := range t.entries {
		for j, value := range values[i] {
			e.numbers[j].now = value
		}
	}
	if !t.tree.changed() {
		return nil
	}
	start, end := f.span(t.tree)
	if slices.ContainsFunc(f.edits, func(e edit) bool { return e.end > start && e.start < end }) {
		return errors.New("overlaps another table that the profile names")
	}
	f.replaceFields(f.rewrite(nil, t.tree))
	return nil
}

// rewrite writes out what a changed list implies, and returns the numbers that stand for themselves.
func (f *File) rewrite(fields []field, n node) []field {
	switch start, end := f.span(n); {
	case n.number != nil:
		spaces := n.number.start - len(bytes.TrimRight(f.text[:n.number.start], " "))
		return append(fields, field{n.number, spaces, f.digits(n.number)})
	case n.times > 0 || n.pack != "":
		f.edits = append(f.edits, edit{start, end, f.render(n, f.indentAt(start))})
		return fields
	}
	for _, item := range n.items {
		fields = f.rewrite(fields, item)
	}
	f.addMissing(n)
	return fields
}

// digits spells a number's new value.
func (f *File) digits(n *number) string {
	switch {
	case n.now == n.value:
		return string(f.text[n.start:n.end])
	case f.text[n.start] == '+' && n.now >= 0:
		return "+" + strconv.Itoa(n.now)
	}
	return strconv.Itoa(n.now)
}

func (f *File) replaceFields(fields []field) {
	var rows [][]field
	for i, next := range fields {
		if i == 0 || next.line != fields[i-1].line {
			rows = append(rows, nil)
		}
		rows[len(rows)-1] = append(rows[len(rows)-1], next)
	}
	if f.linedUp(rows) {
		f.replaceInColumns(rows)
		return
	}
	for _, next := range fields {
		f.edits = append(f.edits, edit{next.start, next.end, next.text})
	}
}

// linedUp reports whether spaces make most rows as long as the one before.
func (f *File) linedUp(rows [][]field) bool {
	alike, previous := 0, -1
	for _, row := range rows {
		first, last := row[0], row[len(row)-1]
		if bytes.IndexByte(f.text[first.start:last.end], '\t') >= 0 {
			return false
		}
		length := last.end - bytes.LastIndexAny(f.text[:first.start], "\r\n")
		if length == previous && len(row) > 1 {
			alike++
		}
		previous = length
	}
	return alike > 0 && 2*alike >= len(rows)-1
}

// replaceInColumns keeps the right edge of each number, and widens a whole
// column where one of its numbers needs the room.
func (f *File) replaceInColumns(rows [][]field) {
	var gaps, growth []int // by column: the spaces that must remain, and those to add
	for _, row := range rows {
		for column, next := range row {
			if column == len(gaps) {
				gaps, growth = append(gaps, next.spaces), append(growth, 0)
			}
			gaps[column] = min(gaps[column], next.spaces)
			if column > 0 {
				gaps[column] = min(gaps[column], 1)
			}
		}
	}
	room := func(next field) int { return next.spaces + next.end - next.start - len(next.text) }
	for _, row := range rows {
		for column, next := range row {
			growth[column] = max(growth[column], gaps[column]-room(next))
		}
	}
	for _, row := range rows {
		for column, next := range row {
			f.edits = append(f.edits, edit{next.start - next.spaces, next.end, strings.Repeat(" ", room(next)+growth[column]) + next.text})
		}
	}
}
