package classic

import "github.com/farsight/farsight/eval"

// alphaBeta is negamax that leaves out the moves which cannot matter.
//
// Alpha is what the mover is already sure of, here or earlier in the line. Beta
// is what the opponent can already hold the mover to. Once a move reaches beta,
// the opponent will avoid this position, and how much better the other moves
// might be is of no interest.
//
// A result between alpha and beta is negamax's value. One at or below alpha is
// an upper bound on that value, and one at or above beta a lower bound.
func (s *Player) alphaBeta(n *node, depth int, alpha, beta eval.Score) eval.Score {
	if value, isLeaf := s.leaf(n, depth, alpha, beta); isLeaf {
		return value
	}
	best := -infinity
	for _, m := range n.moves {
		child := s.makeMove(n, m)
		// The opponent sees the same window from the other side.
		value := -s.alphaBeta(child, depth-1, -beta, -max(alpha, best))
		if s.stopped {
			break
		}
		if value > best {
			best = value
			n.updatePV(m, child)
		}
		if best >= beta {
			break // the cutoff
		}
	}
	return best
}
