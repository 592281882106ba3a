package eval

import "github.com/farsight/farsight/board"

const (
	maxFlights = 3
	// Without a queen, it takes this many kinds of piece at the king to make an attack.
	minAttackers = 2
)

// kingAttack adds up c's attack on the enemy king in its army's danger, and
// returns the part that counts linearly. If there is no attack, it spares the
// search these terms.
func (e *pass[M]) kingAttack(p *board.Position, c board.Color) packedScore {
	us, them := e.sides(c)
	var sum packedScore
	if last := lastRank[c&1]; last.Has(them.king) {
		shutIn := them.attacks[board.King]&^(last|us.attacked|p.ByColor(c.Other())) == 0
		sum = e.weigh(backRank, c, flag(shutIn)&flag((us.attacks[board.Rook]|us.attacks[board.Queen])&last != 0))
	}
	hasQueen := flag(p.Pieces(c, board.Queen) != 0)
	ring := them.kingRing
	kinds := flag(ring&us.attacks[board.Knight] != 0) + flag(ring&us.attacks[board.Bishop] != 0) + flag(ring&us.attacks[board.Rook] != 0)
	if hasQueen == 0 && kinds < minAttackers {
		us.kingDanger += e.weigh(noAttack, c, 1)
		return sum
	}
	danger := us.kingDanger + e.weigh(dangerBase.at(hasQueen), c, 1)
	danger += e.weigh(dangerForce.at(minorForce), c, (p.Pieces(c, board.Knight) | p.Pieces(c, board.Bishop)).Count())
	danger += e.weigh(dangerForce.at(rookForce), c, p.Pieces(c, board.Rook).Count())
	danger += e.weigh(dangerEnemyRooks, c, p.Pieces(c.Other(), board.Rook).Count())

	danger += e.weigh(ringAttack.of(board.Pawn), c, (ring & us.attacks[board.Pawn]).Count())
	danger += e.weigh(ringAttack.of(board.Knight), c, (ring & us.attacks[board.Knight]).Count())
	danger += e.weigh(ringAttack.of(board.Bishop), c, (ring & us.attacks[board.Bishop]).Count())
	danger += e.weigh(ringAttack.of(board.Rook), c, (ring & us.attacks[board.Rook]).Count())
	danger += e.weigh(ringAttack.of(board.Queen), c, (ring & us.attacks[board.Queen]).Count())
	steps := them.attacks[board.King]
	weak := us.attacked &^ them.attackedTwice & (^them.attacked | steps | them.attacks[board.Queen])
	danger += e.weigh(weakRing, c, (ring & weak).Count())
	danger += e.weigh(ringTwice, c, (ring & us.attackedTwice &^ them.attacks[board.Pawn]).Count())

	// A queen is no shield against a check: she would be pinned or lost.
	occupied := p.Occupied() &^ p.Pieces(c.Other(), board.Queen)
	diagonals := board.BishopAttacks(them.king, occupied) &^ p.ByColor(c)
	lines := board.RookAttacks(them.king, occupied) &^ p.ByColor(c)
	checks := [...]board.Bitboard{
		board.Knight: us.attacks[board.Knight] & board.KnightAttacks(them.king) &^ p.ByColor(c),
		board.Bishop: us.attacks[board.Bishop] & diagonals,
		board.Rook:   us.attacks[board.Rook] & lines,
		board.Queen:  us.attacks[board.Queen] & (diagonals | lines),
	}
	if checks[board.Knight]|checks[board.Bishop]|checks[board.Rook]|checks[board.Queen] != 0 {
		safe, turn := ^them.attacked|weak&us.attackedTwice, e.turnOf(c)
		for k := int(board.Knight); k < len(checks); k++ {
			danger += e.weigh(safeCheck.at(turn).at(k), c, (checks[k]&safe).Count()) + e.weigh(anySafeCheck.at(turn).at(k), c, flag(checks[k]&safe != 0))
			sum += e.weigh(checkInHand.at(turn).at(k), c, flag(checks[k]&safe != 0))
			danger += e.weigh(unsafeCheck.at(k), c, (checks[k] &^ safe).Count())
		}
		byQueen := checks[board.Queen] & safe
		danger += e.weigh(queenCheck, c, flag(byQueen != 0)) + e.weigh(contactCheck.at(turn), c, flag(byQueen&steps != 0))
	}

	flank := around[them.king&63].flank & camp[c&1^1]
	pressure := (flank & us.attacked).Count() + (flank & us.attackedTwice).Count()
	danger += e.weigh(dangerFlank.at(byAttacker), c, pressure) + e.weigh(dangerFlank.at(byDefender), c, (flank&them.attacked).Count())
	danger += e.weigh(dangerShields, c, them.kingBlockers.Count())
	danger += e.weigh(dangerDefenders.of(board.Knight), c, (steps & them.attacks[board.Knight]).Count())
	danger += e.weigh(dangerDefenders.of(board.Bishop), c, (steps & them.attacks[board.Bishop]).Count())
	flights := (steps &^ (us.attacked | p.ByColor(c.Other()))).Count()
	us.kingDanger = danger + e.weigh(dangerFlights.at(min(flights, maxFlights)), c, 1)

	return sum + e.weigh(flankControl, c, pressure) - e.weigh(openKing, c.Other(), hasQueen*((diagonals|lines)&^occupied).Count())
}
