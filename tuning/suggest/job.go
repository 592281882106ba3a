// Package suggest searches for short formulas that explain what some weights get wrong.
//
// It fits the weights again, and then goes in rounds. A sweep tries tens of thousands of
// ideas against the residuals, cheaply. A contest finds what the best few hundred would gain
// with all other weights free, and chooses some. A trial on other games accepts or rejects those.
package suggest

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/report"
	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/internal/sys/atomicfile"
	"github.com/farsight/farsight/internal/sys/pool"
	"github.com/farsight/farsight/tuning/dataset"
	"github.com/farsight/farsight/tuning/terms"
)

// perRound is how many ideas a round puts to the trial.
const perRound = 6

// Job says what to search.
type Job struct {
	dataset.Source
	Method dataset.Method
	Blend  float64 // the score's share of a label that has a result too
	// Findings takes the horizon findings in the source's database in place of its games.
	Findings bool
	// From has the known terms: those with a weight other than zero, and its formulas.
	From *eval.Weights
	// No round begins that would end after Time, but the first. It also sets the size of the sample.
	Time    time.Duration
	Most    int
	Out     string // written after each round that finds something
	Threads int
}

// suggestion is a job under way.
type suggestion struct {
	*Job
	*baseline
	sweeper          *sweeper
	searched, tested []example
	accepted         []idea
	tried            map[string]bool
	report           *Report
	reporter         *run.Reporter
	began            time.Time
}

// Run searches. If it is interrupted after it has found something, it returns that beside the error.
func (j *Job) Run(ctx context.Context) (*Report, error) {
	r := &suggestion{Job: j, tried: map[string]bool{}, report: &Report{Terms: []Suggestion{}}, reporter: run.ReporterOf(ctx), began: time.Now()}
	err := r.prepare(ctx)
	for isOver := false; err == nil && !isOver; {
		before, began := len(r.accepted), time.Now()
		err = r.round(ctx)
		isOver = len(r.accepted) == before || len(r.accepted) >= j.Most
		r.report.OutOfTime = !isOver && time.Since(r.began)+time.Since(began) > j.Time
		isOver = isOver || r.report.OutOfTime
	}
	r.report.Seconds = time.Since(r.began).Seconds()
	if err != nil && (r.report.Out == "" || !errors.Is(err, context.Canceled)) {
		return nil, err
	}
	return r.report, err
}

func (r *suggestion) show(format string, args ...any) {
	r.reporter.Progress(float64(time.Since(r.began))/float64(r.Time), format, args...)
}

func (r *suggestion) prepare(ctx context.Context) (err error) {
	r.show("Reading")
	if r.searched, r.tested, err = r.load(ctx); err != nil {
		return err
	}
	var formulas []string
	for _, t := range r.From.Formulas() {
		formulas = append(formulas, t.Name)
	}
	weights, known := r.From, terms.InUse(r.From, formulas...)
	r.show("Fitting the known terms to %d positions", len(r.searched))
	if len(known) > 0 && !r.Findings { // those are too few, and too odd, for more than the baseline's own small step
		if weights, err = refit(ctx, weights, known, r.searched, r.Threads); err != nil {
			return err
		}
	}
	if r.baseline, err = newBaseline(ctx, weights, known, r.searched, r.tested); err != nil {
		return err
	}
	r.report.Positions, r.report.HeldOut, r.report.HeldOutGames = len(r.searched)+len(r.tested), len(r.tested), countGames(r.tested)
	r.report.HoldoutLoss = meanLoss(r.tested)
	r.sweeper, err = newSweeper(r.Threads)
	return err
}

func (r *suggestion) round(ctx context.Context) error {
	r.report.Rounds++
	r.show("Round %d: searching", r.report.Rounds)
	ideas, err := r.sweeper.shortlist(ctx, r.searched, r.ridge, r.tried)
	if err != nil {
		return err
	}
	r.show("Round %d: weighing %d formulas", r.report.Rounds, len(ideas))
	c, err := r.newContest(ctx, r.searched, slices.Concat(r.accepted, ideas))
	if err != nil {
		return err
	}
	kept := slices.Collect(pool.Numbers(len(r.accepted)))
	chosen := c.choose(slices.Clone(kept), perRound)
	for i, t := range c.try(ctx, r.tested, chosen) {
		r.tried[c.ideas[chosen[i]].key()] = true
		if i >= len(r.accepted) && t.passes() && len(kept) < r.Most {
			kept = append(kept, chosen[i])
		}
	}
	if err := ctx.Err(); err != nil || len(kept) == len(r.accepted) {
		return err
	}
	r.reporter.Notef("Round %d: %s", r.report.Rounds, report.Counted(len(kept)-len(r.accepted), "new term"))
	return r.accept(context.WithoutCancel(ctx), c, kept)
}

// accept measures the ideas that are kept without those that failed, writes them, and takes
// what they explain out of the residuals.
func (r *suggestion) accept(ctx context.Context, c *contest, kept []int) error {
	r.accepted = c.pick(kept)
	changes := c.changes(kept, len(kept))
	r.report.describe(r.From, r.accepted, changes[halves*c.Size:], c.try(ctx, r.tested, kept))
	if err := atomicfile.Write(r.Out, r.report.write); err != nil {
		return err
	}
	r.report.Out = r.Out
	c.eachRow(ctx, r.searched, r.accepted, func(e *example, row []terms.ColumnEntry) { e.left = e.residual - predict(e, row, changes) })
	return nil
}
