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

	known, knownStatic := w.probe(f)
	if withChecks && known.depth() == 0 && known.bound() == upperBound {
		known = 0 // that search may have tried no checks
	}
	if value := known.score(f.ply); !isPV && w.uses(TableCutoffs) && known.settles(value, alpha, beta) {
		return value
	}

	// Standing pat: out of check, the mover need not capture at all.
	best, floor := matedAt(f.ply), alpha
	f.raw, f.static = eval.NoScore, eval.NoScore
	if p.InCheck() {
		f.hot.findPerils(p) // for the order of the quiet ways out
		f.hot.findChecks(p)
	} else {
		w.setStatic(f, knownStatic)
		if best = f.static; !isPV && w.uses(TableCutoffs) {
			best = estimate(f, known)
		}
		if best >= beta {
			if known.bound() == noBound {
				w.store(f, board.NoMove, best, 0, lowerBound, false)
			}
			return soften(best, beta, w.tuned[horizonSoftening])
		}
		alpha = max(alpha, best)
	}

	bestMove, tried := board.NoMove, 0
	f.picker.start(known.move(), !p.InCheck())
	f.picker.withChecks = withChecks
	for m := w.nextMove(f); m != board.NoMove; m = w.nextMove(f) {
		if !isLoss(best) && w.skipsAtHorizon(f, m, alpha, tried) {
			continue
		}
		tried++
		value := -w.quiesce(w.play(f, m), -beta, -alpha, isPV, false)
		if w.stopped {
			return draw
		}
		if best = max(best, value); value > alpha {
			alpha, bestMove = value, m
			if isPV {
				w.extendPV(f, m)
			}
			if value >= beta {
				break
			}
		}
	}
	w.store(f, bestMove, best, 0, boundOf(best, floor, beta), known.wasPV())
	return best
}

// skipsAtHorizon reports whether quiescence leaves a move out. The mover is
// known not to be mated.
func (w *worker) skipsAtHorizon(f *frame, m board.Move, alpha score, tried int) bool {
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
		if tried >= w.tuned[horizonMoves] && m.To() != w.at(f.ply-1).move.To() && w.uses(LateMovePruning) {
			return true
		}
		if gap := int(alpha - f.static); w.uses(Futility) && gap >= w.tuned[deltaMargin] {
			// Far behind, an even trade will not do, nor too small a victim unless it comes with check.
			return !p.ExchangeGains(m, 1) ||
				gap >= p.Captured(m).Value()+m.Promotion().Value()+w.tuned[victimMargin] && !p.GivesCheck(m)
		}
	}
	return w.uses(ExchangePruning) && !p.ExchangeGains(m, 0)
}

// leaf scores a position without looking at any move, except to see a mate.
func (w *worker) leaf(f *frame) score {
	if p := &f.position; p.InCheck() && len(p.AppendMoves(f.picker.moves[:0])) == 0 {
		return matedAt(f.ply)
	}
	w.setStatic(f, eval.NoScore)
	return f.static
}
