package board_test

import (
	"testing"

	"github.com/farsight/farsight/board"
)

// An exchangeBoard plays out captures square by square, without bitboards.
type exchangeBoard [64]board.Piece

func (b *exchangeBoard) attacks(from, to board.Square) bool {
	files, ranks := to.File()-from.File(), to.Rank()-from.Rank()
	across, along := max(files, -files), max(ranks, -ranks)
	straight, diagonal := across == 0 || along == 0, across == along
	switch piece := b[from]; piece.Kind() {
	case board.Pawn:
		return across == 1 && ranks == piece.Color().Sign()
	case board.Knight:
		return across*along == 2
	case board.King:
		return max(across, along) == 1
	case board.Bishop:
		straight = false
	case board.Rook:
		diagonal = false
	}
	steps := max(across, along)
	for i := 1; i < steps && (straight || diagonal); i++ {
		if b[board.NewSquare(from.File()+i*files/steps, from.Rank()+i*ranks/steps)] != board.NoPiece {
			return false
		}
	}
	return steps > 0 && (straight || diagonal)
}

// recapture returns what c wins by taking on a square with its cheapest piece,
// or 0 if it does better not to.
func (b exchangeBoard) recapture(c board.Color, on board.Square) int {
	const kingValue = 100_000
	for k := board.Pawn; k <= board.King; k++ {
		for from := range board.Square(64) {
			if b[from] != board.NewPiece(c, k) || !b.attacks(from, on) {
				continue
			}
			if b[on].Kind() == board.King {
				return kingValue
			}
			won := b[on].Kind().Value()
			b[on], b[from] = b[from], board.NoPiece
			return max(0, won-b.recapture(c.Other(), on))
		}
	}
	return 0
}

func exchangeValue(p *board.Position, m board.Move) int {
	next := p.Play(m)
	var after exchangeBoard
	gain := 0
	for s := range board.Square(64) {
		after[s] = next.At(s)
		gain += next.At(s).Kind().Value()*next.At(s).Color().Sign() - p.At(s).Kind().Value()*p.At(s).Color().Sign()
	}
	return gain*p.Turn().Sign() - after.recapture(next.Turn(), m.To())
}

func TestExchangeGainsAgreesWithPlayingItOut(t *testing.T) {
	values := map[int]bool{}
	for _, p := range randomPositions(t, 36) {
		for _, m := range p.Moves() {
			value := exchangeValue(&p, m)
			if !p.SEE(m, value) || p.SEE(m, value+1) || p.SEE(m, 0) != (value >= 0) {
				t.Fatalf("%s: %v should gain exactly %d", p.FEN(), m, value)
			}
			values[value] = true
		}
	}
	if len(values) < 15 {
		t.Errorf("only the values %v came up", values)
	}
}
