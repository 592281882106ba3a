package eval

import "github.com/farsight/farsight/board"

const (
	maxQueenMoves    = 20
	maxAdvances      = 6
	trappedRookMoves = 3
)

// pieces scores c's knights, bishops, rooks and queens, and records their attacks.
// Each kind repeats the lines that all share, which are too long for the compiler to inline.
func (e *pass[M]) pieces(p *board.Position, c board.Color) packedScore {
	return e.knights(p, c) + e.bishops(p, c) + e.rooks(p, c) + e.queens(p, c)
}

// withinPin cuts a piece's attacks down to what a pin leaves of them. Mobility is
// counted without this, so that a pin's whole worth shows in the pins' own terms.
func (a *sideInfo) withinPin(s board.Square, attacks board.Bitboard) board.Bitboard {
	if a.kingBlockers.Has(s) {
		return attacks & board.Line(a.king, s)
	}
	return attacks
}

// add records one piece's attacks.
func (a *sideInfo) add(attacks board.Bitboard) {
	a.attackedTwice |= a.attacked & attacks
	a.attacked |= attacks
}

func (e *pass[M]) knights(p *board.Position, c board.Color) (sum packedScore) {
	const kind = board.Knight
	us, them := e.sides(c)
	knights := p.Pieces(c, kind)
	us.attacks[kind] = 0
	if knights == 0 {
		return 0
	}
	var all board.Bitboard
	for b := knights; b != 0; b &= b - 1 {
		s := b.First() & 63
		seen := board.KnightAttacks(s)
		attacks := us.withinPin(s, seen)
		us.add(attacks)
		all |= attacks
		us.kingDanger += e.weigh(ringAttacker.of(kind), c, flag(attacks&them.kingRing != 0)) + e.weigh(dangerDistance.of(kind), c, board.Distance(them.king, s)-usualEnemyDistance)
		sum += e.weigh(advances.of(kind).at(min((seen&us.mobilityArea&ranksAhead[c&1][s>>3]).Count(), maxAdvances)), c, 1)
		sum += e.place(c, ownSide, kind, us.fromKing[ownSide][s]) + e.place(c, enemySide, kind, us.fromKing[enemySide][s])
		sum += e.weigh(psqt.of(kind).on(c, s), c, 1) + e.weigh(knightMobility.at((seen&us.mobilityArea).Count()), c, 1)
	}
	us.attacks[kind] = all
	sum += e.weigh(forwardMoves.of(kind), c, (all & us.mobilityArea & enemyHalf[c&1]).Count())
	sum += e.weigh(outpost.of(kind), c, (knights & us.outposts).Count())
	sum += e.weigh(behindPawn.of(kind), c, (knights.Forward(c) & p.ByKind(board.Pawn)).Count())
	return sum + e.weigh(outpostInReach, c, (all&us.outposts&^p.ByColor(c)).Count())
}

func (e *pass[M]) bishops(p *board.Position, c board.Color) (sum packedScore) {
	const kind = board.Bishop
	us, them := e.sides(c)
	bishops := p.Pieces(c, kind)
	us.attacks[kind] = 0
	if bishops == 0 {
		return 0
	}
	var all board.Bitboard
	for b := bishops; b != 0; b &= b - 1 {
		s := b.First() & 63
		seen := board.BishopAttacks(s, p.Occupied()&^p.ByKind(board.Queen))
		attacks := us.withinPin(s, seen)
		us.add(attacks)
		all |= attacks
		us.kingDanger += e.weigh(ringAttacker.of(kind), c, flag(attacks&them.kingRing != 0)) + e.weigh(dangerDistance.of(kind), c, board.Distance(them.king, s)-usualEnemyDistance)
		sum += e.weigh(advances.of(kind).at(min((seen&us.mobilityArea&ranksAhead[c&1][s>>3]).Count(), maxAdvances)), c, 1)
		sum += e.place(c, ownSide, kind, us.fromKing[ownSide][s]) + e.place(c, enemySide, kind, us.fromKing[enemySide][s])
		sum += e.weigh(psqt.of(kind).on(c, s), c, 1) + e.weigh(bishopMobility.at((seen&us.mobilityArea).Count()), c, 1)
		sum += e.weigh(longDiagonal, c, flag((attacks & centre).MoreThanOne()))
		pawns := p.Pieces(c, board.Pawn) & sameColour(s)
		sum += e.weigh(bishopPawns.at(freePawn), c, (pawns&^us.blocked).Count()) + e.weigh(bishopPawns.at(blockedPawn), c, (pawns&us.blocked).Count())
		pawns = p.Pieces(c.Other(), board.Pawn)
		sum += e.weigh(bishopEnemyPawns, c, (pawns&sameColour(s)).Count()) + e.weigh(bishopFacingPawns, c, (pawns&around[s].diagonal).Count())
	}
	us.attacks[kind] = all
	sum += e.weigh(bishopGuardingPawns, c, (all & p.Pieces(c, board.Pawn) &^ us.attacks[board.Pawn]).Count())
	if cornered := bishops & seventhRank[c&1] & (board.FileA | board.FileH); cornered != 0 {
		sum += e.weigh(trappedBishop, c, (cornered.Forward(c.Other()).Beside() & p.Pieces(c.Other(), board.Pawn)).Count())
	}
	sum += e.weigh(forwardMoves.of(kind), c, (all & us.mobilityArea & enemyHalf[c&1]).Count())
	sum += e.weigh(outpost.of(kind), c, (bishops & us.outposts).Count())
	return sum + e.weigh(behindPawn.of(kind), c, (bishops.Forward(c)&p.ByKind(board.Pawn)).Count())
}

func (e *pass[M]) rooks(p *board.Position, c board.Color) (sum packedScore) {
	const kind = board.Rook
	us, them := e.sides(c)
	rooks := p.Pieces(c, kind)
	us.attacks[kind] = 0
	if rooks == 0 {
		return 0
	}
	var all board.Bitboard
	for b := rooks; b != 0; b &= b - 1 {
		s := b.First() & 63
		seen := board.RookAttacks(s, p.Occupied()&^(p.ByKind(board.Queen)|rooks))
		attacks := us.withinPin(s, seen)
		us.add(attacks)
		all |= attacks
		us.kingDanger += e.weigh(ringAttacker.of(kind), c, flag(attacks&them.kingRing != 0)) + e.weigh(dangerDistance.of(kind), c, board.Distance(them.king, s)-usualEnemyDistance)
		sum += e.weigh(advances.of(kind).at(min((seen&us.mobilityArea&ranksAhead[c&1][s>>3]).Count(), maxAdvances)), c, 1)
		sum += e.place(c, ownSide, kind, us.fromKing[ownSide][s]) + e.place(c, enemySide, kind, us.fromKing[enemySide][s])
		moves := (seen & us.mobilityArea).Count()
		sum += e.weigh(psqt.of(kind).on(c, s), c, 1) + e.weigh(rookMobility.at(moves), c, 1)

		pawns := fileOf(s) & p.ByKind(board.Pawn)
		own := pawns & p.ByColor(c)
		sum += e.weigh(rookFile.at(flag(pawns != 0)+flag(own != 0)), c, flag(own&^us.blocked == 0)) // open, half-open or closed
		sum += e.weigh(rookFacingChain, c, flag(own == 0)&flag(pawns&them.attacks[board.Pawn] != 0))
		sum += e.weigh(rookFacingQueen, c, flag(fileOf(s)&p.Pieces(c.Other(), board.Queen) != 0))
		if moves <= trappedRookMoves && isShutIn(p, c, s, us.king) {
			sum += e.weigh(trappedRook, c, 1)
		}
	}
	us.attacks[kind] = all
	sum += e.weigh(forwardMoves.of(kind), c, (all & us.mobilityArea & enemyHalf[c&1]).Count())
	sum += e.weigh(connectedRooks, c, (all & rooks).Count())
	return sum + e.weigh(rookOnSeventh, c, (rooks&seventhRank[c&1]).Count()*flag(lastRank[c&1].Has(them.king)))
}

// isShutIn reports whether a rook stands between its king and the nearer
// corner, on a side to which the king cannot castle.
func isShutIn(p *board.Position, c board.Color, rook, king board.Square) bool {
	short, long := p.CanCastle(c)
	if queenside.Has(king) {
		return !long && rook.File() < king.File() && king.Relative(c).Rank() == 0
	}
	return !short && rook.File() > king.File() && king.Relative(c).Rank() == 0
}

func (e *pass[M]) queens(p *board.Position, c board.Color) (sum packedScore) {
	const kind = board.Queen
	us, them := e.sides(c)
	var all board.Bitboard
	for b := p.Pieces(c, kind); b != 0; b &= b - 1 {
		s := b.First() & 63
		seen := board.BishopAttacks(s, p.Occupied()) | board.RookAttacks(s, p.Occupied())
		attacks := us.withinPin(s, seen)
		us.add(attacks)
		all |= attacks
		us.kingDanger += e.weigh(ringAttacker.of(kind), c, flag(attacks&them.kingRing != 0)) + e.weigh(dangerDistance.of(kind), c, board.Distance(them.king, s)-usualEnemyDistance)
		sum += e.weigh(advances.of(kind).at(min((seen&us.mobilityArea&ranksAhead[c&1][s>>3]).Count(), maxAdvances)), c, 1)
		sum += e.place(c, ownSide, kind, us.fromKing[ownSide][s]) + e.place(c, enemySide, kind, us.fromKing[enemySide][s])
		sum += e.weigh(psqt.of(kind).on(c, s), c, 1) + e.weigh(queenMobility.at(min((seen&us.mobilityArea).Count(), maxQueenMoves)), c, 1)
	}
	us.attacks[kind] = all
	return sum + e.weigh(forwardMoves.of(kind), c, (all&us.mobilityArea&enemyHalf[c&1]).Count())
}

// spaceAndMobility scores the room that c has, and finds its safe pawn advances.
func (e *pass[M]) spaceAndMobility(p *board.Position, c board.Color) packedScore {
	us, them := e.sides(c)
	pawns, empty := p.Pieces(c, board.Pawn), ^p.Occupied()
	safe := ^them.attacks[board.Pawn] & (us.attacked | ^them.attacked)
	single := pawns.Forward(c) & empty
	us.safePushes = (single | (single&thirdRank[c&1]).Forward(c)&empty) & safe

	room := pawns.FrontSpan(c.Other()) & middleFiles &^ (pawns | them.attacked)
	held := them.attacks[board.Pawn] | them.attackedTwice&^us.attackedTwice
	minors := p.Pieces(c, board.Knight) | p.Pieces(c, board.Bishop)
	sum := e.weigh(pawnMobility, c, (single&safe).Count()) + e.weigh(space, c, room.Count())
	sum += e.weigh(restricted, c, (us.attacked & them.attacked &^ held).Count())
	sum += e.weigh(safeRookMoves, c, (us.attacks[board.Rook] &^ p.ByColor(c) &^ unsafeSquares(board.Rook, us, them)).Count())
	sum += e.weigh(kingMobility.at((us.attacks[board.King] &^ (p.ByColor(c) | them.attacked)).Count()), c, 1)
	return sum + e.weigh(pawnBacked, c, (minors&us.attacks[board.Pawn]).Count())
}
