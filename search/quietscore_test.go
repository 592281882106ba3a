package search

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/farsight/farsight/board"
)

func TestAQuietMoveScoresByItsTraits(t *testing.T) {
	for _, c := range []struct {
		why, fen, move string
		traits         []parameter
	}{
		{"a safe check", "4k3/8/8/8/8/8/8/R3K3 w - -", "Ra8+", []parameter{checkBonus, kingAttackBonus}},
		{"a check beside the king", "4k3/8/8/8/8/8/8/3R2K1 w - -", "Rd8+", []parameter{unsafeBonus}},
		{"the same with cover", "4k3/8/8/B7/8/8/8/3R2K1 w - -", "Rd8+", []parameter{checkBonus}},
		{"an attack on a dearer piece", "6k1/8/2p5/3r4/8/8/8/1N4K1 w - -", "Nc3", []parameter{attackBonus}},
		{"one on an undefended piece", "6k1/8/n7/8/8/8/8/1R4K1 w - -", "Ra1", []parameter{attackBonus}},
		{"one on a cheaper piece that is defended", "1n4k1/8/n7/8/8/8/8/3R2K1 w - -", "Ra1", nil},
		{"one on an undefended pawn", "6k1/8/p7/8/8/8/8/1R4K1 w - -", "Ra1", []parameter{pawnAttackBonus}},
		{"a pawn's attack", "6k1/1p6/2n5/8/3P4/8/8/6K1 w - -", "d5", []parameter{attackBonus, leaveBonus}},
		{"an attack beside the king", "6k1/8/8/8/8/8/8/K3R3 w - -", "Rf1", []parameter{kingAttackBonus}},
		{"one that the piece had already", "6k1/8/8/8/8/8/8/K4R2 w - -", "Rf2", nil},
		{"a defence", "2r3k1/1p6/8/8/8/8/2N5/R5K1 w - -", "Ra2", []parameter{defenceBonus}},
		{"an escape", "6k1/1p6/p1p5/1N6/8/8/8/6K1 w - -", "Nc3", []parameter{escapeBonus, leaveBonus}},
	} {
		white, err := board.ParseFEN(c.fen)
		if err != nil {
			t.Fatal(err)
		}
		m, err := white.ParseMove(c.move)
		if err != nil {
			t.Fatal(err)
		}
		want := 0
		for _, trait := range c.traits {
			want += parameterTable[trait].Default
		}
		const flipRanks = 56 | 56<<6
		if asWhite, asBlack := quietScore(white, m), quietScore(white.Flip(), m^flipRanks); asWhite != want || asBlack != want {
			t.Errorf("%s scores %d, and %d for Black; want %d", c.why, asWhite, asBlack, want)
		}
	}
}

// quietScore returns the score of a move that has no history.
func quietScore(p board.Position, m board.Move) int {
	w := New(Options{HashMB: 1}).workers[0]
	w.prepare(context.Background(), board.NewGame(p), Request{}, time.Now())
	f := w.at(0)
	f.threats.findThreats(&p)
	w.scoreTactical(f)
	w.scoreQuiet(f)
	at := slices.Index(f.picker.moves[:], m)
	return int(f.picker.scored[at]-newScoredMove(0, at)) / maxMoves
}
