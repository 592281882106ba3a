package search

import (
	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
)

const (
	correctionSlots = 1 << 13
	// correctionLimit is the magnitude that a correction approaches, and
	// correctionGrain the number of its units in a centipawn.
	correctionLimit, correctionGrain = 1024, 24
	// correctionUnit is the value at which a parameter of the corrections counts in full.
	correctionUnit = 128
	// fadePlies is the half-move clock at which a score would have faded to zero.
	fadePlies = 256
)

// corrections is the correction history (corrhist): by how much searches have
// differed from the evaluation in positions with the same mover, and the same
// pawns or the same pieces of one side.
type corrections [2]struct{ pawns, white, black [correctionSlots]int16 }

func (c *corrections) of(p *board.Position) (pawns, white, black *int16) {
	mover := &c[p.Turn()]
	return &mover.pawns[p.PawnHash()%correctionSlots], &mover.white[p.PieceHash(board.White)%correctionSlots],
		&mover.black[p.PieceHash(board.Black)%correctionSlots]
}

// setStatic gives a frame its evaluation. Known is the one from the table, if any.
func (w *worker) setStatic(f *frame, known score) {
	p := &f.position
	// Read first, so that a miss of the processor's cache overlaps other work.
	pawns, white, black := w.history.corrections.of(p)
	correction := (score(*pawns)*score(w.tuned[pawnCorrection])/correctionUnit + score(*white) + score(*black)) / correctionGrain
	if known == eval.NoScore {
		known = w.evaluator.Evaluate(p)
	}
	f.raw, f.static = known, known
	if w.uses(CorrectionHistory) {
		// A lead that makes no progress toward a capture or a pawn move fades too.
		f.static = known*score(fadePlies-min(p.HalfMoveClock(), longestRepetition))/fadePlies + correction
	}
}

// learnCorrection moves the corrections toward a search's result, unless a
// capture explains the difference or the result is a bound that allows none.
func (w *worker) learnCorrection(f *frame, best board.Move, value score, depth int, kind bound) {
	p := &f.position
	if !w.uses(CorrectionHistory) || p.InCheck() || best != board.NoMove && !p.IsQuiet(best) ||
		kind == lowerBound && value <= f.static || kind == upperBound && value >= f.static {
		return
	}
	const largestStep = correctionLimit / 4
	step := min(max(int(value-f.static)*depth*w.tuned[correctionRate]/correctionUnit, -largestStep), largestStep)
	pawns, white, black := w.history.corrections.of(p)
	nudge(pawns, step, correctionLimit)
	nudge(white, step, correctionLimit)
	nudge(black, step, correctionLimit)
}

// estimate is the static score, or the table's if that is known to be nearer
// the truth.
func estimate(f *frame, known entry) score {
	if value := known.score(f.ply); known.settles(value, f.static, f.static) && !value.IsMate() {
		return value
	}
	return f.static
}
