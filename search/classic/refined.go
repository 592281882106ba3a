package classic

import (
	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
)

// refined is alphaBeta with the [Refinements]. Each step does nothing if its
// refinement is off.
func (s *Player) refined(n *node, depth int, alpha, beta eval.Score) eval.Score {
	if value, isLeaf := s.leaf(n, depth, alpha, beta); isLeaf {
		return value
	}

	// 1. Another order of moves may have led here before.
	ttEntry := s.probe(n)
	if value, ok := ttEntry.allowsCutoff(n, depth, alpha, beta); ok {
		return value
	}

	// 2. If even a pass would reach beta, the moves need no search.
	if s.nullMoveCutoff(n, depth, beta) {
		return beta
	}

	// 3. What won material in a similar position wins it here too.
	if s.refuteByAnalogy(n, depth, beta) {
		return beta
	}

	// 4. The sooner the best move comes, the more is cut off.
	s.orderMoves(n, ttEntry.move)
	best, bestMove := -infinity, board.NoMove
	for _, m := range n.moves {
		child := s.makeMove(n, m)
		value := -s.refined(child, depth-1, -beta, -max(alpha, best))
		if s.stopped {
			return best
		}
		if value > best {
			best, bestMove = value, m
			n.updatePV(m, child)
		}
		if best >= beta {
			// 5. What refutes one move often refutes its siblings.
			n.killers.add(n, m)
			s.learnRefutation(n, depth, best)
			break
		}
	}

	// 6. Keep the outcome for step 1.
	s.store(n, depth, bestMove, best, alpha, beta)
	return best
}
