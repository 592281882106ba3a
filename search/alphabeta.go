package search

import (
	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
)

// nodeType is what the search expects of a node.
type nodeType int8

const (
	allNode nodeType = -1 // every move will fail low
	pvNode  nodeType = 0  // it lies on the best line
	cutNode nodeType = 1  // an early move will fail high
)

// child is the kind of the node after this one's first move.
func (mp nodeType) child() nodeType { return -mp }

// Near the fifty-move limit a stored score may belong to a lower count.
const ttCutoffMaxClock = 90

// node holds what the steps of one call to search share.
type node struct {
	depth           int
	alpha, beta     score
	bestScore       score // of the moves so far
	kind            nodeType
	ttEntry         entry // from the table
	ttPV            bool  // on a best line now, or in an earlier search
	sharedReduction int   // see nodeReduction
	moveCount       int   // moves so far, the current one included
}

// search is alpha-beta. It returns the mover's score if that lies between alpha
// and beta, and otherwise a bound on it. Once the worker has stopped, what it
// returns means nothing.
func (w *worker) search(f *frame, depth int, alpha, beta score, kind nodeType) score {
	p := &f.position
	f.pvLength = 0

	// 1. A check is forcing, so it does not use up depth.
	if p.InCheck() && f.ply > 0 && f.excludedMove == board.NoMove && depth <= w.params[checkExtensionDepth] && w.uses(CheckExtension) {
		depth = max(depth+1, 1)
	}

	// 2. A mover who can repeat a position has a draw at least. At the horizon, only tactics go on.
	if beta <= draw && f.excludedMove == board.NoMove && (depth > 0 || w.uses(Quiescence)) && w.hasUpcomingRepetition(f) {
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
			alpha, beta = max(alpha, matedAt(f.ply)), min(beta, -matedAt(f.ply+1))
			if alpha >= beta {
				return alpha
			}
		}
	}

	// 4. The table (TT) may hold the answer from a search at least as deep.
	n := node{depth: depth, alpha: alpha, beta: beta, kind: kind}
	if f.excludedMove == board.NoMove {
		var ttEval score
		n.ttEntry, ttEval = w.probe(f)
		if value := n.ttEntry.score(f.ply); kind != pvNode && n.ttEntry.depth() >= depth && w.uses(TableCutoffs) &&
			n.ttEntry.allowsCutoff(value, alpha, beta) && p.HalfMoveClock() < ttCutoffMaxClock {
			return value
		}
		w.tt.prefetchAfter(p, n.ttEntry.move()) // or after a null move
		w.evaluateNode(f, ttEval)
		if n.ttEntry == 0 && !p.InCheck() {
			w.store(f, board.NoMove, draw, 0, noBound, false) // pruning may end the node, and the evaluation would be lost
		}
	}
	n.ttPV = kind == pvNode || n.ttEntry.wasPV()
	w.at(f.ply+1).killers, w.at(f.ply+2).cutoffCount = killerMoves{}, 0
	n.depth += w.hindsight(f, &n)

	// 5. Off the best line, a cheaper test may show how the node will end.
	if kind != pvNode && !p.InCheck() && f.excludedMove == board.NoMove {
		if value, ok := w.pruneNode(f, &n); ok {
			return value
		}
	}

	// 6. Internal iterative reduction (IIR): without a table move the node is new and badly
	// ordered. If it matters, the next iteration comes back to it with one.
	if kind != allNode && depth >= w.params[iirDepth] && n.ttEntry.move() == board.NoMove && f.ply > 0 &&
		f.excludedMove == board.NoMove && w.uses(InternalReductions|Table) {
		n.depth = max(n.depth-1, 1)
	}

	// 7. If the table's move is the only good one, it deserves a deeper look.
	if f.excludedMove == board.NoMove { // or they are known
		f.threats.findThreats(p)
	}
	extension, value, isMultiCut := w.singularExtension(f, &n)
	if isMultiCut {
		return value
	}
	if extension == 0 && kind == pvNode && w.isRecapture(f, n.ttEntry.move()) && w.uses(SingularExtension) {
		extension = 1 // it is as good as forced, without a test
	}

	// 8. Try the moves, and 9. remember the outcome.
	bestScore, bestMove := w.searchMoves(f, &n, extension)
	if !w.stopped && f.excludedMove == board.NoMove && (f.ply > 0 || w.root.pvIndex == 0 && len(w.request.Moves) == 0) {
		ttBound := boundOf(bestScore, alpha, beta)
		w.store(f, bestMove, bestScore, n.depth, ttBound, n.ttPV)
		w.updateCorrectionHistory(f, bestMove, bestScore, n.depth, ttBound)
		if ttBound == upperBound {
			w.rewardPriorMove(f, &n)
		}
	}
	return bestScore
}

// evaluateNode gives a frame its static score and its trend.
func (w *worker) evaluateNode(f *frame, ttEval score) {
	if f.position.InCheck() {
		f.rawEval, f.staticEval, f.correctionSize, f.improving = eval.NoScore, eval.NoScore, 0, false
		return
	}
	w.setStaticEval(f, ttEval)
	before := w.at(f.ply - 2).staticEval
	if before == eval.NoScore {
		before = w.at(f.ply - lookBack).staticEval
	}
	f.improving = f.staticEval > before
	w.updateEvalHistory(f)
}

// searchMoves tries a node's moves until one reaches beta. It returns the best
// score, and the move if it beat alpha. The table's move gets the extension.
func (w *worker) searchMoves(f *frame, n *node, extension int) (bestScore score, bestMove board.Move) {
	ttMove, isRoot := n.ttEntry.move(), f.ply == 0
	if isRoot && w.completedDepth > 0 {
		ttMove = w.root.moves[w.root.pvIndex].move
	}
	n.bestScore, n.sharedReduction, f.failedMoves.count = -infinity, w.nodeReduction(f, n), 0
	f.picker.start(ttMove, false)
	for m := w.nextMove(f); m != board.NoMove; m = w.nextMove(f) {
		if m == f.excludedMove || isRoot && w.root.find(m) == nil {
			continue
		}
		n.moveCount++
		if m != ttMove && f.position.IsQuiet(m) { // the others are on their way
			w.tt.prefetchAfter(&f.position, m) // judging the move hides part of the wait
		}
		if n.moveCount == 2 {
			f.threats.needCheckSquares(&f.position)
		}
		reduction, prune := w.reduceOrPrune(f, n, m, !isRoot && !isLoss(n.bestScore))
		if prune {
			continue
		}
		before := w.nodes
		f.isFirstMove = n.moveCount == 1
		value := w.searchMove(f, n, m, n.depth-1+extension*one(m == ttMove), reduction)
		if w.stopped {
			return draw, board.NoMove
		}
		if isRoot {
			w.root.find(m).nodes += w.nodes - before
		}
		n.bestScore = max(n.bestScore, value)
		if value > n.alpha {
			n.alpha, bestMove = value, m
			if n.kind == pvNode || !w.uses(PVS) {
				w.updatePV(f, m)
			}
			if isRoot {
				w.root.setBest(f, value)
			}
			if value >= n.beta {
				f.cutoffCount++
				w.updateHistories(f, n, m)
				break
			}
		}
		f.failedMoves.add(m)
	}
	switch {
	case n.bestScore >= n.beta && n.kind != pvNode:
		return failFirm(n.bestScore, n.beta, w.params[cutoffFailFirm]/(n.depth+1)), bestMove
	case n.moveCount > 0:
		return n.bestScore, bestMove
	case f.excludedMove != board.NoMove:
		return n.alpha, board.NoMove
	}
	return matedAt(f.ply) * score(one(f.position.InCheck())), board.NoMove
}

// failFirm takes a share of its lead over beta from a score that caused a cutoff. It is
// still a lower bound, and one that a deeper search will more often bear out.
func failFirm(value, beta score, share int) score {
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
	next := w.makeMove(f, m)
	next.doubleExtensions += one(depth > n.depth)
	if n.moveCount == 1 {
		return -w.search(next, depth, -n.beta, -n.alpha, n.kind.child())
	}

	scoutBeta, kind, wasReduced := n.alpha+1, n.kind.child(), false
	if n.kind == pvNode {
		kind = cutNode
	}
	if !w.uses(PVS) {
		scoutBeta, kind = n.beta, n.kind.child()
	}
	if reduced := max(depth-reduction, 1); reduced < depth {
		f.reduction = depth - reduced
		value := -w.search(next, reduced, -scoutBeta, -n.alpha, cutNode)
		f.reduction = 0
		if value <= n.alpha || w.stopped {
			return value
		}
		if f.ply > 0 && reduced < depth-1 {
			depth += one(value > n.alpha+score(w.params[lmrDeeperMargin])) - one(value < n.bestScore+score(w.params[lmrShallowerMargin]))
		}
		wasReduced = true
	}
	value := -w.search(next, depth, -scoutBeta, -n.alpha, kind)
	if wasReduced && !w.stopped && f.position.IsQuiet(m) {
		w.updateContinuationHistory(f, m, w.params.share(postLMRShare, w.historyBonus(depth))*(2*one(value > n.alpha)-1))
	}
	if n.kind == pvNode && kind != pvNode && value > n.alpha && !w.stopped {
		value = -w.search(next, depth, -n.beta, -n.alpha, pvNode)
	}
	return value
}
