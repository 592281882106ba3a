package search

import "github.com/farsight/farsight/board"

// The singular extension (SE), and its cut when several moves are good (multi-cut).
const (
	singularMarginPlies  = 16 // the depth for which the parameter gives the margin
	singularDepthDivisor = 2  // the other moves get this fraction of the depth
	singularPlyFactor    = 2  // no extension beyond this many times the last iteration's depth
)

// singularExtension searches all moves but the table's, shallowly, against a bound just
// under its score. If none reaches it, the table's move is extended. If one even
// beats beta, two moves do, and the node is cut with that value.
func (w *worker) singularExtension(f *frame, n *node) (extension int, value score, isMultiCut bool) {
	ttMove := n.ttEntry.move()
	if ttMove == board.NoMove || f.ply == 0 || f.ply > singularPlyFactor*w.completedDepth || !w.uses(SingularExtension) {
		return 0, 0, false
	}
	ttScore := n.ttEntry.score(f.ply)
	if n.ttEntry.bound()&lowerBound == 0 || n.ttEntry.depth() < n.depth-w.params[singularTTDepthMargin] || ttScore.IsMate() {
		return 0, 0, false
	}

	if n.depth < w.params[singularDepth] {
		// Too shallow for the test, but a move that is expected to make up so much probably stands alone.
		return one(n.kind == cutNode && !f.position.InCheck() && f.staticEval+score(w.params[lowDepthSingularMargin]) <= n.alpha), 0, false
	}

	singularBeta := ttScore - score(w.params[singularMargin]*n.depth/singularMarginPlies)
	kind := allNode
	if n.kind == cutNode {
		kind = cutNode
	}
	f.excludedMove = ttMove
	value = w.search(f, (n.depth-1)/singularDepthDivisor, singularBeta-1, singularBeta, kind)
	f.excludedMove, f.pvLength = board.NoMove, 0

	switch {
	case w.stopped:
		return 0, draw, true
	case value < singularBeta:
		return 1 + one(n.kind != pvNode && value < singularBeta-score(w.params[doubleExtensionMargin]) && f.doubleExtensions < w.params[maxDoubleExtensions]), 0, false
	case singularBeta >= n.beta && n.kind != pvNode:
		return 0, singularBeta, true
	case ttScore >= n.beta || n.kind == cutNode:
		return -w.params[negativeExtension], 0, false // it has rivals, and one of them will do
	}
	return 0, 0, false
}
