package numbers

import (
	"math"
	"path"
	"path/filepath"
	"strings"

	"github.com/farsight/farsight/tuning/internal/source"
)

// Rewrite returns the text of each file, by its path, with a value for each of
// the Numbers, rounded as by [Number.Round]. Nothing else changes, except the
// spaces that keep a table's columns lined up. One that is not a number (NaN)
// leaves its place as it is.
func (s *Set) Rewrite(values []float64) map[string][]byte {
	texts := map[string][]byte{}
	for _, l := range s.files {
		texts[l.Path] = l.Apply(l.edits(values))
	}
	return texts
}

// Diff returns what Rewrite changes, for "git apply" or "patch -p1".
func (s *Set) Diff(values []float64) string {
	var diff strings.Builder
	for _, l := range s.files {
		name := filepath.ToSlash(l.Path)
		diff.WriteString(l.Diff(path.Join("a", name), path.Join("b", name), l.edits(values)))
	}
	return diff.String()
}

func (l listing) edits(values []float64) (edits []source.Edit) {
	var cells []source.Cell
	changed := false
	for i, s := range l.sites {
		value := s.Value
		if s.place >= 0 && !math.IsNaN(values[s.place]) {
			value = s.Round(values[s.place])
		}
		changed = changed || value != s.Value
		cells = append(cells, source.Cell{Edit: l.edit(s, value), Line: s.Line})
		if s.list != 0 && i+1 < len(l.sites) && l.sites[i+1].list == s.list {
			continue
		}
		if changed {
			edits = append(edits, l.LineUp(cells)...)
		}
		cells, changed = nil, false
	}
	return edits
}

// edit puts a number that becomes negative in brackets where its sign would
// join the symbol before it, as in "a-5", or bind too loosely, as in "5.max(x)".
func (l listing) edit(s *site, value float64) source.Edit {
	number := s.literal
	edit := source.Edit{Start: number.Start, End: number.End, With: l.Spell(number, value)}
	if value != math.Trunc(value) {
		edit.With += s.fractionSuffix
	}
	if value >= 0 || number.Value < 0 {
		return edit
	}
	joins := "+-<"
	if l.Language == "Nim" || l.Language == "Swift" || l.Language == "Haskell" || l.Language == "Scala" { // any symbols make an operator
		joins = "+-*/<>=&|^%"
	}
	if number.Start > 0 && strings.IndexByte(joins, l.Text[number.Start-1]) >= 0 || l.Is(number.Next, ".", "**") && l.Continues(number.Next) {
		edit.End += len(number.Suffix)
		edit.With = "(" + edit.With + number.Suffix + ")"
	}
	return edit
}
