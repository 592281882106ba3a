package eval

import "github.com/farsight/farsight/board"

// usualDistance is the distance that counts as zero, so that a distance term
// does not shift the value of the piece or pawn itself.
const usualDistance = 3

// The indexes of passedWay's first axis, and the length of its second.
const (
	wayBlocked = iota
	wayAttacked
	wayOneStep
	wayFree
	advancedRankCount = 4
)

// passers scores how c's passed pawns stand toward the kings and pieces.
func (e *pass[M]) passers(p *board.Position, c board.Color, runners board.Bitboard) (sum pair) {
	us, them := e.sides(c)
	occupied := p.Occupied()
	isRace := p.ByColor(c.Other())&^p.ByKind(board.Pawn) == them.king.Bitboard()
	queens := false
	sum = e.weigh(passedMinors, c, runners.Count()*flag(p.ByColor(c.Other())&(p.ByKind(board.Rook)|p.ByKind(board.Queen)) == 0))
	for ; runners != 0; runners &= runners - 1 {
		s := runners.First()
		rank, path := pawnRank(c, s), ahead(c, s.Bitboard())
		stop := s + board.Square(8*c.Sign())
		sum += e.weigh(passedOwnKing.at(rank), c, board.Distance(us.king, stop)-usualDistance)
		sum += e.weigh(passedEnemyKing.at(rank), c, board.Distance(them.king, stop)-usualDistance)
		steps := min(path.Count(), 5) // the first step is a double one
		outruns := steps < board.Distance(them.king, (path&lastRank[c&1]).First())-e.turnOf(c)
		if isRace && path&occupied == 0 {
			queens = queens || outruns || path&^us.attacks[board.King] == 0
		}
		if !advancedRanks[c&1].Has(s) {
			continue
		}

		rooks := board.RookAttacks(s, occupied) & fileOf(s) &^ path & p.ByKind(board.Rook)
		chased := rooks&p.ByColor(c.Other()) != 0
		sum += e.weigh(passedRook, c, flag(rooks&p.ByColor(c) != 0)) + e.weigh(passedRook.at(1), c, flag(chased))
		way := wayFree
		switch {
		case occupied.Has(stop):
			way = wayBlocked
		case them.any.Has(stop) || chased:
			way = wayAttacked
		case path&(them.any|p.ByColor(c.Other())) != 0:
			way = wayOneStep
		}
		rank -= 2 // these tables begin at the fourth rank
		sum += e.weigh(passedWay.at(way*advancedRankCount+rank), c, 1)
		sum += e.weigh(passedAhead.at(rank), c, flag(outruns))
		sum += e.weigh(passedEscorted.at(rank), c, flag(us.any.Has(stop)))
	}
	return sum + e.weigh(unstoppable, c, flag(queens))
}
