package tuning

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/tuning/internal/solver"
)

// Estimate is a fitted weight with what the data says of it.
type Estimate struct {
	Index int    `json:"-"` // among all weights
	Term  string `json:"term"`
	Name  string `json:"name"` // such as "psqt[knight,e4]"
	MG    int    `json:"mg"`
	EG    int    `json:"eg"`
	// The standard errors are 0 for a value that was not fitted, as when it never occurs.
	MGError float64 `json:"mg_error"`
	EGError float64 `json:"eg_error"`
	// Occurrences counts the times that the weight took part in a training
	// position's score. What both sides have alike takes no part.
	Occurrences int `json:"occurrences"`
}

// StandardErrors lays estimates out as the database keeps them: NaN where there is none.
func StandardErrors(weights *eval.Weights, estimates []Estimate) [][2]float64 {
	unknown := math.NaN()
	errors := slices.Repeat([][2]float64{{unknown, unknown}}, weights.Size())
	for _, e := range estimates {
		if e.Index < len(errors) { // weights that stay as they were lack the new formulas
			errors[e.Index] = [2]float64{cmp.Or(e.MGError, unknown), cmp.Or(e.EGError, unknown)}
		}
	}
	return errors
}

func (r *Result) occurrences(weight int) int {
	return int(math.Round(r.presence[weight][solver.MG] + r.presence[weight][solver.EG]))
}

// ErrFewGroups is the error of [Result.Estimates] for too little data.
var ErrFewGroups = solver.ErrFewGroups

// Estimates returns every weight of the fitted terms with its standard errors.
// These treat each group as one observation, since the positions of a game
// share its result. They need at least 20 groups.
func (r *Result) Estimates(ctx context.Context) ([]Estimate, error) {
	departures, err := r.problem.Departures(ctx, r.weights)
	if err != nil {
		return nil, err
	}
	l := r.layout
	variances := make([]solver.Vec, len(r.weights))
	for _, departure := range departures {
		l.centre(departure, l.fitted, r.presence, func(mean float64) float64 { return mean })
		for i, d := range departure {
			for half := range d {
				if r.problem.Parameters[i][half] != solver.Fixed {
					variances[i][half] += d[half] * d[half] / float64(len(departures))
				}
			}
		}
	}
	var estimates []Estimate
	for _, t := range l.tables {
		for i := t.Offset; i < t.Offset+t.Size && l.fitted[i]; i++ {
			estimates = append(estimates, Estimate{
				Index: i, Term: t.Name, Name: t.Label(i - t.Offset), Occurrences: r.occurrences(i),
				MG: int(r.weights[i][solver.MG]), MGError: math.Sqrt(variances[i][solver.MG]),
				EG: int(r.weights[i][solver.EG]), EGError: math.Sqrt(variances[i][solver.EG]),
			})
		}
	}
	return estimates, nil
}

// Confusion names terms that the data cannot tell apart: a change to one can be
// undone by changes to the others, so only their combination is known. A single
// term is named if some of its weights always occur together.
type Confusion struct {
	Terms   []string `json:"terms"`
	Example string   `json:"example"` // a weight that the rest can stand in for
}

// Confusions returns the sets of terms in which the others explain 99.9% or
// more of some weight's effect on the scores.
func (r *Result) Confusions(ctx context.Context) ([]Confusion, error) {
	const leastOccurrences = 200 // rarer weights coincide by chance
	dependences, err := r.problem.Dependences(ctx, r.weights)
	if err != nil {
		return nil, err
	}
	confusions := []Confusion{}
	for _, members := range dependences {
		var c Confusion
		commonest := slices.MaxFunc(members, func(a, b int) int { return r.occurrences(a) - r.occurrences(b) })
		for _, t := range r.layout.tables {
			holds := func(i int) bool { return i >= t.Offset && i < t.Offset+t.Size }
			if slices.ContainsFunc(members, holds) {
				c.Terms = append(c.Terms, t.Name)
			}
			if holds(commonest) {
				c.Example = t.Label(commonest - t.Offset)
			}
		}
		known := slices.ContainsFunc(confusions, func(other Confusion) bool { return slices.Equal(other.Terms, c.Terms) })
		if !known && r.occurrences(commonest) >= leastOccurrences {
			confusions = append(confusions, c)
		}
	}
	return confusions, nil
}

// Ablation is how much the loss rises when a group is set to zero and all other
// fitted weights are fitted again.
type Ablation struct {
	Group       string  `json:"group"`
	TrainRise   float64 `json:"train_rise"`
	HoldoutRise float64 `json:"holdout_rise"`
}

// Ablate fits again without each fitted group in turn. Each term of a [Model] is a group.
func (r *Result) Ablate(ctx context.Context) ([]Ablation, error) {
	l := r.layout
	ablations := []Ablation{}
	for _, t := range l.tables {
		if !l.fitted[t.Offset] || slices.ContainsFunc(ablations, func(a Ablation) bool { return a.Group == t.Group }) {
			continue
		}
		without, err := r.without(ctx, func(member table) bool { return member.Group == t.Group })
		if err != nil {
			return nil, err
		}
		ablations = append(ablations, Ablation{t.Group, without.TrainLoss - r.TrainLoss, without.HoldoutLoss - r.HoldoutLoss})
	}
	return ablations, nil
}

// without fits again, with some of the fitted terms at zero.
func (r *Result) without(ctx context.Context, isLeftOut func(table) bool) (*Result, error) {
	// Starting where the fit did, not where it ended, gives early stopping the same chances.
	l := r.layout
	fitted, start := slices.Clone(l.fitted), slices.Clone(l.start)
	for _, t := range l.tables {
		if isLeftOut(t) && l.fitted[t.Offset] {
			clear(fitted[t.Offset:][:t.Size])
			clear(start[t.Offset:][:t.Size])
		}
	}
	without := *r
	without.options.StopAt = 0
	return &without, without.solve(ctx, r.problem.Data, fitted, start, r.problem.Prior)
}

// Gain fits again without one fitted term, and returns how much higher the held-out loss then
// is, with the standard error of that. Both are NaN unless two groups or more are held out.
func (r *Result) Gain(ctx context.Context, term string) (gain, standardError float64, err error) {
	isTerm := func(t table) bool { return t.Name == term && r.layout.fitted[t.Offset] }
	if !slices.ContainsFunc(r.layout.tables, isTerm) {
		return 0, 0, fmt.Errorf("no fitted term is called %q", term)
	}
	without, err := r.without(ctx, isTerm)
	if err != nil {
		return 0, 0, err
	}
	if standardError, err = r.problem.HeldDifferenceError(ctx, without.weights, r.weights); math.IsNaN(standardError) {
		return standardError, standardError, err
	}
	return without.HoldoutLoss - r.HoldoutLoss, standardError, err
}

// HoldoutError returns the standard error of HoldoutLoss, with each held-out
// group as one observation. It is NaN if there are fewer than two.
func (r *Result) HoldoutError(ctx context.Context) (float64, error) {
	return r.problem.HeldError(ctx, r.weights)
}
