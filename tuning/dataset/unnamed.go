package dataset

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/tuning"
)

const (
	// An engine's scores are understood if they follow the named terms this closely, in this many probes or more.
	leastCorrelation, fewestProbes = 0.8, 20
	// One whose scores are further than this factor from those terms prints them in other units.
	mostStretch = 1.4
	// mostUnnamed bounds what the other terms can give, in centipawns. More is a
	// tactic that the engine's line does not show.
	mostUnnamed = 400
)

// Unnamed returns, for each labelled position, the centipawns for White that a fit of
// the engine's named terms should take as given. That is what the engine's other terms
// add, if its scores can be understood, and what the teacher's search adds for having
// the move, which no table should learn. Units is the engine's score for one centipawn.
func (l *Samples) Unnamed(ctx context.Context, named func(*board.Position) float64, units float64, threads int) (extra []float64, understood bool, err error) {
	others, understood, err := l.mimic(ctx, named, units, threads)
	if err != nil {
		return nil, false, err
	}
	var forMover, level float64
	evaluator := eval.NewEvaluator(others)
	for i := range l.Labelled {
		p, label := &l.Labelled[i].Position, float64(l.Labelled[i].Score)
		extra = append(extra, float64(evaluator.Evaluate(p).ForWhite(p.Turn())))
		if math.Abs(label) < mostUnnamed {
			forMover, level = forMover+(label-named(p)-extra[i])*float64(p.Turn().Sign()), level+1
		}
	}
	for i := range extra {
		extra[i] += forMover / max(level, 1) * float64(l.Labelled[i].Position.Turn().Sign())
	}
	return extra, understood, nil
}

// mimic fits Farsight's linear terms to what the engine's scores have beyond its named
// terms. The copy need not be close: only what the tables could take for their own matters.
func (l *Samples) mimic(ctx context.Context, named func(*board.Position) float64, units float64, threads int) (_ *eval.Weights, understood bool, _ error) {
	var tables, scores []float64
	for i := range l.Probed {
		tables, scores = append(tables, named(&l.Probed[i].Position)), append(scores, float64(l.Probed[i].Score)/units)
	}
	if len(scores) < fewestProbes || !(stat.Correlation(tables, scores, nil) >= leastCorrelation) {
		return eval.Zero(), false, nil
	}
	if _, stretch := stat.LinearRegression(tables, scores, nil, true); stretch > mostStretch || stretch < 1/mostStretch {
		floats.Scale(1/stretch, scores)
	}
	var linear tuning.Selection
	for _, t := range eval.Terms() {
		if t.Kind == eval.Linear {
			linear.Terms = append(linear.Terms, t.Name)
		}
	}
	set, err := tuning.NewSet(eval.Zero(), linear, threads)
	for i := 0; i < len(scores) && err == nil; i++ {
		if rest := scores[i] - tables[i]; math.Abs(rest) < mostUnnamed {
			err = set.Add(&l.Probed[i].Position, tuning.Label{Result: math.NaN(), Score: rest, HasScore: true, Group: l.Probed[i].Group})
		}
	}
	if err != nil {
		return nil, false, err
	}
	others, _, err := set.Fit(ctx, tuning.Options{Ridge: tuning.DefaultRidge})
	return others, true, err
}
