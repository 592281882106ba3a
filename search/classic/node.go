package classic

import (
	"slices"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
)

const (
	// maxPly is the length of the longest line, quiescence included.
	maxPly = 120

	infinity = eval.Mate + 1
	draw     = eval.Score(0)
)

// A node is a position on the line that is being searched. The player keeps one
// for each ply and reuses it.
type node struct {
	board.Position
	ply     int          // the distance from the root
	pv      []board.Move // the best line found from here
	moves   []board.Move
	killers killers
	// nullMovePly is the ply that the line's latest null move led to, or 0.
	nullMovePly int
}

// legalMoves returns the moves to try. The move generator puts captures first,
// which is half of move ordering already. A search that is meant to know nothing
// of that gets them by their destination, from a1 to h8.
func (s *Player) legalMoves(n *node) []board.Move {
	if n.ply == 0 {
		n.moves = append(n.moves[:0], s.rootMoves...)
	} else {
		n.moves = n.AppendMoves(n.moves[:0])
	}
	if !s.options.Ordering {
		slices.Sort(n.moves)
	}
	return n.moves
}

// makeMove makes a move, or passes if it is NoMove. The parent's position stays as
// it is, so there is nothing to take back.
func (s *Player) makeMove(n *node, m board.Move) *node {
	child := &s.stack[n.ply+1]
	n.PlayInto(m, &child.Position)
	child.pv, child.nullMovePly = child.pv[:0], n.nullMovePly
	if m == board.NoMove {
		child.nullMovePly = child.ply
	}
	s.selDepth = max(s.selDepth, child.ply)
	s.countNode()
	return child
}

// updatePV records that the best line from n is m, followed by the child's.
func (n *node) updatePV(m board.Move, child *node) {
	n.pv = append(append(n.pv[:0], m), child.pv...)
}

// evaluate is the static evaluation, for the side to move.
func (s *Player) evaluate(n *node) eval.Score { return s.evaluator.Evaluate(&n.Position) }

// withoutMoves scores checkmate or stalemate. A later mate is less bad, so the
// winner heads for the nearest.
func (n *node) withoutMoves() eval.Score {
	if n.InCheck() {
		return eval.Score(n.ply) - eval.Mate
	}
	return draw
}

// leaf reports whether the search ends at n, by the rules or because its depth
// is used up, and if so with what score for the side to move. Alpha and beta
// matter to quiescence only.
func (s *Player) leaf(n *node, depth int, alpha, beta eval.Score) (value eval.Score, isLeaf bool) {
	switch {
	case s.stopped:
		return draw, true // which the caller will ignore
	case n.ply > 0 && s.isDrawn(n):
		return draw, true
	case depth <= 0 && s.options.Quiescence && n.ply < maxPly:
		return s.quiesce(n, alpha, beta), true
	case depth <= 0 && n.InCheck() && len(s.legalMoves(n)) == 0:
		return n.withoutMoves(), true
	case depth <= 0:
		return s.evaluate(n), true
	case len(s.legalMoves(n)) == 0:
		return n.withoutMoves(), true
	}
	return 0, false // and n.moves holds the legal moves
}

// isDrawn applies the draw rules. One repetition within the search is enough,
// since what could be repeated once can be repeated again.
func (s *Player) isDrawn(n *node) bool {
	const shortestCycle = 4
	reach := min(n.HalfMoveClock(), len(s.earlier)+n.ply)
	if n.nullMovePly > 0 {
		reach = min(reach, n.ply-n.nullMovePly) // nothing repeats across a null move
	}
	seen := false
	for back := shortestCycle; back <= reach; back += 2 {
		if s.hashAt(n.ply-back) == n.Hash() {
			if back < n.ply || seen {
				return true
			}
			seen = true
		}
	}
	return n.DrawnByFiftyMoves() || n.InsufficientMaterial()
}

// hashAt identifies the position at a ply, which is negative before the root.
func (s *Player) hashAt(ply int) uint64 {
	if ply < 0 {
		return s.earlier[len(s.earlier)+ply]
	}
	return s.stack[ply].Hash()
}
