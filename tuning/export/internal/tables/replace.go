package tables

import (
	"errors"
	"math"
	"slices"

	"github.com/farsight/farsight/tuning/internal/source"
)

// Replace gives each entry that Entries returned the values at the same index,
// which are as many as it has, or none to leave it alone. Columns that line up stay lined up.
func (t *Table) Replace(values [][]float64) error {
	f, suffix := t.file, t.fractionSuffix()
	for i, e := range t.entries {
		for j, value := range values[i] {
			n := e.numbers[j]
			n.now = value
			if !n.Fraction && n.Suffix == "" && value != math.Trunc(value) {
				n.addedSuffix = suffix
			}
		}
	}
	if !t.tree.changed() {
		return nil
	}
	start, end := f.span(t.tree)
	if slices.ContainsFunc(f.edits, func(e source.Edit) bool { return e.End > start && e.Start < end }) {
		return errors.New("overlaps another table that the profile names")
	}
	cells := f.rewrite(nil, t.tree)
	f.edits = append(f.edits, f.LineUp(cells)...)
	return nil
}

// fractionSuffix returns the "f" that a table's fractions have, and that its 0 needs too to become one.
func (t *Table) fractionSuffix() string {
	for _, e := range t.entries {
		for _, n := range e.numbers {
			if n.Fraction {
				return n.Suffix
			}
		}
	}
	return ""
}

// rewrite writes out what a changed list implies, and returns the numbers that stand for themselves.
func (f *File) rewrite(cells []source.Cell, n node) []source.Cell {
	switch start, end := f.span(n); {
	case n.number != nil:
		return append(cells, source.Cell{Edit: source.Edit{Start: n.number.Start, End: n.number.End, With: f.digits(n.number)}, Line: n.number.Line})
	case n.times > 0 || n.pack != "":
		f.edits = append(f.edits, source.Edit{Start: start, End: end, With: f.render(n, f.indentAt(start))})
		return cells
	}
	for _, item := range n.items {
		cells = f.rewrite(cells, item)
	}
	f.addMissing(n)
	return cells
}

// digits spells a number's new value.
func (f *File) digits(n *number) string { return f.Spell(n.Literal, n.now) + n.addedSuffix }
