package horizon

import (
	"fmt"
	"slices"

	"github.com/farsight/farsight/board"
)

// A device is a fork, a pin, a skewer, a discovered attack or a trap. The functions
// here name the one by which a line wins a piece.

const (
	// deviceReach is the most plies from a device to its capture, and deviceLead from the first move to a device.
	deviceReach, deviceLead = 4, 6
)

// tactic names the device that makes one of a line's captures work, the greatest first.
func tactic(l *line, prize int) reading {
	for _, taker := range l.takers(prize) {
		if pin := pinnedGuard(l, taker, true); pin != "" {
			return reading{MotifPin, l.leadingTo(taker) + ", where " + pin}
		}
		if _, checks := unmasked(&l.positions[taker+1], l.moves[taker], l.positions[taker].King(l.loser)); checks {
			return reading{MotifDiscovery, l.leadingTo(taker) + ", which uncovers a check"}
		}
		if r := deviceBefore(l, taker, taker == prize); r.what != "" {
			return r
		}
		if taker == prize && l.lost(min(taker+2, len(l.moves))) >= board.Knight.Value() {
			break // what follows only adds to it
		}
	}
	for _, find := range []func(*line, int) reading{queenTrap, uncovered, exploitedPin, declinedRecapture} {
		if r := find(l, prize); r.what != "" {
			return r
		}
	}
	return reading{}
}

// takers returns the indexes of the captures that a device may account for: the prize, and
// those of pieces that are not simply traded. The most profitable is first.
func (l *line) takers(prize int) (takers []int) {
	profit := func(i int) int {
		gain := l.positions[i].Captured(l.moves[i]).Value()
		if l.isRetaken(i) {
			gain -= l.positions[i+1].Captured(l.moves[i+1]).Value()
		}
		return gain
	}
	for i := l.first; i < len(l.moves); i += 2 {
		isPiece := l.positions[i].Captured(l.moves[i]) > board.Pawn
		isTrade := l.isRetaken(i-1) && l.positions[i-1].Captured(l.moves[i-1]).Value() >= profit(i)
		if (i == prize || isPiece && !isTrade) && profit(i) > 0 {
			takers = append(takers, i)
		}
	}
	slices.SortStableFunc(takers, func(a, b int) int { return min(profit(b), 200) - min(profit(a), 200) })
	return takers
}

// leadingTo writes the move with an index, after the line's first if that is another.
func (l *line) leadingTo(i int) string {
	if i == l.first {
		return l.san(i)
	}
	return l.san(l.first) + " and later " + l.san(i)
}

// deviceBefore looks back from a capture for the move that won the piece. Only for the prize may that lie far back.
func deviceBefore(l *line, taker int, isPrize bool) reading {
	isPawn := l.positions[taker].Captured(l.moves[taker]) == board.Pawn
	for i := min(taker-2, l.first+deviceLead); i >= l.first; i -= 2 {
		r := device(l, i, l.victim(taker, i+1), taker)
		lasts := isPrize && (r.motif == MotifTrap || r.motif == MotifPin)
		if r.what == "" || taker > i+deviceReach && !lasts || isPawn && i > l.first || l.threatensMateBefore(i) {
			continue
		}
		if pin := pinnedGuard(l, i, true); pin != "" {
			return reading{MotifPin, fmt.Sprintf("%s, which %s; %s", l.leadingTo(i), r.what, pin)}
		}
		return reading{r.motif, fmt.Sprintf("%s, which %s", l.leadingTo(i), r.what)}
	}
	return reading{}
}

// threatensMateBefore reports whether an earlier move of the winner's threatens mate. What is given up against that is no tactic.
func (l *line) threatensMateBefore(n int) bool {
	for i := l.first; i < n; i += 2 {
		if after := &l.positions[i+1]; !after.InCheck() && threatensMate(after) {
			return true
		}
	}
	return false
}

// device says what the move with an index does to the victim, if it has a name. The move
// with the index taker captures the victim, or none does if that is -1.
func device(l *line, i int, victim board.Square, taker int) reading {
	p, m, to := &l.positions[i+1], l.moves[i], arrival(l.moves[i])
	if p.At(victim) == board.NoPiece { // the line takes nothing that stands here now
		return reading{}
	}
	if _, checks := unmasked(p, m, p.King(p.Turn())); checks {
		return reading{MotifDiscovery, "uncovers a check and wins " + describePiece(p, victim)}
	}
	attacks := board.Attacks(p.At(to), to, p.Occupied()) & p.ByColor(p.Turn())
	attackers := p.Attackers(victim, p.Occupied()) & p.ByColor(p.Turn().Other())
	// A piece that is taken at once has forked and pinned nothing, unless the victim gives itself up for it.
	if l.isRetaken(i) && (l.moves[i+1].From() != victim || taker != i+2 || p.At(victim).Kind().Value() <= p.At(to).Kind().Value()) {
		attacks, attackers = 0, attackers&^to.Bitboard()
	}
	// A victim that gets away, and falls later to something else, was not won here.
	isCaught := taker == i+2 || taker > 0 && l.moves[taker].To() == victim
	if slider, uncovers := unmasked(p, m, victim); uncovers && isCaught && (!attacks.Has(victim) || l.moves[taker].From() == slider) {
		return reading{MotifDiscovery, "uncovers an attack on " + describePiece(p, victim)}
	}
	if r := doubleAttack(l, i, victim, attacks); r.what != "" && isCaught {
		return r
	}
	if what := pinning(l, i, victim, attackers, attacks.Has(victim)); what != "" {
		return reading{MotifPin, what}
	}
	if traps(l, i, victim, attacks.Has(victim)) {
		return reading{MotifTrap, "traps " + describePiece(p, victim)}
	}
	return reading{}
}

// doubleAttack names the fork or the skewer by a move that attacks some of the enemy's pieces.
func doubleAttack(l *line, i int, victim board.Square, attacks board.Bitboard) reading {
	p, to := &l.positions[i+1], arrival(l.moves[i])
	by, victimKind := p.At(to).Kind(), p.At(victim).Kind()
	for kind := board.King; kind >= max(min(victimKind, board.Knight), board.Pawn); kind-- { // the greatest other piece is named
		for others := attacks & p.ByKind(kind) &^ victim.Bitboard(); others != 0; others &= others - 1 {
			other := others.First()
			stepsAside := i+1 < len(l.moves) && l.moves[i+1].From() == other
			switch {
			case !vulnerable(p, other, by):
			case attacks.Has(victim) && (vulnerable(p, victim, by)):
				return reading{MotifFork, fmt.Sprintf("forks %s and %s", describePiece(p, other), describePiece(p, victim))}
			case behind(p, to, other).Has(victim) && kind >= victimKind && (victimKind > board.Pawn || stepsAside):
				return reading{MotifSkewer, fmt.Sprintf("skewers %s and %s", describePiece(p, other), describePiece(p, victim))}
			}
		}
	}
	return reading{}
}

// pinning says how a move pins the victim, or attacks it where one of its attackers pins it.
func pinning(l *line, i int, victim board.Square, attackers board.Bitboard, isAttacked bool) string {
	p, to, next := &l.positions[i+1], arrival(l.moves[i]), i+1
	if p.InCheck() && i == l.first && next < len(l.moves) && l.moves[next].From() == victim && p.At(victim).Kind() > board.Pawn &&
		board.Between(to, p.King(p.Turn())).Has(l.moves[next].To()) && l.fall(l.origin(victim, next, 0)) > next {
		return fmt.Sprintf("pins the %v that steps between", p.At(victim).Kind())
	}
	pinner, shielded, isPinned := pinOn(p, victim)
	switch {
	case !isPinned || !attackers.Has(pinner):
	case pinner == to:
		return fmt.Sprintf("pins %s to %s", describePiece(p, victim), describePiece(p, shielded))
	case isAttacked:
		return fmt.Sprintf("attacks %s, pinned to %s", describePiece(p, victim), describePiece(p, shielded))
	}
	return ""
}

// pinOn returns the enemy that pins the piece on s, and the greatest piece that it shields, which is greater than both.
func pinOn(p *board.Position, s board.Square) (pinner, shielded board.Square, ok bool) {
	owner := p.At(s).Color()
	for sliders := p.Attackers(s, p.Occupied()) & p.ByColor(owner.Other()); sliders != 0; sliders &= sliders - 1 {
		slider := sliders.First()
		beyond := behind(p, slider, s) & p.ByColor(owner)
		if beyond == 0 {
			continue
		}
		kind := p.At(beyond.First()).Kind()
		isGreater := kind == board.King || kind.Value() > max(p.At(s).Kind().Value(), p.At(slider).Kind().Value())
		if isGreater && (!ok || kind > p.At(shielded).Kind()) {
			pinner, shielded, ok = slider, beyond.First(), true
		}
	}
	return pinner, shielded, ok
}

// pinnedGuard names the pin that alone keeps the piece of the move with an index from being taken.
func pinnedGuard(l *line, i int, toKingOnly bool) string {
	p, to := &l.positions[i+1], arrival(l.moves[i])
	mover := p.At(to).Kind()
	if l.isRetaken(i) || mover == board.King {
		return ""
	}
	isDefended := p.Attackers(to, p.Occupied())&p.ByColor(p.Turn().Other()) != 0
	for guards := p.Attackers(to, p.Occupied()) & p.ByColor(p.Turn()) &^ p.ByKind(board.King); guards != 0; guards &= guards - 1 {
		guard := guards.First()
		pinner, shielded, isPinned := pinOn(p, guard)
		if !isPinned || board.Line(pinner, guard).Has(to) || toKingOnly && p.At(shielded).Kind() != board.King {
			continue
		}
		if !isDefended || p.At(guard).Kind().Value() <= mover.Value() {
			return fmt.Sprintf("%s cannot capture, being pinned to %s", describePiece(p, guard), describePiece(p, shielded))
		}
	}
	return ""
}

// exploitedPin is pinnedGuard for any move up to the prize.
func exploitedPin(l *line, prize int) reading {
	for i := l.first; i <= min(prize, l.first+deviceReach); i += 2 {
		if pin := pinnedGuard(l, i, i < prize); pin != "" {
			return reading{MotifPin, l.leadingTo(i) + ", where " + pin}
		}
	}
	return reading{}
}

// declinedRecapture describes a first capture that cannot be answered, because of the device that would follow.
func declinedRecapture(l *line, _ int) reading {
	if !l.tactical(l.first) || l.isRetaken(l.first) {
		return reading{}
	}
	before, after, capture := &l.positions[l.first], &l.positions[l.first+1], l.moves[l.first]
	recapture, _ := bestCaptureOn(after, capture.To())
	if recapture == board.NoMove || before.SEE(capture, 1) {
		return reading{}
	}
	shot := bestShot(new(after.Play(recapture)))
	if shot == nil {
		return reading{}
	}
	other := newLine(&l.positions[0], slices.Concat(l.moves[:l.first+1], []board.Move{recapture}, shot), l.loser)
	const shotPlies = 2 // from the capture to the shot
	i, taker := l.first+shotPlies, len(other.moves)-1
	r := device(other, i, other.victim(taker, i+1), taker)
	if r.what == "" || other.finalLoss() <= other.lost(l.first) {
		return reading{}
	}
	return reading{r.motif, fmt.Sprintf("%s, where %s would allow %s, which %s", l.san(l.first), after.SAN(recapture), other.san(i), r.what)}
}

// bestShot returns the check that wins most against any reply, with the best reply and the capture that follows, or nil.
func bestShot(p *board.Position) (shot []board.Move) {
	most := 0
	for _, check := range p.Moves() {
		if !p.GivesCheck(check) {
			continue
		}
		checked := p.Play(check)
		var worst []board.Move
		least := 0
		for _, reply := range checked.Moves() {
			capture, gain := bestCapture(new(checked.Play(reply)))
			gain += p.Captured(check).Value() - checked.Captured(reply).Value()
			if worst == nil || gain < least {
				worst, least = []board.Move{check, reply, capture}, gain
			}
		}
		if worst != nil && worst[2] != board.NoMove && least > most {
			shot, most = worst, least
		}
	}
	return shot
}

// queenTrap describes a move that traps the queen, for which another piece may be given up.
func queenTrap(l *line, prize int) reading {
	for i := max(l.first, prize-deviceReach); i < prize && i <= l.first+deviceLead && !l.threatensMateBefore(i+1); i += 2 {
		after, to := &l.positions[i+1], arrival(l.moves[i])
		for queens := after.Pieces(l.loser, board.Queen) & board.Attacks(after.At(to), to, after.Occupied()); queens != 0; queens &= queens - 1 {
			if !l.isRetaken(i) && trapped(after, queens.First()) {
				return reading{MotifTrap, fmt.Sprintf("%s, which traps %s", l.leadingTo(i), describePiece(after, queens.First()))}
			}
		}
	}
	return reading{}
}

// uncovered describes a first move that opens a line onto a greater piece, which must
// run and leave something else to be taken.
func uncovered(l *line, _ int) reading {
	if l.first+1 >= len(l.moves) {
		return reading{}
	}
	p, m := &l.positions[l.first+1], l.moves[l.first]
	for targets := p.ByColor(l.loser) &^ p.ByKind(board.Pawn); targets != 0; targets &= targets - 1 {
		target := targets.First()
		slider, ok := unmasked(p, m, target)
		switch {
		case ok && target == p.King(l.loser):
			return reading{MotifDiscovery, l.san(l.first) + ", which uncovers a check"}
		case ok && p.At(target).Kind().Value() > p.At(slider).Kind().Value() && l.moves[l.first+1].From() == target:
			return reading{MotifDiscovery, fmt.Sprintf("%s, which uncovers an attack on %s", l.san(l.first), describePiece(p, target))}
		}
	}
	return reading{}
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
	taker := l.fall(l.moves[0].From())
	staysPut := !slices.ContainsFunc(l.moves[afterReply:], func(m board.Move) bool { return m.From() == victim })
	r := device(l, 1, victim, taker)
	if r.what == "" || taker < 0 && !(staysPut && (r.motif == MotifPin || r.motif == MotifTrap)) {
		return reading{}
	}
	return reading{r.motif, fmt.Sprintf("%s, which %s", l.san(1), r.what)}
}

// traps reports whether the move with an index leaves the victim without a way out.
func traps(l *line, i int, victim board.Square, isAttacked bool) bool {
	before, p := &l.positions[i], &l.positions[i+1]
	if trapped(p, victim) {
		if before.InCheck() {
			return isAttacked || i == l.first
		}
		return isAttacked || !trapped(new(before.Play(board.NoMove)), victim)
	}
	attacker := p.At(arrival(l.moves[i])).Kind()
	return isAttacked && p.At(victim).Kind().Value() > max(attacker.Value(), board.Pawn.Value()) && hunted(p, victim)
}

// vulnerable reports whether an attack by a kind of piece on the piece on s is a threat.
func vulnerable(p *board.Position, s board.Square, by board.Kind) bool {
	kind := p.At(s).Kind()
	return kind == board.King || kind.Value() > by.Value() && by != board.King || p.Attackers(s, p.Occupied())&p.ByColor(p.At(s).Color()) == 0
}

// behind returns the piece that the piece on from would attack if front were empty.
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
