package horizon

import (
	"cmp"
	"context"
	"iter"
	"math"
	"slices"

	"github.com/farsight/farsight/board"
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
	// NodeCost is how many times the nodes that depth takes without the technique, in the
	// positions of all the subject's blunders. It is 0 if there were none.
	NodeCost float64
}

// triedBlunder is a subject's blunder with a trial of each of its techniques.
type triedBlunder struct {
	game    int
	finding *Finding
	trials  []switchTrial
}

// PruningCosts has a subject move at each site, and ranks its pruning techniques by what they hide.
// It does not count the depth that they buy. It also returns the number of positions.
func (j *Judge) PruningCosts(ctx context.Context, subject player.Player, sites iter.Seq[Site], threads int) (costs []PruningCost, positions int, err error) {
	subject = named(subject)
	if pruningOf(subject) == 0 {
		return nil, 0, nil
	}
	var blunders []triedBlunder
	var sizes []float64    // by game
	games := map[int]int{} // their indexes in sizes
	err = pool.InOrder(ctx, threads, sites, func(ctx context.Context, _ int, site Site) (b triedBlunder, err error) {
		b.game = site.Game
		if b.finding, err = j.judgeChoice(ctx, subject, &site.Position, board.NoMove); err == nil && b.finding.Blunder() {
			b.finding.describe()
			b.trials, err = j.tryTechniques(ctx, subject, b.finding)
		}
		return b, err
	}, func(b triedBlunder) error {
		if _, known := games[b.game]; !known {
			games[b.game], sizes = len(sizes), append(sizes, 0)
		}
		b.game = games[b.game]
		sizes[b.game]++
		positions++
		if b.trials != nil {
			blunders = append(blunders, b)
		}
		return nil
	})
	if err != nil {
		return nil, 0, err
	}
	slices.SortStableFunc(blunders, func(a, b triedBlunder) int { return cmp.Compare(b.finding.Loss, a.finding.Loss) })
	for technique := range each(pruningOf(subject)) {
		costs = append(costs, costOf(technique, blunders, sizes))
	}
	slices.SortStableFunc(costs, func(a, b PruningCost) int { return cmp.Compare(b.Loss, a.Loss) })
	return costs, positions, nil
}

func costOf(technique search.Techniques, blunders []triedBlunder, sizes []float64) PruningCost {
	cost, losses := PruningCost{Technique: technique}, make([]float64, len(sizes))
	var nodes, usualNodes int64
	for _, b := range blunders {
		trial := b.trials[slices.IndexFunc(b.trials, func(t switchTrial) bool { return t.technique == technique })]
		nodes, usualNodes = nodes+trial.nodes, usualNodes+trial.usualNodes
		if trial.sees {
			cost.Blunders = append(cost.Blunders, b.finding)
			losses[b.game] += b.finding.Loss
		}
	}
	mean, variance := stats.ClusteredRatio(losses, sizes)
	cost.Loss, cost.Error, cost.NodeCost = mean, z95*math.Sqrt(variance), nodeCost(nodes, usualNodes)
	return cost
}
