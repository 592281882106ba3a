package board_test

import (
	"strings"
	"testing"

	"github.com/farsight/farsight/board"
)

// White can castle, promote and capture en passant here, and has twin knights
// and both a bishop and a b-pawn that take on c4.
const crowded = "1n2k3/P7/8/3pP3/2n1N3/1P3N2/4B3/R3K2R w KQ d6 0 20"

var spellings = map[string]string{
	"e1g1":  "O-O 0-0 o-o OO O-O+ 0–0! e1g1 Kg1 Ke1-g1 e1h1",
	"e1c1":  "O-O-O 0-0-0 ooo e1c1 e1a1",
	"e5e6":  "e6 Pe6 e5e6 e5-e6 e6!? ♙e6",
	"e5d6":  "exd6 ed6 e5d6 exd6e.p. exd6ep e5xd6 e:d6",
	"a7a8q": "a8=Q a8Q a8(Q) a8/Q a7a8q a8=Q+ a7-a8Q",
	"a7b8n": "axb8=N ab8N a7b8n a7xb8=N",
	"e4d2":  "Ned2 N4d2 Ne4d2 Ne4-d2 e4d2 ♘ed2 ned2",
	"b3c4":  "bxc4 bc4 b3c4",
	"e2c4":  "Bxc4 Bc4 B:c4 B×c4 BXc4",
	"e2d3":  "Bd3 bd3",
}

func TestMoveSpellings(t *testing.T) {
	p := parse(t, crowded)
	for want, texts := range spellings {
		for text := range strings.FieldsSeq(texts) {
			if m, err := p.ParseMove(text); err != nil || m.String() != want || !p.IsLegal(m) {
				t.Errorf("%s: %v, %v; want %s", text, m, err, want)
			}
		}
	}
}

func TestBadMovesAreExplained(t *testing.T) {
	for _, c := range []struct{ fen, text, want string }{
		{crowded, "", "not a move"},
		{crowded, "+", "not a move"},
		{crowded, "0000", "not a move"},
		{crowded, "e9", "not a move"},
		{crowded, "a8=K", "not a move"},
		{crowded, "Nd2", "two knights can go there"},
		{crowded, "Qd1", "no queen of White can legally go there"},
		{crowded, "Kh1", "no king of White"},
		{crowded, "d6", "no pawn of White"},
		{crowded, "d2d4", "White has no piece on d2"},
		{crowded, "a8", "the piece to promote to is missing"},
		{crowded, "e6=Q", "only a pawn that reaches the last rank"},
		{"4kr2/8/8/8/8/8/8/4K2R w K -", "O-O", "White cannot castle"},
		{"4r1k1/8/8/8/8/8/4N3/4K3 w - -", "Nc3", "no knight of White"},
		{"7k/8/8/8/Q1Q5/8/Q7/7K w - -", "Qb3", "3 queens can go there"},
	} {
		p := parse(t, c.fen)
		if m, err := p.ParseMove(c.text); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: %v, %v; want %q", c.text, m, err, c.want)
		}
	}
}

func TestWrittenMovesAreReadBack(t *testing.T) {
	for _, p := range randomPositions(t, 60) {
		for _, m := range p.Moves() {
			for _, text := range []string{p.SAN(m), m.String()} {
				if got, err := p.ParseMove(text); got != m {
					t.Fatalf("%s: %s is read as %v, %v; want %v", p.FEN(), text, got, err, m)
				}
			}
		}
	}
}

func FuzzParseMove(f *testing.F) {
	for _, texts := range spellings {
		f.Add(crowded, strings.Fields(texts)[0])
	}
	f.Fuzz(func(t *testing.T, fen, text string) {
		p, err := board.ParseFEN(fen)
		if err != nil {
			p = parse(t, crowded)
		}
		if m, err := p.ParseMove(text); (err == nil) != p.IsLegal(m) {
			t.Fatalf("%s: %q gives %v, %v", p.FEN(), text, m, err)
		}
	})
}
