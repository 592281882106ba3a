package improve

import (
	"math"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/internal/testkit"
)

// The labels give a pawn 100 and a knight 300, which the scores lack. Pawns have been
// measured on half of the samples, and knights count by a square table.
func TestSquareTablesAndMeasuredWeightsTakeTurnsWithoutUndoingEachOther(t *testing.T) {
	t.Parallel()
	lead := func(p *board.Position, kind board.Kind) float64 {
		return float64(p.Pieces(board.White, kind).Count() - p.Pieces(board.Black, kind).Count())
	}
	book := new(notebook)
	var pawns []int16
	for i, p := range testkit.Played(20) {
		if b, ok := newBait(&p); ok {
			book.samples = append(book.samples, sample{b, float32(logistic(1, 100*lead(&p, board.Pawn)+300*lead(&p, board.Knight))), int64(i)})
			pawns = append(pawns, int16(lead(&p, board.Pawn)))
		}
	}
	m := &model{size: len(pawns) / 2, directions: []direction{{spread: 1000, change: pawns, share: 1, halves: 1}, {spread: 1000}}}
	for s := range squares {
		m.bySquare[board.White][board.Knight-board.Pawn][s] = []squareCount{{1, [2]float32{1, 1}}}
		m.bySquare[board.Black][board.Knight-board.Pawn][s] = []squareCount{{1, [2]float32{-1, -1}}}
	}
	f := &fitter{experiment: &experiment{notebook: book, threads: 1}, model: m, shares: middlegameShares(book.samples), k: 1}
	f.first = &point{scores: make(scores, len(pawns))}
	ticks := []float64{50, 50}
	for turn := range 8 {
		f.current = &point{ticks: ticks}
		for i := range book.samples {
			p := book.samples[i].quiet()
			f.current.scores = append(f.current.scores, float32(ticks[0]*lead(&p, board.Pawn)+ticks[1]*lead(&p, board.Knight)))
		}
		ticks = testkit.Must(f.propose(t.Context(), []scope{squaresOnly, measuredOnly}[turn%2]))
	}
	if math.Abs(ticks[0]-100) > 2 || math.Abs(ticks[1]-300) > 4 {
		t.Errorf("a pawn gets %g and a knight %g", ticks[0], ticks[1])
	}
}
