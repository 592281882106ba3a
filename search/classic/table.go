package classic

import (
	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
)

// tableSize entries take 16 MB, as the engine's table does.
const tableSize = 1 << 20

// A transpositionTable is a transposition table. Each position has one slot, chosen by its
// hash, and the newest entry replaces whatever was there.
type transpositionTable []entry

// An entry is the outcome of one search of a position.
type entry struct {
	hash  uint64
	value eval.Score
	move  board.Move
	depth int8
	kind  bound
}

// bound says how a value relates to the true one.
type bound int8

const (
	exact      bound = iota
	lowerBound       // the search was cut off
	upperBound       // no move beat alpha
)

// probe returns what is known of a position, or the zero entry. The root is
// always searched, and may lack some of its moves, so it stays out of the table.
func (s *Player) probe(n *node) entry {
	switch {
	case s.tt == nil:
		return entry{}
	case n.ply == 0:
		return entry{move: s.previousBest}
	}
	if e := s.tt[n.Hash()%tableSize]; e.hash == n.Hash() {
		return e
	}
	return entry{}
}

// allowsCutoff reports whether the entry makes a search needless. It may come from a
// deeper search than was asked for, which is why a table can change the value.
func (e entry) allowsCutoff(n *node, depth int, alpha, beta eval.Score) (eval.Score, bool) {
	value := shiftMate(e.value, -n.ply)
	return value, int(e.depth) >= depth &&
		(e.kind == exact || e.kind == lowerBound && value >= beta || e.kind == upperBound && value <= alpha)
}

func (s *Player) store(n *node, depth int, m board.Move, value, alpha, beta eval.Score) {
	if s.tt == nil || n.ply == 0 {
		return
	}
	e := entry{hash: n.Hash(), value: shiftMate(value, n.ply), move: m, depth: int8(depth), kind: exact}
	if value >= beta {
		e.kind = lowerBound
	} else if value <= alpha {
		e.kind = upperBound
	}
	s.tt[n.Hash()%tableSize] = e
}

// shiftMate brings a mate nearer by some plies. The search counts a mate from the
// root, but the table must count from the position, which may recur at any ply.
func shiftMate(value eval.Score, plies int) eval.Score {
	switch {
	case !value.IsMate():
		return value
	case value > 0:
		return value + eval.Score(plies)
	}
	return value - eval.Score(plies)
}
