package selfplay_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/farsight/farsight/data/openings"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/selfplay"
)

func smallBook(lines ...string) *openings.Book {
	return testkit.Must(openings.Read(strings.NewReader(strings.Join(lines, "\n")), "book"))
}

// ends returns the positions in which the first openings of a sequence end.
func ends(t *testing.T, o selfplay.Openings, count int) (fens []string) {
	for index := range count {
		fens = append(fens, testkit.Must(o.At(t.Context(), index)).Game().Position().FEN())
	}
	return fens
}

func countDistinct(texts []string) int {
	return len(slices.Compact(slices.Sorted(slices.Values(texts))))
}

func TestAUsedOpeningIsVaried(t *testing.T) {
	o := selfplay.Openings{Book: smallBook("e4 e5", "d4 d5", "c4 c5"), Seed: 1}
	if distinct := countDistinct(ends(t, o, 60)); distinct != 60 {
		t.Errorf("%d different openings of 60", distinct)
	}
	for index := range 9 {
		line, got := o.Book.Pick(1, index).Moves, testkit.Must(o.At(t.Context(), index)).Moves
		if !slices.Equal(got[:2], line) || (len(got) == 2) != (index < 3) {
			t.Errorf("opening %d is %v, from the line %v", index, got, line)
		}
	}
}

func TestChoosingAndConfirmingShareNoOpening(t *testing.T) {
	for _, book := range []*openings.Book{nil, smallBook("e4 e5"), smallBook("e4 e5", "d4 d5", "c4 c5", "f4 f5", "b3 b6"), openings.Chess960()} {
		choosing, _ := selfplay.Openings{Book: book, Seed: 1}.Split()
		for seed := range uint64(2) {
			_, confirming := selfplay.Openings{Book: book, Seed: seed}.Split()
			if distinct := countDistinct(append(ends(t, choosing, 8), ends(t, confirming, 8)...)); distinct != 16 {
				t.Errorf("%d different openings of 16", distinct)
			}
		}
	}
}

func TestNoGameIsStoredTwice(t *testing.T) {
	for name, book := range map[string]*openings.Book{"a seed used again": nil, "a small book": smallBook("e4 e5", "d4 d5")} {
		ctx := t.Context()
		db := testkit.Must(store.Open(ctx, filepath.Join(t.TempDir(), "games.db"), store.Create))
		defer db.Close()
		for range 3 {
			batch := selfplay.Batch{
				DB: db, Run: testkit.Must(db.AddRun(ctx, store.SelfplayRun, 1, nil)).ID, Player: player.ForTraining(eval.Default(), 10), Threads: 2,
				Openings: selfplay.Openings{Book: book, Seed: 1}, Wanted: func(index int) bool { return index < 4 }, Progress: func(selfplay.Tally) {},
			}
			batch.Weights = testkit.Must(db.SaveWeights(ctx, store.Weights{WeightsInfo: store.WeightsInfo{Run: batch.Run}, Weights: eval.Default()}))
			testkit.Must(batch.Fill(ctx))
		}
		var games []string
		for game, err := range db.Games(ctx, store.Filter{}) {
			testkit.Check(t, err)
			games = append(games, fmt.Sprint(game.Moves))
		}
		if len(games) != 12 || countDistinct(games) != 12 {
			t.Errorf("%s: %d games are stored, of which %d differ; want 12", name, len(games), countDistinct(games))
		}
	}
}
