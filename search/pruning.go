package search

import "github.com/farsight/farsight/board"

// pruneNode tries to settle a node without searching its moves.
func (w *worker) pruneNode(f *frame, n *node) (score, bool) {
	if n.beta.IsMate() || n.alpha.IsMate() {
		return 0, false
	}
	estimate, trustsEstimate := ttAdjustedEval(f, n.ttEntry), !w.isVigilant(f)

	// Reverse futility (RFP): the mover is so far ahead that few plies will not undo it.
	margin := score(max(w.params[reverseFutilityPerPly]*(n.depth-one(f.improving)), w.params[reverseFutilityMin]) +
		w.params.share(reverseFutilityCorrection, int(f.correctionSize)))
	if n.depth <= w.params[reverseFutilityDepth] && estimate-margin >= n.beta && trustsEstimate && w.uses(ReverseFutility) {
		return (estimate + n.beta) / 2, true
	}

	// Razoring: so far behind that only a capture or a check could help, and none does.
	if n.depth <= w.params[razorDepth] && estimate+score(w.params[razorPerPly]*n.depth) <= n.alpha && trustsEstimate && w.uses(Razoring|Quiescence) {
		if value := w.quiesce(f, n.alpha, n.alpha+1, false, true); value <= n.alpha || w.stopped {
			return value, true
		}
	}

	if n.depth >= w.params[nullMoveDepth] && estimate >= n.beta+score(w.params[nullAllNodeMargin]*one(n.kind == allNode)) && w.uses(NullMove) {
		if value, ok := w.nullMove(f, n, estimate); ok {
			return value, true
		}
	}
	if n.depth >= w.params[probCutDepth] && w.uses(ProbCut) {
		return w.probCut(f, n)
	}
	return 0, false
}

func hasNonPawnMaterial(p *board.Position) bool {
	return p.ByColor(p.Turn())&^(p.ByKind(board.Pawn)|p.ByKind(board.King)) != 0
}

// nullMove is null-move pruning (NMP): it lets the opponent move twice. If a
// shallow search still reaches beta, a real move surely would. That is false in
// zugzwang, so a side with only pawns never passes, and a deep result is checked
// by a search without passes.
func (w *worker) nullMove(f *frame, n *node, estimate score) (score, bool) {
	if w.at(f.ply-1).move == board.NoMove || f.ply < w.nullMoveMinPly || !hasNonPawnMaterial(&f.position) {
		return 0, false
	}
	depth := n.depth - w.params[nullReduction] - n.depth/w.params[nullPliesPerExtra] - min(int(estimate-n.beta)/w.params[nullMarginPerExtra], w.params[nullMaxExtra])
	value := -w.search(w.makeMove(f, board.NoMove), depth, -n.beta, -n.beta+1, n.kind.child())
	if value < n.beta || w.stopped {
		return 0, w.stopped
	}
	if isWin(value) {
		value = n.beta // a mate after a pass is no proof
	}
	if n.depth < w.params[nullVerifyDepth] || w.nullMoveMinPly > 0 {
		return value, true
	}
	w.nullMoveMinPly, w.at(f.ply-1).reduction = f.ply+max(depth, 1), 0 // depth has had its hindsight
	verified := w.search(f, depth, n.beta-1, n.beta, allNode) >= n.beta
	w.nullMoveMinPly = 0
	return value, verified || w.stopped
}

// probCut looks for a capture that beats beta by a wide margin in a shallow
// search, since it would very likely beat beta in the full one.
func (w *worker) probCut(f *frame, n *node) (score, bool) {
	p := &f.position
	probCutBeta, depth := n.beta+score(w.params[probCutMargin]), max(n.depth-w.params[probCutReduction], 1)
	if n.ttEntry.depth() > depth && n.ttEntry.score(f.ply) < probCutBeta {
		return 0, false
	}
	f.picker.start(n.ttEntry.move(), true)
	for m := w.nextMove(f); m != board.NoMove; m = w.nextMove(f) {
		if !p.SEE(m, max(int(probCutBeta-f.staticEval), 0)) {
			continue
		}
		next := w.makeMove(f, m)
		value := -w.quiesce(next, -probCutBeta, -probCutBeta+1, false, false)
		if value >= probCutBeta && !w.stopped {
			value = -w.search(next, depth, -probCutBeta, -probCutBeta+1, n.kind.child())
		}
		if w.stopped {
			return 0, true
		}
		if value >= probCutBeta {
			w.store(f, m, value, depth+1, lowerBound, n.ttPV)
			return value, true
		}
	}
	return 0, false
}
