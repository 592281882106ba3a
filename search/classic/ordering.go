package classic

import "github.com/farsight/farsight/board"

// The ranks of moves. The highest is tried first, and quiet moves have rank 0.
const (
	secondKillerScore = 1
	firstKillerScore  = 2
	minCaptureScore   = 10
	ttMoveScore       = 1000

	// victimWeight makes any bigger victim outrank any smaller attacker.
	victimWeight = 8
	// maxMoves is more than any position has.
	maxMoves = 512
)

// orderMoves sorts a node's moves by the refinements that are on. The TT move is the best
// move of an earlier search of the position.
func (s *Player) orderMoves(n *node, ttMove board.Move) {
	sortMoves(n.moves, func(m board.Move) int {
		switch {
		case m == ttMove:
			return ttMoveScore
		case s.options.Ordering && !n.IsQuiet(m):
			return n.mvvLVA(m)
		case s.options.Killers && m == n.killers[0]:
			return firstKillerScore
		case s.options.Killers && m == n.killers[1]:
			return secondKillerScore
		}
		return 0
	})
}

// mvvLVA is MVV-LVA: the most valuable victim first, and among its attackers
// the least valuable. A promotion counts like the capture of the new piece.
func (n *node) mvvLVA(m board.Move) int {
	if n.IsQuiet(m) {
		return 0
	}
	gain := int(n.Captured(m) + m.Promotion())
	return minCaptureScore + victimWeight*gain - int(n.At(m.From()).Kind())
}

// sortMoves is an insertion sort by falling rank. Equal moves keep their order.
func sortMoves(moves []board.Move, scoreOf func(board.Move) int) {
	var scores [maxMoves]int16
	for i, m := range moves {
		score := int16(scoreOf(m))
		for ; i > 0 && scores[i-1] < score; i-- {
			moves[i], scores[i] = moves[i-1], scores[i-1]
		}
		moves[i], scores[i] = m, score
	}
}

// killers are the last two quiet moves that caused a cutoff at one ply.
type killers [2]board.Move

func (k *killers) add(n *node, m board.Move) {
	if n.IsQuiet(m) && m != k[0] {
		k[0], k[1] = m, k[0]
	}
}
