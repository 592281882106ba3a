package eval

import "github.com/farsight/farsight/board"

// usualDistance is the distance that counts as zero, so that a distance term
// does not shift the value of the piece or pawn itself.
const usualDistance = 3

// longestRun is a pawn's moves from home to the last rank: the first is a double step.
const longestRun = 5

// passers scores how c's passed pawns stand toward the kings and pieces.
func (e *pass[M]) passers(p *board.Position, c board.Color, runners board.Bitboard) (sum pair) {
	us, them := e.sides(c)
	occupied := p.Occupied()
	isRace := p.ByColor(c.Other())&^p.ByKind(board.Pawn) == them.king.Bitboard()
	queens := false
	sum = e.weigh(passedMinors, c, runners.Count()*flag(p.ByColor(c.Other())&(p.ByKind(board.Rook)|p.ByKind(board.Queen)) == 0))
	for ; runners != 0; runners &= runners - 1 {
		s := runners.First()
		rank, path := rankOf(c, s), ahead(c, s.Bitboard())
		stop := s + board.Square(8*c.Sign())
		sum += e.weigh(passedOwnKing.at(rank), c, board.Distance(us.king, stop)-usualDistance)
		sum += e.weigh(passedEnemyKing.at(rank), c, board.Distance(them.king, stop)-usualDistance)
		steps := min(path.Count(), longestRun)
		outruns := steps < board.Distance(them.king, (path&lastRank[c&1]).First())-e.turnOf(c)
		if isRace && path&occupied == 0 {
			queens = queens || outruns || path&^us.attacks[board.King] == 0
		}
		if !advancedRanks[c&1].Has(s) {
			continue
		}

		rooks := board.RookAttacks(s, occupied) & fileOf(s) &^ path & p.ByKind(board.Rook)
		chased := rooks&p.ByColor(c.Other()) != 0
		sum += e.weigh(passedRook.at(ownMan), c, flag(rooks&p.ByColor(c) != 0)) + e.weigh(passedRook.at(enemyMan), c, flag(chased))
		way := wayFree
		switch {
		case occupied.Has(stop):
			way = wayBlocked
		case them.any.Has(stop) || chased:
			way = wayAttacked
		case path&(them.any|p.ByColor(c.Other())) != 0:
			way = wayOneStep
		}
		sum += e.weigh(passedWay.at(way).at(rank), c, 1)
		sum += e.weigh(passedAhead.at(rank), c, flag(outruns))
		sum += e.weigh(passedEscorted.at(rank), c, flag(us.any.Has(stop)))
	}
	return sum + e.weigh(unstoppable, c, flag(queens))
}
