package search

import (
	"math"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
)

// Late-move reductions (LMR) are reckoned in fractions of a ply, and rounded down at the end.
const (
	onePly = 1024

	// The history that earns a quiet move, or a capture, its parameter's cut in reduction.
	quietHistoryUnit, captureHistoryUnit = 10240, 8192

	// If more replies than this have caused cutoffs lately, the next move will be refuted too.
	fewCutoffs = 2

	// reductionTableSize is a power of two, so that a mask replaces the bounds check.
	reductionTableSize = 64
)

// reductionTable holds the usual reduction by depth and by the number of moves tried.
type reductionTable [reductionTableSize][reductionTableSize]int16

func (l *reductionTable) fill(base, slope float64) {
	var logs [reductionTableSize]float64
	for n := 1; n < reductionTableSize; n++ {
		logs[n] = math.Log(float64(n))
	}
	for depth := 1; depth < reductionTableSize; depth++ {
		for moveCount := 1; moveCount < reductionTableSize; moveCount++ {
			l[depth][moveCount] = int16(onePly * (base + slope*logs[depth]*logs[moveCount]))
		}
	}
}

// reduceOrPrune decides how much less than the full depth a move deserves, or that
// it deserves none. With good ordering, a move that comes late rarely matters:
// hence late-move pruning (LMP) and reductions (LMR).
func (w *worker) reduceOrPrune(f *frame, n *node, m board.Move, mayPrune bool) (reduction int, prune bool) {
	if n.moveCount == 1 {
		return 0, false
	}
	p := &f.position
	discoveredCheck := f.threats.givesDiscoveredCheck(p, m)
	vigilant, givesCheck := w.isVigilant(f), discoveredCheck || f.threats.givesDirectCheck(p, m)
	if vigilant && givesCheck {
		return 0, false
	}
	mayPrune = mayPrune && hasNonPawnMaterial(p) && !isWin(n.alpha) // any move might mate sooner
	reduction = int(w.reductions[uint(min(n.depth, reductionTableSize-1))%reductionTableSize][uint(min(n.moveCount, reductionTableSize-1))%reductionTableSize])
	if mayPrune && w.uses(LateMovePruning) && n.moveCount > (w.params[lateMoveBase]+w.params.share(lateMoveGrowth, n.depth*n.depth))>>one(!f.improving) {
		f.picker.skipQuiet = true
	}

	if p.IsQuiet(m) {
		history := w.quietHistory(f, m)
		reduction -= history * w.params[lmrQuietHistory] / quietHistoryUnit
		if mayPrune && !discoveredCheck && w.prunesQuiet(f, n, m, history, max(n.depth-reduction/onePly, 0)) {
			return 0, true
		}
		reduction += w.params[lmrTacticalTTMove]*one(n.ttEntry.move() != board.NoMove && !p.IsQuiet(n.ttEntry.move())) -
			w.params[lmrKiller]*one(f.picker.stage <= generateQuiet)
	} else {
		if mayPrune && !vigilant && !discoveredCheck && w.prunesTactical(f, n, m, max(n.depth-reduction/onePly, 0)) {
			return 0, true
		}
		reduction -= w.params[lmrTactical] + int(*w.history.capture(p, m))*w.params[lmrCaptureHistory]/captureHistoryUnit
	}

	if n.depth < w.params[lmrDepth] || n.moveCount <= 1+one(f.ply == 0) || !w.uses(LateMoveReductions) {
		return 0, false
	}
	reduction += n.sharedReduction + w.params[lmrCutoffCount]*one(w.at(f.ply+1).cutoffCount > fewCutoffs) - w.params[lmrCheck]*one(givesCheck)
	return max(reduction/onePly, 0), false
}

// nodeReduction is the part of the reduction that all of a node's moves share.
func (w *worker) nodeReduction(f *frame, n *node) int {
	t := &w.params
	return t[lmrRounding] + t[lmrNotImproving]*one(!f.improving) + t[lmrCutNode]*one(n.kind == cutNode) -
		t[lmrTTPV]*one(n.ttPV) - t[lmrCorrection]*int(f.correctionSize)
}

// prunesQuiet reports whether a quiet move is hopeless at the depth left to it: by
// futility pruning (FP), by its history, or by static exchange evaluation (SEE).
func (w *worker) prunesQuiet(f *frame, n *node, m board.Move, history, depth int) bool {
	p := &f.position
	if depth <= w.params[futilityDepth] && !p.InCheck() && f.staticEval+score(w.params[futilityBase]+w.params[futilityPerPly]*depth) <= n.alpha &&
		w.uses(Futility) && !w.isVigilant(f) && !f.threats.givesDirectCheck(p, m) {
		f.picker.skipQuiet = true // the rest have a worse history still
		return true
	}
	return n.depth <= w.params[historyPruningDepth] && history < w.params[historyPruningPerPly]*n.depth && w.uses(HistoryPruning) ||
		n.depth <= w.params[seePruningDepth] && w.uses(ExchangePruning) && !f.threats.see(p, m, w.params[seeQuietPerSquaredPly]*depth*depth)
}

// prunesTactical reports whether a capture or promotion wins too little to matter, or loses too much.
func (w *worker) prunesTactical(f *frame, n *node, m board.Move, depth int) bool {
	p := &f.position
	optimisticGain := p.Captured(m).Value() + m.Promotion().Value() + w.params[captureFutilityBase] + w.params[captureFutilityPerPly]*depth
	return depth <= w.params[futilityDepth] && !p.InCheck() && f.staticEval+score(optimisticGain) <= n.alpha && w.uses(Futility) && !f.threats.givesDirectCheck(p, m) ||
		n.depth <= w.params[seePruningDepth] && f.picker.stage == badTactical && w.uses(ExchangePruning) &&
			!p.SEE(m, w.params[seeCapturePerPly]*n.depth)
}

// hindsight corrects the reduction of the move that led here, now that its effect on the static
// score is known: by a ply more of depth if it gained, and a ply less if it lost much.
func (w *worker) hindsight(f *frame, n *node) int {
	before := w.at(f.ply - 1)
	if before.reduction == 0 || f.excludedMove != board.NoMove || f.staticEval == eval.NoScore || before.staticEval == eval.NoScore {
		return 0
	}
	lost := int(f.staticEval + before.staticEval)
	return one(before.reduction >= w.params[hindsightReduction] && lost < 0) - one(n.depth > 1 && lost > w.params[hindsightMargin])
}
