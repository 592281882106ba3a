package horizon

import (
	"context"
	"errors"

	"github.com/farsight/farsight/internal/sys/pool"
)

// panel is a judge for each thread.
type panel []*Judge

func newPanel(referee Referee, threads int) panel {
	judges, referee := make(panel, pool.Size(threads)), referee.withDefaults()
	for i := range judges {
		judges[i] = NewJudge(referee)
	}
	return judges
}

// each hands out the numbers below n in order, and stops at the first error.
func (judges panel) each(ctx context.Context, n int, work func(ctx context.Context, j *Judge, i int) error) error {
	return pool.Each(ctx, len(judges), pool.Numbers(n), func(ctx context.Context, thread, i int) error { return work(ctx, judges[thread], i) })
}

// close closes the judges, and sets *err if that is the first thing to fail.
func (judges panel) close(err *error) {
	var errs []error
	for _, j := range judges {
		errs = append(errs, j.Close())
	}
	if *err == nil {
		*err = errors.Join(errs...)
	}
}
