package search

import (
	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
)

// nodeKind is what the search expects of a node.
type nodeKind int8

const (
	allNode nodeKind = -1 // every move will fail low
	pvNode  nodeKind = 0  // it lies on the best line
	cutNode nodeKind = 1  // an early move will fail high
)

// child is the kind of the node after this one's first move.
func (k nodeKind) child() nodeKind { return -k }

// Near the fifty-move limit a stored score may belong to a lower count.
const trustTableUntil = 90

// node holds what the steps of one call to search share.
type node struct {
	depth       int
	alpha, beta score
	best        score // of the moves so far
	kind        nodeKind
	known       entry // from the table
	wasPV       bool  // on a best line now, or in an earlier search
	extra       int   // see extraReduction
	tried       int   // moves so far, the current one included
}

// search is alpha-beta. It returns the mover's score if that lies between alpha
// and beta, and otherwise a bound on it. Once the worker has stopped, what it
// returns means nothing.
func (w *worker) search(f *frame, depth int, alpha, beta score, kind nodeKind) score {
	p := &f.position
	f.pvLength = 0

	// 1. A check is forcing, so it does not use up depth.
	if p.InCheck() && f.ply > 0 && f.excluded == board.NoMove && depth <= w.tuned[checkDepth] && w.uses(CheckExtension) {
		depth = max(depth+1, 1)
	}

	// 2. A mover who can repeat a position has a draw at least. At the horizon, only tactics go on.
	if beta <= draw && f.excluded == board.NoMove && (depth > 0 || w.uses(Quiescence)) && w.canRepeat(f) {
		return draw
	}
	if depth <= 0 || f.ply >= maxPly {
		return w.quiesce(f, alpha, beta, kind == pvNode, w.isVigilant(f))
	}

	// 3. The rules may end the game, and no mate from here beats a shorter one
	// that is already known (mate-distance pruning, MDP).
	if f.ply > 0 {
		if w.stopped || w.isDraw(f) {
			return draw
		}
		if w.uses(MateDistance) {
			if alpha, beta = max(alpha, matedAt(f.ply)), min(beta, -matedAt(f.ply+1)); alpha >= beta {
				return alpha
			}
		}
	}

	// 4. The table (TT) may hold the answer from a search at least as deep.
	n := node{depth: depth, alpha: alpha, beta: beta, kind: kind}
	if f.excluded == board.NoMove {
		var knownStatic score
		n.known, knownStatic = w.probe(f)
		if value := n.known.score(f.ply); kind != pvNode && n.known.depth() >= depth && w.uses(TableCutoffs) &&
			n.known.settles(value, alpha, beta) && p.HalfMoveClock() < trustTableUntil {
			return value
		}
		w.table.prefetchAfter(p, n.known.move()) // or after a null move
		if w.assess(f, knownStatic); n.known == 0 && !p.InCheck() {
			w.store(f, board.NoMove, draw, 0, noBound, false) // pruning may end the node, and the evaluation would be lost
		}
	}
	n.wasPV = kind == pvNode || n.known.wasPV()
	w.at(f.ply+1).killers, w.at(f.ply+2).cutoffs = killerMoves{}, 0
	n.depth += w.hindsight(f, &n)

	// 5. Off the best line, a cheaper test may show how the node will end.
	if kind != pvNode && !p.InCheck() && f.excluded == board.NoMove {
		if value, ok := w.pruneNode(f, &n); ok {
			return value
		}
	}

	// 6. Internal iterative reduction (IIR): without a table move the node is new and badly
	// ordered. If it matters, the next iteration comes back to it with one.
	if kind != allNode && depth >= w.tuned[internalReductionDepth] && n.known.move() == board.NoMove && f.ply > 0 &&
		f.excluded == board.NoMove && w.uses(InternalReductions|Table) {
		n.depth = max(n.depth-1, 1)
	}

	// 7. If the table's move is the only good one, it deserves a deeper look.
	f.hot.findPerils(p)
	extension, value, isCut := w.singular(f, &n)
	if isCut {
		return value
	}

	// 8. Try the moves, and 9. remember the outcome.
	best, bestMove := w.searchMoves(f, &n, extension)
	if !w.stopped && f.excluded == board.NoMove && (f.ply > 0 || w.root.line == 0 && len(w.request.Moves) == 0) {
		outcome := boundOf(best, alpha, beta)
		w.store(f, bestMove, best, n.depth, outcome, n.wasPV)
		w.learnCorrection(f, bestMove, best, n.depth, outcome)
		if outcome == upperBound {
			w.learnUnrefuted(f, &n)
		}
	}
	return best
}

// assess gives a frame its static score and its trend.
func (w *worker) assess(f *frame, known score) {
	if f.position.InCheck() {
		f.raw, f.static, f.doubt, f.improving = eval.NoScore, eval.NoScore, 0, false
		return
	}
	w.setStatic(f, known)
	before := w.at(f.ply - 2).static
	if before == eval.NoScore {
		before = w.at(f.ply - lookBack).static
	}
	f.improving = f.static > before
	w.learnFromStatic(f)
}

// searchMoves tries a node's moves until one reaches beta. It returns the best
// score, and the move if it beat alpha. The table's move gets the extension.
func (w *worker) searchMoves(f *frame, n *node, extension int) (best score, bestMove board.Move) {
	hint, isRoot := n.known.move(), f.ply == 0
	if isRoot && w.finished > 0 {
		hint = w.root.moves[w.root.line].move
	}
	n.best, n.extra, f.tried.count = -infinity, w.extraReduction(f, n), 0
	f.hot.findChecks(&f.position)
	f.picker.start(hint, false)
	for m := w.nextMove(f); m != board.NoMove; m = w.nextMove(f) {
		if m == f.excluded || isRoot && w.root.open(m) == nil {
			continue
		}
		n.tried++
		w.table.prefetchAfter(&f.position, m) // judging the move hides part of the wait
		reduction, skip := w.judgeMove(f, n, m, !isRoot && !isLoss(n.best))
		if skip {
			continue
		}
		before := w.nodes
		value := w.searchMove(f, n, m, n.depth-1+extension*one(m == hint), reduction)
		if w.stopped {
			return draw, board.NoMove
		}
		if isRoot {
			w.root.open(m).nodes += w.nodes - before
		}
		if n.best = max(n.best, value); value > n.alpha {
			n.alpha, bestMove = value, m
			if n.kind == pvNode || !w.uses(PVS) {
				w.extendPV(f, m)
			}
			if isRoot {
				w.root.promote(f, value)
			}
			if value >= n.beta {
				f.cutoffs++
				w.learnCutoff(f, n, m)
				break
			}
		}
		f.tried.add(m)
	}
	switch {
	case n.best >= n.beta && n.kind != pvNode:
		return soften(n.best, n.beta, w.tuned[cutoffSoftening]/(n.depth+1)), bestMove
	case n.tried > 0:
		return n.best, bestMove
	case f.excluded != board.NoMove:
		return n.alpha, board.NoMove
	}
	return matedAt(f.ply) * score(one(f.position.InCheck())), board.NoMove
}

// soften takes a share of its lead over beta from a score that caused a cutoff. It is
// still a lower bound, and one that a deeper search will more often bear out.
func soften(value, beta score, share int) score {
	if value.IsMate() || beta.IsMate() {
		return value
	}
	return value - (value-beta)*score(share)/wholeShare
}

// searchMove is principal variation search (PVS). The first move gets the full
// window. A later one only has to be shown worse, which a null window does
// cheaply and a reduced depth (LMR) more cheaply still; if it is not, it is
// searched again properly.
func (w *worker) searchMove(f *frame, n *node, m board.Move, depth, reduction int) score {
	next := w.play(f, m)
	next.doubles += one(depth > n.depth)
	if n.tried == 1 {
		return -w.search(next, depth, -n.beta, -n.alpha, n.kind.child())
	}

	ceiling, kind, wasReduced := n.alpha+1, n.kind.child(), false
	if n.kind == pvNode {
		kind = cutNode
	}
	if !w.uses(PVS) {
		ceiling, kind = n.beta, n.kind.child()
	}
	if reduced := max(depth-reduction, 1); reduced < depth {
		f.reduction = depth - reduced
		value := -w.search(next, reduced, -ceiling, -n.alpha, cutNode)
		if f.reduction = 0; value <= n.alpha || w.stopped {
			return value
		}
		if f.ply > 0 && reduced < depth-1 {
			depth += one(value > n.alpha+score(w.tuned[surpriseMargin])) - one(value < n.best+score(w.tuned[narrowMargin]))
		}
		wasReduced = true
	}
	value := -w.search(next, depth, -ceiling, -n.alpha, kind)
	if wasReduced && !w.stopped && f.position.IsQuiet(m) {
		w.rewardSequel(f, m, w.tuned.share(retrialShare, w.bonus(depth))*(2*one(value > n.alpha)-1))
	}
	if n.kind == pvNode && kind != pvNode && value > n.alpha && !w.stopped {
		value = -w.search(next, depth, -n.beta, -n.alpha, pvNode)
	}
	return value
}
