package uci

import (
	"cmp"
	"slices"
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/search"
)

// maxKeptLines is more than a position has moves, each with an exact score and a bound.
const maxKeptLines = 512

// scoredLines are what an engine has said of its moves during one search.
type scoredLines struct {
	latest    []info // for each first move its last exact line and its last bound, oldest first
	iteration []info // for each multipv its last exact line, until Progress has had it
	fromZero  bool   // the engine counts multipv from 0
	depth     int    // the highest of any score
	exact     int    // the highest depth of an exact score
}

func (l *scoredLines) hasMove() bool {
	return slices.ContainsFunc(l.latest, func(in info) bool { return !meansNoMove(in.firstMove()) })
}

// record keeps a line that has a score.
func (s *remoteSearch) record(in info) {
	l := &s.lines
	in.nodes = s.nodes
	in.depth = cmp.Or(in.depth, s.deepest) // some engines announce the depth on a line of its own
	l.fromZero = l.fromZero || in.line == 0
	if l.fromZero {
		in.line++
	}
	l.depth = max(l.depth, in.depth)
	if !in.bound {
		l.exact = max(l.exact, in.depth)
	}
	move := in.firstMove()
	l.latest = slices.DeleteFunc(l.latest, func(old info) bool { return old.bound == in.bound && old.firstMove() == move })
	l.latest = append(l.latest[max(0, len(l.latest)-maxKeptLines):], in)
	if s.request.Progress != nil && !in.bound && in.pv != "" && in.depth >= l.exact && in.line <= maxKeptLines {
		l.iteration = slices.DeleteFunc(l.iteration, func(old info) bool { return old.line == in.line })
		l.iteration = append(l.iteration, in)
	}
}

// reportIteration gives Progress the last lines of a depth. Many engines print a line
// for each new best move, so only the end of the iteration tells which one stands.
func (s *remoteSearch) reportIteration() {
	slices.SortFunc(s.lines.iteration, func(a, b info) int { return cmp.Compare(a.line, b.line) })
	for _, in := range s.lines.iteration {
		r := in.result(s.position, s.client.scores)
		r.Time = time.Since(s.began)
		if len(r.PV) > 0 && (len(s.request.Moves) == 0 || slices.Contains(s.request.Moves, r.Move)) {
			s.request.Progress(r)
		}
	}
	s.lines.iteration = s.lines.iteration[:0]
}

// conclude makes the result from the engine's move and that move's own line.
func (s *remoteSearch) conclude(move board.Move) {
	s.reportIteration()
	s.found = search.Result{Score: eval.NoScore, Depth: s.lines.exact}
	if own, ok := s.lineOf(move); ok {
		s.found, s.score = own.result(s.position, s.client.scores), own.score
	}
	if s.found.Move != move {
		s.found.Move, s.found.PV = move, []board.Move{move}
	}
	s.found.Line, s.found.Nodes, s.found.Time = 1, s.nodes, time.Since(s.began)
}

// lineOf returns the newest line of a move. A bound gives way to the exact score
// of the iteration before it, if that was of the same move.
func (s *remoteSearch) lineOf(move board.Move) (own info, found bool) {
	for _, in := range slices.Backward(s.lines.latest) {
		first, err := s.position.ParseMove(in.firstMove())
		if isOwn := err == nil && first == move || err != nil && in.line == 1; !isOwn {
			continue
		}
		if !in.bound && (!found || in.depth == s.lines.exact) {
			return in, true
		}
		if !found {
			own, found = in, true
		}
	}
	return own, found
}
