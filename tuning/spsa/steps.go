package spsa

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/internal/report"
	"github.com/farsight/farsight/internal/sys/pool"

	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/selfplay"
)

func (r *tuningRun) recall(ctx context.Context) error {
	steps, stepsErr := r.DB.SPSASteps(ctx, r.run.ID)
	paths, pathsErr := r.DB.SPSAPaths(ctx, r.run.ID)
	seconds := 0.0
	for _, step := range steps {
		r.results[step.Number], seconds = trial{step.Number, step.Result, step.Pairs}, max(seconds, step.Seconds)
	}
	r.recalled = len(r.results)
	r.pairsBegun.Store(int64(r.pairs()))
	if r.Source != nil && len(paths) == 0 { // the first build is a part of the time
		seconds = time.Since(r.started).Seconds()
	}
	if len(paths) > 0 {
		for _, point := range paths[0] {
			r.rounds[point.Round], seconds = point.Seconds, max(seconds, point.Seconds)
		}
	}
	r.origin, r.lastShown = time.Now().Add(-time.Duration(seconds*float64(time.Second))), time.Now()
	return cmp.Or(stepsErr, pathsErr)
}

func (r *tuningRun) seconds() float64 { return time.Since(r.origin).Seconds() }

// closingShare of a run's time is kept for the positions that are held out, and for the gate.
const closingShare = 0.25

// share returns how much of the tuning is done after so many steps and seconds.
func (r *tuningRun) share(steps int, seconds float64) (share float64) {
	share = float64(steps) / float64(r.mostSteps())
	if r.Time == 0 {
		return share
	}
	return max(share, seconds/r.tuningTime().Seconds())
}

func (r *tuningRun) tuningTime() time.Duration {
	if r.ProofGames == nil {
		return time.Duration((1 - closingShare) * float64(r.Time))
	}
	return r.Time
}

// pairs counts those of all stored steps.
func (r *tuningRun) pairs() (pairs int) {
	if r.Source == nil {
		return len(r.results)
	}
	for _, trial := range r.results {
		pairs += trial.pairs
	}
	return pairs
}

func (r *tuningRun) mostSteps() int { return cmp.Or((r.Games+1)/PairGames, math.MaxInt) }

// tune goes through the rounds. It goes through those that are stored in just the
// same way, but for playing them, so a resumed run takes the path that it would have taken.
func (r *tuningRun) tune(ctx context.Context) error {
	if err := r.saveRound(ctx, 0, 0); err != nil {
		return err
	}
	for round, first := 1, 0; first < r.mostSteps(); round++ {
		end, err := r.roundEnd(ctx, round, first)
		if err != nil {
			return err
		}
		seconds, isStored := r.rounds[round]
		if !isStored {
			if err := r.play(ctx, first, end); err != nil {
				return err
			}
			seconds = r.seconds()
		}
		var trials []trial
		pairs := r.tuner.steps
		for step := first; step < end; step++ {
			if trial, isDone := r.results[step]; isDone {
				trials, pairs = append(trials, trial), pairs+trial.pairs
			}
		}
		share := r.share(max(end, pairs), seconds)
		r.tuner.learn(trials, share)
		if err := r.saveRound(ctx, round, seconds); err != nil || share >= 1 && end < r.mostSteps() || len(trials) < end-first {
			return err
		}
		first = end
	}
	return nil
}

// leastBatchRound is the fewest steps in a round of a source's.
const leastBatchRound = 2

// batchRoundSize is roundSize for the steps of a source. They are long, so a round has as few
// as keep the threads busy, until there have been many.
func batchRoundSize(first, threads int) int {
	turn := max(threads, leastBatchRound)
	return turn * max(first/(stepsPerRoundStep*turn), 1)
}

// roundEnd returns the step before which a round ends.
func (r *tuningRun) roundEnd(ctx context.Context, round, first int) (int, error) {
	if r.Source == nil {
		return min(first+roundSize(first), r.mostSteps()), nil
	}
	ends := &r.run.State.RoundEnds
	if round <= len(*ends) {
		return (*ends)[round-1], nil
	}
	*ends = append(*ends, first+batchRoundSize(first, pool.Size(r.Threads)))
	return (*ends)[round-1], r.run.Save(ctx)
}

// play takes the steps of a round that are not stored, for as long as there is time. The
// first round is always whole.
func (r *tuningRun) play(ctx context.Context, first, end int) error {
	var lacking []int
	for step := first; step < end; step++ {
		if _, isDone := r.results[step]; !isDone {
			lacking = append(lacking, step)
		}
	}
	if r.Source != nil {
		return r.playBatches(ctx, lacking)
	}
	var failure error
	pairs := func(yield func(Pair) bool) {
		for _, step := range lacking {
			if first > 0 && r.share(0, r.seconds()) >= 1 {
				return
			}
			var p Pair
			if p, failure = r.pair(ctx, step); failure != nil || !yield(p) {
				return
			}
		}
	}
	err := r.runner.RunPairs(ctx, pairs, func(step int, o Outcome) error { return r.keep(ctx, trial{step, resultOf(o), 1}) })
	return cmp.Or(err, failure)
}

func (r *tuningRun) pair(ctx context.Context, step int) (p Pair, err error) {
	choosing, _ := r.openings().Split()
	p = Pair{Index: step, Openings: choosing}
	probes := r.tuner.probes(step)
	for side := range p.Players {
		if p.Players[side], err = r.Player.With(r.at(func(i int) float64 { return probes[i].valueOf(side) })...); err != nil {
			return p, err
		}
	}
	if r.Objective == Blunders {
		p.Referee = *r.Referee
		p.Positions, err = r.positions(ctx, &r.supply, step)
	}
	return p, err
}

func (r *tuningRun) openings() selfplay.Openings {
	return selfplay.Openings{Book: r.Book, Seed: seedFor(r.run.Seed, forOpenings, 0)}
}

// at returns the parameters at other values.
func (r *tuningRun) at(value func(i int) float64) []player.Parameter {
	parameters := slices.Clone(r.Parameters)
	for i := range parameters {
		parameters[i].Value = value(i)
	}
	return parameters
}

// toward returns the parameters a share of the way from the start to the tuned values, as a player takes them.
func (r *tuningRun) toward(share float64) []player.Parameter {
	return r.at(func(i int) float64 {
		p := r.Parameters[i]
		if r.isIdle(p) {
			return p.Value
		}
		start := r.tuner.posteriors[i].Value
		return r.taken(i, start+share*(r.tuner.values[i]-start))
	})
}

// scaled returns the parameters as the tuner works on them.
func (c *Config) scaled() []player.Parameter {
	parameters := slices.Clone(c.Parameters)
	if c.Source != nil {
		for i, s := range c.constants.scales {
			parameters[i] = s.apply(parameters[i])
		}
	}
	return parameters
}

// unscaled returns a parameter's value for one of the tuner's.
func (c *Config) unscaled(parameter int, value float64) float64 {
	if c.Source == nil {
		return value
	}
	return c.constants.scales[parameter].from(value)
}

// taken is unscaled, rounded as the player takes it.
func (c *Config) taken(parameter int, value float64) float64 {
	if c.Source == nil {
		return rounded(c.Parameters[parameter], value)
	}
	return c.constants.round(parameter, c.unscaled(parameter, value))
}

// rounded drops the digits that lie far below a parameter's step.
func rounded(p player.Parameter, value float64) float64 {
	const digitsBelowStep = 2
	scale := 1.0
	if !p.Whole {
		scale = math.Pow10(max(digitsBelowStep-int(math.Floor(math.Log10(p.Step))), 0))
	}
	if math.Abs(value-p.Value)*scale < 0.5 {
		return p.Value
	}
	return min(max(math.Round(value*scale)/scale, p.Min), p.Max) + 0
}

func (r *tuningRun) keep(ctx context.Context, t trial) error {
	seconds := r.seconds()
	if err := r.DB.SaveSPSAStep(ctx, r.run.ID, store.SPSAStep{Number: t.step, Result: t.result, Seconds: seconds, Pairs: t.pairs}); err != nil {
		return err
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.results[t.step] = t
	done := report.Counted(len(r.results), "step")
	if r.Source != nil {
		done += " with " + report.Counted(PairGames*r.pairs(), "game")
	}
	r.reporter.Progress(r.share(r.pairs(), seconds), "Tuning: %s", done)
	return nil
}

// saveRound stores where the parameters stand, unless that is stored already.
func (r *tuningRun) saveRound(ctx context.Context, round int, seconds float64) error {
	const showEvery = 30 * time.Second
	if _, isStored := r.rounds[round]; isStored {
		return nil
	}
	var points []store.SPSAPoint
	for i, b := range r.tuner.posteriors {
		value := r.tuner.values[i]
		points = append(points, store.SPSAPoint{
			Round: round, Steps: r.tuner.steps, Seconds: seconds, Name: b.Name,
			Value: r.unscaled(i, value), Low: r.unscaled(i, b.low), High: r.unscaled(i, b.high), State: string(b.state(value, r.tuner.steps)),
		})
	}
	if time.Since(r.lastShown) >= showEvery {
		r.lastShown = time.Now()
		r.reporter.Notef("After %d steps: %s", len(r.results), r.movers())
	}
	return r.DB.SaveSPSAPoints(ctx, r.run.ID, points)
}

// movers names the parameters that have gone farthest, with their values.
func (r *tuningRun) movers() string {
	const mostNamed = 6
	var moved []player.Parameter
	distances := map[string]float64{}
	for i, p := range r.toward(1) {
		distances[p.Name] = math.Abs(p.Value-r.Parameters[i].Value) / p.Step
		if distances[p.Name] > 0 {
			moved = append(moved, p)
		}
	}
	slices.SortStableFunc(moved, func(a, b player.Parameter) int { return cmp.Compare(distances[b.Name], distances[a.Name]) })
	var named []string
	for _, p := range moved[:min(len(moved), mostNamed)] {
		named = append(named, p.Name+" "+p.Text())
	}
	if len(moved) > mostNamed {
		named = append(named, fmt.Sprintf("and %d more have moved", len(moved)-mostNamed))
	}
	return cmp.Or(strings.Join(named, ", "), "none has moved")
}
