package eval

import "github.com/farsight/farsight/board"

// pins scores the single pieces that stand between c's sliders and the enemy
// king or queen: pinned if they are the enemy's, and ready to uncover an attack
// if they are c's own.
func (e *pass[M]) pins(p *board.Position, c board.Color) (sum packedScore) {
	us, them := e.sides(c)
	beforeKing, beforeQueen := them.kingBlockers, queenBlockers(p, c)
	if beforeKing|beforeQueen == 0 {
		return 0
	}
	turn := e.turnOf(c)
	enemies, pawns := p.ByColor(c.Other()), p.ByKind(board.Pawn)
	beforeQueen &^= enemies & (p.ByKind(board.Queen) | p.ByKind(board.King))

	for b := beforeKing & enemies; b != 0; b &= b - 1 {
		sum += e.weigh(pinToKing.at(turn).of(p.At(b.First()).Kind()), c, 1)
	}
	for b := beforeQueen & enemies; b != 0; b &= b - 1 {
		sum += e.weigh(pinToQueen.at(turn).of(p.At(b.First()).Kind()), c, 1)
	}
	pressed := us.attacks[board.Pawn] | us.safePushes.Forward(c).Beside()
	sum += e.weigh(pinPressed.at(turn), c, ((beforeKing | beforeQueen) & enemies &^ pawns & pressed).Count())

	// A pawn leaves the line by capturing, or by advancing unless the line is its file.
	takers := enemies.Forward(c.Other()).Beside()
	uncover := func(term list, movers, targets board.Bitboard) packedScore {
		free := pawns & (takers | ^(us.blocked | targets.FrontSpan(c) | targets.FrontSpan(c.Other())))
		return e.weigh(term.at(pawnMoves), c, (movers&free).Count()) + e.weigh(term.at(pieceMoves), c, (movers&^pawns).Count())
	}
	if movers := beforeKing &^ enemies; movers != 0 {
		sum += uncover(discoveredCheck.at(turn), movers, them.king.Bitboard())
	}
	if movers := beforeQueen &^ enemies; movers != 0 {
		sum += uncover(discoveredQueen.at(turn), movers, enemies&p.ByKind(board.Queen))
	}
	return sum
}

// queenBlockers returns the pieces that stand alone between an enemy queen and a
// bishop or rook of c.
func queenBlockers(p *board.Position, c board.Color) (blockers board.Bitboard) {
	for queens := p.Pieces(c.Other(), board.Queen); queens != 0; queens &= queens - 1 {
		queen := queens.First() & 63
		snipers := around[queen].diagonal&p.Pieces(c, board.Bishop) | around[queen].lines&p.Pieces(c, board.Rook)
		for ; snipers != 0; snipers &= snipers - 1 {
			if way := board.Between(queen, snipers.First()) & p.Occupied(); !way.MoreThanOne() {
				blockers |= way
			}
		}
	}
	return blockers
}
