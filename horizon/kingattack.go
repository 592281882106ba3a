package horizon

import (
	"fmt"
	"slices"

	"github.com/farsight/farsight/board"
)

const (
	// An attack on the king takes attackBlows checks and threats of mate. Fewer will do beside
	// attackPressure attacks on the squares around it, attackGrowth of them new.
	attackBlows    = 3
	attackPressure = 6
	attackGrowth   = 3
)

// kingAttack describes the winner's mating attack, if the line holds one.
func kingAttack(l *line) string {
	winner, blows, start, mate := l.loser.Other(), 0, pressure(&l.positions[0], l.loser), -1
	for i := l.first; i < min(len(l.moves), l.first+forcedPlies+1); i += 2 {
		after := &l.positions[i+1]
		if exchanged := l.tactical(i+1) && l.moves[i+1].To() == l.moves[i].To(); after.InCheck() && (!exchanged || blows == 0) {
			blows++
		} else if !after.InCheck() && threatensMate(after) {
			blows++
			if mate < 0 { // later moves may only keep the threat up
				mate = i
			}
		}
		now := pressure(after, l.loser)
		hasQueen := l.positions[0].Pieces(winner, board.Queen) != 0 && after.Pieces(winner, board.Queen) != 0
		massed := now >= attackPressure && now >= start+attackGrowth
		switch {
		case mate >= 0 && blows >= attackBlows-1:
			return fmt.Sprintf("a mating attack, in which %s threatens mate", l.san(mate))
		case hasQueen && (blows >= attackBlows || massed && (blows >= attackBlows-1 || now > start+attackGrowth)):
			return fmt.Sprintf("an attack on the king, starting with %s", l.san(l.first))
		}
	}
	return ""
}

// costlyMate describes how the piece taken by the move with the index prize is given up against a threat of mate.
func costlyMate(l *line, prize int) string {
	for i := prize - 2; i >= max(prize-4, l.first); i -= 2 {
		if after := &l.positions[i+1]; !after.InCheck() && !l.positions[i].InCheck() && canReach(new(after.Play(board.NoMove)), matedAfterCheck) {
			return fmt.Sprintf("a mating attack, in which %s threatens mate and wins %s", l.san(i), describePiece(after, l.victim(prize, i+1)))
		}
	}
	return ""
}

// threatensMate reports whether the mover, who is not in check, would be mated after a pass.
func threatensMate(p *board.Position) bool { return canReach(new(p.Play(board.NoMove)), mated) }

// matedAfterCheck reports whether the mover is in check, and mated now or after any escape.
func matedAfterCheck(p *board.Position) bool {
	return p.InCheck() && !canReach(p, func(escaped *board.Position) bool { return !canReach(escaped, mated) })
}

// canReach reports whether some move leads to a position of a sort.
func canReach(p *board.Position, is func(*board.Position) bool) bool {
	return slices.ContainsFunc(p.Moves(), func(m board.Move) bool { return is(new(p.Play(m))) })
}

func mated(p *board.Position) bool { return p.InCheck() && len(p.Moves()) == 0 }

// backRankCheck reports whether the mover's king is checked along its first rank, where its own pieces shut it in.
func backRankCheck(p *board.Position) bool {
	us, king := p.Turn(), p.King(p.Turn())
	checkers := p.Attackers(king, p.Occupied()) & p.ByColor(us.Other())
	if king.Relative(us).Rank() != 0 || checkers.Count() != 1 || checkers.First().Rank() != king.Rank() {
		return false
	}
	blocked, pawns := 0, 0
	for around := board.KingAttacks(king); around != 0; around &= around - 1 {
		switch s := around.First(); {
		case s.Rank() == king.Rank():
		case p.ByColor(us).Has(s):
			blocked++
			pawns += int(one(p.At(s).Kind() == board.Pawn))
		case p.Attackers(s, p.Occupied())&p.ByColor(us.Other()) == 0:
			return false
		}
	}
	return pawns > 0 && (blocked > 1 || king.File()%7 == 0)
}

func backRankMate(p *board.Position) bool { return backRankCheck(p) && mated(p) }

// weakBackRank describes how a line wins by a check or a threat of mate on the back rank,
// or by a capture that cannot be answered because of one.
func weakBackRank(l *line) string {
	const soon = 4 // plies
	for i := l.first; i < min(len(l.moves), l.first+soon+1); i += 2 {
		after := &l.positions[i+1]
		if taken := l.tactical(i+1) && l.moves[i+1].To() == l.moves[i].To(); backRankCheck(after) && !taken {
			return fmt.Sprintf("%s, a check on the weak back rank", l.san(i))
		}
		if !after.InCheck() && canReach(new(after.Play(board.NoMove)), backRankMate) {
			return fmt.Sprintf("%s, which threatens mate on the back rank", l.san(i))
		}
		for _, m := range after.Moves() {
			if m.To() == l.moves[i].To() && canReach(new(after.Play(m)), backRankMate) {
				return fmt.Sprintf("%s, where %s would allow mate on the back rank", l.san(i), after.SAN(m))
			}
		}
	}
	return ""
}

// pressure counts the enemy's attacks on the squares around c's king.
func pressure(p *board.Position, c board.Color) (attacks int) {
	enemies := p.ByColor(c.Other()) &^ p.ByKind(board.King)
	for zone := board.KingAttacks(p.King(c)) | p.King(c).Bitboard(); zone != 0; zone &= zone - 1 {
		attacks += (p.Attackers(zone.First(), p.Occupied()) & enemies).Count()
	}
	return attacks
}
