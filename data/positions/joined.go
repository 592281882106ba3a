package positions

import (
	"fmt"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
)

// The view is detected from the start of a file, but sets get joined end to end. So the
// labels are compared with the material all through the file. Where the view has changed,
// they go against it with Black to move and still follow it with White to move. Upsets,
// sacrifices and puzzles go against it with either side to move.

// sureStretch is the lead, in sure wins, that shows a stretch's view. Among labels that are
// right three times as often as wrong, chance gives it less than once in 10^11 lines.
const sureStretch = 25

// A standing is what a position says of who is better.
type standing struct {
	occupied board.Bitboard
	material float32
	turn     board.Color
}

func standingOf(p *board.Position) standing {
	return standing{p.Occupied(), float32(materialLead(p)), p.Turn()}
}

// continues reports whether a quiet move by each side could lead from an earlier standing to s.
func (s standing) continues(earlier standing) bool {
	const squaresOfTwoMoves = 4
	return s.material == earlier.material && (s.occupied^earlier.occupied).Count() <= squaresOfTwoMoves
}

// A sighting is how far one line's labels, as they were read, follow the material.
type sighting struct {
	line int
	standing
	result, score float32
}

// appendSighting adds nothing for level material.
func appendSighting(all []sighting, e *Example, line int) []sighting {
	s := sighting{line: line, standing: standingOf(&e.Position)}
	if s.material == 0 {
		return all
	}
	if e.Result != NoResult {
		s.result = s.material * float32(2*e.Result-1)
	}
	if e.Score != eval.NoScore {
		s.score = s.material * float32(lead(float64(e.Score)))
	}
	return append(all, s)
}

// A stretch is the run of lines, up to the latest, whose votes with Black to move have the best lead.
type stretch struct {
	evidence
	firstLine int
	sure      bool
}

func (s *stretch) add(line int, black bool, product float64) {
	switch {
	case s.sure:
		return
	case !black:
		s.white.add(product)
		return
	}
	s.black.add(product)
	if s.black.net() <= 0 {
		*s = stretch{firstLine: line + 1}
	}
	s.sure = s.black.net() >= sureStretch && s.black.follows() && s.white.net() >= sureStretch/2 && s.white.follows()
}

// A viewWatch looks for a stretch in which a column is read rightly, and one in which it is not.
type viewWatch struct {
	right, wrong stretch
	latest       [2]standing // by the side to move
}

// add gives one vote to lines that continue each other. In a game with a long series of checks
// by the loser, all the quiet positions go against the material with one side to move.
func (w *viewWatch) add(line int, s standing, product float64) {
	earlier := w.latest[s.turn]
	w.latest[s.turn] = s
	if s.continues(earlier) {
		return
	}
	black := s.turn == board.Black
	w.right.add(line, black, product)
	if black {
		product = -product
	}
	w.wrong.add(line, black, product)
}

// changesView reports whether a sample has a stretch of each view.
func changesView(rows []row, label signal) bool {
	var w viewWatch
	for i := range rows {
		w.add(i, standingOf(&rows[i].position), label(&rows[i])*materialSignal(&rows[i]))
	}
	return w.right.sure && w.wrong.sure
}

// check refuses a change of view. A view that was stated holds if the whole file goes against it.
func (w *viewWatch) check(name, labels string, c column) error {
	if !w.wrong.sure || c.stated && !w.right.sure {
		return nil
	}
	here, elsewhere := "the side to move", "White"
	if c.view == MoverView {
		here, elsewhere = elsewhere, here
	}
	return fmt.Errorf("%s: the point of view changes within the file: from about line %d the %s are for %s, and elsewhere for %s; "+
		"give the sets that were joined as separate files", name, max(w.wrong.firstLine, 1), labels, here, elsewhere)
}

// watchViews follows the sightings of the next chunk.
func (r *Reader) watchViews(sightings []sighting) error {
	for _, s := range sightings {
		if s.result != 0 {
			r.resultWatch.add(s.line, s.standing, float64(s.result))
		}
		if s.score != 0 {
			r.scoreWatch.add(s.line, s.standing, float64(s.score))
		}
	}
	if err := r.resultWatch.check(r.name, "results", r.layout.result); err != nil {
		return err
	}
	return r.scoreWatch.check(r.name, "scores", r.layout.score)
}
