package search

import (
	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
)

const (
	correctionBits  = 13
	correctionSlots = 1 << correctionBits
	// correctionLimit is the magnitude that a correction approaches, and
	// correctionGrain the number of its units in a centipawn.
	correctionLimit, correctionGrain = 1024, 24
	// fadePlies is the half-move clock at which a score would have faded to zero.
	fadePlies = 256
)

// corrections is the correction history (corrhist): by how much searches have
// differed from the evaluation in positions with the same mover and one more likeness.
type corrections [2][likenesses][correctionSlots]int16

// The likenesses.
const (
	samePawns = iota
	sameWhitePieces
	sameBlackPieces
	sameMinors // and kings
	sameLastMove
	sameLastMoves // of both sides
	likenesses
)

// correctionsOf returns a frame's entry for each likeness.
func (w *worker) correctionsOf(f *frame) [likenesses]*int16 {
	const spread = 0x9e3779b97f4a7c15
	p, now := &f.position, w.played+f.ply
	c := &w.history.corrections[p.Turn()]
	minors := uint64(p.ByKind(board.Knight)|p.ByKind(board.Bishop)|p.ByKind(board.King)) * spread
	return [...]*int16{
		samePawns:       &c[samePawns][p.PawnHash()%correctionSlots],
		sameWhitePieces: &c[sameWhitePieces][p.PieceHash(board.White)%correctionSlots],
		sameBlackPieces: &c[sameBlackPieces][p.PieceHash(board.Black)%correctionSlots],
		sameMinors:      &c[sameMinors][(minors^minors>>32)*spread>>(64-correctionBits)],
		sameLastMove:    &c[sameLastMove][(p.Hash()^w.hashes[max(now-1, 0)])%correctionSlots],
		sameLastMoves:   &c[sameLastMoves][(p.Hash()^w.hashes[max(now-2, 0)])%correctionSlots],
	}
}

// setStatic gives a frame its evaluation. Known is the one from the table, if any.
func (w *worker) setStatic(f *frame, known score) {
	p := &f.position
	// Read first, so that a miss of the processor's cache overlaps other work.
	c, t := w.correctionsOf(f), &w.tuned
	correction := score((int(*c[samePawns])*t[pawnCorrection] + (int(*c[sameWhitePieces])+int(*c[sameBlackPieces]))*t[pieceCorrection] +
		int(*c[sameMinors])*t[minorCorrection] + int(*c[sameLastMove])*t[moveCorrection] + int(*c[sameLastMoves])*t[sequelCorrection]) /
		(wholeShare * correctionGrain))
	if known == eval.NoScore {
		known = w.evaluator.Evaluate(p)
	}
	f.raw, f.static, f.doubt = known, known, max(correction, -correction)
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
	step := min(max(w.tuned.share(correctionRate, int(value-f.static)*depth), -largestStep), largestStep)
	for _, entry := range w.correctionsOf(f) {
		nudge(entry, step, correctionLimit)
	}
}

// estimate is the static score, or the table's if that is known to be nearer
// the truth.
func estimate(f *frame, known entry) score {
	if value := known.score(f.ply); known.settles(value, f.static, f.static) && !value.IsMate() {
		return value
	}
	return f.static
}
