package eval

import "github.com/farsight/farsight/board"

const (
	stormReach        = 3
	usualPawnDistance = 2
	exposedRank       = 4
)

// kingShelter scores the place of c's king among the pawns, and adds what is
// wrong with it to the enemy's attack.
func (e *pass[M]) kingShelter(p *board.Position, c board.Color, entry *pawnEntry) packedScore {
	us, them := e.sides(c)
	if entry.shelterAt[c&1] != us.king {
		entry.shelterAt[c&1] = us.king
		entry.shelter[c&1], entry.danger[c&1] = e.shelterAndStorm(p, c, us.king)
		away := distanceToNearest(us.king, p.Pieces(c.Other(), board.Pawn))
		entry.shelter[c&1] += e.weigh(kingPawnDistance.at(enemySide), c, away)
		entry.kingAway[c&1] = int8(away)
	}
	them.kingDanger += entry.danger[c&1]
	short, long := p.CanCastle(c)
	sum := entry.shelter[c&1] + e.weigh(kingPlaceAgainst.of(us.strongestEnemy).at(min(rankOf(c, us.king), exposedRank)).at(fromEdge(us.king.File())), c, 1)
	return sum + e.weigh(castlingRight.at(shortSide), c, flag(short)) + e.weigh(castlingRight.at(longSide), c, flag(long))
}

func (e *pass[M]) shelterAndStorm(p *board.Position, c board.Color, king board.Square) (sum, danger packedScore) {
	own, enemy := p.Pieces(c, board.Pawn), p.Pieces(c.Other(), board.Pawn)
	sum = e.weigh(psqt.of(board.King).on(c, king), c, 1) + e.pawnsAround(p, c, king)
	sum += e.weigh(kingFile.at(fromEdge(king.File())).at(2*flag(own&fileOf(king) != 0)+flag(enemy&fileOf(king) != 0)), c, 1)
	sum += e.weigh(pawnlessWing, c, flag((own|enemy)&around[king&63].flank == 0))
	sum += e.weigh(kingPawnDistance.at(ownSide), c, distanceToNearest(king, own))
	sum += e.weigh(kingTargetDistance, c, distanceToNearest(king, enemy&^enemy.Forward(c.Other()).Beside()))

	kingRank := rankOf(c, king)
	danger = e.weigh(dangerKingPlace.at(min(kingRank, exposedRank)).at(fromEdge(king.File())), c.Other(), 1)
	notBehind := ^ranksAhead[c&1^1][king.Rank()&7]
	middle := min(max(king.File(), 1), 6)
	for file := middle - 1; file <= middle+1; file++ {
		strip := board.FileA << file & notBehind
		guard, attacker := shelterRank(c, own&strip), shelterRank(c, enemy&strip)
		sum += e.weigh(shelter.at(fromEdge(file)).at(guard), c, 1)
		sum += e.weigh(shelterAhead.at(guard), c, flag(file == king.File()))
		remoteness := flag(guard != noPawn) + flag(guard > kingRank+1) // none, near or far
		danger += e.weigh(dangerShelter.at(remoteness), c.Other(), 1)
		danger += e.weigh(dangerShelterRank.at(fromEdge(file)).at(guard), c.Other(), 1)
		danger += e.weigh(dangerStormRank.at(fromEdge(file)).at(attacker), c.Other(), 1)
		if guard != noPawn && attacker == guard+1 {
			sum += e.weigh(blockedStorm.at(attacker), c, 1)
		} else {
			sum += e.weigh(storm.at(fromEdge(file)).at(attacker), c, 1)
			danger += e.weigh(dangerStorm, c.Other(), flag(attacker != noPawn && attacker <= kingRank+stormReach))
		}
	}
	return sum, danger
}

// shelterRank is the index along byShelterRank of the pawn nearest to c's side.
func shelterRank(c board.Color, pawns board.Bitboard) int {
	if pawns == 0 {
		return noPawn
	}
	return rankOf(c, backmost(c, pawns))
}

// distanceToNearest returns the king's steps to a pawn, less the usual number,
// or 0 if there is none.
func distanceToNearest(king board.Square, pawns board.Bitboard) int {
	if pawns == 0 {
		return 0
	}
	steps := 1
	for reached := board.KingAttacks(king); reached&pawns == 0; steps++ {
		reached |= reached.KingSteps()
	}
	return steps - usualPawnDistance
}
