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

// runningPawn describes a pawn of the winner's that is about to queen.
func runningPawn(l *line) string {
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

// tactic names the device that wins material, the man taken by the move with the
// index prize before any other. Only checks, captures and one quiet move can lead up to it.
func tactic(l *line, prize int) (Motif, string) {
	quiet := 0
	for i := l.first; i < prize && quiet <= 1; i += 2 {
		takers := []int{prize}
		for taker := i + 2; taker <= min(prize, i+4) && i == l.first; taker += 2 {
			if l.positions[taker].Captured(l.moves[taker]) > board.Pawn {
				takers = append(takers, taker)
			}
		}
		for _, taker := range takers {
			switch kind, what := device(l, i, l.victim(taker, i+1)); {
			case what == "" || i > l.first && (taker > i+4 || l.positions[taker].Captured(l.moves[taker]) == board.Pawn):
			case i == l.first:
				return kind, fmt.Sprintf("%s, which %s", l.san(i), what)
			default:
				return kind, fmt.Sprintf("%s and later %s, which %s", l.san(l.first), l.san(i), what)
			}
		}
		if after := &l.positions[i+1]; !after.InCheck() && threatensMate(after) {
			break // what is given up against mate is no tactic
		} else if !l.tactical(i) && !after.InCheck() {
			quiet += 1 + min(i-l.first, 1)
		}
	}
	if prize > l.first {
		if what := uncovered(l); what != "" {
			return MotifDiscovery, fmt.Sprintf("%s, which %s", l.san(l.first), what)
		}
	}
	return MotifOther, ""
}

// uncovered describes a first move that opens a line onto a greater piece, which must
// run and leave something else to be taken.
func uncovered(l *line) string {
	p, m := &l.positions[l.first+1], l.moves[l.first]
	for targets := p.ByColor(l.loser) &^ p.ByKind(board.Pawn); targets != 0; targets &= targets - 1 {
		target := targets.First()
		if slider, ok := unmasked(p, m, target); ok && p.At(target).Kind().Value() > p.At(slider).Kind().Value() && l.moves[l.first+1].From() == target {
			return "uncovers an attack on " + man(p, target)
		}
	}
	return ""
}

// unmasked returns the piece that has come to attack a square because m, the last move, left its line.
func unmasked(p *board.Position, m board.Move, target board.Square) (board.Square, bool) {
	for sliders := p.Attackers(target, p.Occupied()) & p.ByColor(p.Turn().Other()) &^ arrival(m).Bitboard(); sliders != 0; sliders &= sliders - 1 {
		if board.Between(sliders.First(), target).Has(m.From()) {
			return sliders.First(), true
		}
	}
	return 0, false
}

// threat describes how the man taken by the move with the index prize falls to threats that have no name.
func threat(l *line, prize int) string {
	if prize < 0 || prize-l.first > forcedPlies || prize-l.first > forcedPlies/2 && l.positions[prize].Captured(l.moves[prize]) == board.Pawn {
		return ""
	}
	return fmt.Sprintf("%s, whose threats win %s", l.san(l.first), man(&l.positions[l.first], l.victim(prize, l.first)))
}

// ambush names what the first reply does to the piece that has just moved. A line
// can end before a pinned or trapped piece is collected.
func ambush(l *line) (Motif, string) {
	const afterReply = 2
	if len(l.moves) < afterReply {
		return MotifOther, ""
	}
	p, victim, reply := &l.positions[afterReply], arrival(l.moves[0]), l.moves[1]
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
	p, m, to := &l.positions[i+1], l.moves[i], arrival(l.moves[i])
	piece, occupied := p.At(to), p.Occupied()
	attacks := board.Attacks(piece, to, occupied) & p.ByColor(p.Turn())
	attackers := p.Attackers(victim, occupied) & p.ByColor(piece.Color())
	// A piece that some other man takes at once has forked and pinned nothing.
	if next := i + 1; next < len(l.moves) && l.moves[next].To() == to && l.moves[next].From() != victim {
		attacks, attackers = 0, attackers&^to.Bitboard()
	}
	if _, checks := unmasked(p, m, p.King(p.Turn())); checks {
		return MotifDiscovery, "uncovers a check and wins " + man(p, victim)
	}
	if _, uncovers := unmasked(p, m, victim); uncovers && !attacks.Has(victim) {
		return MotifDiscovery, "uncovers an attack on " + man(p, victim)
	}
	for kind := board.King; kind >= min(p.At(victim).Kind(), board.Knight); kind-- { // the greatest other man is named
		for others := attacks & p.ByKind(kind) &^ victim.Bitboard(); others != 0; others &= others - 1 {
			switch other := others.First(); {
			case attacks.Has(victim) && vulnerable(p, other, piece.Kind()) && vulnerable(p, victim, piece.Kind()):
				return MotifFork, fmt.Sprintf("forks %s and %s", man(p, other), man(p, victim))
			case behind(p, to, other).Has(victim) && kind >= p.At(victim).Kind() && vulnerable(p, other, piece.Kind()):
				return MotifSkewer, fmt.Sprintf("skewers %s and %s", man(p, other), man(p, victim))
			}
		}
	}
	for sliders := attackers; sliders != 0; sliders &= sliders - 1 {
		shielded := behind(p, sliders.First(), victim) & p.ByColor(p.Turn())
		if shielded != 0 && p.At(shielded.First()).Kind() > max(p.At(victim).Kind(), p.At(sliders.First()).Kind()) {
			if sliders.First() == to {
				return MotifPin, fmt.Sprintf("pins %s to %s", man(p, victim), man(p, shielded.First()))
			} else if attacks.Has(victim) {
				return MotifPin, fmt.Sprintf("attacks %s, pinned to %s", man(p, victim), man(p, shielded.First()))
			}
		}
	}
	if before := &l.positions[i]; trapped(p, victim) && (attacks.Has(victim) || before.InCheck() || !trapped(new(before.Play(board.NoMove)), victim)) {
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

// trapped reports whether every move of the mover's piece on s loses material. One with no move must be attacked.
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
	return moves > 0 || p.Attackers(s, p.Occupied())&p.ByColor(p.Turn().Other()) != 0
}
