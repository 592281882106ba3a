package machine

import (
	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval/formula"
)

// attacksOfKind returns the step for the attacks of all our pieces, or all of a kind.
func (c *compiler) attacksOfKind(pieces *formula.Node, out *register) func() {
	of := func(kind board.Kind) *lanes {
		one := *pieces
		one.Value = 1 << kind
		return c.value(formula.NewNode(formula.Attacks, formula.Set, &one))
	}
	m, a, kind := c.Machine, c.value(pieces), kindOf(pieces)
	switch {
	case kind == board.NoKind:
		p, n, b, r, q, k := of(board.Pawn), of(board.Knight), of(board.Bishop), of(board.Rook), of(board.Queen), of(board.King)
		return func() { out.set(p[0]|n[0]|b[0]|r[0]|q[0]|k[0], p[1]|n[1]|b[1]|r[1]|q[1]|k[1]) }
	case kind == board.Pawn:
		return func() { out.set(a[0].Beside()<<8, a[1].Beside()>>8) }
	case kind == board.King:
		return func() { out.set(board.KingAttacks(a[0].First()), board.KingAttacks(a[1].First())) }
	case m.surveys == nil:
		return func() { out.set(attacks(m.p, a[0], 0), attacks(m.p, a[1], 0)) }
	}
	return c.surveyed(kind, out)
}

// surveyed returns the step that takes a kind's attacks from the evaluation. It works them
// out itself only where a pin, or a piece that the evaluation looks through, may have changed them.
func (c *compiler) surveyed(kind board.Kind, out *register) func() {
	m, pieces := c.Machine, c.pieces[kind].ours()
	queens, twins, find := c.none, c.none, func(p *board.Position, pieces, _ bitboard) bitboard { return attacks(p, pieces, 0) }
	switch kind {
	case board.Bishop:
		queens, find = c.pieces[board.Queen].ours(), diagonals
	case board.Rook:
		queens, twins, find = c.pieces[board.Queen].ours(), pieces, lines
	}
	seen := [2]*bitboard{&m.surveys[0].Attacks[kind], &m.surveys[1].Attacks[kind]}
	shields := [2]*bitboard{m.surveys[0].Shields, m.surveys[1].Shields}
	mend := func() {
		for side := range pieces {
			if pieces[side]&*shields[side]|out[side]&(queens[0]|queens[1]|twins[side]) != 0 {
				out[side] = find(m.p, pieces[side], 0)
			}
		}
		out.set(out[0], out[1])
	}
	return func() {
		white, black := *seen[0], *seen[1]
		out.set(white, black)
		if pieces[0]&*shields[0]|pieces[1]&*shields[1]|(white|black)&(queens[0]|queens[1])|white&twins[0]|black&twins[1] != 0 {
			mend()
		}
	}
}

func (m *Machine) pinned(side board.Color) bitboard {
	if m.surveys != nil {
		return *m.surveys[side&1].Shields & m.p.ByColor(side)
	}
	return m.p.KingBlockers(side) & m.p.ByColor(side)
}

// attacks returns the squares that the pieces on some squares attack, looking through others.
func attacks(p *board.Position, pieces, through bitboard) (all bitboard) {
	for pieces &= p.Occupied(); pieces != 0; pieces &= pieces - 1 {
		all |= board.Attacks(p.At(pieces.First()), pieces.First(), p.Occupied()&^through)
	}
	return all
}

func twice(p *board.Position, pieces, _ bitboard) (again bitboard) {
	var once bitboard
	for ; pieces != 0; pieces &= pieces - 1 {
		seen := board.Attacks(p.At(pieces.First()), pieces.First(), p.Occupied())
		once, again = once|seen, again|once&seen
	}
	return again
}

func attackers(p *board.Position, squares, _ bitboard) (all bitboard) {
	for ; squares != 0; squares &= squares - 1 {
		all |= p.Attackers(squares.First(), p.Occupied())
	}
	return all
}

func diagonals(p *board.Position, from, _ bitboard) (all bitboard) {
	for ; from != 0; from &= from - 1 {
		all |= board.BishopAttacks(from.First(), p.Occupied())
	}
	return all
}

func lines(p *board.Position, from, _ bitboard) (all bitboard) {
	for ; from != 0; from &= from - 1 {
		all |= board.RookAttacks(from.First(), p.Occupied())
	}
	return all
}

// Phase is what eval.Phase returns.
func Phase(p *board.Position) int {
	minors := p.ByKind(board.Knight) | p.ByKind(board.Bishop)
	return min(minors.Count()+2*p.ByKind(board.Rook).Count()+4*p.ByKind(board.Queen).Count(), formula.FullPhase)
}
