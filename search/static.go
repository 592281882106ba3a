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
	// fiftyMoveScale is the half-move clock at which a score would have faded to zero.
	fiftyMoveScale = 256
)

// correctionHistory is the correction history (corrhist): by how much searches have
// differed from the evaluation in positions with the same mover and one more likeness.
type correctionHistory [2][correctionKeys][correctionSlots]int16

// The likenesses.
const (
	pawnKey = iota
	whiteNonPawnKey
	blackNonPawnKey
	minorKey // and kings
	lastMoveKey
	lastTwoMovesKey // of both sides
	correctionKeys
)

// correctionEntries returns a frame's entry for each likeness.
func (w *worker) correctionEntries(f *frame) [correctionKeys]*int16 {
	const spread = 0x9e3779b97f4a7c15
	p, now := &f.position, w.gamePlies+f.ply
	c := &w.history.corrections[p.Turn()]
	minors := uint64(p.ByKind(board.Knight)|p.ByKind(board.Bishop)|p.ByKind(board.King)) * spread
	return [...]*int16{
		pawnKey:         &c[pawnKey][p.PawnHash()%correctionSlots],
		whiteNonPawnKey: &c[whiteNonPawnKey][p.NonPawnHash(board.White)%correctionSlots],
		blackNonPawnKey: &c[blackNonPawnKey][p.NonPawnHash(board.Black)%correctionSlots],
		minorKey:        &c[minorKey][(minors^minors>>32)*spread>>(64-correctionBits)],
		lastMoveKey:     &c[lastMoveKey][(p.Hash()^w.hashes[max(now-1, 0)])%correctionSlots],
		lastTwoMovesKey: &c[lastTwoMovesKey][(p.Hash()^w.hashes[max(now-2, 0)])%correctionSlots],
	}
}

// setStaticEval gives a frame its evaluation. ttEval is the one from the table, if any.
func (w *worker) setStaticEval(f *frame, ttEval score) {
	p := &f.position
	// Read first, so that a miss of the processor's cache overlaps other work.
	c, t := w.correctionEntries(f), &w.params
	correction := score((int(*c[pawnKey])*t[pawnCorrection] + (int(*c[whiteNonPawnKey])+int(*c[blackNonPawnKey]))*t[nonPawnCorrection] +
		int(*c[minorKey])*t[minorCorrection] + int(*c[lastMoveKey])*t[lastMoveCorrection] + int(*c[lastTwoMovesKey])*t[continuationCorrection]) /
		(wholeShare * correctionGrain))
	if ttEval == eval.NoScore {
		ttEval = w.evaluator.Evaluate(p)
	}
	f.rawEval, f.staticEval, f.correctionSize = ttEval, ttEval, max(correction, -correction)
	if w.uses(CorrectionHistory) {
		// A lead that makes no progress toward a capture or a pawn move fades too.
		f.staticEval = ttEval*score(fiftyMoveScale-min(p.HalfMoveClock(), longestRepetition))/fiftyMoveScale + correction
	}
}

// updateCorrectionHistory moves the corrections toward a search's result, unless a
// capture explains the difference or the result is a bound that allows none.
func (w *worker) updateCorrectionHistory(f *frame, best board.Move, value score, depth int, kind bound) {
	p := &f.position
	if !w.uses(CorrectionHistory) || p.InCheck() || best != board.NoMove && !p.IsQuiet(best) ||
		kind == lowerBound && value <= f.staticEval || kind == upperBound && value >= f.staticEval {
		return
	}
	const largestStep = correctionLimit / 4
	step := min(max(w.params.share(correctionRate, int(value-f.staticEval)*depth), -largestStep), largestStep)
	for _, entry := range w.correctionEntries(f) {
		applyGravity(entry, step, correctionLimit)
	}
}

// ttAdjustedEval is the static score, or the table's if that is known to be nearer
// the truth.
func ttAdjustedEval(f *frame, ttEntry entry) score {
	if value := ttEntry.score(f.ply); ttEntry.allowsCutoff(value, f.staticEval, f.staticEval) && !value.IsMate() {
		return value
	}
	return f.staticEval
}
