package eval

import "github.com/farsight/farsight/board"

const usualEnemyDistance = 5

// An offset is where a piece stands as seen from a king: the ranks that it is ahead, from
// its own side and plus 7, above three bits for the files between them.
type offset uint8

const offsets = 128

// offsetsFrom holds the offset of each square, by the piece's colour and the king's square.
var offsetsFrom = func() (all [2][64][64]offset) {
	for c := board.White; c <= board.Black; c++ {
		for king := range board.Square(64) {
			for s := range board.Square(64) {
				all[c][king][s] = offset((rankOf(c, s)-rankOf(c, king)+7)<<3 | gap(s.File(), king.File()))
			}
		}
	}
	return all
}()

func (o offset) ranks() int { return int(o>>3) - 7 }
func (o offset) files() int { return int(o & 7) }

// placements holds what weighPlace returns, by the king's owner, the piece's kind and its offset.
type placements [2][board.King][offsets]packedScore

func (e *pass[M]) fillPlacements() {
	for whose := range e.placements {
		for k := board.Pawn; k <= board.Queen; k++ {
			for o := range offset(offsets) {
				e.placements[whose][k][o] = e.weighPlace(board.White, whose, k, o)
			}
		}
	}
}

// place scores where one of c's pieces stands toward its own king or the enemy's.
func (e *pass[M]) place(c board.Color, whose int, k board.Kind, o offset) packedScore {
	var m M
	if len(m) != 0 {
		return e.weighPlace(c, whose, k, o)
	}
	return e.placements[whose][k][o%offsets]
}

func (e *pass[M]) weighPlace(c board.Color, whose int, k board.Kind, o offset) packedScore {
	places, distances, usual := fromOwnKing, ownKingDistance, usualDistance
	if whose == enemySide {
		places, distances, usual = fromEnemyKing, enemyKingDistance, usualEnemyDistance
	}
	sum := e.weigh(places.of(k).at(clamp(o.ranks(), farthestRanks)).at(min(o.files(), farthestFiles)), c, 1)
	if k != board.Pawn {
		sum += e.weigh(distances.of(k), c, max(gap(o.ranks(), 0), o.files())-usual)
	}
	return sum
}

// pawnsAround scores the places of both sides' pawns toward c's king, for c.
func (e *pass[M]) pawnsAround(p *board.Position, c board.Color, king board.Square) (sum packedScore) {
	mirror := board.Square(7 * flag(queenside.Has(king)))
	for b := p.Pieces(c, board.Pawn); b != 0; b &= b - 1 {
		s := b.First() & 63
		sum += e.place(c, ownSide, board.Pawn, offsetsFrom[c&1][king&63][s]) + e.weigh(pawnByKingWing.on(c, s^mirror), c, 1)
	}
	for b := p.Pieces(c.Other(), board.Pawn); b != 0; b &= b - 1 {
		sum -= e.place(c.Other(), enemySide, board.Pawn, offsetsFrom[c&1^1][king&63][b.First()&63])
	}
	return sum
}
