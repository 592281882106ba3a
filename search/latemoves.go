package search

import (
	"math"

	"github.com/farsight/farsight/board"
)

// Late-move reductions (LMR) are reckoned in fractions of a ply, and rounded down at the end.
const (
	wholePly = 1024

	reductionBase, reductionSlope = 0.8, 0.42 // times log(depth)·log(moves tried)
	reductionDepth                = 2
	// One ply less reduction for this much history.
	quietHistoryPerPly, captureHistoryPerPly = 10240, 8192

	// What the move and the node add to the usual reduction, or take from it.
	killerRelief, tacticalRelief, pvRelief = wholePly, wholePly, wholePly
	worseningExtra, cutNodeExtra           = wholePly / 2, wholePly
	toNearestPly                           = wholePly / 2

	// latenessSize is a power of two, so that a mask replaces the bounds check.
	latenessSize = 64
)

const (
	// Late-move pruning (LMP) tries this many moves beyond the square of the depth.
	lateMoveBase = 3

	// Futility pruning (FP).
	futilityDepth, futilityBase, futilityPerPly = 8, 90, 85

	historyPruningDepth, historyPruningPerPly = 4, -1500

	// Pruning by static exchange evaluation (SEE).
	exchangeDepth, captureLossPerPly, quietLossPerSquaredPly = 9, -90, -22
)

// lateness holds the usual reduction by depth and by the number of moves tried.
var lateness = func() (table [latenessSize][latenessSize]int16) {
	for depth := 1; depth < len(table); depth++ {
		for tried := 1; tried < len(table[depth]); tried++ {
			table[depth][tried] = int16(wholePly * (reductionBase + reductionSlope*math.Log(float64(depth))*math.Log(float64(tried))))
		}
	}
	return table
}()

// judgeMove decides how much less than the full depth a move deserves, or that
// it deserves none. With good ordering, a move that comes late rarely matters.
func (w *worker) judgeMove(f *frame, n *node, m board.Move, maySkip bool) (reduction int, skip bool) {
	if n.tried == 1 {
		return 0, false
	}
	p := &f.position
	vigilant := w.isVigilant(f)
	if vigilant && checksDirectly(p, m) {
		return 0, false
	}
	maySkip = maySkip && hasPieces(p) && !isWin(n.alpha) // any move might mate sooner
	reduction = int(lateness[uint(min(n.depth, latenessSize-1))%latenessSize][uint(min(n.tried, latenessSize-1))%latenessSize])
	if maySkip && w.uses(LateMovePruning) && n.tried > (lateMoveBase+n.depth*n.depth)>>one(!f.improving) {
		f.picker.skipQuiet = true
	}

	if p.IsQuiet(m) {
		history := w.quietHistory(f, m)
		reduction -= history * wholePly / quietHistoryPerPly
		if maySkip && w.skipsQuiet(f, n, m, history, max(n.depth-reduction/wholePly, 0)) {
			return 0, true
		}
		reduction -= killerRelief * one(f.picker.stage <= generateQuiet)
	} else {
		if maySkip && !vigilant && n.depth <= exchangeDepth && f.picker.stage == badTactical && w.uses(ExchangePruning) &&
			!p.ExchangeGains(m, captureLossPerPly*n.depth) {
			return 0, true
		}
		reduction -= tacticalRelief + int(*w.history.capture(p, m))*wholePly/captureHistoryPerPly
	}

	if n.depth < reductionDepth || n.tried <= 1+one(f.ply == 0) || !w.uses(LateMoveReductions) {
		return 0, false
	}
	reduction += worseningExtra*one(!f.improving) + cutNodeExtra*one(n.kind == cutNode) - pvRelief*one(n.wasPV) + toNearestPly
	return max(reduction/wholePly, 0), false
}

// skipsQuiet reports whether a quiet move is hopeless at the depth left to it.
func (w *worker) skipsQuiet(f *frame, n *node, m board.Move, history, depth int) bool {
	p := &f.position
	if depth <= futilityDepth && !p.InCheck() && f.static+score(futilityBase+futilityPerPly*depth) <= n.alpha &&
		w.uses(Futility) && !w.isVigilant(f) && !checksDirectly(p, m) {
		f.picker.skipQuiet = true // the rest have a worse history still
		return true
	}
	return n.depth <= historyPruningDepth && history < historyPruningPerPly*n.depth && w.uses(HistoryPruning) ||
		n.depth <= exchangeDepth && w.uses(ExchangePruning) && !p.ExchangeGains(m, quietLossPerSquaredPly*depth*depth)
}
