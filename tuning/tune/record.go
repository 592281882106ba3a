package tune

import (
	"context"
	"encoding/json"
	"math"
	"path/filepath"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/tuning"
)

// record stores the fit with the weights before and after it, and with any standard errors.
func (r *Report) record(ctx context.Context, db *store.DB) error {
	if r.weights == nil {
		run.ReporterOf(ctx).Warnf("the database keeps only Farsight's own weights, so this fit is not recorded")
		return nil
	}
	parent, err := r.storedStart(ctx, db)
	if err != nil {
		return err
	}
	fitted := store.Weights{WeightsInfo: store.WeightsInfo{Name: "tuned", Parent: parent}, Weights: r.weights}
	if r.Estimates != nil {
		fitted.Errors = tuning.StandardErrors(r.weights, r.Estimates)
	}
	if r.WeightsID, err = db.SaveWeights(ctx, fitted); err != nil {
		return err
	}
	fit := store.Fit{
		Start: parent, Weights: r.WeightsID, Positions: r.Positions, Passes: r.Passes,
		TrainLoss: r.TrainLoss, HoldoutLoss: math.NaN(), Seconds: r.FitSeconds,
	}
	if r.HoldoutLoss != nil {
		fit.HoldoutLoss = *r.HoldoutLoss
	}
	if fit.Settings, err = r.settings(); err == nil {
		_, err = db.SaveFit(ctx, fit)
	}
	return err
}

// settings is how the database records the fit.
func (r *Report) settings() (json.RawMessage, error) {
	c, options := r.config, r.config.options(r.method)
	return json.Marshal(map[string]any{
		"method": r.method, "files": c.Files, "run": c.Games.Run, "last": c.Games.Limit, "unique": c.Unique, "filter": !c.Unfiltered,
		"per_game": c.PerGame, "per_file": c.PerFile, "balance_phase": c.BalancePhases,
		"terms": r.chosen.Terms, "freeze": r.chosen.Freeze, "k": r.K, "step": r.Step, "proof": r.Proof,
		"blend": options.Blend, "ridge": options.Ridge, "holdout": options.Holdout, "stop_at": options.StopAt,
	})
}

// storedStart returns the id of the starting weights, so that the lineage goes on from them.
func (r *Report) storedStart(ctx context.Context, db *store.DB) (int64, error) {
	stored, err := db.ListWeights(ctx)
	if err != nil {
		return 0, err
	}
	hash := r.start.Hash()
	for _, info := range stored {
		if info.Hash == hash {
			return info.ID, nil
		}
	}
	name := filepath.Base(r.From)
	return db.SaveWeights(ctx, store.Weights{WeightsInfo: store.WeightsInfo{Name: name}, Weights: r.start})
}
