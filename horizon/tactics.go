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

// costlyPawn describes how the man taken by the move with the index prize is given up for a pawn that is about to queen.
func costlyPawn(l *line, prize int) string {
	if prize <= l.first {
		return ""
	}
	p, m := &l.positions[prize-1], l.moves[prize-1]
	if m.To() != l.moves[prize].To() || p.At(m.To()).Kind() != board.Pawn || m.To().Relative(l.loser.Other()).Rank() != seventhRank {
		return ""
	}
	return fmt.Sprintf("%s, after which a pawn on the seventh rank costs %s", l.san(l.first), man(&l.positions[l.first], l.victim(prize, l.first)))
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

// tactic names the device that wins one of the spoils. The first is the prize. Checks,
// captures and a few quiet moves can lead up to it.
func tactic(l *line, spoils []int) (Motif, string) {
	const reach, lead = 4, 6 // the most plies from a device to its capture, and from the first move to a device
	prize := spoils[0]
	for i := l.first; i < prize && i <= l.first+lead; i += 2 {
		opening := l.san(i)
		if i > l.first {
			opening = l.san(l.first) + " and later " + opening
		}
		takers := spoils
		if next := i + 2; i == l.first && next < prize && l.tactical(next) && exchangeGain(&l.positions[next], l.moves[next]) > 0 {
			takers = append(slices.Clip(spoils), next) // it wins there, whatever both sides take afterwards
		}
		for _, taker := range takers {
			isPawn := l.positions[taker].Captured(l.moves[taker]) == board.Pawn
			if taker <= i || isPawn && (taker != prize || i > l.first) {
				continue
			}
			kind, what := device(l, i, l.victim(taker, i+1))
			if lasts := taker == prize && (i == l.first || kind == MotifPin); what != "" && (taker <= i+reach || lasts) {
				return kind, fmt.Sprintf("%s, which %s", opening, what)
			}
		}
		after := &l.positions[i+1]
		if !after.InCheck() && threatensMate(after) {
			break // what is given up against mate is no tactic
		}
		// Another man may be given up to free the queen.
		for queens := after.Pieces(l.loser, board.Queen) & board.Attacks(after.At(arrival(l.moves[i])), arrival(l.moves[i]), after.Occupied()); queens != 0; queens &= queens - 1 {
			if prize <= i+reach && l.moves[i+1].To() != l.moves[i].To() && trapped(after, queens.First()) {
				return MotifTrap, fmt.Sprintf("%s, which traps %s", opening, man(after, queens.First()))
			}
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
	if prize-l.first > forcedPlies || prize-l.first > forcedPlies/2 && l.positions[prize].Captured(l.moves[prize]) == board.Pawn {
		return ""
	}
	return fmt.Sprintf("%s, after which %s falls", l.san(l.first), man(&l.positions[l.first], l.victim(prize, l.first)))
}

// ambush names what the first reply does to the piece that has just moved. A line
// can end before a pinned or trapped piece is collected.
func ambush(l *line) reading {
	const afterReply = 2
	if len(l.moves) < afterReply {
		return reading{}
	}
	p, victim, reply := &l.positions[afterReply], arrival(l.moves[0]), l.moves[1]
	if kind := p.At(victim).Kind(); reply.To() == victim || kind <= board.Pawn || kind == board.King {
		return reading{}
	}
	if motif, what := device(l, 1, victim); motif == MotifPin || motif == MotifTrap || what != "" && l.fall(l.moves[0].From()) > 0 {
		return reading{motif, fmt.Sprintf("%s, which %s", l.san(1), what)}
	}
	return reading{}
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
			case behind(p, to, other).Has(victim) && kind >= p.At(victim).Kind() && vulnerable(p, other, piece.Kind()) &&
				(p.At(victim).Kind() > board.Pawn || i+1 < len(l.moves) && l.moves[i+1].From() == other):
				return MotifSkewer, fmt.Sprintf("skewers %s and %s", man(p, other), man(p, victim))
			}
		}
	}
	if next := i + 1; p.InCheck() && next < len(l.moves) && l.moves[next].From() == victim && p.At(victim).Kind() > board.Pawn &&
		board.Between(to, p.King(p.Turn())).Has(l.moves[next].To()) && l.fall(l.origin(victim, next, 0)) > next {
		return MotifPin, fmt.Sprintf("pins the %v that steps between", p.At(victim).Kind())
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
	if before := &l.positions[i]; trapped(p, victim) && (attacks.Has(victim) || before.InCheck() && i == l.first || !before.InCheck() && !trapped(new(before.Play(board.NoMove)), victim)) {
		return MotifTrap, "traps " + man(p, victim)
	}
	if attacks.Has(victim) && p.At(victim).Kind().Value() > max(piece.Kind().Value(), board.Pawn.Value()) && hunted(p, victim) {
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
		moves++
		if p.SEE(m, 0) {
			return false
		}
	}
	return moves > 0 || p.Attackers(s, p.Occupied())&p.ByColor(p.Turn().Other()) != 0
}

// hunted reports whether the mover's piece on s is trapped by one more move, wherever it flees.
func hunted(p *board.Position, s board.Square) bool {
	return !p.InCheck() && !slices.ContainsFunc(p.Moves(), func(flight board.Move) bool {
		if flight.From() != s || !p.SEE(flight, 0) {
			return false
		}
		fled := p.Play(flight)
		return !slices.ContainsFunc(fled.Moves(), func(m board.Move) bool {
			next := fled.Play(m)
			return board.Attacks(next.At(arrival(m)), arrival(m), next.Occupied()).Has(flight.To()) && fled.SEE(m, 0) && trapped(&next, flight.To())
		})
	})
}
