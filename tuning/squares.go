package tuning

import (
	"math/bits"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/tuning/internal/solver"
)

// A squareTracer counts material and the square tables alone. That is all of a small
// engine's evaluation, and takes a fraction of the time of a whole trace.
type squareTracer struct{ material, psqt int } // the terms' offsets

// squaresOnly returns a tracer if no other term is fitted or has a weight, and else nil.
func (l *layout) squaresOnly() *squareTracer {
	s := new(squareTracer)
	for _, t := range l.tables {
		switch t.Name {
		case "material":
			s.material = t.Offset
		case "psqt":
			s.psqt = t.Offset
		default:
			for i := t.Offset; i < t.Offset+t.Size; i++ {
				if l.fitted[i] || l.start[i] != (solver.Vec{}) {
					return nil
				}
			}
		}
	}
	return s
}

// Trace gives the part of [eval.Evaluator.Trace] that belongs to the two terms.
func (s *squareTracer) Trace(p *board.Position, t *eval.Trace) {
	counts := t.Linear[:0]
	for k := board.Pawn; k <= board.Queen; k++ {
		if lead := p.Pieces(board.White, k).Count() - p.Pieces(board.Black, k).Count(); lead != 0 {
			counts = append(counts, eval.Count{Index: s.material + int(k-board.Pawn), N: lead})
		}
	}
	for k := board.Pawn; k <= board.King; k++ {
		white, black := p.Pieces(board.White, k), board.Bitboard(bits.ReverseBytes64(uint64(p.Pieces(board.Black, k))))
		for b := white ^ black; b != 0; b &= b - 1 {
			square := b.First()
			counts = append(counts, eval.Count{Index: s.psqt + 64*int(k-board.Pawn) + int(square), N: 2*int(white>>square&1) - 1})
		}
	}
	t.Phase, t.Linear = eval.Phase(p), counts
}
