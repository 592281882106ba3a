package web

import (
	"fmt"
	"slices"
	"testing"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/hindsight"
	"github.com/farsight/farsight/internal/testkit"
)

// A method's errors must be those of plain tuning on games that were stored with its labels.
func TestStandardErrorsRestOnTheLabelsOfTheMethod(t *testing.T) {
	const games, plies = 24, 6
	ctx, weights := t.Context(), eval.Material()
	db := testkit.Must(store.Open(ctx, newSite(t).path, store.Create))
	defer db.Close()
	errorsOf := func(stored, fitted hindsight.Method) string {
		run, writer := testkit.Must(db.BeginRun(ctx, store.TrainRun, 1, nil, store.ResumeNever)).ID, db.NewWriter()
		for i := range games {
			game := randomGame(i, plies)
			game.Scores = slices.Repeat([]eval.Score{eval.Score(10 * i)}, plies)
			(&hindsight.Teacher{Method: stored, K: weights.K}).Relabel(&game)
			check(t, writer.Add(&store.Game{Run: run, Index: i, Game: game}))
		}
		check(t, writer.Close())
		fit := &store.Fit{Run: run, Settings: fmt.Appendf(nil, `{"blend": 1, "ridge": 1, "method": %q}`, fitted)}
		return fmt.Sprint(testkit.Must(refit(ctx, &library{DB: db}, store.Weights{Weights: weights}, fit)))
	}
	want := errorsOf(hindsight.Horizon, hindsight.Texel)
	for method, rescores := range map[hindsight.Method]bool{hindsight.Texel: false, hindsight.Horizon: true, hindsight.Ranking: true} {
		if got := errorsOf(hindsight.Texel, method) == want; got != rescores {
			t.Errorf("%s has the errors of rescored games: %v", method, got)
		}
	}
}
