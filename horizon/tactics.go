package horizon

import (
	"fmt"

	"github.com/farsight/farsight/board"
)

const (
	sixthRank   = 5
	seventhRank = 6

	// forcedPlies is how soon material must fall to count as a threat that has
	// no name of its own.
	forcedPlies = 8
)

// runningPawn describes a pawn of the winner's that queens or is about to.
func runningPawn(l *line) string {
	if i := l.promotion(); i >= 0 {
		return fmt.Sprintf("the promotion %s", l.san(i))
	}
	for i := l.first; i < len(l.moves); i += 2 {
		m := l.moves[i]
		if l.positions[i].At(m.From()).Kind() != board.Pawn {
			continue
		}
		rank := m.To().Relative(l.loser.Other()).Rank()
		ran := l.origin(m.From(), i, 0) != m.From() && passed(&l.positions[i+1], m.To())
		if rank == seventhRank && !l.tactical(i) || rank == sixthRank && ran {
			return fmt.Sprintf("a passed pawn's run towards promotion, with %s", l.san(i))
		}
	}
	return ""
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

// tactic names the threat that wins the man taken by the move with the index prize.
func tactic(l *line, prize int) (Motif, string) {
	target := l.moves[prize].To()
	if l.moves[prize].IsEnPassant() {
		target = board.NewSquare(target.File(), l.moves[prize].From().Rank())
	}
	for i := l.first; i < prize; i += 2 {
		switch kind, what := device(l, i, l.origin(target, prize, i+1)); {
		case what == "":
		case i == l.first:
			return kind, fmt.Sprintf("%s, which %s", l.san(i), what)
		default:
			return kind, fmt.Sprintf("%s and later %s, which %s", l.san(l.first), l.san(i), what)
		}
	}
	if prize-l.first > forcedPlies {
		return MotifOther, ""
	}
	return MotifThreat, fmt.Sprintf("%s, whose threats win %s", l.san(l.first), man(&l.positions[l.first], l.origin(target, prize, l.first)))
}

// ambush names what the first reply does to the piece that has just moved. A line
// can end before a pinned or trapped piece is collected.
func ambush(l *line) (Motif, string) {
	const afterReply = 2
	if len(l.moves) < afterReply {
		return MotifOther, ""
	}
	p, victim, reply := &l.positions[afterReply], l.moves[0].To(), l.moves[1]
	if kind := p.At(victim).Kind(); reply.To() == victim || kind <= board.Pawn || kind == board.King {
		return MotifOther, ""
	}
	if kind, what := device(l, 1, victim); what != "" {
		return kind, fmt.Sprintf("%s, which %s", l.san(1), what)
	}
	return MotifOther, ""
}

// device says what the move with an index does to the victim, if it has a name.
func device(l *line, i int, victim board.Square) (Motif, string) {
	p, m := &l.positions[i+1], l.moves[i]
	piece, occupied := p.At(m.To()), p.Occupied()
	attacks := board.Attacks(piece, m.To(), occupied) & p.ByColor(p.Turn())
	attackers := p.Attackers(victim, occupied) & p.ByColor(piece.Color())
	// A piece that some other man takes at once has forked and pinned nothing.
	if next := i + 1; next < len(l.moves) && l.moves[next].To() == m.To() && l.moves[next].From() != victim {
		attacks, attackers = 0, attackers&^m.To().Bitboard()
	}
	for others := attacks &^ victim.Bitboard(); others != 0; others &= others - 1 {
		other := others.First()
		switch {
		case attacks.Has(victim) && vulnerable(p, other, piece.Kind()) && vulnerable(p, victim, piece.Kind()):
			return MotifFork, fmt.Sprintf("forks %s and %s", man(p, other), man(p, victim))
		case behind(p, m.To(), other).Has(victim) && p.At(other).Kind() >= p.At(victim).Kind():
			return MotifSkewer, fmt.Sprintf("skewers %s and %s", man(p, other), man(p, victim))
		}
	}
	for sliders := attackers; sliders != 0; sliders &= sliders - 1 {
		shielded := behind(p, sliders.First(), victim) & p.ByColor(p.Turn())
		if shielded != 0 && p.At(shielded.First()).Kind() > max(p.At(victim).Kind(), p.At(sliders.First()).Kind()) {
			if sliders.First() == m.To() {
				return MotifPin, fmt.Sprintf("pins %s to %s", man(p, victim), man(p, shielded.First()))
			} else if attacks.Has(victim) {
				return MotifPin, fmt.Sprintf("attacks %s, pinned to %s", man(p, victim), man(p, shielded.First()))
			}
		}
		if board.Between(sliders.First(), victim).Has(m.From()) && sliders.First() != m.To() {
			return MotifDiscovery, "uncovers an attack on " + man(p, victim)
		}
	}
	if trapped(p, victim) {
		return MotifTrap, "traps " + man(p, victim)
	}
	return MotifOther, ""
}

// vulnerable reports whether an attack by a kind of piece on the man on s is a threat.
func vulnerable(p *board.Position, s board.Square, by board.Kind) bool {
	kind := p.At(s).Kind()
	return kind == board.King || kind.Value() > by.Value() && by != board.King || p.Attackers(s, p.Occupied())&p.ByColor(p.At(s).Color()) == 0
}

// behind returns the man that the piece on from would attack if front were empty.
func behind(p *board.Position, from, front board.Square) board.Bitboard {
	piece, occupied := p.At(from), p.Occupied()
	return board.Attacks(piece, from, occupied&^front.Bitboard()) &^ board.Attacks(piece, from, occupied) & occupied
}

// trapped reports whether every move of the mover's piece on s loses material.
func trapped(p *board.Position, s board.Square) bool {
	if p.InCheck() || p.At(s).Kind() == board.Pawn {
		return false
	}
	moves := 0
	for _, m := range p.Moves() {
		if m.From() != s {
			continue
		}
		if moves++; p.ExchangeGains(m, 0) {
			return false
		}
	}
	return moves > 0
}
