package search

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
)

const defaultHashMB = 16

// Options configure an [Engine]. The zero value is the full engine on one
// thread, with the default weights.
type Options struct {
	Weights *eval.Weights
	// Off holds the techniques to do without.
	Off Techniques
	// HashMB is the size of the transposition table; 16 if zero.
	HashMB int
	// Threads search side by side and share the table. With one, the same calls
	// give the same results, unless time limits them.
	Threads int
	// Parameters are the margins, reductions and so on; the defaults if zero.
	Parameters Parameters
}

// Engine is Farsight's own [Searcher]. It learns from each search for the next,
// until Reset. On one thread, a search allocates no memory.
type Engine struct {
	tt      transpositionTable
	workers []*worker
	stop    atomic.Bool // tells the helper threads that the first is done
	helpers sync.WaitGroup
}

// New returns an engine.
func New(options Options) *Engine {
	if options.Weights == nil {
		options.Weights = eval.Default()
	}
	if options.HashMB <= 0 {
		options.HashMB = defaultHashMB
	}
	e := &Engine{tt: newTranspositionTable(options.HashMB)}
	for i := range max(options.Threads, 1) {
		w := &worker{
			engine:    e,
			tt:        &e.tt,
			evaluator: eval.NewEvaluator(options.Weights),
			off:       options.Off,
			isHelper:  i > 0,
			params:    options.Parameters.values(),
		}
		w.reductions.fill(w.params.hundredths(lmrBase), w.params.hundredths(lmrSlope))
		e.workers = append(e.workers, w)
	}
	return e
}

// Reset forgets all that earlier searches left behind.
func (e *Engine) Reset() {
	e.tt.clear()
	for _, w := range e.workers {
		w.history = history{}
	}
}

// Search chooses a move. It fails only if one of request.Moves is not legal.
func (e *Engine) Search(ctx context.Context, game *board.Game, request Request) (Result, error) {
	for _, m := range request.Moves {
		if !game.Position().IsLegal(m) {
			return Result{}, fmt.Errorf("%v is not a legal move in %s", m, game.Position().FEN())
		}
	}
	began := time.Now()
	e.tt.age++
	e.stop.Store(false)
	for _, w := range e.workers {
		w.prepare(ctx, game, request, began)
	}
	for _, helper := range e.workers[1:] {
		e.helpers.Go(func() { helper.iterativeDeepening() })
	}
	result := e.workers[0].iterativeDeepening()
	e.stop.Store(true)
	e.helpers.Wait()
	result.Nodes, result.Time = e.nodes(), time.Since(began)
	return result, nil
}

// nodes adds up the counts of all threads. Only the first may call it.
func (e *Engine) nodes() int64 {
	sum := e.workers[0].nodes
	for _, helper := range e.workers[1:] {
		sum += helper.publishedNodes.Load()
	}
	return sum
}
