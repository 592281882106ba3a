package board_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/internal/testkit"
)

const kiwipete = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"

func parse(t testing.TB, fen string) board.Position {
	t.Helper()
	p, err := board.ParseFEN(fen)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestPerftMatchesPublishedCounts(t *testing.T) {
	for _, c := range []struct {
		fen   string
		depth int
		want  int64
	}{
		{board.StartFEN, 5, 4865609},
		{kiwipete, 4, 4085603},
		{"8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -", 6, 11030083},
		{"r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq -", 4, 422333},
		{"rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8", 4, 2103487},
		// Chess960, as Andrew Grant published them with Ethereal.
		{"bqnb1rkr/pp3ppp/3ppn2/2p5/5P2/P2P4/NPP1P1PP/BQ1BNRKR w HFhf - 2 9", 5, 8146062},
		{"2nnrbkr/p1qppppp/8/1ppb4/6PP/3PP3/PPP2P2/BQNNRBKR w HEhe - 1 9", 4, 667366},
		{"b1q1rrkb/pppppppp/3nn3/8/P7/1PPP4/4PPPP/BQNNRKRB w GE - 1 9", 4, 273318},
		{"qnbnr1kr/ppp1b1pp/4p3/3p1p2/8/2NPP3/PPP1BPPP/QNB1R1KR w HEhe - 1 9", 4, 824055},
	} {
		p := parse(t, c.fen)
		flipped := p.Flip()
		if got, twin := p.Perft(c.depth), flipped.Perft(c.depth); got != c.want || twin != c.want {
			t.Errorf("%s: %d, flipped %d, want %d", c.fen, got, twin, c.want)
		}
	}
}

func TestPerftMatchesCorpus(t *testing.T) {
	const mostNodes = 8_000_000
	text, err := os.ReadFile(testkit.Corpus(t, "perft.epd"))
	if err != nil {
		t.Fatal(err)
	}
	checked := 0
	for line := range strings.Lines(strings.ReplaceAll(string(text), "\x00", "")) {
		fields := strings.Split(line, ";")
		for _, field := range fields[1:] {
			var depth int
			var want int64
			if _, err := fmt.Sscanf(strings.TrimSpace(field), "D%d %d", &depth, &want); err != nil {
				t.Fatalf("%q: %v", line, err)
			}
			if want > mostNodes {
				continue
			}
			p := parse(t, fields[0])
			if got := p.Perft(depth); got != want {
				t.Errorf("%s at depth %d: %d, want %d", fields[0], depth, got, want)
			}
			checked++
		}
	}
	if checked < 500 {
		t.Errorf("only %d counts were checked", checked)
	}
}

func BenchmarkPerft(b *testing.B) {
	p := parse(b, kiwipete)
	for b.Loop() {
		p.Perft(3)
	}
}
