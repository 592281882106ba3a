package search

import "github.com/farsight/farsight/board"

// pruneNode tries to settle a node without searching its moves.
func (w *worker) pruneNode(f *frame, n *node) (score, bool) {
	if n.beta.IsMate() || n.alpha.IsMate() {
		return 0, false
	}
	guess, trustsGuess := estimate(f, n.known), !w.isVigilant(f)

	// Reverse futility (RFP): the mover is so far ahead that few plies will not undo it.
	margin := score(max(w.tuned[reverseFutilityPerPly]*(n.depth-one(f.improving)), w.tuned[reverseFutilityLeast]) +
		w.tuned.share(reverseFutilityDoubt, int(f.doubt)))
	if n.depth <= w.tuned[reverseFutilityDepth] && guess-margin >= n.beta && trustsGuess && w.uses(ReverseFutility) {
		return (guess + n.beta) / 2, true
	}

	// Razoring: so far behind that only a capture or a check could help, and none does.
	if n.depth <= w.tuned[razorDepth] && guess+score(w.tuned[razorPerPly]*n.depth) <= n.alpha && trustsGuess && w.uses(Razoring|Quiescence) {
		if value := w.quiesce(f, n.alpha, n.alpha+1, false, true); value <= n.alpha || w.stopped {
			return value, true
		}
	}

	if n.depth >= w.tuned[nullMoveDepth] && guess >= n.beta+score(w.tuned[nullLead]*one(n.kind == allNode)) && w.uses(NullMove) {
		if value, ok := w.nullMove(f, n, guess); ok {
			return value, true
		}
	}
	if n.depth >= w.tuned[probCutDepth] && w.uses(ProbCut) {
		return w.probCut(f, n)
	}
	return 0, false
}

func hasPieces(p *board.Position) bool {
	return p.ByColor(p.Turn())&^(p.ByKind(board.Pawn)|p.ByKind(board.King)) != 0
}

// nullMove is null-move pruning (NMP): it lets the opponent move twice. If a
// shallow search still reaches beta, a real move surely would. That is false in
// zugzwang, so a side with only pawns never passes, and a deep result is checked
// by a search without passes.
func (w *worker) nullMove(f *frame, n *node, guess score) (score, bool) {
	if w.at(f.ply-1).move == board.NoMove || f.ply < w.nullsFrom || !hasPieces(&f.position) {
		return 0, false
	}
	depth := n.depth - w.tuned[nullReduction] - n.depth/w.tuned[nullPliesPerExtra] - min(int(guess-n.beta)/w.tuned[nullMarginPerExtra], w.tuned[nullMostExtra])
	value := -w.search(w.play(f, board.NoMove), depth, -n.beta, -n.beta+1, n.kind.child())
	if value < n.beta || w.stopped {
		return 0, w.stopped
	}
	if isWin(value) {
		value = n.beta // a mate after a pass is no proof
	}
	if n.depth < w.tuned[nullVerifyDepth] || w.nullsFrom > 0 {
		return value, true
	}
	w.nullsFrom, w.at(f.ply-1).reduction = f.ply+max(depth, 1), 0 // depth has had its hindsight
	holds := w.search(f, depth, n.beta-1, n.beta, allNode) >= n.beta
	w.nullsFrom = 0
	return value, holds || w.stopped
}

// probCut looks for a capture that beats beta by a wide margin in a shallow
// search, since it would very likely beat beta in the full one.
func (w *worker) probCut(f *frame, n *node) (score, bool) {
	p := &f.position
	goal, depth := n.beta+score(w.tuned[probCutMargin]), max(n.depth-w.tuned[probCutReduction], 1)
	if n.known.depth() > depth && n.known.score(f.ply) < goal {
		return 0, false
	}
	f.picker.start(n.known.move(), true)
	for m := w.nextMove(f); m != board.NoMove; m = w.nextMove(f) {
		if !p.ExchangeGains(m, max(int(goal-f.static), 0)) {
			continue
		}
		next := w.play(f, m)
		value := -w.quiesce(next, -goal, -goal+1, false, false)
		if value >= goal && !w.stopped {
			value = -w.search(next, depth, -goal, -goal+1, n.kind.child())
		}
		if w.stopped {
			return 0, true
		}
		if value >= goal {
			w.store(f, m, value, depth+1, lowerBound, n.wasPV)
			return value, true
		}
	}
	return 0, false
}
