package board_test

import (
	"strings"
	"testing"

	"github.com/farsight/farsight/board"
)

func TestFENIsTidied(t *testing.T) {
	for fen, want := range map[string]string{
		kiwipete:                                    kiwipete,
		" 4k3/8/8/8/8/8/8/4K3\tB  - -\n":            "4k3/8/8/8/8/8/8/4K3 b - - 0 1",
		"4k3/8/8/8/8/8/8/4K3 w - - 7":               "4k3/8/8/8/8/8/8/4K3 w - - 7 1",
		"4k3/8/8/8/8/8/8/4K3 w - - 0 0":             "4k3/8/8/8/8/8/8/4K3 w - - 0 1",
		"r3k3/8/8/8/8/8/8/R2K3R w qkQK - 0 1":       "r3k3/8/8/8/8/8/8/R2K3R w q - 0 1",
		"4k3/8/8/8/4P3/8/8/4K3 b - e3 0 1":          "4k3/8/8/8/4P3/8/8/4K3 b - - 0 1",
		"4k3/8/8/8/3pP3/8/8/4K3 b - e3 0 1":         "4k3/8/8/8/3pP3/8/8/4K3 b - e3 0 1",
		"8/8/8/8/k2pP2R/8/8/4K3 b - e3 65535 65535": "8/8/8/8/k2pP2R/8/8/4K3 b - - 65535 65535",
	} {
		if p := parse(t, fen); p.FEN() != want {
			t.Errorf("%q became %q, want %q", fen, p.FEN(), want)
		}
	}
}

var badFENs = map[string]string{
	"":                                          "found 0",
	"4k3/8/8/8/8/8/8/4K3 w -":                   "found 3",
	"4k3/8/8/8/8/8/8/4K3 w - - 0 1 x":           "found 7",
	"4k3/8/8/8/8/8/4K3 w - -":                   "7 ranks",
	"4k3/8/8/8/8/8/8/4K2 w - -":                 "rank 1 has 7 squares",
	"4k3p/8/8/8/8/8/8/4K3 w - -":                "rank 8 has 9 squares",
	"4k3/8/8/3x4/8/8/8/4K3 w - -":               "rank 5 holds 'x'",
	"4k3/8/8/3.4/8/8/8/4K3 w - -":               "rank 5 holds '.'",
	"4k3/8/8/8/8/8/8/4K3 x - -":                 "side to move",
	"8/8/8/8/8/8/8/4K3 w - -":                   "Black has no king",
	"4k3/8/8/8/8/8/8/K3K3 w - -":                "White has 2 kings",
	"4k3/8/8/8/8/P7/PPPPPPPP/4K3 w - -":         "more than 8 pawns",
	"4k3/8/8/8/8/NNNNNNNN/NNNNNNNN/4K3 w - -":   "more than 16 pieces",
	"P3k3/8/8/8/8/8/8/4K3 w - -":                "back rank, at a8",
	"8/8/8/8/8/8/4k3/4K3 w - -":                 "next to each other",
	"R3k3/8/8/8/8/8/8/4K3 w - -":                "Black is in check, but it is White's move",
	"R3k2R/8/8/8/8/8/4R3/4K3 b - -":             "from 3 pieces",
	"r3k2r/8/8/8/8/8/8/R3K2R w KQxq -":          "letters from KQkq",
	"r3k2r/8/8/8/8/8/8/R3K2R w HAga -":          "Black has no rook on g8",
	"4k3/8/8/8/8/8/4K3/7R w H -":                "king, on e2, has moved",
	"4k3/8/8/8/8/8/8/K6R w H -":                 "king, on a1, has moved",
	"4k3/8/8/8/8/8/8/4K1RR w KG -":              "h1 and g1 are on the same side",
	"4k3/8/8/8/8/8/8/4K3 w - e9":                "en passant square",
	"4k3/8/8/8/8/8/8/4K3 w - e6":                "no pawn of Black",
	"4k3/8/8/8/4P3/8/8/4K3 w - e3":              "no pawn of Black",
	"4k3/4n3/8/3Pp3/8/8/8/4K3 w - e6":           "no pawn of Black",
	"4k3/8/8/8/8/8/8/4K3 w - - -1 1":            "half-move clock",
	"4k3/8/8/8/8/8/8/4K3 w - - 0 65536":         "move number",
	strings.Repeat("8/", 1<<19) + "8 w - - 0 1": "524289 ranks",
}

func TestBadFENsAreExplained(t *testing.T) {
	const longestMessage = 300
	for fen, want := range badFENs {
		if _, err := board.ParseFEN(fen); err == nil || !strings.Contains(err.Error(), want) || len(err.Error()) > longestMessage {
			t.Errorf("%.80q: %.400v, want %q", fen, err, want)
		}
	}
}

func FuzzParseFEN(f *testing.F) {
	for _, fen := range allStarts {
		f.Add(fen)
	}
	f.Add("4k3/8/8/8/3pP3/8/8/4K3 b - e3")
	f.Fuzz(func(t *testing.T, fen string) {
		p, err := board.ParseFEN(fen)
		if err != nil {
			return
		}
		if parse(t, p.FEN()) != p {
			t.Fatalf("%q changes when it is written and read", fen)
		}
		for _, m := range p.Moves() {
			if next := p.Play(m); !p.IsLegal(m) || parse(t, next.FEN()) != next {
				t.Fatalf("%q: %v leads to %s", fen, m, next.FEN())
			}
		}
	})
}
