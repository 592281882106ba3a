package search

import (
	"math"

	"github.com/farsight/farsight/board"
)

// Late-move reductions (LMR) are reckoned in fractions of a ply, and rounded down at the end.
const (
	wholePly = 1024

	// The history that earns a quiet move, or a capture, its parameter's relief.
	quietHistoryUnit, captureHistoryUnit = 10240, 8192

	// latenessSize is a power of two, so that a mask replaces the bounds check.
	latenessSize = 64
)

// lateness holds the usual reduction by depth and by the number of moves tried.
type lateness [latenessSize][latenessSize]int16

func (l *lateness) fill(base, slope float64) {
	var logs [latenessSize]float64
	for n := 1; n < latenessSize; n++ {
		logs[n] = math.Log(float64(n))
	}
	for depth := 1; depth < latenessSize; depth++ {
		for tried := 1; tried < latenessSize; tried++ {
			l[depth][tried] = int16(wholePly * (base + slope*logs[depth]*logs[tried]))
		}
	}
}

// judgeMove decides how much less than the full depth a move deserves, or that
// it deserves none. With good ordering, a move that comes late rarely matters:
// hence late-move pruning (LMP) and reductions (LMR).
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
	reduction = int(w.lateness[uint(min(n.depth, latenessSize-1))%latenessSize][uint(min(n.tried, latenessSize-1))%latenessSize])
	if maySkip && w.uses(LateMovePruning) && n.tried > (w.tuned[lateMoveBase]+n.depth*n.depth)>>one(!f.improving) {
		f.picker.skipQuiet = true
	}

	if p.IsQuiet(m) {
		history := w.quietHistory(f, m)
		reduction -= history * w.tuned[quietHistoryRelief] / quietHistoryUnit
		if maySkip && w.skipsQuiet(f, n, m, history, max(n.depth-reduction/wholePly, 0)) {
			return 0, true
		}
		reduction -= w.tuned[killerRelief] * one(f.picker.stage <= generateQuiet)
	} else {
		if maySkip && !vigilant && n.depth <= w.tuned[exchangeDepth] && f.picker.stage == badTactical && w.uses(ExchangePruning) &&
			!p.ExchangeGains(m, w.tuned[captureLossPerPly]*n.depth) {
			return 0, true
		}
		reduction -= w.tuned[tacticalRelief] + int(*w.history.capture(p, m))*w.tuned[captureHistoryRelief]/captureHistoryUnit
	}

	if n.depth < w.tuned[reductionDepth] || n.tried <= 1+one(f.ply == 0) || !w.uses(LateMoveReductions) {
		return 0, false
	}
	reduction += w.tuned[worseningExtra]*one(!f.improving) + w.tuned[cutNodeExtra]*one(n.kind == cutNode) - w.tuned[pvRelief]*one(n.wasPV) + w.tuned[reductionRounding]
	return max(reduction/wholePly, 0), false
}

// skipsQuiet reports whether a quiet move is hopeless at the depth left to it: by
// futility pruning (FP), by its history, or by static exchange evaluation (SEE).
func (w *worker) skipsQuiet(f *frame, n *node, m board.Move, history, depth int) bool {
	p := &f.position
	if depth <= w.tuned[futilityDepth] && !p.InCheck() && f.static+score(w.tuned[futilityBase]+w.tuned[futilityPerPly]*depth) <= n.alpha &&
		w.uses(Futility) && !w.isVigilant(f) && !checksDirectly(p, m) {
		f.picker.skipQuiet = true // the rest have a worse history still
		return true
	}
	return n.depth <= w.tuned[historyPruningDepth] && history < w.tuned[historyPruningPerPly]*n.depth && w.uses(HistoryPruning) ||
		n.depth <= w.tuned[exchangeDepth] && w.uses(ExchangePruning) && !p.ExchangeGains(m, w.tuned[quietLossPerSquaredPly]*depth*depth)
}
