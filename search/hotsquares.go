package search

import "github.com/farsight/farsight/board"

// hotSquares holds, for each kind of the mover's pieces, the squares on which it
// would give check and those on which a cheaper enemy would attack it.
type hotSquares struct{ checks, perils [8]board.Bitboard }

func (h *hotSquares) find(p *board.Position) {
	them, occupied := p.Turn().Other(), p.Occupied()
	var attacked board.Bitboard
	for b := p.Pieces(them, board.Pawn); b != 0; b &= b - 1 {
		attacked |= board.PawnAttacks(them, b.First())
	}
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

	king := p.King(them)
	h.checks[board.Pawn], h.checks[board.Knight] = board.PawnAttacks(them, king), board.KnightAttacks(king)
	h.checks[board.Bishop], h.checks[board.Rook] = board.BishopAttacks(king, occupied), board.RookAttacks(king, occupied)
	h.checks[board.Queen] = h.checks[board.Bishop] | h.checks[board.Rook]
}

// safety is 1 for a move that leaves an attack, and -1 for one that walks into one.
func (h *hotSquares) safety(p *board.Position, m board.Move) int {
	perils := h.perils[p.At(m.From()).Kind()]
	return int(perils>>m.From()&1 - perils>>m.To()&1)
}

// checksDirectly reports whether the piece that moves gives check itself.
func checksDirectly(p *board.Position, m board.Move) bool {
	return board.Attacks(p.At(m.From()), m.To(), p.Occupied()).Has(p.King(p.Turn().Other()))
}
