package tuning

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/tuning/internal/solver"
)

// DefaultRidge is the usual strength of the prior.
const DefaultRidge = 1.0

// Options are the settings of a fit. The zero value fits the results of all
// the data with no penalty; most callers want Ridge: DefaultRidge.
type Options struct {
	// K is the sigmoid's K, which turns centipawns into an expected score. Zero takes that of the starting weights.
	K float64
	// KeepScale leaves K to the labels' scores alone. The weights get the K at which
	// the starting ones predict the labels best, so their scores stay about as large.
	KeepScale bool
	// Blend is the WDL lambda: the score's share of the label, where a position has both.
	Blend float64
	// Ridge is the strength of the pull toward Prior, and toward changes that
	// are alike for neighbouring weights. It follows the noise of the labels,
	// and fades as the set grows.
	Ridge float64
	// Prior is what Ridge pulls toward. Nil means the starting weights.
	Prior *eval.Weights
	// Holdout is the share of groups that are measured and not fitted. If their
	// loss rises clearly, the fit ends with the weights that were best for them,
	// unless it has both a Blend and a Ridge.
	Holdout float64
	// BalancePhases weighs the positions so that each fifth of the way from the
	// opening to a bare endgame counts alike, in the fit and in its losses.
	BalancePhases bool
	// StopAt ends the fit once the rounded weights have this training loss or less.
	StopAt float64
	// Progress, if not nil, is called before each step.
	Progress func(passes int, trainLoss, holdoutLoss float64)
	// PassProgress, if not nil, hears how far each of the slow passes over all of a large set has come.
	PassProgress func(share float64)
}

// Check reports a setting that is out of range.
func (o Options) Check() error {
	switch {
	case o.K != 0 && !(o.K >= solver.MinK && o.K <= solver.MaxK):
		return fmt.Errorf("k is %g, want %g to %d", o.K, solver.MinK, solver.MaxK)
	case !(o.Blend >= 0 && o.Blend <= 1):
		return fmt.Errorf("blend is %g, want 0 to 1", o.Blend)
	case !(o.Ridge >= 0 && o.Ridge <= maxMagnitude):
		return fmt.Errorf("ridge is %g, want 0 to %g", o.Ridge, maxMagnitude)
	case !(o.Holdout >= 0 && o.Holdout < 1):
		return fmt.Errorf("holdout is %g, want a share from 0 to below 1", o.Holdout)
	case !(o.StopAt >= 0 && o.StopAt <= 1):
		return fmt.Errorf("the loss to stop at is %g, want 0 to 1", o.StopAt)
	}
	return nil
}

// Result describes a fit. Its losses are mean squared errors of the rounded
// weights over positions, without the penalty, and 0 where there are no positions.
type Result struct {
	Positions, HeldOut          int // in all, and of those
	TrainLoss, HoldoutLoss      float64
	StartLoss, StartHoldoutLoss float64 // of the starting weights
	ConstantLoss                float64 // the least training loss of one prediction for all positions
	K                           float64
	Parameters                  int    // numbers that were free to change
	Passes                      int    // over the data, or over its sample if it is large
	Stop                        string // why the fit ended

	layout   *layout
	problem  *solver.Problem
	options  Options
	presence []solver.Vec
	weights  []solver.Vec
}

var errNoData = errors.New("there are no positions to fit")

func (l *layout) fit(ctx context.Context, rowsOf func(context.Context) (rows, error), options Options) (*Result, error) {
	options.K = cmp.Or(options.K, l.k, eval.DefaultK)
	if err := options.Check(); err != nil {
		return nil, err
	}
	rows, data, err := l.prepare(ctx, rowsOf, options)
	if err != nil {
		return nil, err
	}
	k := options.K
	if options.KeepScale {
		if k, err = data.MatchScale(ctx, l.start); err != nil {
			return nil, err
		}
	}
	before, err := data.Loss(ctx, l.start)
	if err != nil {
		return nil, err
	}
	if before.Train.Rows == 0 {
		return nil, errors.New("every position is held out: lower the holdout")
	}
	r := &Result{K: k, StartLoss: before.Train.Mean(), StartHoldoutLoss: before.Held.Mean(), layout: l, options: options}
	r.ConstantLoss = data.ConstantLoss()
	if r.presence, err = data.Presence(ctx); err != nil {
		return nil, err
	}
	prior := l.start
	if l.prior != nil {
		prior = l.prior
	}
	if options.Prior != nil {
		if prior, err = vectorsOf(options.Prior, l.own); err != nil {
			return nil, err
		}
	}
	if rows.archive != nil {
		data = data.Whole(rows.archive, rows.share, func(share float64) {
			if options.PassProgress != nil {
				options.PassProgress(share)
			}
		})
	}
	return r, r.solve(ctx, data, l.fitted, l.start, prior)
}

// prepare returns the rows of a set, and the data of those in memory.
func (l *layout) prepare(ctx context.Context, rowsOf func(context.Context) (rows, error), o Options) (rows, *solver.Data, error) {
	rows, err := rowsOf(ctx)
	if err != nil || len(rows.blocks) == 0 {
		return rows, nil, cmp.Or(err, errNoData)
	}
	settings := solver.Settings{K: o.K, Lambda: o.Blend, Holdout: o.Holdout, BalancePhases: o.BalancePhases, Threads: l.threads}
	data, err := solver.NewData(ctx, rows.blocks, len(l.start), settings)
	return rows, data, err
}

// pose returns the problem of fitting the given weights to data in which they have some presence.
func (r *Result) pose(data *solver.Data, presence []solver.Vec, fitted []bool, start, prior []solver.Vec) *solver.Problem {
	l, p := r.layout, &solver.Problem{Data: data}
	// Scores in the labels often come from the starting weights, which then look
	// best on held-out games even when the fit plays far better.
	p.StopsEarly = r.options.Blend == 0 || r.options.Ridge == 0
	if r.options.Ridge >= DefaultRidge {
		presence = l.withoutRare(presence)
	}
	p.Parameters, p.Size = l.number(fitted, presence)
	p.Start, p.Prior = l.wakeDanger(start, p.Parameters), l.wakeDanger(prior, p.Parameters)
	p.Penalties = l.springs(p.Parameters, prior, r.options.Ridge)
	for class, t := range l.tables {
		p.Classes = append(p.Classes, slices.Repeat([]int{class}, t.Size)...)
	}
	return p
}

// survey fits the given weights to the sample of a large set, and measures the outcome on all of it.
func (r *Result) survey(ctx context.Context, data *solver.Data, fitted []bool, start, prior []solver.Vec) (*solver.Survey, error) {
	sample := data.InMemory()
	presence, err := sample.Presence(ctx)
	if err != nil {
		return nil, err
	}
	draft, _, err := r.pose(sample, presence, fitted, start, prior).Minimise(ctx, func(loss solver.Loss, _ func() []solver.Vec) bool {
		r.progress(sample, loss)
		return false
	})
	if err != nil {
		return nil, err
	}
	data.Passes = sample.Passes
	return data.Survey(ctx, r.layout.start, draft)
}

func (r *Result) progress(data *solver.Data, loss solver.Loss) {
	if r.options.Progress != nil {
		r.options.Progress(data.Passes, loss.Train.Mean(), loss.Held.Mean())
	}
}

// solve fits the given weights, and fills in the result.
func (r *Result) solve(ctx context.Context, data *solver.Data, fitted []bool, start, prior []solver.Vec) (err error) {
	var survey *solver.Survey
	if data.IsArchived() {
		if survey, err = r.survey(ctx, data, fitted, start, prior); err != nil {
			return err
		}
		r.presence, r.StartLoss, r.StartHoldoutLoss = survey.Presence, survey.Start.Train.Mean(), survey.Start.Held.Mean()
	}
	p := r.pose(data, r.presence, fitted, start, prior)
	var loss solver.Loss
	var stop solver.Stop
	if survey != nil {
		loss, stop, err = r.refine(ctx, p, fitted, survey)
	} else {
		loss, stop, err = r.minimise(ctx, p, fitted)
	}
	r.problem, r.Parameters, r.Passes, r.Stop = p, p.Size, data.Passes, string(stop)
	r.Positions, r.HeldOut = loss.Train.Rows+loss.Held.Rows, loss.Held.Rows
	r.TrainLoss, r.HoldoutLoss = loss.Train.Mean(), loss.Held.Mean()
	return err
}

func (r *Result) isEnough(loss solver.Loss) bool {
	return r.options.StopAt > 0 && loss.Train.Mean() <= r.options.StopAt
}

// minimise sets the result's weights for a set in memory, and returns their loss.
func (r *Result) minimise(ctx context.Context, p *solver.Problem, fitted []bool) (solver.Loss, solver.Stop, error) {
	var final solver.Loss
	finish := func(weights []solver.Vec) (err error) {
		r.weights = r.rounded(weights, fitted)
		final, err = p.Loss(ctx, r.weights)
		return err
	}
	weights, stop, err := p.Minimise(ctx, func(loss solver.Loss, whole func() []solver.Vec) bool {
		r.progress(p.Data, loss)
		return r.isEnough(loss) && finish(whole()) == nil && r.isEnough(final)
	})
	if err == nil && stop != solver.Reached { // or they are measured already
		err = finish(weights)
	}
	return final, stop, err
}

// refine does the same for a large set.
func (r *Result) refine(ctx context.Context, p *solver.Problem, fitted []bool, from *solver.Survey) (solver.Loss, solver.Stop, error) {
	weights, loss, stop, err := p.Refine(ctx, from, func(loss solver.Loss) bool {
		r.progress(p.Data, loss)
		return r.isEnough(loss)
	})
	if err != nil {
		return solver.Loss{}, "", err
	}
	r.weights = r.rounded(weights, fitted)
	// Centring changes no score, but a bound does.
	if slices.ContainsFunc(r.weights, func(w solver.Vec) bool { return max(math.Abs(w[solver.MG]), math.Abs(w[solver.EG])) >= r.layout.limit }) {
		loss, err = p.Loss(ctx, r.weights)
	}
	return loss, stop, err
}

// wakeDanger returns the weights with any half of king danger that is all zero
// made slightly positive, since its gradient vanishes at zero.
func (l *layout) wakeDanger(weights []solver.Vec, parameters [][2]int) []solver.Vec {
	const dangerSeed = 5
	weights = slices.Clone(weights)
	for half := range len(solver.Vec{}) {
		var free []int
		asleep := true
		for _, t := range l.tables {
			for i := t.Offset; t.Kind == eval.Danger && i < t.Offset+t.Size; i++ {
				asleep = asleep && weights[i][half] == 0
				if parameters[i][half] != solver.Fixed {
					free = append(free, i)
				}
			}
		}
		for i := 0; asleep && i < len(free); i++ {
			weights[free[i]][half] = dangerSeed
		}
	}
	return weights
}

// rounded returns the weights as they are handed out: whole, centred and within bounds.
func (r *Result) rounded(weights []solver.Vec, fitted []bool) []solver.Vec {
	weights = slices.Clone(weights)
	each := func(change func(float64) float64) {
		for i := range weights {
			if fitted[i] {
				weights[i] = solver.Vec{change(weights[i][solver.MG]), change(weights[i][solver.EG])}
			}
		}
	}
	each(math.Round)
	r.layout.centre(weights, fitted, r.presence, math.Round)
	each(func(w float64) float64 { return min(max(w, -r.layout.limit), r.layout.limit) })
	return weights
}

func (l *layout) bestK(ctx context.Context, rowsOf func(context.Context) (rows, error)) (float64, error) {
	_, data, err := l.prepare(ctx, rowsOf, Options{K: eval.DefaultK})
	if err != nil {
		return 0, err
	}
	k, err := data.BestK(ctx, l.start)
	const margin = 1.01
	if err == nil && (k < solver.MinK*margin || k > solver.MaxK/margin) {
		return 0, errors.New("no K fits: it takes game results, and starting weights that predict them in part")
	}
	const digits = 1000
	return math.Round(k*digits) / digits, err
}
