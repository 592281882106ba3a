package horizon

import (
	"fmt"
	"slices"

	"github.com/farsight/farsight/board"
)

const (
	sixthRank   = 5
	seventhRank = 6

	// forcedPlies is how soon material must fall to count as a threat that has
	// no name of its own.
	forcedPlies = 8
)

// runningPawn describes a pawn of the winner's that is about to queen, and that is not
// simply taken in the whole line, of which l is the start.
func runningPawn(l, whole *line) string {
	for i := l.first; i < len(l.moves); i += 2 {
		m := l.moves[i]
		if l.positions[i].At(m.From()).Kind() != board.Pawn {
			continue
		}
		rank, start := m.To().Relative(l.loser.Other()).Rank(), l.origin(m.From(), i, 0)
		ran := start != m.From() && passed(&l.positions[i+1], m.To())
		if taken := whole.fall(start); taken >= 0 && !whole.tactical(taken+1) {
			continue
		}
		if rank == seventhRank && !l.tactical(i) || rank == sixthRank && ran {
			return fmt.Sprintf("a passed pawn's run towards promotion, with %s", l.san(i))
		}
	}
	return ""
}

// costlyPawn describes how the piece taken by the move with the index prize is given up for a pawn that is about to queen.
func costlyPawn(l *line, prize int) string {
	if prize <= l.first {
		return ""
	}
	p, m := &l.positions[prize-1], l.moves[prize-1]
	if m.To() != l.moves[prize].To() || p.At(m.To()).Kind() != board.Pawn || m.To().Relative(l.loser.Other()).Rank() != seventhRank {
		return ""
	}
	return fmt.Sprintf("%s, after which a pawn on the seventh rank costs %s", l.san(l.first), describePiece(&l.positions[l.first], l.victim(prize, l.first)))
}

// passed reports whether no enemy pawn can stop the pawn on s.
func passed(p *board.Position, s board.Square) bool {
	owner := p.At(s).Color()
	for enemies := p.Pieces(owner.Other(), board.Pawn); enemies != 0; enemies &= enemies - 1 {
		e := enemies.First()
		if files := e.File() - s.File(); files*files <= 1 && e.Relative(owner).Rank() > s.Relative(owner).Rank() {
			return false
		}
	}
	return true
}

// threat describes how the piece taken by the move with the index prize falls to threats that have no name.
func threat(l *line, prize int) string {
	if prize-l.first > forcedPlies || prize-l.first > forcedPlies/2 && l.positions[prize].Captured(l.moves[prize]) == board.Pawn {
		return ""
	}
	return fmt.Sprintf("%s, after which %s falls", l.san(l.first), describePiece(&l.positions[l.first], l.victim(prize, l.first)))
}

// deflection describes how the guard of the piece that the move with the index prize takes is
// captured first, or drawn away by a check or a sacrifice.
func deflection(l *line, prize int) string {
	i := prize - 2
	if i < l.first || l.isRetaken(prize) {
		return ""
	}
	before, after, target := &l.positions[i], &l.positions[i+1], l.moves[prize].To()
	if before.At(target) != l.positions[prize].At(target) || before.At(target) == board.NoPiece {
		return ""
	}
	guards, reply := before.Attackers(target, before.Occupied())&before.ByColor(l.loser), l.moves[i+1]
	switch {
	case guards.Has(l.moves[i].To()):
		return fmt.Sprintf("%s, which removes the guard of %s", l.leadingTo(i), describePiece(before, target))
	case guards.Has(reply.From()) && (after.InCheck() || l.isRetaken(i)):
		return fmt.Sprintf("%s, which draws %s away from %s", l.leadingTo(i), describePiece(before, reply.From()), describePiece(before, target))
	}
	return ""
}

// hanging describes a first move that takes a piece which nothing guards, unless that has just taken something.
func hanging(l *line) string {
	p, m := &l.positions[l.first], l.moves[l.first]
	if p.Captured(m) <= board.Pawn || l.isRetaken(l.first-1) && l.tactical(l.first-1) {
		return ""
	}
	if recapture, _ := bestCaptureOn(&l.positions[l.first+1], m.To()); recapture != board.NoMove {
		return ""
	}
	return fmt.Sprintf("%s, which takes %s, left hanging", l.san(l.first), describePiece(p, m.To()))
}

// drawing describes how a line comes to a draw, if it does. A repetition is seen as soon as a position comes again.
func drawing(p *board.Position, moves []board.Move) reading {
	game, checks := board.NewGame(*p), [2]int{}
	for i, m := range moves {
		game.Play(m)
		now := game.Position()
		checks[i%2]++
		if !now.InCheck() {
			checks[i%2] = 0
		}
		_, ending := game.Outcome()
		repeats := slices.Contains(game.Hashes(), now.Hash())
		switch {
		case ending == board.Stalemate:
			return reading{MotifStalemate, "stalemate"}
		case ending == board.FiftyMoves:
			return reading{MotifFiftyMoves, "a draw by the fifty-move rule"}
		case repeats && max(checks[0], checks[1]) > 1:
			return reading{MotifRepetition, "a draw by perpetual check"}
		case repeats:
			return reading{MotifRepetition, "a draw by repetition"}
		}
	}
	return reading{}
}
