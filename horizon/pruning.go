package horizon

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/internal/stats"
	"github.com/farsight/farsight/internal/sys/pool"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
)

// PruningCost is what one technique hides from a subject.
type PruningCost struct {
	Technique search.Techniques
	// Blunders are the subject's own that it sees, at the same depth, with this technique
	// alone turned off. The worst is first. They have their Motif and Reason.
	Blunders []*Finding
	// Loss is the expected score that they give up, over all positions, and Error half its 95% interval.
	Loss, Error float64
}

// BlamePruning has a subject move at each site, and ranks its pruning techniques by what they hide.
// It does not count the depth that they buy. Beside an error, which may be the context's, it returns the costs
// on the positions that were finished, and their number.
func BlamePruning(ctx context.Context, referee Referee, subject player.Player, sites []Site, threads int) (costs []PruningCost, positions int, err error) {
	subject = named(subject)
	if pruningOf(subject) == 0 {
		return nil, 0, nil
	}
	j := NewJudge(referee)
	defer j.closeAfter(&err)
	type outcome struct {
		game     int
		finding  *Finding
		culprits []search.Techniques
	}
	var blunders []outcome
	var sizes []float64
	games := map[int]int{}
	err = pool.InOrder(ctx, threads, slices.Values(sites), func(ctx context.Context, _ int, site Site) (o outcome, err error) {
		if o.finding, err = j.judgeChoice(ctx, subject, &site.Position, board.NoMove); err == nil && o.finding.Blunder() {
			o.finding.describe()
			o.culprits, err = j.culprits(ctx, subject, o.finding)
		}
		o.game = site.Game
		return o, err
	}, func(o outcome) error {
		if _, known := games[o.game]; !known {
			games[o.game], sizes = len(sizes), append(sizes, 0)
		}
		sizes[games[o.game]]++
		if o.culprits != nil {
			blunders = append(blunders, o)
		}
		positions++
		run.ReporterOf(ctx).Progress(float64(positions)/float64(len(sites)), "%d moves judged", positions)
		return nil
	})
	slices.SortStableFunc(blunders, func(a, b outcome) int { return cmp.Compare(b.finding.Loss, a.finding.Loss) })
	for technique := range each(pruningOf(subject)) {
		cost, losses := PruningCost{Technique: technique}, make([]float64, len(sizes))
		for _, o := range blunders {
			if slices.Contains(o.culprits, technique) {
				cost.Blunders = append(cost.Blunders, o.finding)
				losses[games[o.game]] += o.finding.Loss
			}
		}
		mean, variance := stats.ClusteredRatio(losses, sizes)
		cost.Loss, cost.Error = mean, z95*math.Sqrt(variance)
		costs = append(costs, cost)
	}
	slices.SortStableFunc(costs, func(a, b PruningCost) int { return cmp.Compare(b.Loss, a.Loss) })
	return costs, positions, err
}
