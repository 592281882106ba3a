package classic

import (
	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
)

// The method of analogy comes from the program Kaissa. A player who has seen that
// Qxb7 loses the queen to Bxb7 does not work it out again after each pawn move on
// the other wing. Alpha-beta does, thousands of times. So keep the refutation
// with the squares that it depends on, and trust it while those are unchanged.
//
// This is a guess: a change elsewhere, such as a new pin or a counter-threat, can
// spoil the refutation unseen.

const (
	// longestRefutation is the number of plies kept.
	longestRefutation = 5
	// minGain is what a refutation must win to be worth remembering.
	minGain = 50
)

// analogies holds the latest refutation that began with each move, by side,
// origin and destination.
type analogies [2][64][64]refutation

// A refutation is what is kept of a forcing line that won material.
type refutation struct {
	first board.Move
	depth int        // of the search that found it
	gain  eval.Score // over the static score before it

	squares board.Bitboard  // those that it depends on
	pieces  [64]board.Piece // what stood on them
	targets board.Bitboard  // where the line captures
	vacated board.Bitboard  // where its moves come from
}

// refuteByAnalogy looks among a node's moves for the start of a known refutation
// that still holds and wins enough to reach beta. One from a shallower search does
// not count, or no sacrifice would ever be seen through.
func (s *Player) refuteByAnalogy(n *node, depth int, beta eval.Score) bool {
	if s.analogies == nil || n.InCheck() || beta == infinity {
		return false
	}
	var gain eval.Score
	for _, m := range n.moves {
		r := &s.analogies[n.Turn()][m.From()][m.To()]
		if r.first == m && r.depth >= depth && r.gain > gain && r.holdsIn(&n.Position) {
			gain = r.gain
		}
	}
	return gain > 0 && s.evaluate(n)+gain >= beta
}

// learnRefutation looks at the line that caused a cutoff with the given value. If
// it begins with captures and checks that win material, it keeps them.
func (s *Player) learnRefutation(n *node, depth int, value eval.Score) {
	if s.analogies == nil || n.InCheck() {
		return
	}
	r := refutation{first: n.pv[0], depth: depth}
	p := n.Position
	for _, m := range n.pv[:min(len(n.pv), longestRefutation)] {
		if p.IsQuiet(m) && !p.InCheck() && !p.GivesCheck(m) {
			break // no longer forcing
		}
		if p.Turn() == n.Turn() {
			r.gain += r.follow(&p, m)
		} else {
			r.gain -= r.follow(&p, m)
		}
	}
	if r.gain < minGain {
		return
	}
	// Claim no more than the search has proved, whatever the line seems to win.
	if r.gain = min(r.gain, value-s.evaluate(n)); r.gain >= minGain {
		r.note(&n.Position)
		s.analogies[n.Turn()][r.first.From()][r.first.To()] = r
	}
}

// follow plays one move of the line, adds the squares that it crosses, and
// returns the material that it takes.
func (r *refutation) follow(p *board.Position, m board.Move) eval.Score {
	taken := p.Captured(m)
	r.squares |= m.From().Bitboard() | board.Between(m.From(), m.To()) | m.To().Bitboard()
	r.vacated |= m.From().Bitboard()
	if taken != board.NoKind {
		r.targets |= m.To().Bitboard()
	}
	p.PlayInto(m, p)
	if p.InCheck() {
		king := p.King(p.Turn())
		r.squares |= king.Bitboard() | board.KingAttacks(king)
	}
	return eval.Score(taken.Value())
}

// note adds the pieces that could join in the captures, and records what stands
// on all the squares.
func (r *refutation) note(p *board.Position) {
	r.squares |= r.attackers(p)
	for rest := r.squares; rest != 0; rest &= rest - 1 {
		r.pieces[rest.First()] = p.At(rest.First())
	}
}

// attackers returns the pieces of both sides that bear on the targets, also from
// behind a piece that moves away, and the squares on their way.
func (r *refutation) attackers(p *board.Position) (squares board.Bitboard) {
	for targets := r.targets; targets != 0; targets &= targets - 1 {
		target := targets.First()
		for from := p.Attackers(target, p.Occupied()&^r.vacated); from != 0; from &= from - 1 {
			squares |= from.First().Bitboard() | board.Between(from.First(), target)
		}
	}
	return squares
}

// holdsIn reports whether the squares are unchanged and no new piece bears on them.
func (r *refutation) holdsIn(p *board.Position) bool {
	for rest := r.squares; rest != 0; rest &= rest - 1 {
		if p.At(rest.First()) != r.pieces[rest.First()] {
			return false
		}
	}
	return r.attackers(p)&^r.squares == 0
}
