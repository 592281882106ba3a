package classic

import (
	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
)

// minimax returns the value of a position for White, looking depth plies ahead.
// White takes the highest of the children's values and Black the lowest. With b
// moves in each position it visits b^depth leaves.
func (s *Player) minimax(n *node, depth int) eval.Score {
	if value, isLeaf := s.leaf(n, depth, -infinity, infinity); isLeaf {
		return value.ForWhite(n.Turn())
	}
	maximize := n.Turn() == board.White
	best := infinity
	if maximize {
		best = -infinity
	}
	for _, m := range n.moves {
		child := s.makeMove(n, m)
		value := s.minimax(child, depth-1)
		if s.stopped {
			break
		}
		if maximize && value > best || !maximize && value < best {
			best = value
			n.updatePV(m, child)
		}
	}
	return best
}
