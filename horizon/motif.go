package horizon

import (
	"fmt"
	"strings"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
)

// Motif says what happens on the board.
type Motif string

// The motifs.
const (
	MotifDelay     Motif = "delay"             // checks or gifts that only push a loss out of sight
	MotifBackRank  Motif = "back-rank"         // mate, or its threat, on the king's own rank
	MotifKing      Motif = "king"              // any other mate or mating attack
	MotifPromotion Motif = "promotion"         // a pawn queens, or costs a piece
	MotifExchange  Motif = "exchange"          // an immediate capture or recapture
	MotifFork      Motif = "fork"              // one man attacks two
	MotifPin       Motif = "pin"               // a man shields a greater one
	MotifSkewer    Motif = "skewer"            // a man must step aside from a lesser one
	MotifDiscovery Motif = "discovered-attack" // a move opens another piece's line
	MotifTrap      Motif = "trap"              // a piece has no safe square
	MotifThreat    Motif = "threat"            // material falls to threats that have no name
	MotifHaste     Motif = "haste"             // cashing in what would have kept
	MotifOther     Motif = "other"
)

// Motifs returns all motifs.
func Motifs() []Motif {
	return []Motif{MotifDelay, MotifBackRank, MotifKing, MotifPromotion, MotifExchange, MotifFork, MotifPin,
		MotifSkewer, MotifDiscovery, MotifTrap, MotifThreat, MotifHaste, MotifOther}
}

// Missed reports whether the fault of a blunder is a chance that it passes up,
// rather than a reply that it allows.
func (f *Finding) Missed() bool {
	_, rest, _ := strings.Cut(f.Reason, " ")
	return !strings.HasPrefix(rest, "allows ") && !strings.HasPrefix(rest, "only puts off ")
}

const (
	// nearMate is the longest mate, in moves, that is the point of a line
	// rather than the consequence of lost material.
	nearMate = 6
	// quietPlies is how much of a line counts if it wins no material.
	quietPlies = 12
)

// classify finds the motif of a blunder from the referee's lines.
// If the move allows nothing, the fault is what it misses, and the
// better line is read as the refutation of the other side.
func classify(v *Verdict) (Motif, string) {
	p := &v.Position
	mover, name := p.Turn(), p.SAN(v.Played.Move)
	played, better := newLine(p, v.Played.Line, mover), newLine(p, v.Best.Line, mover.Other())
	if what := delayed(played, newLine(p, v.Best.Line, mover)); what != "" {
		return MotifDelay, fmt.Sprintf("%s only puts off %s: that pushes the loss beyond the horizon, and adds to it.", name, what)
	}

	// What the move plainly wins is the baseline for both lines.
	gain := exchangeGain(p, v.Played.Move)
	allowed, missed := gain+played.finalLoss(), better.finalLoss()-gain
	matters := allowed+missed > 0
	kind, what := motif(played, -v.Played.Score, -gain, matters && allowed > 0 && missed <= 2*allowed)
	if kind != MotifOther {
		return kind, fmt.Sprintf("%s allows %s.", name, what)
	}
	if kind, what := ambush(played); what != "" {
		return kind, fmt.Sprintf("%s allows %s.", name, what)
	}
	if what := hasty(played, better); what != "" {
		return MotifHaste, fmt.Sprintf("%s cashes in too soon: %s.", name, what)
	}
	if kind, what = motif(better, v.Best.Score, gain, matters && missed > 0); kind != MotifOther {
		return kind, fmt.Sprintf("%s misses %s.", name, what)
	}
	return MotifOther, fmt.Sprintf("%s leads to a worse position than %s does, and no single tactic accounts for it.", name, p.SAN(v.Best.Move))
}

// motif names the way in which a line wins. The score is the winner's, and
// wins says whether the line gains material beyond base.
func motif(l *line, score eval.Score, base int, wins bool) (Motif, string) {
	if len(l.moves) <= l.first {
		return MotifOther, ""
	}
	mate, where := MotifKing, ""
	if backRankMate(&l.positions[len(l.moves)]) {
		mate, where = MotifBackRank, " on the back rank"
	}
	if moves := score.MateMoves(); moves == 1 {
		return mate, fmt.Sprintf("mate%s by %s", where, l.san(l.first))
	} else if moves > 0 && (moves <= nearMate || !wins) {
		return mate, fmt.Sprintf("mate%s in %d, starting with %s", where, moves, l.san(l.first))
	}
	if wins {
		l = l.until(l.paidAt(base))
	} else {
		l = l.until(quietPlies)
	}
	if i := l.promotion(); i >= 0 {
		return MotifPromotion, "the promotion " + l.san(i)
	}
	if what := weakBackRank(l); wins && what != "" {
		return MotifBackRank, what
	}
	prize := l.prize()
	if wins = wins && prize >= 0; wins && immediate(l, prize) {
		return MotifExchange, fmt.Sprintf("the capture %s, which wins %s", l.san(l.first), worth(l.finalLoss()-base))
	}
	if kind, what := tactic(l, prize); wins && what != "" {
		return kind, what
	}
	if what := kingAttack(l); what != "" {
		return MotifKing, what
	}
	if what := runningPawn(l); what != "" {
		return MotifPromotion, what
	}
	if what := threat(l, prize); wins && what != "" {
		return MotifThreat, what
	}
	return MotifOther, ""
}

// immediate reports whether the winner's moves up to the prize all capture.
func immediate(l *line, prize int) bool {
	for i := l.first; i <= prize; i += 2 {
		if !l.tactical(i) {
			return false
		}
	}
	return true
}

func worth(centipawns int) string {
	switch pawns := centipawns / board.Pawn.Value(); {
	case pawns > 1:
		return fmt.Sprintf("%d pawns' worth of material", pawns)
	case pawns == 1:
		return "a pawn's worth of material"
	}
	return "material"
}

// delayed names the loss that a check or a gift merely postpones, if there is one.
func delayed(played, better *line) string {
	const afterReply = 2
	p, move := &played.positions[0], played.moves[0]
	if len(played.moves) <= afterReply || p.InCheck() {
		return ""
	}
	gift := played.moves[1].To() == move.To() && played.lost(afterReply) > 0
	check := p.GivesCheck(move)
	if !gift && !check {
		return ""
	}
	if sooner := better.promotion(); sooner >= 0 && played.promotion() > sooner {
		return "the promotion of the enemy pawn"
	}
	if played.finalLoss() <= 0 {
		return ""
	}
	if victim, gain := standingThreat(played, afterReply); gain > 0 && victim != move.From() &&
		(gift && (check || gain > played.lost(afterReply)) || played.fall(victim) >= afterReply) {
		return "the threat to " + man(p, victim)
	}
	if prize := better.prize(); prize >= 0 && better.finalLoss() > 0 {
		victim := better.origin(better.moves[prize].To(), prize, 0)
		if victim != move.From() && p.At(victim).Kind() > board.Pawn && played.fall(victim) > max(prize, 1) {
			return "the loss of " + man(p, victim)
		}
	}
	return ""
}

// standingThreat returns the loser's piece that hangs both at the start of a line
// and after n plies, with what taking it gains, or else a gain of 0.
func standingThreat(l *line, n int) (victim board.Square, gain int) {
	if l.positions[n].InCheck() {
		return 0, 0
	}
	before, after := l.positions[0].Play(board.NoMove), l.positions[n].Play(board.NoMove)
	threat, gain := bestCapture(&before)
	if again, _ := bestCapture(&after); gain == 0 || again == board.NoMove || again.To() != threat.To() || before.Captured(threat) <= board.Pawn {
		return 0, 0
	}
	return threat.To(), gain
}

// hasty says how the better line later collects what the move takes at once.
func hasty(played, better *line) string {
	p, move := &played.positions[0], played.moves[0]
	if p.IsQuiet(move) || better.moves[0].To() == move.To() {
		return ""
	}
	if later := better.promotion(); move.Promotion() != board.NoKind && later > 0 {
		return fmt.Sprintf("after %s the pawn still queens, on better terms", better.san(0))
	}
	if later := better.fall(move.To()); p.At(move.To()) != board.NoPiece && later > 0 && later <= forcedPlies/2 {
		return fmt.Sprintf("%s cannot get away, and after %s it falls to %s on better terms", man(p, move.To()), better.san(0), better.san(later))
	}
	return ""
}

func man(p *board.Position, s board.Square) string {
	return fmt.Sprintf("the %v on %v", p.At(s).Kind(), s)
}
