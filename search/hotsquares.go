package search

import "github.com/farsight/farsight/board"

// hotSquares is what a node knows of the attacks on the board, for ordering and judging its moves.
type hotSquares struct {
	// For each kind of the mover's pieces, the squares on which it would give
	// check, and those on which a cheaper enemy would attack it.
	checks, perils [8]board.Bitboard
	attacked       board.Bitboard // by any enemy
	uncovering     board.Bitboard // men that stand alone between the mover's sliders and the enemy king
}

func (h *hotSquares) findPerils(p *board.Position) {
	const fileA, fileH board.Bitboard = 0x0101010101010101, 0x8080808080808080
	them, occupied := p.Turn().Other(), p.Occupied()
	front := p.Pieces(them, board.Pawn) << 8
	if them == board.Black {
		front = p.Pieces(them, board.Pawn) >> 8
	}
	attacked := front&^fileA>>1 | front&^fileH<<1
	h.perils[board.Knight], h.perils[board.Bishop] = attacked, attacked
	for b := p.Pieces(them, board.Knight); b != 0; b &= b - 1 {
		attacked |= board.KnightAttacks(b.First())
	}
	for b := p.Pieces(them, board.Bishop); b != 0; b &= b - 1 {
		attacked |= board.BishopAttacks(b.First(), occupied)
	}
	h.perils[board.Rook] = attacked
	for b := p.Pieces(them, board.Rook); b != 0; b &= b - 1 {
		attacked |= board.RookAttacks(b.First(), occupied)
	}
	h.perils[board.Queen] = attacked
	for b := p.Pieces(them, board.Queen); b != 0; b &= b - 1 {
		attacked |= board.BishopAttacks(b.First(), occupied) | board.RookAttacks(b.First(), occupied)
	}
	h.attacked = attacked | board.KingAttacks(p.King(them))
}

func (h *hotSquares) findChecks(p *board.Position) {
	them, occupied := p.Turn().Other(), p.Occupied()
	king := p.King(them)
	h.checks[board.Pawn], h.checks[board.Knight] = board.PawnAttacks(them, king), board.KnightAttacks(king)
	h.checks[board.Bishop], h.checks[board.Rook] = board.BishopAttacks(king, occupied), board.RookAttacks(king, occupied)
	h.checks[board.Queen] = h.checks[board.Bishop] | h.checks[board.Rook]
	h.uncovering = p.Shields(them)
}

// safety is 1 for a move that leaves an attack, and -1 for one that walks into one.
func (h *hotSquares) safety(p *board.Position, m board.Move) int {
	perils := h.perils[p.At(m.From()).Kind()]
	return int(perils>>m.From()&1 - perils>>m.To()&1)
}

// exchangeGains is [board.Position.ExchangeGains], which has nothing to work out if
// no enemy attacks the destination, or the origin and so perhaps what lies behind it.
func (h *hotSquares) exchangeGains(p *board.Position, m board.Move, centipawns int) bool {
	if h.exposure(m) == 0 && !m.IsEnPassant() && p.Captured(m).Value() >= centipawns {
		return true
	}
	return p.ExchangeGains(m, centipawns)
}

// exposure tells apart the four cases of whether a move's two squares are attacked.
func (h *hotSquares) exposure(m board.Move) uint {
	return uint(h.attacked>>m.From()&1 | h.attacked>>m.To()&1<<1)
}

// checksDirectly reports whether the piece that moves gives check itself.
func (h *hotSquares) checksDirectly(p *board.Position, m board.Move) bool {
	return h.checks[p.At(m.From()).Kind()].Has(m.To())
}

// uncoversCheck reports whether a move opens a slider's line to the enemy king. The piece
// that moves cannot then be taken at once, so a static exchange says nothing of it.
func (h *hotSquares) uncoversCheck(p *board.Position, m board.Move) bool {
	return h.uncovering.Has(m.From()) && !board.Line(p.King(p.Turn().Other()), m.From()).Has(m.To())
}
