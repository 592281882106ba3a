package lab

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/search"
)

const (
	// longestRun is the estimate, in seconds, beyond which a run has to be forced.
	longestRun = 30 * 60

	// A probe deepens until it has spent probeNodes, on each of a few positions.
	probePositions, probeNodes, mostProbeNodes = 3, 8_000, 100_000
	// A quick probe can be a hundred times too high. Where that could decide a
	// refusal, it is made again with secondLook times the nodes.
	doubtFrom, doubtUpTo, secondLook = longestRun / 10, longestRun * 100, 25
)

// estimate is a rough forecast of a run's time.
type estimate struct {
	Seconds float64
	parts   []part // one for each rung, then one for the exact answers
}

type part struct {
	name    string
	seconds float64
}

// checkTime refuses a run that would take too long, and tells of one that takes a while.
func (c *Config) checkTime(ctx context.Context) (err error) {
	const worthANote = 20 // seconds
	c.estimate, err = estimateTime(ctx, *c)
	switch {
	case err != nil:
		return err
	case c.estimate.Seconds > longestRun && !c.Force:
		return fmt.Errorf("this run would take %v; lower --depth, leave out the slowest part "+
			"with --from, --rungs or --exact=false, or add --force to run it anyway", c.estimate)
	case c.estimate.Seconds > worthANote:
		run.ReporterOf(ctx).Notef("This will take %v.", c.estimate)
	}
	return nil
}

// show reports which position of which rung comes next. The exact answers count as one more rung.
func (c *Config) show(ctx context.Context, rung, position int) {
	share, name := c.estimate.share(rung, float64(position)/float64(len(c.Positions)))
	run.ReporterOf(ctx).Progress(share, "%s", name)
}

// estimateTime searches a few positions shallowly, and extends their growth to the
// run's depth.
func estimateTime(ctx context.Context, c Config) (e estimate, err error) {
	add := func(name string, searcher search.Searcher, extra float64) error {
		seconds, err := c.forecast(ctx, searcher, 1)
		if all := seconds * float64(len(c.Positions)); err == nil && doubtFrom < all && all < doubtUpTo {
			seconds, err = c.forecast(ctx, searcher, secondLook)
		}
		seconds = (seconds + extra) * float64(len(c.Positions))
		e.Seconds, e.parts = e.Seconds+seconds, append(e.parts, part{name, seconds})
		return err
	}
	for _, rung := range c.Rungs {
		searcher, err := c.searcher(rung)
		if err == nil {
			err = add(rung.Name, searcher, c.EqualTime.Seconds())
		}
		if err != nil {
			return e, err
		}
	}
	if c.Exact {
		err = add("the exact answers", c.engine(search.Inexact), 0)
	}
	return e, err
}

// forecast returns the mean seconds that a searcher needs for one position.
func (c *Config) forecast(ctx context.Context, searcher search.Searcher, effort int64) (seconds float64, err error) {
	sample := spread(c.Positions, probePositions)
	for i := range sample {
		iterations := []search.Result{{Nodes: 1}}
		probe, err := measure(ctx, searcher, &sample[i], search.Request{
			Limit:    search.Limit{Depth: c.Depth, SoftNodes: effort * probeNodes, Nodes: effort * mostProbeNodes},
			Progress: func(r search.Result) { iterations = append(iterations, r) },
		})
		if err != nil {
			return 0, err
		}
		last := len(iterations) - 1
		perPly := growth(iterations[max(last-growthSpan, 0)], iterations[last])
		if last <= growthSpan { // too shallow to tell growth from the cost of quiescence
			perPly = min(perPly, legalBranching(sample[i:i+1], growthSpan))
		}
		nodes := float64(iterations[last].Nodes) * math.Pow(perPly, float64(c.Depth-last))
		seconds += nodes * max(probe.Time, time.Microsecond).Seconds() / float64(probe.Nodes)
	}
	return seconds / float64(len(sample)), nil
}

// String gives the estimate in words.
func (e estimate) String() string {
	slowest := slices.MaxFunc(e.parts, func(a, b part) int { return cmp.Compare(a.seconds, b.seconds) })
	return fmt.Sprintf("about %s (%.0f%% for %s)", roughly(e.Seconds), 100*slowest.seconds/e.Seconds, slowest.name)
}

// share returns how much of the run is over when the given share of a rung is,
// and the name of that rung.
func (e estimate) share(rung int, ofRung float64) (float64, string) {
	seconds := ofRung * e.parts[rung].seconds
	for _, earlier := range e.parts[:rung] {
		seconds += earlier.seconds
	}
	return seconds / e.Seconds, e.parts[rung].name
}

// roughly writes a time in the largest unit of which it holds at least two.
func roughly(seconds float64) string {
	const minute, hour, day, year, ages = 60, 3600, 86400, 365 * 86400, 1e6
	if seconds > ages*year {
		return fmt.Sprintf("10^%.0f years", math.Log10(seconds/year))
	}
	for _, unit := range []struct {
		name    string
		seconds float64
	}{{"years", year}, {"days", day}, {"hours", hour}, {"minutes", minute}} {
		if seconds >= 2*unit.seconds {
			return fmt.Sprintf("%.0f %s", seconds/unit.seconds, unit.name)
		}
	}
	return fmt.Sprintf("%.0f seconds", seconds)
}
