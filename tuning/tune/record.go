package tune

import (
	"cmp"
	"context"
	"math"
	"path/filepath"
	"slices"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/tuning"
)

// Record stores the fit with the weights before and after it, and with any standard errors.
func (r *Report) Record(ctx context.Context, db *store.DB) error {
	if r.weights == nil {
		r.job.Notef("the database keeps only Farsight's own weights, so this fit is not recorded")
		return nil
	}
	parent, err := r.storedStart(ctx, db)
	if err != nil {
		return err
	}
	fitted := store.Weights{WeightsInfo: store.WeightsInfo{Name: "tuned", Parent: parent}, Weights: r.weights}
	if r.Estimates != nil {
		fitted.Errors = StandardErrors(r.weights, r.Estimates)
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

// StandardErrors lays estimates out as the database keeps them: NaN where there is none.
func StandardErrors(weights *eval.Weights, estimates []tuning.Estimate) [][2]float64 {
	unknown := math.NaN()
	errors := slices.Repeat([][2]float64{{unknown, unknown}}, weights.Size())
	for _, e := range estimates {
		if e.Index < len(errors) { // weights that stay as they were lack the new formulas
			errors[e.Index] = [2]float64{cmp.Or(e.MGError, unknown), cmp.Or(e.EGError, unknown)}
		}
	}
	return errors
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
	name := filepath.Base(cmp.Or(r.job.From, defaultWeights))
	return db.SaveWeights(ctx, store.Weights{WeightsInfo: store.WeightsInfo{Name: name}, Weights: r.start})
}
