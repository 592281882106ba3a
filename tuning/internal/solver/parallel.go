package solver

import (
	"context"

	"github.com/farsight/farsight/internal/sys/pool"
)

// parallel runs tasks 0 to tasks-1 on workers numbered from 0 to threads-1.
func parallel(ctx context.Context, threads, tasks int, do func(worker, task int)) error {
	return pool.Each(ctx, min(threads, max(tasks, 1)), pool.Numbers(tasks), func(_ context.Context, worker, task int) error {
		do(worker, task)
		return nil
	})
}
