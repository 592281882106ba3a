package search

import (
	"math"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
)

// Late-move reductions (LMR) are reckoned in fractions of a ply, and rounded down at the end.
const (
	wholePly = 1024

	// The history that earns a quiet move, or a capture, its parameter's relief.
	quietHistoryUnit, captureHistoryUnit = 10240, 8192

	// If more replies than this have caused cutoffs lately, the next move will be refuted too.
	fewCutoffs = 2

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
	uncovers := f.hot.uncoversCheck(p, m)
	vigilant, checks := w.isVigilant(f), uncovers || f.hot.checksDirectly(p, m)
	if vigilant && checks {
		return 0, false
	}
	maySkip = maySkip && hasPieces(p) && !isWin(n.alpha) // any move might mate sooner
	reduction = int(w.lateness[uint(min(n.depth, latenessSize-1))%latenessSize][uint(min(n.tried, latenessSize-1))%latenessSize])
	if maySkip && w.uses(LateMovePruning) && n.tried > (w.tuned[lateMoveBase]+w.tuned.share(lateMoveGrowth, n.depth*n.depth))>>one(!f.improving) {
		f.picker.skipQuiet = true
	}

	if p.IsQuiet(m) {
		history := w.quietHistory(f, m)
		reduction -= history * w.tuned[quietHistoryRelief] / quietHistoryUnit
		if maySkip && !uncovers && w.skipsQuiet(f, n, m, history, max(n.depth-reduction/wholePly, 0)) {
			return 0, true
		}
		reduction += w.tuned[tacticalHintExtra]*one(n.known.move() != board.NoMove && !p.IsQuiet(n.known.move())) -
			w.tuned[killerRelief]*one(f.picker.stage <= generateQuiet)
	} else {
		if maySkip && !vigilant && !uncovers && w.skipsTactical(f, n, m, max(n.depth-reduction/wholePly, 0)) {
			return 0, true
		}
		reduction -= w.tuned[tacticalRelief] + int(*w.history.capture(p, m))*w.tuned[captureHistoryRelief]/captureHistoryUnit
	}

	if n.depth < w.tuned[reductionDepth] || n.tried <= 1+one(f.ply == 0) || !w.uses(LateMoveReductions) {
		return 0, false
	}
	reduction += n.extra + w.tuned[cutoffsExtra]*one(w.at(f.ply+1).cutoffs > fewCutoffs) - w.tuned[checkRelief]*one(checks)
	return max(reduction/wholePly, 0), false
}

// extraReduction is the part of the reduction that all of a node's moves share.
func (w *worker) extraReduction(f *frame, n *node) int {
	t := &w.tuned
	return t[reductionRounding] + t[worseningExtra]*one(!f.improving) + t[cutNodeExtra]*one(n.kind == cutNode) -
		t[pvRelief]*one(n.wasPV) - t[doubtRelief]*int(f.doubt)
}

// skipsQuiet reports whether a quiet move is hopeless at the depth left to it: by
// futility pruning (FP), by its history, or by static exchange evaluation (SEE).
func (w *worker) skipsQuiet(f *frame, n *node, m board.Move, history, depth int) bool {
	p := &f.position
	if depth <= w.tuned[futilityDepth] && !p.InCheck() && f.static+score(w.tuned[futilityBase]+w.tuned[futilityPerPly]*depth) <= n.alpha &&
		w.uses(Futility) && !w.isVigilant(f) && !f.hot.checksDirectly(p, m) {
		f.picker.skipQuiet = true // the rest have a worse history still
		return true
	}
	return n.depth <= w.tuned[historyPruningDepth] && history < w.tuned[historyPruningPerPly]*n.depth && w.uses(HistoryPruning) ||
		n.depth <= w.tuned[exchangeDepth] && w.uses(ExchangePruning) && !f.hot.exchangeGains(p, m, w.tuned[quietLossPerSquaredPly]*depth*depth)
}

// skipsTactical reports whether a capture or promotion wins too little to matter, or loses too much.
func (w *worker) skipsTactical(f *frame, n *node, m board.Move, depth int) bool {
	p := &f.position
	hope := p.Captured(m).Value() + m.Promotion().Value() + w.tuned[captureFutilityBase] + w.tuned[captureFutilityPerPly]*depth
	return depth <= w.tuned[futilityDepth] && !p.InCheck() && f.static+score(hope) <= n.alpha && w.uses(Futility) && !f.hot.checksDirectly(p, m) ||
		n.depth <= w.tuned[exchangeDepth] && f.picker.stage == badTactical && w.uses(ExchangePruning) &&
			!p.ExchangeGains(m, w.tuned[captureLossPerPly]*n.depth)
}

// hindsight corrects the reduction of the move that led here, now that its effect on the static
// score is known: by a ply more of depth if it gained, and a ply less if it lost much.
func (w *worker) hindsight(f *frame, n *node) int {
	before := w.at(f.ply - 1)
	if before.reduction == 0 || f.excluded != board.NoMove || f.static == eval.NoScore || before.static == eval.NoScore {
		return 0
	}
	lost := int(f.static + before.static)
	return one(before.reduction >= w.tuned[hindsightReduction] && lost < 0) - one(n.depth > 1 && lost > w.tuned[hindsightMargin])
}
