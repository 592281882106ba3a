package search

import "github.com/farsight/farsight/board"

// The singular extension (SE), and its cut when several moves are good (multi-cut).
const (
	singularMarginPlies  = 16 // the depth for which the parameter gives the margin
	singularDepthDivisor = 2  // the other moves get this fraction of the depth
	singularPlyFactor    = 2  // no extension beyond this many times the last iteration's depth
)

// singular searches all moves but the table's, shallowly, against a bound just
// under its score. If none reaches it, the table's move is extended. If one even
// beats beta, two moves do, and the node is cut with that value.
func (w *worker) singular(f *frame, n *node) (extension int, value score, isCut bool) {
	hint := n.known.move()
	if hint == board.NoMove || f.ply == 0 || f.ply > singularPlyFactor*w.finished || !w.uses(SingularExtension) {
		return 0, 0, false
	}
	hinted := n.known.score(f.ply)
	if n.known.bound()&lowerBound == 0 || n.known.depth() < n.depth-w.tuned[singularTableSlack] || hinted.IsMate() {
		return 0, 0, false
	}

	if n.depth < w.tuned[singularDepth] {
		// Too shallow for the test, but a move that is expected to make up so much probably stands alone.
		return one(n.kind == cutNode && !f.position.InCheck() && f.static+score(w.tuned[hopeMargin]) <= n.alpha), 0, false
	}

	goal := hinted - score(w.tuned[singularMargin]*n.depth/singularMarginPlies)
	kind := allNode
	if n.kind == cutNode {
		kind = cutNode
	}
	f.excluded = hint
	value = w.search(f, (n.depth-1)/singularDepthDivisor, goal-1, goal, kind)
	f.excluded, f.pvLength = board.NoMove, 0

	switch {
	case w.stopped:
		return 0, draw, true
	case value < goal:
		return 1 + one(n.kind != pvNode && value < goal-score(w.tuned[doubleMargin]) && f.doubles < w.tuned[mostDoubles]), 0, false
	case goal >= n.beta && n.kind != pvNode:
		return 0, goal, true
	case hinted >= n.beta || n.kind == cutNode:
		return -w.tuned[rivalReduction], 0, false // it has rivals, and one of them will do
	}
	return 0, 0, false
}
