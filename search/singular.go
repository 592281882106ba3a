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
		return w.singularPlies(f, n, int(singularBeta-value)), 0, false
	case value >= n.beta && n.kind != pvNode && !value.IsMate():
		return 0, value, true
	case ttScore >= n.beta || n.kind == cutNode:
		return -w.params[negativeExtension] - one(ttScore >= n.beta), 0, false // it has rivals, and one of them will do
	}
	return 0, 0, false
}

// singularPlies is the extension of a table's move whose rivals all fell short by a gap.
func (w *worker) singularPlies(f *frame, n *node, gap int) int {
	switch {
	case n.kind == pvNode || f.doubleExtensions >= w.params[maxDoubleExtensions] || gap <= w.params[doubleExtensionMargin]:
		return 1
	case gap > w.params[tripleExtensionMargin] && f.position.IsQuiet(n.ttEntry.move()):
		return 3
	}
	return 2
}

// isRecapture reports whether a move takes the piece that has just moved.
func (w *worker) isRecapture(f *frame, m board.Move) bool {
	return f.ply > 0 && m != board.NoMove && m.To() == w.at(f.ply-1).move.To() && !f.position.IsQuiet(m)
}
