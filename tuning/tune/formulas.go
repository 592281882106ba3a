package tune

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/farsight/farsight/internal/report"
	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/internal/stats"
	"github.com/farsight/farsight/tuning"
	"github.com/farsight/farsight/tuning/dataset"
)

// Worth is what a fit says of a term from a terms file.
type Worth struct {
	Name string `json:"name"`
	// Weights are those at the end of the fit, however much of it is written.
	Weights []tuning.Estimate `json:"weights"`
	// Gain is how much higher the held-out loss is if the rest is fitted without the term.
	Gain      *float64 `json:"holdout_gain"`
	GainError *float64 `json:"holdout_gain_error"`
}

// addFormulas gives the start the new formulas, and chooses them for the fit. Trained
// weights stay as they are unless others are chosen too, so that a match measures the new terms.
func (l *loader) addFormulas(ctx context.Context) (err error) {
	r := l.report
	if r.extended, err = r.start.With(l.With...); err != nil || len(l.With) == 0 {
		return err
	}
	r.onlyNew = r.isTrained && l.Selection.Terms == nil && l.Selection.Freeze == nil
	if r.onlyNew {
		r.chosen.Freeze, r.Held = nil, []string{}
		run.ReporterOf(ctx).Notef("fitting the new terms alone; --terms names others to fit with them")
	}
	if r.onlyNew || len(r.chosen.Terms) > 0 {
		for _, t := range l.With {
			r.chosen.Terms = append(slices.Clip(r.chosen.Terms), t.Name)
		}
	}
	return nil
}

// weighFormulas measures each of the new formulas that was fitted.
func (r *Report) weighFormulas(ctx context.Context) error {
	estimates, err := r.whole.Estimates(ctx)
	if errors.Is(err, tuning.ErrFewGroups) {
		run.ReporterOf(ctx).Warnf("the new terms are not measured: %v", err)
		return nil
	} else if err != nil {
		return err
	}
	for _, t := range r.config.With {
		worth := Worth{Name: t.Name}
		for _, e := range estimates {
			if e.Term == t.Name {
				worth.Weights = append(worth.Weights, e)
			}
		}
		if worth.Weights == nil { // it is frozen
			continue
		}
		run.ReporterOf(ctx).Notef("fitting again without %s", t.Name)
		gain, margin, err := r.whole.Gain(ctx, t.Name)
		if err != nil {
			return err
		}
		worth.Gain, worth.GainError = stats.FiniteOrNil(gain), stats.FiniteOrNil(margin)
		r.Terms = append(r.Terms, worth)
	}
	return nil
}

// formulaWarnings says which of the new terms a fit cannot judge.
func (r *Report) formulaWarnings() (warnings []string) {
	for _, t := range r.config.With {
		if dataset.DependsOnTurn(t) {
			warnings = append(warnings, t.Name+" depends on whose move it is, and a fit misjudges such terms: trust only a match")
		}
	}
	for _, t := range r.Terms {
		if !slices.ContainsFunc(t.Weights, occurs) {
			warnings = append(warnings, t.Name+" never differs between the sides in this data; 'farsight terms check --fen' shows what it counts")
		}
	}
	return warnings
}

func occurs(e tuning.Estimate) bool { return e.Occurrences > 0 }

func (r *Report) printFormulas(w io.Writer) {
	if r.Terms == nil {
		return
	}
	table := report.NewTable("<New term", "<Middlegame", "<Endgame", "Occurrences", "<Held-out gain")
	for _, t := range r.Terms {
		gain := "not measured"
		if t.Gain != nil && t.GainError != nil {
			const places = 6
			unit := math.Pow10(-places)
			gain = fmt.Sprintf("%+.*f ± %.*f", places, *t.Gain, places, max(*t.GainError, unit))
		}
		for i, e := range t.Weights {
			if occurs(e) || i == len(t.Weights)-1 && gain != "" {
				table.Add(e.Name, withError(e.MG, e.MGError), withError(e.EG, e.EGError), e.Occurrences, gain)
				gain = ""
			}
		}
	}
	table.Write(w, "")
	fmt.Fprint(w, "± is one standard error. The gain is against a fit without the term.\n\n")
}
