package selfplay

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data/openings"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/search"
)

func TestRequests(t *testing.T) {
	for text, want := range map[string]Genfens{
		"64 seed 18446744073709551615 book None": {64, 1<<64 - 1, "", 8},
		"1 seed 2 book Books/a.epd":              {1, 2, "Books/a.epd", 4},
		"3 plies 0 book b":                       {3, 0, "b", 0},
	} {
		if got, err := ParseGenfens(strings.Fields(text)); err != nil || got != want {
			t.Errorf("%s: got %+v, %v", text, got, err)
		}
	}
	for text, want := range map[string]string{
		"": "want a count", "5 seed": "want a count", "many": `the count is "many"`, "5 seed -1": `seed is "-1"`,
		"5 plies 41": "from 0 to 40", "5 depth 3 seed 1": `"depth" is unknown`,
	} {
		if _, err := ParseGenfens(strings.Fields(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func fensOf(t *testing.T, r Genfens, book string) (fens []string) {
	testkit.Check(t, r.Each(t.Context(), testkit.Must(openings.Read(strings.NewReader(book), "book")), func(fen string) error {
		fens = append(fens, fen)
		return nil
	}))
	return fens
}

func TestOpeningsGrowFromTheBookAndKeepItsBalance(t *testing.T) {
	const knightOdds = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/R1BQKBNR w KQkq - 0 1"
	fens := fensOf(t, Genfens{Count: 10, Seed: 1, Plies: 4}, knightOdds)
	judge := search.New(search.Options{Weights: eval.Material(), HashMB: 1})
	for i, fen := range fens {
		p := testkit.Must(board.ParseFEN(fen))
		judge.Reset()
		lead := testkit.Must(judge.Search(t.Context(), board.NewGame(p), search.Request{Limit: search.Limit{Depth: 6}})).Score.ForWhite(p.Turn())
		if lead < -450 || lead > -150 || int(p.Turn()) != i%2 || !strings.HasSuffix(fen, " 3") || slices.Index(fens, fen) != i {
			t.Errorf("opening %d is %s, where White leads by %d", i, fen, lead)
		}
	}
	if got := fensOf(t, Genfens{Count: 2}, knightOdds); !slices.Equal(got, []string{knightOdds, knightOdds}) {
		t.Errorf("without plies: %q", got)
	}
}

func TestEachSeedTakesItsOwnPartOfALargeBook(t *testing.T) {
	var text strings.Builder
	random := rand.New(rand.NewPCG(1, 1))
	for range 1000 {
		text.WriteString(openings.Random(random, 6).Game().Position().FEN() + "\r\n")
	}
	r, size := Genfens{Book: filepath.Join(t.TempDir(), "large.epd")}, int64(text.Len())
	testkit.Check(t, os.WriteFile(r.Book, []byte(text.String()), 0o600))
	first, again := testkit.Must(r.sample(size/10)), testkit.Must(r.sample(size/10))
	r.Seed++
	if other := testkit.Must(r.sample(size / 10)); first.Len() < 70 || first.Len() > 130 || first.Hash() != again.Hash() || first.Hash() == other.Hash() {
		t.Errorf("a tenth has %d openings: %s, then %s, and by another seed %s", first.Len(), first.Hash(), again.Hash(), other.Hash())
	}
	if testkit.Must(r.sample(size)) != nil {
		t.Error("a small book is sampled")
	}
}
