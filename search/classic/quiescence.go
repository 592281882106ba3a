package classic

import (
	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
)

// quiesce scores a position at the horizon. A static score in the middle of an
// exchange means nothing, so the search goes on with captures, promotions and
// answers to check until the position is quiet.
//
// It is always alpha-beta with the biggest captures first, even below minimax:
// the value is the same, and the whole tree of captures is too large to visit.
func (s *Player) quiesce(n *node, alpha, beta eval.Score) eval.Score {
	var best eval.Score
	if n.InCheck() {
		best = n.withoutMoves() // unless a move does better
		s.legalMoves(n)
	} else {
		// Standing pat: nobody has to capture, so the static score is a floor.
		if best = s.evaluate(n); best >= beta {
			return best
		}
		n.moves = n.AppendTactical(n.moves[:0])
	}
	if s.refuteByAnalogy(n, 0, beta) { // a refinement; see analogy.go
		return beta
	}
	sortMoves(n.moves, n.mvvLVA)

	for _, m := range n.moves {
		if promotion := m.Promotion(); promotion != board.NoKind && promotion != board.Queen && !n.InCheck() {
			continue
		}
		child := s.makeMove(n, m)
		reply, _ := s.leaf(child, 0, -beta, -max(alpha, best))
		if s.stopped {
			break
		}
		if -reply > best {
			best = -reply
			n.updatePV(m, child)
		}
		if best >= beta {
			s.learnRefutation(n, 0, best)
			break
		}
	}
	return best
}
