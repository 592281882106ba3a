package improve

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/farsight/farsight/tuning/internal/solver"
)

const (
	mostSteps = 6
	// settled is the share of the loss that a step must gain for another to be worth its build.
	settled = 0.004
	// One game in heldOutEvery is measured and not fitted.
	heldOutEvery = 20
	// An evaluation that predicts next to nothing would else get a K at which no weight matters.
	leastK, mostK = 0.5, 20
	// The solver's K is for each 400 centipawns.
	centipawnsPerLogit = 400
)

// A point is a version that has been built and asked.
type point struct {
	ticks  []float64 // by direction
	values []float64
	scores scores
	// k and tempo, a bonus for the mover, are those with which the scores predict the labels best. A teacher that
	// searches has a tempo of its own, which says nothing of what the engine's should be.
	k, tempo       float64
	loss, heldLoss float64
}

// A fitter takes Gauss-Newton steps on the measured slopes. They need not be exact: each step is built and
// asked, so the residuals are the engine's own, with its phases, scaling and products.
type fitter struct {
	*experiment
	model   *model
	shares  []float32
	start   []float64 // the values at no ticks
	k       float64   // at which the fit keeps the engine's scale
	first   *point
	current *point
}

// A scope is which directions a step may move.
type scope int

const (
	everything scope = iota
	// Square tables have slopes for all samples, and the rest for the first ones alone, so the two take turns.
	squaresOnly
	measuredOnly
)

// fit calls keep with each point that is better than those before. After the first, it takes
// no step unless hasTime says so.
func (e *experiment) fit(ctx context.Context, m *model, start []float64, hasTime func() bool, keep func(*fitter) error) (_ *fitter, err error) {
	f := &fitter{experiment: e, model: m, start: start, shares: middlegameShares(e.samples[:len(e.base)])}
	f.first = &point{ticks: make([]float64, len(m.directions)), values: start, scores: e.base}
	if !m.hasSquares() {
		f.first.scores = e.base[:m.size]
	}
	f.score(f.first)
	f.current = f.first
	if !slices.Equal(start, e.set.Values()) {
		if f.first, err = f.visit(ctx, f.first.ticks); err != nil {
			return nil, err
		}
	}
	f.current, f.k = f.first, f.first.k
	turns := []scope{everything}
	if len(f.first.scores) > m.size*5/4 {
		turns = []scope{squaresOnly, measuredOnly}
	}
	for step, idle := 0, 0; step < mostSteps && idle < len(turns) && (step == 0 || hasTime()); step++ {
		turn := everything
		if step > 0 {
			turn = turns[(step-1)%len(turns)]
		}
		before := f.current.loss
		e.show("Fitting: step %d, with the loss at %.1f%% of the original's", step+1, 100*before/f.first.loss)
		if err := f.step(ctx, turn); err != nil {
			return nil, err
		}
		idle++
		if f.current.loss < before*(1-settled) {
			idle = 0
		}
		if f.current.loss < before {
			if err := keep(f); err != nil {
				return nil, err
			}
		}
	}
	return f, nil
}

// step moves to the solver's proposal, or part of the way, if the engine's true loss falls.
func (f *fitter) step(ctx context.Context, turn scope) error {
	target, err := f.propose(ctx, turn)
	if err != nil {
		return err
	}
	for _, share := range []float64{1, 0.5, 0.25} {
		ticks := slices.Clone(f.current.ticks)
		for d := range ticks {
			ticks[d] += math.Round(share * (target[d] - ticks[d]))
		}
		if slices.Equal(ticks, f.current.ticks) {
			return nil
		}
		next, err := f.visit(ctx, ticks)
		switch {
		case isBreakage(err):
		case err != nil:
			return err
		case next.loss < f.current.loss:
			f.current = next
			return nil
		case next.loss < f.current.loss*(1+settled): // nothing is left to gain
			return nil
		}
	}
	return nil
}

// valuesAt returns the numbers' values at some ticks.
func (f *fitter) valuesAt(ticks []float64) ([]float64, error) {
	values := slices.Clone(f.start)
	for d, dir := range f.model.directions {
		for _, m := range dir.moves {
			values[m.number] += ticks[d] * m.by
		}
	}
	for i, n := range f.set.Numbers {
		values[i] = n.Round(values[i])
	}
	if f.isMute {
		return f.profile.conform(values)
	}
	return values, nil
}

// visit builds a point and asks it.
func (f *fitter) visit(ctx context.Context, ticks []float64) (*point, error) {
	values, err := f.valuesAt(ticks)
	if err != nil {
		return nil, err
	}
	v, err := f.version(ctx, values, f.threads)
	if err != nil {
		return nil, err
	}
	defer v.close()
	p := &point{ticks: ticks, values: values, scores: unknownScores(len(f.current.scores))}
	places := placesOf(f.current.scores, 0)
	if err := f.ask(ctx, v, f.samples, places, false, p.scores); err != nil {
		return nil, err
	}
	if known := p.scores.known(); 10*known < 9*len(places) {
		return nil, fmt.Errorf("%w: it leaves a free piece or gives no score in %d of %d positions", errUnsound, len(places)-known, len(places))
	}
	for _, i := range places {
		if !isKnown(p.scores[i]) { // so that all losses are over the same samples
			p.scores[i] = f.current.scores[i]
		}
	}
	f.score(p)
	return p, nil
}

func (f *fitter) isHeldOut(i int) bool { return f.samples[i].group%heldOutEvery == heldOutEvery-1 }

// turn is 1 if White is to move in a sample's quiet position, and else -1.
func (e *experiment) turn(i int) float64 { return -float64(e.samples[i].position.Turn().Sign()) }

// score finds a point's k and tempo, and its losses with them.
func (f *fitter) score(p *point) {
	const rounds = 8
	places := placesOf(p.scores, 0)
	p.k, p.tempo = 1, 0
	for range rounds {
		var byK, byTempo, squaresK, squaresTempo float64
		var sums, counts [2]float64
		for _, i := range places {
			score := float64(p.scores[i]) + p.tempo*f.turn(i)
			predicted := logistic(p.k, score)
			residual, slope := float64(f.samples[i].label)-predicted, predicted*(1-predicted)*p.k/centipawnsPerLogit
			byK, squaresK = byK+residual*slope*score, squaresK+slope*score*slope*score
			byTempo, squaresTempo = byTempo+residual*slope*f.turn(i), squaresTempo+slope*slope
			sums[0], counts[0] = sums[0]+residual*residual, counts[0]+1
			if f.isHeldOut(i) {
				sums[1], counts[1] = sums[1]+residual*residual, counts[1]+1
			}
		}
		p.loss, p.heldLoss = sums[0]/counts[0], sums[1]/max(counts[1], 1)
		if squaresK > 0 {
			p.k = min(max(p.k*math.Exp(min(max(byK/squaresK, -1), 1)), leastK), mostK)
			p.tempo += byTempo / squaresTempo
		}
	}
}

// propose returns the ticks that the slopes say are best.
//
// The margins of a search depend on the scale of its scores, so the scale must stay. A better fit tends
// to stretch the scores; if it does, it is made again with a K that takes up the stretch.
func (f *fitter) propose(ctx context.Context, turn scope) (ticks []float64, err error) {
	const tries, tolerance = 3, 0.015
	blocks, places := f.rows(turn)
	for try := range tries {
		problem, err := f.problem(ctx, blocks, turn)
		if err != nil {
			return nil, err
		}
		weights, _, err := problem.Minimise(ctx, func(solver.Loss, func() []solver.Vec) bool { return false })
		if err != nil {
			return nil, err
		}
		ticks = make([]float64, len(f.model.directions))
		for d := range ticks {
			ticks[d] = weights[d][solver.MG]
		}
		var old, fresh float64
		for row, score := range solver.Scores(blocks, weights) {
			before := float64(f.first.scores[places[row]])
			old, fresh = old+math.Abs(before), fresh+math.Copysign(1, before)*score
		}
		stretch := fresh / old
		if turn == squaresOnly || math.Abs(stretch-1) < tolerance || try == tries-1 || !(stretch > 0.5 && stretch < 2) {
			break
		}
		f.k *= stretch
	}
	return ticks, nil
}

// rows returns the samples of a step as the solver takes them, and their places. The last weight is the tempo.
func (f *fitter) rows(turn scope) (blocks []*solver.Block, places []int) {
	tempo := len(f.model.directions)
	known := f.current.scores
	if turn != squaresOnly {
		known = known[:f.model.size]
	}
	builder := solver.NewBuilder(tempo + 1)
	var row solver.Row
	for _, i := range placesOf(known, 0) {
		if f.isHeldOut(i) {
			continue
		}
		entries := f.model.slopes(row.Parts[solver.Linear][:0], i, &f.samples[i], f.shares[i])
		entries = slices.DeleteFunc(entries, func(e solver.Entry) bool { return !f.isFree(int(e.Index), turn) })
		row.Base[solver.MG] = float64(known[i])
		for _, e := range entries {
			row.Base[solver.MG] -= float64(e.N) * f.current.ticks[e.Index]
		}
		row.Parts[solver.Linear] = append(entries, solver.Entry{Index: int32(tempo), N: float32(f.turn(i))})
		row.Label = solver.Label{Phase: 1, Result: f.samples[i].label, Score: unknown, Weight: 1, Group: solver.GroupKey(f.samples[i].group)}
		builder.Add(&row)
		places = append(places, i)
	}
	return builder.Flush(), places
}

func (f *fitter) isFree(direction int, turn scope) bool {
	return turn == everything || (f.model.directions[direction].change == nil) == (turn == squaresOnly)
}

func (f *fitter) problem(ctx context.Context, blocks []*solver.Block, turn scope) (*solver.Problem, error) {
	tempo := len(f.model.directions)
	data, err := solver.NewData(ctx, blocks, tempo+1, solver.Settings{K: f.k, Threads: f.threads})
	if err != nil {
		return nil, err
	}
	p := &solver.Problem{Data: data, Start: make([]solver.Vec, tempo+1), Prior: make([]solver.Vec, tempo+1), Classes: make([]int, tempo+1)}
	for d, ticks := range f.current.ticks {
		p.Start[d][solver.MG] = ticks
	}
	p.Start[tempo][solver.MG] = math.Round(f.current.tempo)
	p.Parameters = slices.Repeat([][2]int{{solver.Fixed, solver.Fixed}}, tempo+1)
	// The solver rounds the last parameter first, and lets the others make up for it. So the stiffest come last.
	order := slices.DeleteFunc(span(0, tempo), func(d int) bool { return !f.isFree(d, turn) })
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(f.model.directions[b].spread, f.model.directions[a].spread) })
	for _, d := range append([]int{tempo}, order...) {
		p.Parameters[d][solver.MG] = p.Size
		p.Size++
	}
	for _, d := range order {
		spread := f.model.directions[d].spread
		if f.model.directions[d].change == nil {
			spread /= f.squaresStiffness()
		}
		p.Penalties = append(p.Penalties, solver.Penalty{A: p.Parameters[d][solver.MG], B: solver.Fixed, Precision: 1 / (spread * spread)})
	}
	for _, s := range f.model.springs {
		if f.isFree(s.A, turn) {
			p.Penalties = append(p.Penalties, solver.Penalty{A: p.Parameters[s.A][solver.MG], B: p.Parameters[s.B][solver.MG], Precision: s.Precision})
		}
	}
	return p, nil
}

// squaresStiffness keeps the prior of square tables from fading as the samples grow. Their slopes are reckoned,
// so they miss where an engine scales its score down, as in drawish endings, while those of piece values are measured.
// Given enough samples, the fit would take that difference for a term, and raise a piece's value as it sinks its tables.
func (f *fitter) squaresStiffness() float64 {
	return math.Sqrt(float64(min(max(len(f.first.scores), usualSamples), mostProbed)) / usualSamples)
}
