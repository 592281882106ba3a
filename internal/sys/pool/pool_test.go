package pool

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"testing"
)

var errBroken = errors.New("broken")

func TestEachDoesEveryItemOnceAndKeepsThreadsApart(t *testing.T) {
	const threads, items = 3, 1000
	done, busy := make([]int, items), make([]atomic.Bool, threads)
	err := Each(t.Context(), threads, Numbers(items), func(_ context.Context, thread, i int) error {
		if busy[thread].Swap(true) {
			return errors.New("two calls share a thread")
		}
		defer busy[thread].Store(false)
		done[i]++
		return nil
	})
	if err != nil || !slices.Equal(done, slices.Repeat([]int{1}, items)) {
		t.Errorf("got %v and the counts %v", err, done)
	}
}

func TestEachEndsAtTheFirstError(t *testing.T) {
	last := 0
	err := Each(t.Context(), 1, Numbers(100), func(_ context.Context, _, i int) error {
		last = i
		if i == 7 {
			return errBroken
		}
		return nil
	})
	if err != errBroken || last != 7 {
		t.Errorf("got %v after item %d", err, last)
	}
}

func TestInOrderWaitsForASlowItem(t *testing.T) {
	var got []int
	overtaken := make(chan struct{})
	err := InOrder(t.Context(), 2, Numbers(200), func(_ context.Context, _, i int) (int, error) {
		switch i {
		case 0:
			<-overtaken
		case 5:
			close(overtaken)
		}
		return i, nil
	}, func(i int) error { got = append(got, i); return nil })
	if err != nil || !slices.Equal(got, slices.Collect(Numbers(200))) {
		t.Errorf("got %v and %v", err, got)
	}
}

func TestInOrderKeepsWhatWasFinishedBeyondAFailure(t *testing.T) {
	var got []int
	err := InOrder(t.Context(), 2, Numbers(200), func(ctx context.Context, _, i int) (int, error) {
		switch i {
		case 1:
			<-ctx.Done()
			return 0, ctx.Err()
		case 4:
			return 0, errBroken
		}
		return i, nil
	}, func(i int) error { got = append(got, i); return nil })
	if err != errBroken || !slices.Equal(got, []int{0, 2, 3}) {
		t.Errorf("got %v and %v", err, got)
	}
}

func TestInOrderEndsWhenAResultIsRefused(t *testing.T) {
	used := 0
	err := InOrder(t.Context(), 2, Numbers(1<<30), func(_ context.Context, _, i int) (int, error) { return i, nil },
		func(int) error { used++; return errBroken })
	if err != errBroken || used != 1 {
		t.Errorf("got %v after %d results", err, used)
	}
}
