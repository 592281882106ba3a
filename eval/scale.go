package eval

import "github.com/farsight/farsight/board"

// materialScale is the part of the endgame scale that the counts decide, for
// when c is ahead. Lead is c's advantage in pieces, by board.Kind.Value.
func (e *pass[M]) materialScale(c board.Color, own, enemy *census, lead int) pair {
	pawns := own[board.Pawn]
	sum := e.weigh(scalePawns.at(pawns), c, 1)
	sum += e.weigh(scaleEnemyPawns.at(enemy[board.Pawn]), c, 1)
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

// scale returns the share of an endgame advantage that c can expect to keep, in
// 128ths.
func (e *pass[M]) scale(p *board.Position, c board.Color, stock *materialEntry, pawns *pawnEntry) int {
	us, them := e.sides(c)
	all, own := p.ByKind(board.Pawn), p.Pieces(c, board.Pawn)
	sum := e.weigh(scalePassers, c, (pawns.passed & own).Count())
	sum += e.weigh(scaleOneWing, c, flag(all&queenside == 0)^flag(all&^queenside == 0))
	sum += e.weigh(scaleUnopposed, c, (own &^ ahead(c.Other(), all&^own)).Count())
	sum += e.weigh(scaleOutflanking, c, gap(us.king.File(), them.king.File())-gap(us.king.Rank(), them.king.Rank()))

	bishops := p.ByKind(board.Bishop)
	if bishops.Count() == 2 && (bishops&darkSquares).Count() == 1 && (bishops&p.ByColor(c)).Count() == 1 {
		hasOthers := flag(stock.phase > 2) // the two bishops alone make a phase of 2
		sum += e.weigh(scaleOpposite.at(hasOthers), c, 1)
	}
	if own != 0 && (own&^fileA == 0 || own&^fileH == 0 || !several(own)) {
		path := ahead(c, own)
		corner := (path & lastRank[c&1]).First()
		pieces := p.ByColor(c) &^ (own | p.ByKind(board.King))
		helpless := pieces&^(bishops&^sameColour(corner)) == 0
		sum += e.weigh(scaleFortress, c, flag(own&(fileA|fileH) != 0 && helpless && board.Distance(them.king, corner) <= 1))
		sum += e.weigh(scaleBlockade, c, flag(!several(own) && path.Has(them.king) && stock.force[c&1] <= stock.force[c&1^1]))
	}
	return min(max(neutralScale+int(stock.scale[c&1])+sum.eg(), 0), maxScale)
}
