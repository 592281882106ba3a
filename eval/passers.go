package eval

import "github.com/farsight/farsight/board"

// usualDistance is the distance that counts as zero, so that a distance term
// does not shift the value of the piece or pawn itself.
const usualDistance = 3

// longestRun is a pawn's moves from home to the last rank: the first is a double step.
const longestRun = 5

// passers scores how c's passed pawns stand toward the kings and pieces.
func (e *pass[M]) passers(p *board.Position, c board.Color, passers board.Bitboard) (sum packedScore) {
	us, them := e.sides(c)
	occupied := p.Occupied()
	isRace := p.ByColor(c.Other())&^p.ByKind(board.Pawn) == them.king.Bitboard()
	queens := false
	sum = e.weigh(passedAgainstMinors, c, passers.Count()*flag(p.ByColor(c.Other())&(p.ByKind(board.Rook)|p.ByKind(board.Queen)) == 0))
	for ; passers != 0; passers &= passers - 1 {
		s := passers.First()
		rank, path := rankOf(c, s), s.Bitboard().FrontSpan(c)
		stop := s + board.Square(8*c.Sign())
		ownSteps, enemySteps := board.Distance(us.king, stop), board.Distance(them.king, stop)
		sum += e.weigh(passedOwnKing.at(rank), c, ownSteps-usualDistance) + e.weigh(passedEnemyKing.at(rank), c, enemySteps-usualDistance)
		sum += e.weigh(passedAgainst.of(us.strongestEnemy).at(rank), c, 1)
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
		sum += e.weigh(passedRook.at(ownSide), c, flag(rooks&p.ByColor(c) != 0)) + e.weigh(passedRook.at(enemySide), c, flag(chased))
		way := wayFree
		switch {
		case occupied.Has(stop):
			way = wayBlocked
		case them.attacked.Has(stop) || chased:
			way = wayAttacked
		case path&(them.attacked|p.ByColor(c.Other())) != 0:
			way = wayOneStep
		}
		sum += e.weigh(passedWay.at(way).at(rank), c, 1)
		sum += e.promotionPath(p, c, rank, stop, path)
		sum += e.weigh(passedCanAdvance.at(e.turnOf(c)).at(rank), c, flag(way >= wayOneStep))
		sum += e.weigh(passedAttacked.at(rank), c, flag(them.attacked.Has(s)))
		sum += e.weigh(passedKingSteps.at(ownSide).at(rank).at(ownSteps), c, 1) + e.weigh(passedKingSteps.at(enemySide).at(rank).at(enemySteps), c, 1)
		sum += e.weigh(passedAheadOfKing.at(rank), c, flag(outruns))
		sum += e.weigh(passedEscorted.at(rank), c, flag(us.attacked.Has(stop)))
	}
	return sum + e.weigh(unstoppable, c, flag(queens))
}

// promotionPath scores who watches and holds the path of an advanced passed pawn, which begins at stop.
func (e *pass[M]) promotionPath(p *board.Position, c board.Color, rank int, stop board.Square, path board.Bitboard) packedScore {
	us, them := e.sides(c)
	enemies := p.ByColor(c.Other())
	sum := e.weigh(passedPath.at(pathAttacked).at(rank), c, (path&them.attacked).Count()) + e.weigh(passedPath.at(pathDefended).at(rank), c, (path&us.attacked).Count())
	sum += e.weigh(passedPath.at(pathHeld).at(rank), c, (path&enemies).Count()) + e.weigh(passedPath.at(pathRook).at(rank), c, (path&p.Pieces(c, board.Rook)).Count())
	if enemies.Has(stop) {
		sum += e.weigh(passedBlocker.of(p.At(stop).Kind()).at(rank), c, 1)
	}
	if knights := enemies & p.ByKind(board.Knight); knights != 0 {
		steps := board.Distance(knights.First(), stop)
		for knights &= knights - 1; knights != 0; knights &= knights - 1 {
			steps = min(steps, board.Distance(knights.First(), stop))
		}
		sum += e.weigh(passedEnemyKnight.at(rank), c, steps-usualDistance)
	}
	return sum
}
