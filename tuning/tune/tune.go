// Package tune is the work of the tune command: it reads data of any kind, fits
// it with package tuning, and reports and records the outcome.
package tune

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/internal/sys/atomicfile"
	"github.com/farsight/farsight/internal/sys/sysmem"
	"github.com/farsight/farsight/internal/sys/textfile"
	"github.com/farsight/farsight/tuning"
	"github.com/farsight/farsight/tuning/dataset"
)

// Report is the outcome of a fit. Losses that were not measured are nil.
type Report struct {
	Result           string      `json:"result"`  // what was written, in words
	Next             string      `json:"next"`    // what to do with it
	From             string      `json:"from"`    // the start
	Changed          int         `json:"changed"` // values that differ from the start's
	Positions        int         `json:"positions"`
	HeldOut          int         `json:"held_out"`
	Skipped          int         `json:"skipped"` // lines or games that could not be read
	Repeated         int         `json:"repeated"`
	Filtered         int         `json:"filtered"` // labelled positions that were not quiet
	Games            int         `json:"games"`
	Parameters       int         `json:"parameters"`
	K                float64     `json:"k"`
	StartLoss        float64     `json:"start_loss"`
	StartHoldoutLoss *float64    `json:"start_holdout_loss"`
	TrainLoss        float64     `json:"train_loss"`
	HoldoutLoss      *float64    `json:"holdout_loss"`
	Passes           int         `json:"passes"`
	Stop             string      `json:"stop"`
	LoadSeconds      float64     `json:"load_seconds"`
	FitSeconds       float64     `json:"fit_seconds"`
	Step             float64     `json:"step"`
	Held             []string    `json:"held"` // the terms that were left to play
	Proof            *ProofOfFit `json:"proof"`
	Out              string      `json:"out"`
	WeightsID        int64       `json:"weights_id,omitempty"`

	Terms      []Worth            `json:"terms,omitzero"` // of Config.With
	Estimates  []tuning.Estimate  `json:"weights,omitzero"`
	Confusions []tuning.Confusion `json:"confusions,omitzero"`
	Ablations  []tuning.Ablation  `json:"ablations,omitzero"`

	config         *Config
	method         dataset.Method   // as the start and the data have settled it
	whole, result  *tuning.Result   // at the end of the fit, and at the weights that are written
	start, weights *eval.Weights    // nil if a trace was fitted
	extended       *eval.Weights    // the start with the new formulas
	chosen         tuning.Selection // the user's, as the start and the formulas have completed it
	isTrained      bool             // the start has more than piece values
	onlyNew        bool             // the new formulas alone were fitted
	model          *tuning.Model    // nil unless a trace was fitted
}

// Run loads the data, fits it, and writes and records the weights. Unless games or Step decide,
// it refuses a fit that the held-out positions or its piece values speak against. If only the studies
// that Errors and Ablate ask for fail or are interrupted, it returns the report beside the error.
func Run(ctx context.Context, config Config) (*Report, error) {
	if err := config.Check(); err != nil {
		return nil, err
	}
	r, err := config.fit(ctx)
	if err != nil {
		return nil, err
	}
	plays := config.plays(r.isTrained)
	if !plays && config.Step == nil {
		if err := r.fault(); err != nil {
			return nil, fmt.Errorf("nothing was written: %w", err)
		}
	}
	for _, warning := range r.warnings() { // before a proof, whose verdict they may explain
		run.ReporterOf(ctx).Warnf("%s", warning)
	}
	if plays {
		if err := r.prove(ctx); errors.Is(err, context.Canceled) {
			return nil, run.Interrupted("the proof was cut short, so nothing was written")
		} else if err != nil {
			return nil, fmt.Errorf("the proof was cut short, so nothing was written: %w", err)
		}
	}
	studyErr := r.study(ctx)
	if err := r.write(errors.Is(studyErr, context.Canceled)); err != nil {
		return nil, err
	}
	r.conclude()
	if config.DB != nil {
		err = r.record(context.WithoutCancel(ctx), config.DB)
	}
	return r, errors.Join(studyErr, err)
}

func (c *Config) fit(ctx context.Context) (*Report, error) {
	defer sysmem.CollectOften()()

	began := time.Now()
	l, err := c.load(ctx)
	if err != nil {
		return nil, err
	}
	r := l.report
	r.LoadSeconds, began = time.Since(began).Seconds(), time.Now()
	if err := l.fit(ctx); err != nil {
		return nil, err
	}
	if c.StopAt > 0 && r.whole.TrainLoss > c.StopAt {
		run.ReporterOf(ctx).Warnf("the fit ended above the loss of --stop-at")
	}
	r.result = r.whole
	if len(c.With) > 0 {
		if err := r.weighFormulas(ctx); err != nil {
			return nil, err
		}
	}
	if r.weights != nil {
		err = r.moveTo(ctx, r.start.Toward(r.weights, r.Step))
	} else {
		r.describe()
	}
	r.FitSeconds = time.Since(began).Seconds()
	return r, err
}

// moveTo makes the report that of other weights.
func (r *Report) moveTo(ctx context.Context, weights *eval.Weights) (err error) {
	if weights.Hash() != r.weights.Hash() {
		if r.result, err = r.whole.At(ctx, weights); err != nil {
			return err
		}
	}
	r.weights = weights
	r.describe()
	return nil
}

// describe fills in what follows from the result.
func (r *Report) describe() {
	fit := r.result
	r.Positions, r.HeldOut, r.Parameters, r.K, r.Passes, r.Stop = fit.Positions, fit.HeldOut, fit.Parameters, fit.K, fit.Passes, fit.Stop
	r.StartLoss, r.TrainLoss, r.Changed = fit.StartLoss, fit.TrainLoss, fit.Changed()
	if fit.HeldOut > 0 {
		r.StartHoldoutLoss, r.HoldoutLoss = &fit.StartHoldoutLoss, &fit.HoldoutLoss
	}
	r.stamp()
}

func (l *loader) fit(ctx context.Context) (err error) {
	r := l.report
	options := l.options(r.method)
	options.KeepScale = r.isTrained && l.K == 0 && !l.FitK // the search's margins depend on it
	const progressInterval = 2 * time.Second
	shown := time.Now()
	options.Progress = func(passes int, trainLoss, _ float64) {
		if time.Since(shown) >= progressInterval {
			run.ReporterOf(ctx).Notef("pass %d: loss %.6f", passes, trainLoss)
			shown = time.Now()
		}
	}
	options.PassProgress = func(share float64) {
		run.ReporterOf(ctx).Progress(share, "A pass over all positions: %.0f%%", 100*share)
		if share == 1 {
			run.ReporterOf(ctx).NextStage()
		}
	}
	if l.FitK {
		if options.K, err = l.bestK(ctx); err != nil {
			return err
		}
	}
	if l.rows != nil {
		r.model, r.whole, err = l.rows.Fit(ctx, options)
	} else {
		r.weights, r.whole, err = l.set.Fit(ctx, options)
	}
	return err
}

// stamp gives the fitted weights their provenance.
func (r *Report) stamp() {
	source := "stored games"
	if files := r.config.Files; len(files) > 0 {
		source = textfile.Name(files[0])
		if len(files) > 1 {
			source += fmt.Sprintf(" and %d more", len(files)-1)
		}
	}
	source = strings.ToValidUTF8(fmt.Sprintf("farsight tune on %s, loss %.6f", source, r.TrainLoss), "?")
	if r.model != nil {
		r.model.Provenance = fmt.Sprintf("%s, %d positions", source, r.Positions)
		return
	}
	positions := r.Positions
	if r.Step < 1 || r.isPartial() { // the start's own still stand behind them
		positions += dataset.Evidence(r.start)
	}
	r.weights.Provenance = eval.Provenance{
		Source: source, Parent: r.start.Hash(), Games: r.Games, Positions: positions,
		Created: time.Now().UTC().Format(time.RFC3339),
	}
}

// write gives the weights, or the fitted model of a trace, their file. After an interruption it replaces none.
func (r *Report) write(interrupted bool) error {
	write := r.weights.Write
	if r.model != nil {
		write = r.model.Write
	}
	r.Out = r.config.outPath()
	if r.Out == "-" {
		return write(r.config.Stdout)
	}
	if info, err := os.Stat(r.Out); interrupted && err == nil && info.Mode().IsRegular() {
		ending := filepath.Ext(r.Out)
		r.Out = atomicfile.Unused(strings.TrimSuffix(r.Out, ending), ending)
	}
	return atomicfile.Write(r.Out, write)
}

// study adds, for the whole fit, standard errors and confused terms, and the worth of each group, as asked.
func (r *Report) study(ctx context.Context) (err error) {
	if r.config.Errors {
		if r.Estimates, err = r.whole.Estimates(ctx); err != nil {
			return err
		}
		if r.Confusions, err = r.whole.Confusions(ctx); err != nil {
			return err
		}
	}
	if r.config.Ablate {
		run.ReporterOf(ctx).Notef("fitting again without each group")
		r.Ablations, err = r.whole.Ablate(ctx)
	}
	return err
}
