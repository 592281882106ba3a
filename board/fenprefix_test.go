package board

import (
	"math/rand/v2"
	"testing"
)

// The quick readers must agree with the careful one, down to the hashes, on sound and on garbled text.
func TestEveryWayToSetUpAPositionAgrees(t *testing.T) {
	const letters = "pnbrqkPNBRQK0123456789/ -wKQaHe3."
	rng := rand.New(rand.NewPCG(1, 2))
	p, taken := Start(), 0
	for range 20_000 {
		moves := p.Moves()
		if len(moves) == 0 || p.MoveNumber() > 60 {
			p = Start()
			continue
		}
		p = p.Play(moves[rng.IntN(len(moves))])
		var quick Position
		if fen := p.FEN(); quick.ReadFENPrefix(fen+" [1.0]") != len(fen) || quick != p {
			t.Fatalf("%s was read as %s", fen, quick.FEN())
		}
		setup := Setup{Occupied: p.Occupied(), Turn: p.turn, CastlingRooks: p.CastlingRooks(), EnPassant: p.enPassant, HalfMoveClock: p.halfMoveClock, MoveNumber: p.moveNumber}
		for i, b := 0, p.Occupied(); b != 0; i, b = i+1, b&(b-1) {
			setup.Pieces[i] = p.At(b.First())
		}
		if err := setup.Into(&quick); err != nil || quick != p {
			t.Fatalf("%s was set up as %s: %v", p.FEN(), quick.FEN(), err)
		}

		text, at := p.FEN(), rng.IntN(len(p.FEN()))
		garbled := text[:at] + string(letters[rng.IntN(len(letters))])[:rng.IntN(2)] + text[at+rng.IntN(2):]
		if n := quick.ReadFENPrefix(garbled); n > 0 {
			taken++
			var careful Position
			if err := careful.readFEN(garbled[:n]); err != nil || careful != quick {
				t.Fatalf("%q was read as %s: %v", garbled, quick.FEN(), err)
			}
		}
	}
	if taken < 1000 || taken > 15_000 {
		t.Errorf("%d garbled texts were taken", taken)
	}
}
