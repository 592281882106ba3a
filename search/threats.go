package search

import "github.com/farsight/farsight/board"

// threats is what a node knows of the attacks on the board, for ordering and judging its moves.
type threats struct {
	// For each kind of the mover's pieces, the squares on which it would give
	// check, and those on which a cheaper enemy would attack it.
	checkSquares, byLesser [8]board.Bitboard
	attacked               board.Bitboard // by any enemy
	discoverers            board.Bitboard // pieces that stand alone between the mover's sliders and the enemy king
	knowsChecks            bool           // many nodes end before they need checkSquares and discoverers
}

// findThreats begins a node.
func (t *threats) findThreats(p *board.Position) {
	them, occupied := p.Turn().Other(), p.Occupied()
	attacked := p.Pieces(them, board.Pawn).Forward(them).Beside()
	t.byLesser[board.Knight], t.byLesser[board.Bishop] = attacked, attacked
	for b := p.Pieces(them, board.Knight); b != 0; b &= b - 1 {
		attacked |= board.KnightAttacks(b.First())
	}
	for b := p.Pieces(them, board.Bishop); b != 0; b &= b - 1 {
		attacked |= board.BishopAttacks(b.First(), occupied)
	}
	t.byLesser[board.Rook] = attacked
	for b := p.Pieces(them, board.Rook); b != 0; b &= b - 1 {
		attacked |= board.RookAttacks(b.First(), occupied)
	}
	t.byLesser[board.Queen] = attacked
	for b := p.Pieces(them, board.Queen); b != 0; b &= b - 1 {
		attacked |= board.BishopAttacks(b.First(), occupied) | board.RookAttacks(b.First(), occupied)
	}
	t.knowsChecks = false
	t.attacked = attacked | board.KingAttacks(p.King(them))
}

// needCheckSquares finds them at most once for each call of findThreats.
func (t *threats) needCheckSquares(p *board.Position) {
	if !t.knowsChecks {
		t.findCheckSquares(p)
	}
}

func (t *threats) findCheckSquares(p *board.Position) {
	t.knowsChecks = true
	them, occupied := p.Turn().Other(), p.Occupied()
	king := p.King(them)
	t.checkSquares[board.Pawn], t.checkSquares[board.Knight] = board.PawnAttacks(them, king), board.KnightAttacks(king)
	t.checkSquares[board.Bishop], t.checkSquares[board.Rook] = board.BishopAttacks(king, occupied), board.RookAttacks(king, occupied)
	t.checkSquares[board.Queen] = t.checkSquares[board.Bishop] | t.checkSquares[board.Rook]
	t.discoverers = p.KingBlockers(them)
}

// escapeSign is 1 for a move that leaves an attack, and -1 for one that walks into one.
func (t *threats) escapeSign(p *board.Position, m board.Move) int {
	threatened := t.byLesser[p.At(m.From()).Kind()]
	return int(threatened>>m.From()&1 - threatened>>m.To()&1)
}

// see is [board.Position.SEE], which has nothing to work out if
// no enemy attacks the destination, or the origin and so perhaps what lies behind it.
func (t *threats) see(p *board.Position, m board.Move, threshold int) bool {
	if t.threatIndex(m) == 0 && !m.IsEnPassant() && p.Captured(m).Value() >= threshold {
		return true
	}
	return p.SEE(m, threshold)
}

// threatIndex tells apart the four cases of whether a move's two squares are attacked.
func (t *threats) threatIndex(m board.Move) uint {
	return uint(t.attacked>>m.From()&1 | t.attacked>>m.To()&1<<1)
}

// givesDirectCheck reports whether the piece that moves gives check itself.
func (t *threats) givesDirectCheck(p *board.Position, m board.Move) bool {
	return t.checkSquares[p.At(m.From()).Kind()].Has(m.To())
}

// givesDiscoveredCheck reports whether a move opens a slider's line to the enemy king. The piece
// that moves cannot then be taken at once, so a static exchange says nothing of it.
func (t *threats) givesDiscoveredCheck(p *board.Position, m board.Move) bool {
	return t.discoverers.Has(m.From()) && !board.Line(p.King(p.Turn().Other()), m.From()).Has(m.To())
}
