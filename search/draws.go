package search

import "github.com/farsight/farsight/board"

const (
	// longestRepetition is how far back, in plies, a position can recur before
	// the fifty-move rule ends the game anyway.
	longestRepetition = 100
	// shortestRepetition is the plies in which both sides move away and back.
	shortestRepetition = 4
)

// isDraw reports whether the rules draw the position, counting a single
// repetition within the search as one: what could be repeated once can be again.
func (w *worker) isDraw(f *frame) bool {
	p := &f.position
	if p.HalfMoveClock() < shortestRepetition {
		return p.InsufficientMaterial()
	}
	now, seen := w.gamePlies+f.ply, false
	for back := shortestRepetition; back <= min(p.HalfMoveClock(), now); back += 2 {
		if w.hashes[now-back] != p.Hash() {
			continue
		}
		if (back < f.ply || seen) && !w.nullMoveWithin(f, back) {
			return true
		}
		seen = true
	}
	return p.DrawnByFiftyMoves() || p.InsufficientMaterial()
}

// nullMoveWithin reports whether one of the last plies was a null move, across
// which nothing repeats.
func (w *worker) nullMoveWithin(f *frame, plies int) bool {
	for ply := max(f.ply-plies, 0); ply < f.ply; ply++ {
		if w.at(ply).move == board.NoMove {
			return true
		}
	}
	return false
}

// hasUpcomingRepetition reports whether the mover has a move back to a position of the current
// line, and so a draw in hand. It sees a repetition one ply before isDraw does.
func (w *worker) hasUpcomingRepetition(f *frame) bool {
	p := &f.position
	us := p.Turn()
	for back := shortestRepetition - 1; back <= min(p.HalfMoveClock(), f.ply-1); back += 2 {
		earlier := &w.at(f.ply - back).position
		moved := p.ByColor(us) ^ earlier.ByColor(us)
		if earlier.NonPawnHash(us.Other()) != p.NonPawnHash(us.Other()) || moved.Count() != 2 {
			continue
		}
		m := board.Move((moved & p.ByColor(us)).First()) | board.Move((moved&^p.ByColor(us)).First())<<6
		if p.LikelyHashAfter(m) == earlier.Hash() && p.IsLegal(m) && !w.nullMoveWithin(f, back) {
			return true
		}
	}
	return false
}
