// Package pool spreads work over threads. Each call of a work function gets the
// number of its thread, from 0, so that a thread can keep a searcher of its own.
// The first error ends the work, and so does the end of the context.
package pool

import (
	"cmp"
	"context"
	"iter"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"
)

// Size returns a number of threads: the given one, or all cores if that is 0.
func Size(threads int) int {
	if threads <= 0 {
		return runtime.GOMAXPROCS(0)
	}
	return threads
}

// Numbers yields 0 to n-1.
func Numbers(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := 0; i < n && yield(i); i++ {
		}
	}
}

// Each hands out the items in order, each when a thread is free for it.
func Each[T any](ctx context.Context, threads int, items iter.Seq[T], work func(ctx context.Context, thread int, item T) error) error {
	next, stop := iter.Pull(items)
	defer stop()
	var turn sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	for thread := range Size(threads) {
		group.Go(func() (err error) {
			for err == nil {
				turn.Lock()
				item, ok := next()
				turn.Unlock()
				if !ok {
					break
				}
				if err = ctx.Err(); err == nil {
					err = work(ctx, thread, item)
				}
			}
			return err
		})
	}
	return group.Wait()
}

// backlog is how many items for each thread may be ahead of the oldest unused one.
const backlog = 8

// InOrder is Each for work with results. It draws the items and calls use on the
// caller's goroutine, in the order of the items. If some work fails, use still
// gets the results that were finished.
func InOrder[T, R any](ctx context.Context, threads int, items iter.Seq[T], work func(ctx context.Context, thread int, item T) (R, error), use func(R) error) error {
	type job struct {
		item   T
		result chan R // closed empty if the work failed
	}
	var workers sync.WaitGroup
	defer workers.Wait()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	jobs := make(chan job, backlog*Size(threads))
	defer close(jobs)
	for thread := range Size(threads) {
		workers.Go(func() {
			for j := range jobs {
				if ctx.Err() == nil {
					if result, err := work(ctx, thread, j.item); err != nil {
						cancel(err)
					} else {
						j.result <- result
					}
				}
				close(j.result)
			}
		})
	}

	var queue []job
	var failure error
	useAllBut := func(n int) (err error) {
		for ; len(queue) > n && err == nil; queue = queue[1:] {
			if result, ok := <-queue[0].result; ok {
				err = use(result)
			} else {
				failure = context.Cause(ctx)
			}
		}
		return err
	}
	for item := range items {
		queue = append(queue, job{item, make(chan R, 1)})
		jobs <- queue[len(queue)-1]
		if err := useAllBut(cap(jobs) - 1); err != nil {
			return err
		}
		if failure != nil {
			break
		}
	}
	err := useAllBut(0)
	return cmp.Or(err, failure)
}
