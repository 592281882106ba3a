package eval

import "github.com/farsight/farsight/board"

// lateEndgame scores what wins for c when little is left: driving a king to the
// edge, and the king's place in a pawn ending.
func (e *pass[M]) lateEndgame(p *board.Position, c board.Color, counted *materialEntry) (sum packedScore) {
	us, them := e.sides(c)
	pawns, enemyPawns := p.Pieces(c, board.Pawn), p.Pieces(c.Other(), board.Pawn)
	if counted.phase == 0 {
		files, ranks := gap(us.king.File(), them.king.File()), gap(us.king.Rank(), them.king.Rank())
		sum = e.weigh(opposition, c, flag(c != e.turn && files*ranks == 0 && files+ranks == 2))
		if enemyPawns == 0 && pawns != 0 && !pawns.MoreThanOne() {
			sum += e.weigh(keySquare, c, flag(keySquares(c, pawns).Has(us.king)))
		}
		return sum
	}
	if enemyPawns != 0 || int(counted.nonPawnMaterial[c&1]-counted.nonPawnMaterial[c&1^1]) < board.Rook.Value()-board.Pawn.Value() {
		return 0
	}

	file, rank := them.king.File(), them.king.Rank()
	steps := 6 - fromEdge(file) - fromEdge(rank)
	if bishop := p.Pieces(c, board.Bishop); p.Occupied().Count() == 4 && bishop != 0 && p.Pieces(c, board.Knight) != 0 {
		// The corners of the bishop's colour lie farthest from the other long diagonal.
		// This ending is too rare, and too seldom won, to learn a weight of its own.
		if bishop&board.DarkSquares != 0 {
			file = 7 - file
		}
		steps = 2 * gap(file, rank)
	}
	return e.weigh(matingEdge, c, steps) + e.weigh(matingKings, c, 7-board.Distance(us.king, them.king))
}

func gap(a, b int) int { return max(a-b, b-a) }

// keySquares returns the squares from which a king escorts its lone pawn home
// whoever is to move.
func keySquares(c board.Color, pawn board.Bitboard) board.Bitboard {
	if pawn&(board.FileA|board.FileH) != 0 {
		return fileOf(pawn.First()).Beside() & (seventhRank[c&1] | lastRank[c&1])
	}
	next := pawn.Forward(c)
	row := next.Forward(c) &^ lastRank[c&1^1]
	if pawn&enemyHalf[c&1] != 0 {
		row |= next | pawn&seventhRank[c&1]
	}
	return row | row.Beside()
}
