package spsa

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/farsight/farsight/data/store"

	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/selfplay"
)

// A course is a run under way.
type course struct {
	Config
	run    int64
	tuner  *tuner
	runner Runner
	origin time.Time // when the run would have begun, had it never paused

	mutex  sync.Mutex
	leads  map[int]float64 // of the steps that are stored
	rounds map[int]float64 // the seconds at which the stored rounds ended

	supply, unseen supply // of positions, for tuning and held out
	lastShown      time.Time
	heldOut        *HeldOut
	proof          *Proof
}

func (c *course) recall(ctx context.Context) error {
	steps, stepsErr := c.DB.SPSASteps(ctx, c.run)
	paths, pathsErr := c.DB.SPSAPaths(ctx, c.run)
	seconds := 0.0
	for _, step := range steps {
		c.leads[step.Number], seconds = step.Lead, max(seconds, step.Seconds)
	}
	if len(paths) > 0 {
		for _, point := range paths[0] {
			c.rounds[point.Round], seconds = point.Seconds, max(seconds, point.Seconds)
		}
	}
	c.origin, c.lastShown = time.Now().Add(-time.Duration(seconds*float64(time.Second))), time.Now()
	return cmp.Or(stepsErr, pathsErr)
}

func (c *course) seconds() float64 { return time.Since(c.origin).Seconds() }

// closingShare of a run's time is kept for the positions that are held out, and for the gate.
const closingShare = 0.25

// closing is the share of the run that comes after its steps.
func (c *course) closing() float64 {
	if c.ProofGames != nil && *c.ProofGames == 0 {
		return 0
	}
	return closingShare
}

// share returns how much of the tuning is done after so many steps and seconds.
func (c *course) share(steps int, seconds float64) (share float64) {
	if share = float64(steps) / float64(c.mostSteps()); c.Time == 0 {
		return share
	}
	allowed := c.Time.Seconds()
	if c.ProofGames == nil {
		allowed *= 1 - closingShare
	}
	return max(share, seconds/allowed)
}

func (c *course) mostSteps() int { return cmp.Or((c.Games+1)/PlayedGames, math.MaxInt) }

// tune goes through the rounds. It goes through those that are stored in just the
// same way, but for playing them, so a resumed run takes the course that it would have taken.
func (c *course) tune(ctx context.Context) error {
	if err := c.saveRound(ctx, 0, 0); err != nil {
		return err
	}
	for round, first := 1, 0; first < c.mostSteps(); round++ {
		end := min(first+roundSize(first), c.mostSteps())
		seconds, isStored := c.rounds[round]
		if !isStored {
			if err := c.play(ctx, first, end); err != nil {
				return err
			}
			seconds = c.seconds()
		}
		var trials []trial
		for step := first; step < end; step++ {
			if lead, isDone := c.leads[step]; isDone {
				trials = append(trials, trial{step, lead})
			}
		}
		share := c.share(end, seconds)
		c.tuner.learn(trials, share)
		if err := c.saveRound(ctx, round, seconds); err != nil || share >= 1 && end < c.mostSteps() || len(trials) < end-first {
			return err
		}
		first = end
	}
	return nil
}

// play takes the steps of a round that are not stored, for as long as there is time. The
// first round is always whole.
func (c *course) play(ctx context.Context, first, end int) error {
	var lacking []int
	for step := first; step < end; step++ {
		if _, isDone := c.leads[step]; !isDone {
			lacking = append(lacking, step)
		}
	}
	var failure error
	duels := func(yield func(Pair) bool) {
		for _, step := range lacking {
			var d Pair
			if first > 0 && c.share(0, c.seconds()) >= 1 {
				return
			} else if d, failure = c.duel(ctx, step); failure != nil || !yield(d) {
				return
			}
		}
	}
	err := c.runner.RunDuels(ctx, duels, func(step int, o Outcome) error { return c.keep(ctx, step, o) })
	return cmp.Or(err, failure)
}

func (c *course) duel(ctx context.Context, step int) (d Pair, err error) {
	d = Pair{Index: step, Openings: c.openings(forOpenings)}
	probes := c.tuner.probes(step)
	for side := range d.Players {
		if d.Players[side], err = c.Player.With(c.at(func(i int) float64 { return probes[i].valueOf(side) })...); err != nil {
			return d, err
		}
	}
	if c.Objective == Blunders {
		d.Referee = *c.Referee
		d.Positions, err = c.positions(ctx, &c.supply, step)
	}
	return d, err
}

func (c *course) openings(p purpose) selfplay.Openings {
	return selfplay.Openings{Book: c.Book, Seed: seedFor(c.Seed, p, 0)}
}

// at returns the parameters at other values.
func (c *course) at(value func(i int) float64) []player.Parameter {
	parameters := slices.Clone(c.Parameters)
	for i := range parameters {
		parameters[i].Value = value(i)
	}
	return parameters
}

// toward returns the parameters a share of the way from the start to the tuned values, as a player takes them.
func (c *course) toward(share float64) []player.Parameter {
	return c.at(func(i int) float64 {
		p := c.Parameters[i]
		return rounded(p, p.Value+share*(c.tuner.values[i]-p.Value))
	})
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

func (c *course) keep(ctx context.Context, step int, o Outcome) error {
	lead, seconds := leadOf(o), c.seconds()
	if err := c.DB.SaveSPSAStep(ctx, c.run, store.SPSAStep{Number: step, Lead: lead, Seconds: seconds}); err != nil {
		return err
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.leads[step] = lead
	c.show((1-c.closing())*c.share(len(c.leads), seconds), "%d steps", len(c.leads))
	return nil
}

// saveRound stores where the parameters stand, unless that is stored already.
func (c *course) saveRound(ctx context.Context, round int, seconds float64) error {
	const showEvery = 30 * time.Second
	if _, isStored := c.rounds[round]; isStored {
		return nil
	}
	var points []store.SPSAPoint
	for i, b := range c.tuner.beliefs {
		value := c.tuner.values[i]
		points = append(points, store.SPSAPoint{
			Round: round, Steps: c.tuner.steps, Seconds: seconds, Name: b.Name, Value: value, Low: b.low, High: b.high, State: string(b.state(value, c.tuner.steps)),
		})
	}
	if time.Since(c.lastShown) >= showEvery {
		c.lastShown = time.Now()
		c.log("After %d steps: %s", c.tuner.steps, c.movers())
	}
	return c.DB.SaveSPSAPoints(ctx, c.run, points)
}

// movers names the parameters that have gone farthest, with their values.
func (c *course) movers() string {
	const mostNamed = 6
	var moved []player.Parameter
	distances := map[string]float64{}
	for i, p := range c.toward(1) {
		if distances[p.Name] = math.Abs(p.Value-c.Parameters[i].Value) / p.Step; distances[p.Name] > 0 {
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

func (c *course) show(share float64, format string, args ...any) {
	if c.Progress != nil {
		c.Progress(share, fmt.Sprintf(format, args...))
	}
}

func (c *course) log(format string, args ...any) {
	if c.Log != nil {
		c.Log(fmt.Sprintf(format, args...))
	}
}
