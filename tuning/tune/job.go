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

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/eval/formula"
	"github.com/farsight/farsight/internal/sys/textfile"
	"github.com/farsight/farsight/tuning"
	"github.com/farsight/farsight/tuning/dataset"
)

// Job says what to fit, and how.
type Job struct {
	dataset.Source
	Method dataset.Method

	From      string         // "" means the default weights, or a trace's own values
	Stored    *eval.Weights  // those that From names, if it is an id
	With      []formula.Term // to add to them
	Selection tuning.Selection
	Options   tuning.Options
	FitK      bool
	// What the user left open is settled with care if the start is trained: see care.go.
	Given   Given
	Step    float64 // the share of the way from the start to the fit, if given
	Proves  bool    // [Report.Prove] is to follow
	Unique  bool
	Threads int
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
	Step             float64  `json:"step"`
	Held             []string `json:"held"` // the terms that were left to play
	Warnings         []string `json:"-"`
	Proof            *Proof   `json:"proof"`
	Out              string   `json:"out"`
	WeightsID        int64    `json:"weights_id,omitempty"`

	Terms      []Worth            `json:"terms,omitzero"` // of Job.With
	Estimates  []tuning.Estimate  `json:"weights,omitzero"`
	Confusions []tuning.Confusion `json:"confusions,omitzero"`
	Ablations  []tuning.Ablation  `json:"ablations,omitzero"`

	job            *Job
	whole, result  *tuning.Result   // at the end of the fit, and at the weights that are written
	start, weights *eval.Weights    // nil if a trace was fitted
	extended       *eval.Weights    // the start with the job's formulas
	chosen         tuning.Selection // the job's, as care and the formulas have completed it
	onlyNew        bool             // those alone were fitted
	model          *tuning.Model    // nil if not
}

// Run loads the data and fits it.
func (j *Job) Run(ctx context.Context) (*Report, error) {
	// Nearly all of the heap is traces, which hold no pointers. Collecting often
	// is therefore cheap, and keeps the heap from growing to twice their size.
	const gcPercent = 15
	defer debug.SetGCPercent(debug.SetGCPercent(gcPercent))

	began := time.Now()
	if j.FitK && j.Method.Rescores() {
		if err := j.findK(ctx); err != nil {
			return nil, err
		}
	}
	l := &loader{Job: j, report: &Report{job: j, Step: 1, Held: []string{}}}
	if err := l.load(ctx); err != nil {
		return nil, err
	}
	r := l.report
	r.LoadSeconds, began = time.Since(began).Seconds(), time.Now()
	if err := l.fit(ctx); err != nil {
		return nil, err
	}
	if stopAt := j.Options.StopAt; stopAt > 0 && r.whole.TrainLoss > stopAt {
		j.Notef("the fit ended above the loss of --stop-at")
	}
	r.result = r.whole
	if len(j.With) > 0 {
		if err := r.weighFormulas(ctx); err != nil {
			return nil, err
		}
	}
	var err error
	if r.weights != nil {
		err = r.moveTo(ctx, dataset.Step(r.extended, r.weights, r.Step))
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
	r.StartLoss, r.TrainLoss = fit.StartLoss, fit.TrainLoss
	if fit.HeldOut > 0 {
		r.StartHoldoutLoss, r.HoldoutLoss = &fit.StartHoldoutLoss, &fit.HoldoutLoss
	}
	r.Warnings = append([]string{}, fit.Warnings()...)
	r.Warnings = append(r.Warnings, r.formulaWarnings()...)
	r.Warnings = append(r.Warnings, r.stepWarnings()...)
	if values := r.pieceValues(); values != nil {
		r.Warnings = append(r.Warnings, dataset.PieceWarnings(values)...)
	}
	r.stamp()
}

// pieceValues returns those of the weights, or those of a model that calls them material.
func (r *Report) pieceValues() (values []eval.Weight) {
	if r.weights != nil {
		return r.weights.Term("material")
	}
	for _, t := range r.model.Terms {
		for i := 0; t.Name == "material" && t.Size() == int(board.Queen-board.Pawn)+1 && i < t.Size(); i++ {
			values = append(values, eval.Weight{MG: t.MG[i], EG: t.MG[i]})
			if t.Tapered {
				values[i].EG = t.EG[i]
			}
		}
	}
	return values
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
	if l.FitK {
		if options.K, err = l.bestK(ctx); err != nil {
			return err
		}
	}
	if l.rows != nil {
		r.model, r.whole, err = l.rows.Fit(ctx, options)
	} else {
		r.weights, r.whole, err = l.set.Fit(ctx, options)
		r.Step = l.step()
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
	positions := r.Positions
	if r.Step < 1 || r.isPartial() { // the start's own still stand behind them
		positions += dataset.Evidence(r.start)
	}
	r.weights.Provenance = eval.Provenance{
		Source: source, Parent: r.start.Hash(), Games: r.Games, Positions: positions,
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

// Study adds, for the whole fit, standard errors and confused terms, and the worth of each group, as asked.
func (r *Report) Study(ctx context.Context, errors, ablate bool) (err error) {
	if errors {
		if r.Estimates, err = r.whole.Estimates(ctx); err != nil {
			return err
		}
		if r.Confusions, err = r.whole.Confusions(ctx); err != nil {
			return err
		}
	}
	if ablate {
		r.job.Notef("fitting again without each group")
		r.Ablations, err = r.whole.Ablate(ctx)
	}
	return err
}

// settings is how the database records a job.
func (r *Report) settings() (json.RawMessage, error) {
	j := r.job
	return json.Marshal(map[string]any{
		"method": j.Method, "files": j.Files, "run": j.Games.Run, "last": j.Games.Limit, "unique": j.Unique,
		"terms": r.chosen.Terms, "freeze": r.chosen.Freeze, "k": r.K, "step": r.Step, "proof": r.Proof,
		"blend": j.Options.Blend, "ridge": j.Options.Ridge, "holdout": j.Options.Holdout, "stop_at": j.Options.StopAt,
	})
}
