package search

import (
	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
)

// quiesce is the quiescence search (QS, qsearch), which scores a position at the
// horizon. A static score in the middle of an exchange means nothing, so it plays
// out captures, promotions and answers to check until the position is quiet. If
// asked, it begins with safe checks too.
func (w *worker) quiesce(f *frame, alpha, beta score, isPV, withChecks bool) score {
	p := &f.position
	w.selDepth = max(w.selDepth, f.ply)
	if w.stopped || w.isDraw(f) {
		return draw
	}
	if f.ply >= maxPly || !w.uses(Quiescence) {
		return w.leaf(f)
	}

	ttEntry, ttEval := w.probe(f)
	if withChecks && ttEntry.depth() == 0 && ttEntry.bound() == upperBound {
		ttEntry = 0 // that search may have tried no checks
	}
	if value := ttEntry.score(f.ply); !isPV && w.uses(TableCutoffs) && ttEntry.allowsCutoff(value, alpha, beta) {
		return value
	}

	// Standing pat: out of check, the mover need not capture at all.
	bestScore, originalAlpha := matedAt(f.ply), alpha
	f.rawEval, f.staticEval = eval.NoScore, eval.NoScore
	if p.InCheck() {
		f.threats.findThreats(p) // for the order of the quiet ways out
	} else {
		w.setStaticEval(f, ttEval)
		bestScore = f.staticEval
		if !isPV && w.uses(TableCutoffs) {
			bestScore = ttAdjustedEval(f, ttEntry)
		}
		if bestScore >= beta {
			if ttEntry.bound() == noBound {
				w.store(f, board.NoMove, bestScore, 0, lowerBound, false)
			}
			return failFirm(bestScore, beta, w.params[standPatFailFirm])
		}
		alpha = max(alpha, bestScore)
	}

	bestMove, moveCount := board.NoMove, 0
	f.picker.start(ttEntry.move(), !p.InCheck())
	f.picker.withChecks = withChecks
	for m := w.nextMove(f); m != board.NoMove; m = w.nextMove(f) {
		if !isLoss(bestScore) && w.prunesInQuiescence(f, m, alpha, moveCount) {
			continue
		}
		moveCount++
		value := -w.quiesce(w.makeMove(f, m), -beta, -alpha, isPV, false)
		if w.stopped {
			return draw
		}
		bestScore = max(bestScore, value)
		if value > alpha {
			alpha, bestMove = value, m
			if isPV {
				w.updatePV(f, m)
			}
			if value >= beta {
				break
			}
		}
	}
	w.store(f, bestMove, bestScore, 0, boundOf(bestScore, originalAlpha, beta), ttEntry.wasPV())
	return bestScore
}

// prunesInQuiescence reports whether quiescence leaves a move out. The mover is
// known not to be mated.
func (w *worker) prunesInQuiescence(f *frame, m board.Move, alpha score, moveCount int) bool {
	p := &f.position
	if p.InCheck() {
		// One way out of check is known, so only captures can do much better.
		if p.IsQuiet(m) && w.uses(LateMovePruning) {
			f.picker.skipQuiet = true
			return true
		}
	} else if isUnderPromotion(m) {
		return true
	} else if !p.IsQuiet(m) {
		if moveCount >= w.params[quiescenceMoves] && m.To() != w.at(f.ply-1).move.To() && w.uses(LateMovePruning) {
			return true
		}
		if gap := int(alpha - f.staticEval); w.uses(Futility) && gap >= w.params[deltaMargin] {
			// Far behind, an even trade will not do, nor too small a victim unless it comes with check.
			return !p.SEE(m, 1) ||
				gap >= p.Captured(m).Value()+m.Promotion().Value()+w.params[victimMargin] && !p.GivesCheck(m)
		}
	}
	return w.uses(ExchangePruning) && !p.SEE(m, 0)
}

// leaf scores a position without looking at any move, except to see a mate.
func (w *worker) leaf(f *frame) score {
	if p := &f.position; p.InCheck() && len(p.AppendMoves(f.picker.moves[:0])) == 0 {
		return matedAt(f.ply)
	}
	w.setStaticEval(f, eval.NoScore)
	return f.staticEval
}
