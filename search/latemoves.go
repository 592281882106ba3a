package search

import (
	"math"

	"github.com/farsight/farsight/board"
)

// Reductions are reckoned in fractions of a ply, and rounded down at the end.
const (
	wholePly = 1024

	reductionBase, reductionSlope = 0.8, 0.42 // times log(depth)·log(moves tried)
	reductionDepth                = 2
	// One ply less reduction for this much history.
	quietHistoryPerPly, captureHistoryPerPly = 10240, 8192
)

const (
	lateMoveBase = 3 // moves tried beyond the square of the depth

	futilityDepth, futilityBase, futilityPerPly = 8, 90, 85

	historyPruningDepth, historyPruningPerPly = 4, -1500

	exchangeDepth, captureLossPerPly, quietLossPerSquaredPly = 9, -90, -22
)

// lateness holds the usual reduction by depth and by the number of moves tried.
var lateness = func() (table [64][64]int16) {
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
	reduction = int(lateness[uint(min(n.depth, 63))%64][uint(min(n.tried, 63))%64])
	if maySkip && w.uses(LateMovePruning) && n.tried > (lateMoveBase+n.depth*n.depth)>>one(!f.improving) {
		f.picker.skipQuiet = true
	}

	if p.IsQuiet(m) {
		history := w.quietHistory(f, m)
		reduction -= history * wholePly / quietHistoryPerPly
		if maySkip && w.skipsQuiet(f, n, m, history, max(n.depth-reduction/wholePly, 0)) {
			return 0, true
		}
		reduction -= wholePly * one(f.picker.stage <= generateQuiet) // a killer
	} else {
		if maySkip && !vigilant && n.depth <= exchangeDepth && f.picker.stage == badTactical && w.uses(ExchangePruning) &&
			!p.ExchangeGains(m, captureLossPerPly*n.depth) {
			return 0, true
		}
		reduction -= wholePly + int(*w.history.capture(p, m))*wholePly/captureHistoryPerPly
	}

	if n.depth < reductionDepth || n.tried <= 1+one(f.ply == 0) || !w.uses(LateMoveReductions) {
		return 0, false
	}
	reduction += wholePly * (one(!f.improving) + 2*one(n.kind == cutNode) - 2*one(n.wasPV) + 1) / 2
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
