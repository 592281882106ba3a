package train

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/tuning"
	"github.com/farsight/farsight/tuning/dataset"
)

// StandardErrors finds what training does not stop for: the standard errors of a generation's
// weights, laid out as the database keeps them, and the number of games that they rest on.
// It repeats the stored fit from its own result, on one thread, for the sake of its curvature.
func StandardErrors(ctx context.Context, db *store.DB, weights *eval.Weights, fit store.Fit) (errors [][2]float64, games int, err error) {
	const mostGames = 20_000
	var settings fitSettings
	if err := json.Unmarshal(fit.Settings, &settings); err != nil {
		return nil, 0, fmt.Errorf("the settings of fit %d are damaged: %w", fit.ID, err)
	}
	set, err := tuning.NewSet(weights, tuning.Selection{}, 1)
	if err != nil {
		return nil, 0, err
	}
	window := dataset.Window{Run: fit.Run, Generation: fit.Generation, Games: min(cmp.Or(settings.Games, mostGames), mostGames)}
	if games, err = window.Fill(ctx, db, set, settings.Method); err != nil {
		return nil, 0, err
	}
	_, result, err := set.Fit(ctx, tuning.Options{Blend: settings.Blend, Ridge: settings.Ridge})
	if err != nil {
		return nil, 0, err
	}
	estimates, err := result.Estimates(ctx)
	return tuning.StandardErrors(weights, estimates), games, err
}

// HoldoutError returns the standard error of a generation's held-out loss, or 0 if none was recorded.
func HoldoutError(fit store.Fit) float64 {
	var settings fitSettings
	if json.Unmarshal(fit.Settings, &settings) != nil || settings.HoldoutError == nil {
		return 0
	}
	return *settings.HoldoutError
}
