package classic

import "github.com/farsight/farsight/eval"

// negamax is minimax with every value taken for the side to move. What is good
// for one side is as bad for the other, so both take the highest of the
// children's values, negated. It visits the same nodes as minimax.
func (s *Player) negamax(n *node, depth int) eval.Score {
	if value, isLeaf := s.leaf(n, depth, -infinity, infinity); isLeaf {
		return value
	}
	best := -infinity
	for _, m := range n.moves {
		child := s.makeMove(n, m)
		value := -s.negamax(child, depth-1)
		if s.stopped {
			break
		}
		if value > best {
			best = value
			n.updatePV(m, child)
		}
	}
	return best
}
