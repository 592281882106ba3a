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
	MotifDelay      Motif = "delay"             // checks or gifts that only push a loss out of sight
	MotifBackRank   Motif = "back-rank"         // mate, or its threat, on the king's own rank
	MotifKing       Motif = "king"              // any other mate or mating attack
	MotifPromotion  Motif = "promotion"         // a pawn queens, or costs a piece
	MotifHanging    Motif = "hanging-piece"     // a piece that nothing guards is taken at once
	MotifExchange   Motif = "exchange"          // any other capture or recapture that wins at once, with no device
	MotifFork       Motif = "fork"              // one piece attacks two
	MotifPin        Motif = "pin"               // a piece shields a greater one
	MotifSkewer     Motif = "skewer"            // a piece must step aside from a lesser one
	MotifDiscovery  Motif = "discovered-attack" // a move opens another piece's line
	MotifTrap       Motif = "trap"              // a piece has no safe square
	MotifDeflection Motif = "deflection"        // a guard is drawn away or captured
	MotifThreat     Motif = "threat"            // material falls to threats that have no name
	MotifHaste      Motif = "haste"             // cashing in what would have kept
	MotifStalemate  Motif = "stalemate"
	MotifRepetition Motif = "repetition" // with perpetual check
	MotifFiftyMoves Motif = "fifty-moves"
	MotifOther      Motif = "other"
)

// motifRules is the version of the rules that name a motif. A scan applies them to the findings of older ones.
const motifRules = 1

// Motifs returns all motifs.
func Motifs() []Motif {
	return []Motif{MotifDelay, MotifBackRank, MotifKing, MotifPromotion, MotifHanging, MotifExchange, MotifFork, MotifPin,
		MotifSkewer, MotifDiscovery, MotifTrap, MotifDeflection, MotifThreat, MotifHaste, MotifStalemate, MotifRepetition, MotifFiftyMoves, MotifOther}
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

// A reading is one way to explain a blunder. What is "" if it does not apply.
type reading struct {
	motif Motif
	what  string
}

// classify finds the motif of a blunder from the referee's lines. It tries the surest
// readings first. For what the move misses, the better line is read as the refutation of the other side.
func classify(v *Verdict) (Motif, string) {
	p := &v.Position
	mover, name := p.Turn(), p.SAN(v.Played.Move)
	played, better, held := newLine(p, v.Played.Line, mover), newLine(p, v.Best.Line, mover.Other()), newLine(p, v.Best.Line, mover)
	// Any level line repeats in the end, so only a draw that comes soon is the point.
	if r := drawing(p, v.Played.Line[:min(len(v.Played.Line), shownPlies)]); r.what != "" && v.Played.Score == 0 {
		return r.motif, fmt.Sprintf("%s allows %s.", name, r.what)
	}
	if what := delayed(played, held); what != "" {
		return MotifDelay, fmt.Sprintf("%s only puts off %s: that pushes the loss beyond the horizon, and adds to it.", name, what)
	}

	// What the move plainly wins is the baseline for both lines.
	gain, pawn, piece := exchangeGain(p, v.Played.Move), board.Pawn.Value(), board.Knight.Value()
	allowed, missed := gain+played.finalLoss(), better.finalLoss()-gain
	matters := allowed+missed > 0
	loses, forgoes := matters && allowed > 0 && missed <= 2*allowed, matters && missed > 0
	const allows, misses = "allows", "misses"
	for _, try := range []struct {
		verb    string
		applies bool
		reading
	}{
		{allows, true, mating(played, -v.Played.Score, loses)},
		{allows, loses && played.finalLoss() > pawn, winning(played, 0)},
		{allows, loses, winning(played, -gain)},
		{allows, true, ambush(played)},
		{"cashes in too soon:", true, reading{MotifHaste, hasty(played, better)}},
		{misses, true, mating(better, v.Best.Score, forgoes)},
		{misses, forgoes && missed > pawn, winning(better, gain)},
		{allows, held.opening(piece) == nil, winning(played.opening(piece), 0)},
		{allows, true, pressing(played, held)},
		{misses, v.Best.Score == 0 && v.Played.Score < 0, saving(better)},
		{misses, forgoes, winning(better, gain)},
		{misses, true, pressing(better, newLine(p, v.Played.Line, mover.Other()))},
		{allows, held.opening(pawn) == nil, winning(played.opening(pawn), 0)},
		{misses, gain == 0, winning(better.opening(pawn), 0)},
	} {
		if try.applies && try.what != "" {
			return try.motif, fmt.Sprintf("%s %s %s.", name, try.verb, try.what)
		}
	}
	return MotifOther, fmt.Sprintf("%s leads to a worse position than %s does, and no single tactic accounts for it.", name, p.SAN(v.Best.Move))
}

// mating reads a line that mates, unless that lies far off and follows from the material that it wins.
func mating(l *line, winners eval.Score, winsMaterial bool) reading {
	moves, motif, where := winners.MateMoves(), MotifKing, ""
	if backRankMate(&l.positions[len(l.moves)]) {
		motif, where = MotifBackRank, " on the back rank"
	}
	switch {
	case len(l.moves) <= l.first || moves <= 0 || moves > nearMate && winsMaterial:
		return reading{}
	case moves == 1:
		return reading{motif, fmt.Sprintf("mate%s by %s", where, l.san(l.first))}
	}
	return reading{motif, fmt.Sprintf("mate%s in %d, starting with %s", where, moves, l.san(l.first))}
}

// winning names the way in which a line, which may be nil, wins material beyond base.
func winning(l *line, base int) reading {
	if l == nil || len(l.moves) <= l.first {
		return reading{}
	}
	whole := l
	l = l.until(l.paidAt(base))
	spoils, promotion := l.spoils(base < 0), l.promotion()
	if len(spoils) > 0 && (promotion < 0 || spoils[0] < promotion) {
		if r := tactic(l, spoils[0]); r.what != "" {
			return r
		}
	}
	if promotion >= 0 {
		return reading{MotifPromotion, "the promotion " + l.san(promotion)}
	}
	if len(spoils) == 0 {
		return reading{}
	}
	prize := spoils[0]
	if what := weakBackRank(l); what != "" {
		return reading{MotifBackRank, what}
	}
	if what := deflection(l, prize); what != "" {
		return reading{MotifDeflection, what}
	}
	if what := hanging(l); what != "" && prize == l.first {
		return reading{MotifHanging, what}
	}
	if run := l.captures(); prize < run && l.lost(run) > base {
		return reading{MotifExchange, fmt.Sprintf("the capture %s, which wins %s", l.san(l.first), worth(l.lost(run), base))}
	}
	if prize == l.first && l.finalLoss() > base && kingAttack(l) == "" { // other trades come between
		return reading{MotifExchange, fmt.Sprintf("the capture %s, which wins %s", l.san(prize), describePiece(&l.positions[prize], l.victim(prize, prize)))}
	}
	for _, r := range []reading{{MotifPromotion, costlyPawn(l, prize)}, {MotifKing, costlyMate(l, prize)}, {MotifKing, kingAttack(l)}, {MotifPromotion, runningPawn(l, whole)}} {
		if r.what != "" {
			return r
		}
	}
	return reading{MotifThreat, threat(l, prize)}
}

// saving reads a line in which the winner forces a draw: by stalemate, or by checking for ever.
func saving(l *line) reading {
	r := drawing(&l.positions[0], l.moves)
	if r.motif != MotifStalemate && (r.motif != MotifRepetition || !l.positions[1].InCheck()) {
		return reading{}
	}
	return reading{r.motif, fmt.Sprintf("%s, starting with %s", r.what, l.san(0))}
}

// pressing reads a line that wins nothing yet. The other is that of the other move, with the same loser.
func pressing(l, other *line) reading {
	start := l.until(quietPlies)
	if i := start.promotion(); i >= 0 && (other.promotion() < 0 || other.promotion() > i) {
		return reading{MotifPromotion, "the promotion " + l.san(i)}
	}
	if what := kingAttack(start); what != "" || runningPawn(other.until(quietPlies), other) != "" {
		return reading{MotifKing, what}
	}
	return reading{MotifPromotion, runningPawn(start, l)}
}

// worth puts what a line wins in words. A base below zero is what the loser has just taken.
func worth(centipawns, base int) string {
	switch pawns := centipawns / board.Pawn.Value(); {
	case pawns > 1:
		return fmt.Sprintf("%d pawns' worth of material", pawns)
	case pawns == 1:
		return "a pawn's worth of material"
	case base < 0:
		return "material back"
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
		return "the threat to " + describePiece(p, victim)
	}
	if spoils := better.spoils(false); len(spoils) > 0 && better.finalLoss() > 0 && !threatensMate(p) {
		prize := spoils[0]
		victim := better.origin(better.moves[prize].To(), prize, 0)
		if victim != move.From() && p.At(victim).Kind() > board.Pawn && played.fall(victim) > max(prize, 1) {
			return "the loss of " + describePiece(p, victim)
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
		return fmt.Sprintf("%s cannot get away, and after %s it falls to %s on better terms", describePiece(p, move.To()), better.san(0), better.san(later))
	}
	return ""
}

func describePiece(p *board.Position, s board.Square) string {
	return fmt.Sprintf("the %v on %v", p.At(s).Kind(), s)
}
