package eval

import "github.com/farsight/farsight/board"

// threats scores c's attacks on enemy pawns and pieces.
func (e *pass[M]) threats(p *board.Position, c board.Color) (sum packedScore) {
	us, them := e.sides(c)
	turn := e.turnOf(c)
	enemies := p.ByColor(c.Other()) &^ p.ByKind(board.King)
	pieces := enemies &^ p.ByKind(board.Pawn)

	for b := enemies & us.attacked; b != 0; b &= b - 1 {
		s := b.First() & 63
		by := &us.attacks
		attackers := by[board.Pawn]>>s&1 | by[board.Knight]>>s&1<<1 | by[board.Bishop]>>s&1<<2 | by[board.Rook]>>s&1<<3 | by[board.Queen]>>s&1<<4 | by[board.King]>>s&1<<5
		sum += e.target(c, turn, p.At(s).Kind(), defence(them.attacked>>s&1+them.attackedTwice>>s&1+them.attacks[board.Pawn]>>s&1<<1), kindSet(attackers))
	}

	// Each set holds the squares that this kind or a cheaper one attacks.
	byPawn := us.attacks[board.Pawn]
	byBishop := byPawn | us.attacks[board.Knight] | us.attacks[board.Bishop]
	byRook := byBishop | us.attacks[board.Rook]
	queens := pieces & p.ByKind(board.Queen)
	endangered := pieces&(byPawn|us.attacked&^them.attacked) | pieces&p.ByKind(board.Rook)&byBishop | queens&byRook
	thinlyHeld := them.attacked &^ (them.attackedTwice | them.attacks[board.Pawn])
	sum += e.weigh(doubleThreat.at(turn), c, flag(endangered.MoreThanOne()))
	sum += e.weigh(outnumbered.at(turn), c, (enemies & us.attackedTwice & thinlyHeld).Count())
	sum += e.weigh(pushThreat.at(turn), c, (pieces & us.safePushes.Forward(c).Beside()).Count())
	sum += e.weigh(loosePiece, c, (pieces & (p.ByKind(board.Knight) | p.ByKind(board.Bishop)) &^ them.attacked).Count())
	sum += e.weigh(loosePawn, c, (enemies &^ pieces &^ them.attacked).Count())
	sum += e.weigh(fixedTarget, c, (them.blocked & us.attacked &^ them.attacks[board.Pawn]).Count())
	sum += e.weigh(queenTied, c, (enemies & us.attacked & them.attacks[board.Queen] &^ them.attackedTwice).Count())
	if suspects := endangered | pieces&p.ByKind(board.Knight)&camp[c&1]; suspects != 0 {
		sum += e.traps(p, c, suspects, endangered)
	}
	if hops := us.attacks[board.Knight] &^ (p.ByColor(c) | them.attacked); hops != 0 {
		sum += e.weigh(knightFork.at(turn), c, flag(hops&forkSquares(p, c.Other(), them.attacked) != 0))
	}

	if queens != 0 && !queens.MoreThanOne() {
		queen, hunt := queens.First(), queenHunt.at(turn)
		safe := ^(p.ByColor(c) | them.attacks[board.Pawn] | them.attackedTwice&^us.attackedTwice)
		backed := safe & us.attackedTwice // the queen herself would take an undefended slider
		sum += e.weigh(hunt.of(board.Knight), c, (board.KnightAttacks(queen) & us.attacks[board.Knight] & safe).Count())
		sum += e.weigh(hunt.of(board.Bishop), c, (them.attacks[board.Queen] & around[queen&63].diagonal & us.attacks[board.Bishop] & backed).Count())
		sum += e.weigh(hunt.of(board.Rook), c, (them.attacks[board.Queen] & around[queen&63].lines & us.attacks[board.Rook] & backed).Count())
	}
	return sum
}

// traps scores those of the suspects, all enemy pieces, that c leaves no safe move.
func (e *pass[M]) traps(p *board.Position, c board.Color, suspects, endangered board.Bitboard) (sum packedScore) {
	us, them := e.sides(c)
	for ; suspects != 0; suspects &= suspects - 1 {
		s := suspects.First()
		kind := p.At(s).Kind()
		if board.Attacks(p.At(s), s, p.Occupied())&^p.ByColor(c.Other())&^unsafeSquares(kind, them, us) != 0 {
			continue
		}
		if endangered.Has(s) {
			sum += e.weigh(trappedPiece.at(e.turnOf(c)).of(kind), c, 1)
		} else {
			sum += e.weigh(strandedKnight, c, 1)
		}
	}
	return sum
}

// unsafeSquares returns the squares on which a piece that moves would face a cheaper
// enemy, or any enemy with no friend to defend it.
func unsafeSquares(k board.Kind, friends, enemies *sideInfo) board.Bitboard {
	squares := enemies.attacks[board.Pawn] | enemies.attacked&^friends.attackedTwice
	if k >= board.Rook {
		squares |= enemies.attacks[board.Knight] | enemies.attacks[board.Bishop]
	}
	if k == board.Queen {
		squares |= enemies.attacks[board.Rook]
	}
	return squares
}

// forkSquares returns the squares from which a knight would attack two pieces
// that c cannot afford to lose to it.
func forkSquares(p *board.Position, c board.Color, defended board.Bitboard) (twice board.Bitboard) {
	var once board.Bitboard
	targets := p.ByKind(board.King) | p.ByKind(board.Queen) | p.ByKind(board.Rook) | p.ByKind(board.Bishop)&^defended
	for b := targets & p.ByColor(c); b != 0; b &= b - 1 {
		squares := board.KnightAttacks(b.First())
		twice |= once & squares
		once |= squares
	}
	return twice
}
