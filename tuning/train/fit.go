package train

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"time"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/teach"
	"github.com/farsight/farsight/tuning"
)

const (
	// recentShare of a run's games are fitted. The rest, the oldest, were played
	// by weights too weak to judge by.
	recentShare = 0.8
	holdout     = 0.05
)

// fit returns the candidate of a generation that has the given number of games.
func (t *trainer) fit(ctx context.Context, generation, games int) (*eval.Weights, store.Fit, error) {
	began := time.Now()
	set, err := tuning.NewSet(t.best, tuning.Selection{}, t.config.Threads)
	if err != nil {
		return nil, store.Fit{}, err
	}
	window := min(max(int(recentShare*float64(t.Played+games)), games), t.Window)
	recent := teach.Window{Run: t.run, Generation: generation, Games: window, Judged: games, Player: t.player(t.best)}
	if _, err := recent.Fill(ctx, t.config.DB, set, t.Method, t.config.Threads); err != nil {
		return nil, store.Fit{}, err
	}
	weights, result, err := set.Fit(ctx, tuning.Options{
		K: eval.DefaultK, Blend: t.Blend, Ridge: tuning.DefaultRidge, Prior: t.config.Start, Holdout: holdout,
	})
	if err != nil {
		return nil, store.Fit{}, fmt.Errorf("fitting generation %d: %w", generation, err)
	}
	heldOutLoss := result.HoldoutLoss
	if result.HeldOut == 0 { // too few games
		heldOutLoss = math.NaN()
	}
	weights.Provenance = eval.Provenance{
		Source: fmt.Sprintf("farsight train --from %s --nodes %d --method %s", t.config.StartName, t.Nodes, t.Method),
		Parent: t.best.Hash(), Seed: t.config.Seed, Generation: generation, Games: t.Played + games, Positions: result.Positions,
		Created: time.Now().UTC().Format(time.RFC3339),
	}
	record := map[string]any{
		"method": t.Method, "k": result.K, "blend": t.Blend, "ridge": tuning.DefaultRidge, "holdout": holdout, "games": window,
	}
	if margin, err := result.HoldoutError(ctx); err != nil {
		return nil, store.Fit{}, err
	} else if !math.IsNaN(margin) {
		record["holdout_error"] = margin
	}
	settings, err := json.Marshal(record)
	return weights, store.Fit{
		Run: t.run, Generation: generation, Start: t.Best, Settings: settings, Positions: result.Positions, Passes: result.Passes,
		TrainLoss: result.TrainLoss, HoldoutLoss: heldOutLoss, Seconds: time.Since(began).Seconds(),
	}, err
}
