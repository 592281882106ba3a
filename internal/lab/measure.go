package lab

import (
	"context"
	"runtime"
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/search"
)

// measure runs one search from a clean slate. The result's time, and the time
// limit, are by threadTime. A search that the context cut short is an error.
func measure(ctx context.Context, s search.Searcher, p *Position, request search.Request) (search.Result, error) {
	s.Reset()
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	began, limited := threadTime(), ctx
	if request.Time > 0 {
		inner, cancel := context.WithCancel(ctx)
		defer cancel()
		limited, request.Time = threadDeadline{inner, cancel, began + request.Time}, 0
	}
	result, err := s.Search(limited, board.NewGame(p.Position), request)
	result.Time = threadTime() - began
	if err != nil {
		return result, err
	}
	return result, ctx.Err()
}

// threadDeadline is a context that ends when the thread that polls Err has used
// up its time. It suits only searchers that run on the caller's goroutine.
type threadDeadline struct {
	context.Context
	cancel context.CancelFunc
	until  time.Duration
}

func (d threadDeadline) Err() error {
	if threadTime() >= d.until {
		d.cancel()
	}
	return d.Context.Err()
}

func toDepth(depth int, only ...board.Move) search.Request {
	return search.Request{Limit: search.Limit{Depth: depth}, Moves: only}
}
