package web

import (
	"slices"
	"testing"

	"github.com/farsight/farsight/board"
)

func TestFind(t *testing.T) {
	for fen, want := range map[string][]string{
		board.StartFEN:                    nil,
		"4k3/1p6/2n5/1B6/8/8/8/4K3 b - -": {"White's bishop on b5 pins the knight on c6 to the king"},
		"3q3k/8/5p2/6B1/8/8/8/K7 w - -": {
			"Black's pawn on f6 threatens the bishop on g5", "White's bishop on g5 pins the pawn on f6 to the queen",
		},
		"7k/8/8/6N1/8/8/8/K7 w - -":    {"White's knight on g5 attacks h7, next to the king"},
		"4k3/8/8/8/4P3/8/8/K3R3 w - -": nil, // a side's own piece is not pinned
	} {
		p, err := board.ParseFEN(fen)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, mark := range findMarks(&p) {
			got = append(got, mark.Text)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", fen, got, want)
		}
	}
}
