package blame

import (
	"cmp"
	"context"
	"time"

	"github.com/farsight/farsight/horizon"
	"github.com/farsight/farsight/internal/report"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
)

// blamePruning fills in the techniques, and returns their costs in the same order.
func (j Job) blamePruning(ctx context.Context, judge *horizon.Judge, r *Report, sites []horizon.Site, show func(string, ...any)) ([]horizon.PruningCost, error) {
	deadline := time.Now().Add(j.shareOfTime(pruningShare))
	inTime := func(yield func(horizon.Site) bool) {
		for i := 0; i < len(sites) && time.Now().Before(deadline) && yield(sites[i]); i++ {
			show("%d moves judged", i)
		}
	}
	costs, moves, err := judge.PruningCosts(ctx, j.Subject, inTime, j.Threads)
	if err != nil {
		return nil, err
	}
	r.Moves = moves
	for _, cost := range costs {
		t := Technique{Name: cost.Technique.String(), Blunders: len(cost.Blunders), Loss: cost.Loss, Error: cost.Error, NodeCost: cost.NodeCost, Examples: []Hidden{}}
		for _, f := range cost.Blunders[:min(len(cost.Blunders), examples)] {
			t.Examples = append(t.Examples, Hidden{f.Position.FEN(), f.Played.Move, f.Reason})
		}
		r.Techniques = append(r.Techniques, t)
	}
	if len(costs) > 0 && costs[0].Loss > 0 {
		with := j.atEqualNodes()
		r.Try = report.ShellCommand("match", without(with, costs[0].Technique).String(), with.String(), "--games", "1000", "--db", j.DBPath)
	}
	return costs, nil
}

// atEqualNodes returns the subject with a limit under which pruning buys depth.
func (j Job) atEqualNodes() player.Player {
	p := j.Subject
	p.Name, p.Limit = "", search.Limit{Nodes: cmp.Or(p.Limit.Nodes, p.Limit.SoftNodes, UsualNodes)}
	return p
}

func without(p player.Player, technique search.Techniques) player.Player {
	p.Off |= technique
	return p
}

// weighPruning measures the net effect of the worst techniques that hid any blunder.
func (j Job) weighPruning(ctx context.Context, r *Report, costs []horizon.PruningCost, sites []horizon.Site, show func(string, ...any)) error {
	subjects := []player.Player{j.atEqualNodes()}
	for _, cost := range costs[:min(len(costs), weighedTechniques)] {
		if cost.Loss > 0 {
			subjects = append(subjects, without(subjects[0], cost.Technique))
		}
	}
	if len(subjects) == 1 {
		return nil
	}
	deadline := time.Now().Add(j.shareOfTime(netShare))
	isLate := func(positions int) bool {
		show("%d moves judged at equal nodes", positions)
		return time.Now().After(deadline)
	}
	rates, err := horizon.Rate(ctx, horizon.RateConfig{Subjects: subjects, Referee: j.Referee, Sites: sites, SumOnly: true, Threads: j.Threads, Enough: isLate})
	if err != nil {
		return err
	}
	for _, c := range rates.Comparisons {
		if c.Base == 0 && rates.Positions > 0 {
			r.Techniques[c.Subject-1].Net = &Net{subjects[0].Limit.Nodes, rates.Positions, c.Ratio, c.RatioLow, c.RatioHigh, c.LossRatio, c.LossRatioLow, c.LossRatioHigh}
		}
	}
	return nil
}
