package eval

import "github.com/farsight/farsight/board"

const widestPawnLead, widestForceLead, manyPieces = 3, 4, 4

// materialScale is the part of the endgame scale that the counts decide, for
// when c is ahead. Lead is c's advantage in pieces, by board.Kind.Value.
func (e *pass[M]) materialScale(c board.Color, own, enemy *pieceCounts, lead int) packedScore {
	pawns := own[board.Pawn]
	sum := e.weigh(scalePawns.at(pawns), c, 1)
	sum += e.weigh(scaleEnemyPawns.at(enemy[board.Pawn]), c, 1)
	sum += e.weigh(scalePawnLead.at(flag(lead > 0)).at(clamp(pawns-enemy[board.Pawn], widestPawnLead)), c, 1)
	sum += e.weigh(scalePieces.at(ownSide).at(min(own.pieces(), manyPieces)), c, 1)
	sum += e.weigh(scalePieces.at(enemySide).at(min(enemy.pieces(), manyPieces)), c, 1)
	for k := board.Knight; k <= board.Queen; k++ {
		sum += e.weigh(scaleKinds.at(ownSide).of(k), c, own[k]) + e.weigh(scaleKinds.at(enemySide).of(k), c, enemy[k])
	}
	sum += e.weigh(scaleForceLead.at(clamp(lead/(2*board.Pawn.Value()), widestForceLead)), c, 1)
	sum += e.weigh(scalePieceUp, c, flag(lead >= board.Knight.Value()))
	if pawns <= 1 && lead <= board.Bishop.Value() && enemy.pieces() > 0 {
		sum += e.weigh(scaleSmallLead.at(pawns), c, 1)
	}
	minorsOnly := pawns+own[board.Rook]+own[board.Queen] == 0
	sum += e.weigh(scaleNoMate, c, flag(minorsOnly && own[board.Knight]+2*own[board.Bishop] <= 2))

	sum += e.weigh(scaleEnding.of(board.Pawn), c, flag(own.pieces()+enemy.pieces() == 0))
	if own.pieces() == 1 && enemy.pieces() == 1 {
		for k := board.Knight; k <= board.Queen; k++ {
			sum += e.weigh(scaleEnding.of(k), c, own[k]*enemy[k])
		}
	}
	return sum
}

// pawnScale is the part that the pawns decide.
func (e *pass[M]) pawnScale(p *board.Position, c board.Color, passers board.Bitboard) packedScore {
	all, own, enemy := p.ByKind(board.Pawn), p.Pieces(c, board.Pawn), p.Pieces(c.Other(), board.Pawn)
	sum := e.weigh(scalePassers, c, (passers&own).Count()) + e.weigh(scaleEnemyPassers, c, (passers&enemy).Count())
	sum += e.weigh(scaleOneWing, c, flag(all&queenside == 0)^flag(all&^queenside == 0))
	sum += e.weigh(scaleUnopposed, c, (own &^ enemy.FrontSpan(c.Other())).Count())
	sum += e.weigh(scaleRammed, c, (own.Forward(c) & enemy).Count())
	if passers&own != 0 {
		sum += e.weigh(scaleBestPasser.at(rankOf(c, backmost(c.Other(), passers&own))), c, 1)
	}
	if files := own.FrontSpan(board.Black) & board.Rank1; files != 0 {
		sum += e.weigh(scalePawnSpan, c, int(backmost(board.Black, files)-files.First()))
	}
	return sum
}

// scaleFactor returns the share of an endgame advantage that c can expect to keep, in
// 128ths.
func (e *pass[M]) scaleFactor(p *board.Position, c board.Color, counted *materialEntry, pawns *pawnEntry) int {
	us, them := e.sides(c)
	own := p.Pieces(c, board.Pawn)
	sum := e.weigh(scaleDistantPassers, c, (pawns.passed & own &^ them.kingRing.FrontSpan(c.Other())).Count())
	sum += e.weigh(scaleKingAtPawns, c, flag(own&^around[them.king&63].flank == 0))
	sum += e.weigh(scaleKingAway, c, int(pawns.kingAway[c&1^1])) + e.weigh(scaleMove.at(e.turnOf(c)), c, 1)
	sum += e.weigh(scaleOutflanking, c, gap(us.king.File(), them.king.File())-gap(us.king.Rank(), them.king.Rank()))

	bishops := p.ByKind(board.Bishop)
	if bishops.Count() == 2 && (bishops&board.DarkSquares).Count() == 1 && (bishops&p.ByColor(c)).Count() == 1 {
		hasOthers := flag(counted.phase > 2) // the two bishops alone make a phase of 2
		sum += e.weigh(scaleOppositeBishops.at(hasOthers), c, 1)
	}
	if own != 0 && (own&^board.FileA == 0 || own&^board.FileH == 0 || !own.MoreThanOne()) {
		path := own.FrontSpan(c)
		corner := (path & lastRank[c&1]).First()
		pieces := p.ByColor(c) &^ (own | p.ByKind(board.King))
		helpless := pieces&^(bishops&^sameColour(corner)) == 0
		sum += e.weigh(scaleFortress, c, flag(own&(board.FileA|board.FileH) != 0 && helpless && board.Distance(them.king, corner) <= 1))
		sum += e.weigh(scaleBlockade, c, flag(!own.MoreThanOne() && path.Has(them.king) && counted.nonPawnMaterial[c&1] <= counted.nonPawnMaterial[c&1^1]))
	}
	return min(max(neutralScale+int(counted.scale[c&1])+int(pawns.scale[c&1])+sum.eg(), 0), maxScale)
}
