package lab

import (
	"context"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/search"
)

// mostLoss keeps one missed mate from swamping the mean loss.
const mostLoss = 1000

// compare finds the exact answers, and counts how often each rung agrees.
func (c *Config) compare(ctx context.Context, report *Report) error {
	for r := range report.Rungs {
		row := &report.Rungs[r]
		row.SameValue, row.BestMove, row.Loss = new(0), new(0), new(0.0)
	}
	engine := c.engine(search.Inexact)
	for i := range c.Positions {
		c.show(ctx, len(c.Rungs), i)
		p := &c.Positions[i]
		best, err := measure(ctx, engine, p, toDepth(c.Depth))
		if err != nil {
			return err
		}
		exact := newChoice(p, best)
		report.Positions[i].Exact = &exact
		values := map[board.Move]eval.Score{best.Move: best.Score}
		for _, row := range report.Rungs {
			trial := row.Trials[i]
			if _, known := values[trial.Move]; !known {
				other, err := measure(ctx, engine, p, toDepth(c.Depth, trial.Move))
				if err != nil {
					return err
				}
				values[trial.Move] = other.Score
			}
			if trial.forWhite == exact.forWhite {
				*row.SameValue++
			}
			if values[trial.Move] == best.Score {
				*row.BestMove++
			}
			*row.Loss += float64(min(best.Score-values[trial.Move], mostLoss)) / float64(len(c.Positions))
		}
	}
	return nil
}
