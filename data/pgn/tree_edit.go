package pgn

import (
	"slices"
	"strings"

	"github.com/farsight/farsight/board"
)

// Promote makes the line that has some moves the main line, and what it replaces a variation.
// The players' result stays with the moves that led to it, as a comment.
func (t *Tree) Promote(moves []board.Move) {
	line, _, _ := t.Main.match(moves)
	if line == t.Main {
		return
	}
	if t.hasOwnResult() {
		t.Main.remark(len(t.Main.Steps), t.Header.Result.String())
	}
	t.Header.Result = board.Unfinished
	t.Main.lift(line)
}

// lift makes a line within l part of l itself, and reports whether it is there.
func (l *TreeLine) lift(target *TreeLine) bool {
	for at, step := range l.Steps {
		for i, variation := range step.Variations {
			if variation == target || variation.lift(target) {
				l.swap(at, i)
				return true
			}
		}
	}
	return false
}

// swap exchanges the steps from one on with a variation of that step. They become its first variation.
func (l *TreeLine) swap(at, variation int) {
	old := &TreeLine{Steps: slices.Clone(l.Steps[at:])}
	chosen := old.Steps[0].Variations[variation]
	others := slices.Delete(old.Steps[0].Variations, variation, variation+1)
	old.Steps[0].Variations = nil
	chosen.Steps[0].Variations = slices.Concat([]*TreeLine{old}, others, chosen.Steps[0].Variations)
	l.Steps = append(l.Steps[:at], chosen.Steps...)
	l.remark(at, chosen.Comment)
}

// remark adds to the comment that stands before a step.
func (l *TreeLine) remark(at int, text string) {
	comment := &l.Comment
	if at > 0 {
		comment = &l.Steps[at-1].Comment
	}
	*comment = strings.TrimSpace(*comment + " " + text)
}

// Delete removes the move at a ply of a line, counted from 1, with all that follows it.
// Its first variation, if it has any, takes its place.
func (t *Tree) Delete(moves []board.Move, ply int) {
	line, at, known := t.Main.match(moves)
	if ply <= known-at { // the move comes before the line branches off
		line, at, known = t.Main.match(moves[:ply])
	}
	if ply < 1 || ply > known {
		return
	}
	at -= known - ply + 1
	if line == t.Main {
		t.Header.Result = board.Unfinished
	}
	if len(line.Steps[at].Variations) > 0 {
		line.swap(at, 0)
		line.Steps[at].Variations = line.Steps[at].Variations[1:]
		return
	}
	line.Steps = line.Steps[:at]
	t.Main.dropEmptyVariations()
}

func (l *TreeLine) dropEmptyVariations() {
	for _, step := range l.Steps {
		step.Variations = slices.DeleteFunc(step.Variations, func(variation *TreeLine) bool {
			variation.dropEmptyVariations()
			return len(variation.Steps) == 0
		})
	}
}
