package classic

import (
	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
)

// nullMoveDepth is the least depth at which a pass is tried.
const nullMoveDepth = 2

// nullMoveCutoff is the null move. It lets the opponent move twice, and reports
// whether a shallower search still reaches beta.
//
// The caller then assumes that some real move is at least as good as the pass. In
// zugzwang that is false: every move does harm, and passing is just what the
// mover would like to do.
func (s *Player) nullMoveCutoff(n *node, depth int, beta eval.Score) bool {
	variant := s.options.NullMove
	switch {
	case variant.Reduction == 0 || depth < nullMoveDepth || beta == infinity:
		return false
	case n.InCheck():
		return false // the king would be taken
	case n.nullMovePly == n.ply:
		return false // two passes in a row would only lose depth
	case n.nullMovePly > 0 && !variant.Recursive:
		return false
	case variant.Guarded && n.hasOnlyPawns():
		return false // where zugzwang is common
	}
	// The only question is whether beta is reached, so the window has no width.
	value := -s.refined(s.makeMove(n, board.NoMove), depth-1-variant.Reduction, -beta, -beta+1)
	return value >= beta || s.stopped
}

func (n *node) hasOnlyPawns() bool {
	return n.ByColor(n.Turn()) == n.Pieces(n.Turn(), board.Pawn)|n.Pieces(n.Turn(), board.King)
}
