// Package tune is the work of the tune command: it reads data of any kind, fits
// it with package tuning, and reports and records the outcome.
package tune

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"runtime/debug"
	"strings"
	"time"

	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/sys/textfile"
	"github.com/farsight/farsight/internal/teach"
	"github.com/farsight/farsight/tuning"
)

// Job says what to fit, and how.
type Job struct {
	teach.Source
	Method teach.Method

	From      string // "" means the default weights, or a trace's own values
	Selection tuning.Selection
	Options   tuning.Options
	FitK      bool
	Unique    bool
	Threads   int
}

// UsageError is a setting that does not suit the data.
type UsageError struct{ error }

// Report is the outcome of a job. Losses that were not measured are nil.
type Report struct {
	Positions        int      `json:"positions"`
	HeldOut          int      `json:"held_out"`
	Skipped          int      `json:"skipped"` // lines or games that could not be read
	Repeated         int      `json:"repeated"`
	Games            int      `json:"games"`
	Parameters       int      `json:"parameters"`
	K                float64  `json:"k"`
	StartLoss        float64  `json:"start_loss"`
	StartHoldoutLoss *float64 `json:"start_holdout_loss"`
	TrainLoss        float64  `json:"train_loss"`
	HoldoutLoss      *float64 `json:"holdout_loss"`
	Passes           int      `json:"passes"`
	Stop             string   `json:"stop"`
	LoadSeconds      float64  `json:"load_seconds"`
	FitSeconds       float64  `json:"fit_seconds"`
	Out              string   `json:"out"`
	WeightsID        int64    `json:"weights_id,omitempty"`

	Estimates  []tuning.Estimate  `json:"weights,omitzero"`
	Confusions []tuning.Confusion `json:"confusions,omitzero"`
	Ablations  []tuning.Ablation  `json:"ablations,omitzero"`

	job            *Job
	result         *tuning.Result
	start, weights *eval.Weights // nil if a trace was fitted
	model          *tuning.Model // nil if not
}

// Run loads the data and fits it.
func (j *Job) Run(ctx context.Context) (*Report, error) {
	// Nearly all of the heap is traces, which hold no pointers. Collecting often
	// is therefore cheap, and keeps the heap from growing to twice their size.
	const gcPercent = 15
	defer debug.SetGCPercent(debug.SetGCPercent(gcPercent))

	began := time.Now()
	l := &loader{Job: j, report: &Report{job: j}}
	if err := l.load(ctx); err != nil {
		return nil, err
	}
	r := l.report
	r.LoadSeconds, began = time.Since(began).Seconds(), time.Now()
	if err := l.fit(ctx); err != nil {
		return nil, err
	}
	r.FitSeconds = time.Since(began).Seconds()

	fit := r.result
	r.Positions, r.HeldOut, r.Parameters, r.K, r.Passes, r.Stop = fit.Positions, fit.HeldOut, fit.Parameters, fit.K, fit.Passes, fit.Stop
	r.StartLoss, r.TrainLoss = fit.StartLoss, fit.TrainLoss
	if fit.HeldOut > 0 {
		r.StartHoldoutLoss, r.HoldoutLoss = &fit.StartHoldoutLoss, &fit.HoldoutLoss
	}
	if stopAt := j.Options.StopAt; stopAt > 0 && r.TrainLoss > stopAt {
		j.Notef("the fit ended above the loss of --stop-at")
	}
	r.stamp()
	return r, nil
}

func (l *loader) fit(ctx context.Context) (err error) {
	options, r := l.Options, l.report
	const progressInterval = 2 * time.Second
	shown := time.Now()
	options.Progress = func(passes int, trainLoss, _ float64) {
		if time.Since(shown) >= progressInterval {
			l.Notef("pass %d: loss %.6f", passes, trainLoss)
			shown = time.Now()
		}
	}
	if bestK := l.set.BestK; l.FitK {
		if l.rows != nil {
			bestK = l.rows.BestK
		}
		if options.K, err = bestK(ctx); err != nil {
			return err
		}
	}
	if l.rows != nil {
		r.model, r.result, err = l.rows.Fit(ctx, options)
	} else {
		r.weights, r.result, err = l.set.Fit(ctx, options)
	}
	return err
}

// stamp gives the fitted weights their provenance.
func (r *Report) stamp() {
	source := "stored games"
	if files := r.job.Files; len(files) > 0 {
		if source = textfile.Name(files[0]); len(files) > 1 {
			source += fmt.Sprintf(" and %d more", len(files)-1)
		}
	}
	source = strings.ToValidUTF8(fmt.Sprintf("farsight tune on %s, loss %.6f", source, r.TrainLoss), "?")
	if r.model != nil {
		r.model.Provenance = fmt.Sprintf("%s, %d positions", source, r.Positions)
		return
	}
	r.weights.Provenance = eval.Provenance{
		Source: source, Parent: r.start.Hash(), Games: r.Games, Positions: r.Positions,
		Created: time.Now().UTC().Format(time.RFC3339),
	}
}

// WriteWeights writes the fitted weights, or the fitted model of a trace.
func (r *Report) WriteWeights(w io.Writer) error {
	if r.model != nil {
		return r.model.Write(w)
	}
	return r.weights.Write(w)
}

// Study adds standard errors and confused terms, and the worth of each group, as asked.
func (r *Report) Study(ctx context.Context, errors, ablate bool) (err error) {
	if errors {
		if r.Estimates, err = r.result.Estimates(ctx); err != nil {
			return err
		}
		if r.Confusions, err = r.result.Confusions(ctx); err != nil {
			return err
		}
	}
	if ablate {
		r.job.Notef("fitting again without each group")
		r.Ablations, err = r.result.Ablate(ctx)
	}
	return err
}

// settings is how the database records a job.
func (j *Job) settings(k float64) (json.RawMessage, error) {
	return json.Marshal(map[string]any{
		"method": j.Method, "files": j.Files, "run": j.Games.Run, "last": j.Games.Limit, "unique": j.Unique,
		"terms": j.Selection.Terms, "freeze": j.Selection.Freeze, "k": k,
		"blend": j.Options.Blend, "ridge": j.Options.Ridge, "holdout": j.Options.Holdout, "stop_at": j.Options.StopAt,
	})
}
