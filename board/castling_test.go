package board_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/internal/testkit"
)

// In these the king stays, the rook stays, the two change places, the king
// crosses the board, and a rook has its twin behind it.
var chess960Starts = []string{
	"1rk3r1/pppppppp/8/8/8/8/PPPPPPPP/2R3KR w HCgb - 0 1",
	"3rkr2/p6p/8/2b2n2/2N2B2/8/P6P/R4KR1 w GAfd - 0 1",
	"rk4rr/1p4p1/8/8/8/8/1P4P1/RR2K2R b HBga - 0 1",
}

func TestCastlingRightsAreRead(t *testing.T) {
	for _, c := range []struct{ board, field, want string }{
		{"r3k2r/8/8/8/8/8/8/R3K2R", "HAha", "KQkq"},
		{"r3k2r/8/8/8/8/8/8/R3K2R", "AHah", "KQkq"},
		{"bbqnnrkr/8/8/8/8/8/8/BBQNNRKR", "KQkq", "HFhf"},
		{"nrbqkbrn/8/8/8/8/8/8/RNBQKBNR", "KQkq", "HAgb"},
		{"rr2k3/8/8/8/8/8/8/4KRR1", "Kq", "Ga"},
		{"rr2k3/8/8/8/8/8/8/4KRR1", "Fb", "Fb"},
		{"rr2k3/8/8/8/8/8/8/4KRR1", "KQb", "Gb"},
		// Stale fields of standard chess: White has castled, or lost a rook.
		{"r3k2r/8/8/8/8/8/8/R4RK1", "KQkq", "kq"},
		{"1r2k2r/8/8/8/8/8/8/3RK3", "KQkq", "k"},
		{"4k3/8/8/8/8/8/8/R6K", "Q", "-"},
	} {
		if p := parse(t, c.board+" w "+c.field+" -"); strings.Fields(p.FEN())[2] != c.want {
			t.Errorf("%s with %s became %s, want %s", c.board, c.field, p.FEN(), c.want)
		}
	}
}

func TestStandardKeepsOnlyTheUsualRights(t *testing.T) {
	p := parse(t, "1r2k2r/8/8/8/8/8/8/R2K3R w HAhb -")
	standard := p.Standard()
	if want := parse(t, "1r2k2r/8/8/8/8/8/8/R2K3R w k -"); standard != want || standard.IsChess960() || !p.IsChess960() {
		t.Errorf("%s became %s", p.FEN(), standard.FEN())
	}
}

func TestTheCastlingRookIsPartOfTheHash(t *testing.T) {
	inner, outer := parse(t, "4k3/8/8/8/8/8/8/4K1RR w G -"), parse(t, "4k3/8/8/8/8/8/8/4K1RR w H -")
	if inner.Hash() == outer.Hash() {
		t.Error("two rights share a hash")
	}
}

func TestChess960CastlingIsPlayedAndSpelt(t *testing.T) {
	for _, c := range []struct{ rank, rights, spellings, san, after string }{
		{"6KR", "H", "g1h1 O-O Kg1xh1", "O-O", "5RK1"},
		{"5KR1", "G", "f1g1 0-0", "O-O", "5RK1"},
		{"4KR2", "F", "e1f1 e1g1 Kg1", "O-O", "5RK1"},
		{"RK6", "A", "b1a1 O-O-O", "O-O-O", "2KR4"},
		{"1KR5", "C", "b1c1 b1g1", "O-O", "5RK1"},
		{"5RK1", "F", "g1f1 g1c1", "O-O-O", "2KR4"},
	} {
		const above = "k7/pppppppp/8/8/8/8/8/"
		p := parse(t, above+c.rank+" w "+c.rights+" - 3 9")
		for text := range strings.FieldsSeq(c.spellings) {
			m, err := p.ParseMove(text)
			if err != nil || !m.IsCastling() || m.String() != c.spellings[:4] || p.SAN(m) != c.san {
				t.Fatalf("%s in %s: %v, %v", text, p.FEN(), m, err)
			}
			if next := p.Play(m); next != parse(t, above+c.after+" b - - 4 9") {
				t.Errorf("%s in %s leads to %s", text, p.FEN(), next.FEN())
			}
			if !p.IsQuiet(m) || p.Captured(m) != board.NoKind || p.SEE(m, 1) || !p.SEE(m, 0) {
				t.Errorf("%s in %s wins or loses something", text, p.FEN())
			}
		}
	}
}

func TestAKingsStepIsNeverCastling(t *testing.T) {
	p := parse(t, "k7/8/8/8/8/8/8/5K1R w H -")
	for _, text := range []string{"Kg1", "f1g1"} {
		if m, err := p.ParseMove(text); err != nil || m.IsCastling() {
			t.Errorf("%s: %v, %v", text, m, err)
		}
	}
}

// nearCastling makes a FEN whose back ranks are nearly clear, but for some
// pieces of either colour. It may be impossible. Every other one is X-FEN.
func nearCastling(rng *rand.Rand) string {
	squares := []byte(strings.Repeat("1", 64))
	for _, s := range rng.Perm(64)[:4+rng.IntN(12)] {
		const men = "NBRQnbrqPPPppp"
		if s < 8 || s >= 56 {
			squares[s] = men[rng.IntN(8)]
		} else {
			squares[s] = men[rng.IntN(len(men))]
		}
	}
	var rights string
	isXFEN := rng.IntN(2) == 0
	for _, side := range []struct {
		rank []byte
		in   func(string) string
	}{{squares[56:], strings.ToUpper}, {squares[:8], strings.ToLower}} {
		files := slices.Sorted(slices.Values(rng.Perm(8)[:3]))
		rook := side.in("r")[0]
		side.rank[files[0]], side.rank[files[1]], side.rank[files[2]] = rook, side.in("k")[0], rook
		short, long := string(rune('a'+files[2])), string(rune('a'+files[0]))
		if isXFEN && !slices.Contains(side.rank[files[2]+1:], rook) {
			short = "k"
		}
		if isXFEN && !slices.Contains(side.rank[:files[0]], rook) {
			long = "q"
		}
		rights += side.in([]string{short + long, short + long, short, long}[rng.IntN(4)])
	}
	var ranks []string
	for rank := range slices.Chunk(squares, 8) {
		ranks = append(ranks, string(rank))
	}
	return fmt.Sprintf("%s %c %s - 0 1", strings.Join(ranks, "/"), "wb"[rng.IntN(2)], rights)
}

// divide returns the count below each move, which it names as Stockfish does in Chess960.
func divide(p *board.Position, depth int) (counts map[string]int64, castlings int) {
	counts = map[string]int64{}
	for _, m := range p.Moves() {
		name, next := m.String(), p.Play(m)
		if m.IsCastling() {
			_, rook, _ := m.CastlingSquares()
			name, castlings = m.From().String()+rook.String(), castlings+1
		}
		counts[name] = next.Perft(depth - 1)
	}
	return counts, castlings
}

func TestChess960PerftAgreesWithStockfish(t *testing.T) {
	const positions, depth = 1000, 3
	stockfish := exec.Command(testkit.Program(t, "stockfish"))
	var fens []string
	script := "setoption name UCI_Chess960 value true\n"
	for rng := rand.New(rand.NewPCG(9, 60)); len(fens) < positions; {
		fen := nearCastling(rng)
		if _, err := board.ParseFEN(fen); err == nil {
			fens, script = append(fens, fen), script+fmt.Sprintf("position fen %s\ngo perft %d\n", fen, depth)
		} else if !strings.Contains(err.Error(), "in check") {
			t.Fatal(err)
		}
	}
	stockfish.Stdin = strings.NewReader(script)
	answers := strings.Split(string(testkit.Must(stockfish.Output())), "Nodes searched")
	if len(answers) != positions+1 {
		t.Fatalf("%d answers", len(answers)-1)
	}
	total := 0
	for i, fen := range fens {
		want := map[string]int64{}
		for line := range strings.Lines(answers[i]) {
			var move string
			var nodes int64
			if _, err := fmt.Sscanf(strings.Replace(line, ":", "", 1), "%s %d", &move, &nodes); err == nil && move != "Stockfish" {
				want[move] = nodes
			}
		}
		got, castlings := divide(new(parse(t, fen)), depth)
		total += castlings
		if !maps.Equal(got, want) {
			t.Fatalf("%s:\n got %v\nwant %v", fen, got, want)
		}
	}
	t.Logf("%d castlings at the first ply", total)
	if total < positions/5 {
		t.Error("that is too few")
	}
}
