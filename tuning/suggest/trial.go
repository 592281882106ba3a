package suggest

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"github.com/farsight/farsight/tuning/terms"
)

// leastAgreement is by how many standard errors the test games' residuals must lie on the side
// that an idea predicts. Chance gets about one worthless idea in 700 that far.
const leastAgreement = 3

// A trial is how an idea does on games that were not searched, given the ideas before it.
type trial struct {
	games map[int64]*gameGain
	// gain is the fall of the mean loss, and margin its standard error, with each game as one observation.
	gain, margin float64
	// agreement is the sum of prediction times residual, in its standard errors.
	agreement float64
}

type gameGain struct {
	sum, agreement, positions float64
	// best is the example in which the idea counts and helps most.
	best *example
	most float64
}

func (t *trial) passes() bool { return t.gain > 0 && t.agreement >= leastAgreement }

// try adds the chosen ideas one by one, with the weights that the search gave them.
func (c *contest) try(ctx context.Context, tested []example, chosen []int) []trial {
	trials, changes := make([]trial, len(chosen)), make([][]float64, len(chosen))
	for i := range chosen {
		trials[i].games, changes[i] = map[int64]*gameGain{}, c.changes(chosen, i+1)
	}
	c.eachRow(ctx, tested, c.pick(chosen), func(e *example, row []terms.ColumnEntry) {
		before := e.residual
		for i := range trials {
			g := trials[i].games[e.game]
			if g == nil {
				g = new(gameGain)
				trials[i].games[e.game] = g
			}
			after := e.residual - predict(e, row, changes[i])
			gain := before*before - after*after
			g.agreement += (before - after) * before
			g.sum, g.positions, before = g.sum+gain, g.positions+1, after
			if gain > g.most && slices.ContainsFunc(row, func(entry terms.ColumnEntry) bool { return entry.Column == c.Size+i }) {
				g.best, g.most = e, gain
			}
		}
	})
	for i := range trials {
		trials[i].sumUp(float64(len(tested)))
	}
	return trials
}

func (t *trial) inOrder() (games []*gameGain) {
	for _, number := range slices.Sorted(maps.Keys(t.games)) {
		games = append(games, t.games[number])
	}
	return games
}

func (t *trial) sumUp(positions float64) {
	games := t.inOrder()
	mean := func(of func(*gameGain) float64) (mean, margin float64) {
		for _, g := range games {
			mean += of(g) / positions
		}
		for _, g := range games {
			margin = math.Hypot(margin, of(g)-mean*g.positions)
		}
		return mean, margin * math.Sqrt(float64(len(games))/float64(len(games)-1)) / positions
	}
	t.gain, t.margin = mean(func(g *gameGain) float64 { return g.sum })
	agreement, margin := mean(func(g *gameGain) float64 { return g.agreement })
	t.agreement = agreement / margin
}

// examples returns the positions that the idea helps most, from different games.
func (t *trial) examples(n int) (best []*example) {
	for _, g := range slices.SortedStableFunc(slices.Values(t.inOrder()), func(a, b *gameGain) int { return cmp.Compare(b.most, a.most) }) {
		if len(best) < n && g.best != nil {
			best = append(best, g.best)
		}
	}
	return best
}
