package eval

import "github.com/farsight/farsight/board"

// knightHunts scores what c's knights would attack after a safe move.
func (e *pass[M]) knightHunts(p *board.Position, c board.Color) packedScore {
	us, them := e.sides(c)
	reached := (us.attacks[board.Knight] &^ p.ByColor(c) &^ unsafeSquares(board.Knight, us, them)).KnightLeaps()
	term, enemies := knightHunt.at(e.turnOf(c)), reached&p.ByColor(c.Other())
	sum := e.weigh(term.at(huntedPawn), c, flag(enemies&p.ByKind(board.Pawn)&^them.attacked != 0))
	sum += e.weigh(term.at(huntedBishop), c, flag(enemies&p.ByKind(board.Bishop) != 0))
	sum += e.weigh(term.at(huntedRook), c, flag(enemies&p.ByKind(board.Rook) != 0))
	return sum + e.weigh(outpostInTwo, c, flag(reached&us.outposts != 0))
}

// sliderHunts scores what the bishops, rooks and queens of c, who is to move, would attack after a safe move.
func (e *pass[M]) sliderHunts(p *board.Position, c board.Color) (sum packedScore) {
	us, them := e.sides(c)
	free, term := ^p.ByColor(c), sliderHunt.at(0)
	bishops := us.attacks[board.Bishop] & free &^ unsafeSquares(board.Bishop, us, them)
	rooks := us.attacks[board.Rook] & free &^ unsafeSquares(board.Rook, us, them)
	queens := us.attacks[board.Queen] & free &^ unsafeSquares(board.Queen, us, them)
	for b := p.ByColor(c.Other())&^them.attacked | them.king.Bitboard(); b != 0; b &= b - 1 {
		s := b.First() & 63
		victim, diagonals, lines := p.At(s).Kind(), board.BishopAttacks(s, p.Occupied()), board.RookAttacks(s, p.Occupied())
		sum += e.weigh(term.of(board.Bishop).of(victim), c, flag(bishops&diagonals != 0))
		sum += e.weigh(term.of(board.Rook).of(victim), c, flag(rooks&lines != 0))
		sum += e.weigh(term.of(board.Queen).of(victim), c, flag(queens&(diagonals|lines) != 0))
	}
	return sum
}
