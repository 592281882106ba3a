package web

import (
	"fmt"
	"slices"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/tuning"
	"github.com/farsight/farsight/tuning/dataset"
)

// A method's errors must be those of plain tuning on games that were stored with its labels.
func TestStandardErrorsRestOnTheLabelsOfTheMethod(t *testing.T) {
	const games, plies = 24, 6
	ctx, weights := t.Context(), eval.Material()
	db := testkit.Must(store.Open(ctx, newSite(t).path, store.Create))
	defer db.Close()
	errorsOf := func(stored, fitted dataset.Method) string {
		run, writer := testkit.Must(db.AddRun(ctx, store.TrainRun, 1, nil)).ID, db.NewWriter()
		for i := range games {
			game := randomGame(i, plies)
			game.Scores = slices.Repeat([]eval.Score{eval.Score(10 * i)}, plies)
			check(t, (&dataset.Loader{Method: stored, K: weights.K, Add: func(*board.Position, tuning.Label) error { return nil }}).Game(&game))
			check(t, writer.Add(&store.Game{Run: run, Index: i, Game: game}))
		}
		check(t, writer.Close())
		fit := &store.Fit{Run: run, Start: testkit.Must(db.SaveWeights(ctx, store.Weights{Weights: weights})), Settings: fmt.Appendf(nil, `{"blend": 1, "ridge": 1, "method": %q}`, fitted)}
		return fmt.Sprint(testkit.Must(refit(ctx, &library{DB: db}, store.Weights{Weights: weights}, fit)))
	}
	want := errorsOf(dataset.Horizon, dataset.Texel)
	for method, rescores := range map[dataset.Method]bool{dataset.Texel: false, dataset.Horizon: true, dataset.Ranking: true} {
		if got := errorsOf(dataset.Texel, method) == want; got != rescores {
			t.Errorf("%s has the errors of rescored games: %v", method, got)
		}
	}
}
