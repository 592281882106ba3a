package tuning

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/sys/pool"
	"github.com/farsight/farsight/tuning/internal/solver"
)

// Set is the data for a fit of Farsight's evaluation. It is for one goroutine
// at a time, and traces what it is given on others. It needs no closing.
//
// Up to two million positions take about 500 bytes each. More take 32 each, beside a
// sample of a million: a fit converges on that, and ends with a few passes over all.
type Set struct {
	layout
	positions int
	squares   *squareTracer // nil unless it is enough

	open    *batch
	idle    chan *batch // has room for one batch a thread
	busy    int         // batches that were dispatched and not yet taken back
	tracing sync.WaitGroup
	// Both are in the order of the batches. A large set drops its traces.
	traced []*[]*solver.Block
	packed []*packedBatch
}

// batch is positions that wait to be traced, with the means to do it.
type batch struct {
	positions []board.Position
	labels    []solver.Label
	tracer    *rowTracer
	builder   *solver.Builder
}

// A rowTracer turns positions into rows, on one goroutine.
type rowTracer struct {
	*layout
	tracer interface {
		Trace(*board.Position, *eval.Trace)
	}
	trace  eval.Trace
	latest solver.Row
}

func (s *Set) newTracer() *rowTracer {
	if s.squares != nil {
		return &rowTracer{layout: &s.layout, tracer: s.squares}
	}
	return &rowTracer{layout: &s.layout, tracer: eval.NewEvaluator(s.own)}
}

// row returns the row of a position, which is good until the next call.
func (t *rowTracer) row(p *board.Position, label solver.Label) *solver.Row {
	trace, row := &t.trace, &t.latest
	t.tracer.Trace(p, trace)
	t.reset(row, label)
	row.Phase = float32(trace.Phase) / eval.MaxPhase
	for part, counts := range [...][]eval.Count{
		solver.Linear:        trace.Linear,
		solver.DangerByWhite: trace.Danger[board.White],
		solver.DangerByBlack: trace.Danger[board.Black],
		solver.ScaleForWhite: trace.Scale[board.White],
		solver.ScaleForBlack: trace.Scale[board.Black],
	} {
		for _, c := range counts {
			t.count(row, part, c.Index, float32(c.N))
		}
	}
	return row
}

// NewSet returns an empty set for fits that begin at the given weights, and have their
// formulas. It works on the given number of threads, or on all cores if that is 0.
func NewSet(start *eval.Weights, selection Selection, threads int) (*Set, error) {
	vectors, err := vectorsOf(start, start)
	if err != nil {
		return nil, err
	}
	s := &Set{
		layout: layout{start: vectors, k: start.K, limit: eval.MaxWeight, own: start.Clone(), threads: pool.Size(threads), sizes: usualSizes},
		idle:   make(chan *batch, pool.Size(threads)),
	}
	for _, t := range start.Terms() {
		s.tables = append(s.tables, table{Term: t})
	}
	if err := s.choose(selection); err != nil {
		return nil, err
	}
	s.squares = s.squaresOnly()
	return s, nil
}

// vectorsOf lays weights out as those of a set are, with zero for the formulas that they lack.
func vectorsOf(w, like *eval.Weights) ([]solver.Vec, error) {
	if len(w.Values) != w.Size() {
		return nil, fmt.Errorf("there are %d weights, want %d", len(w.Values), w.Size())
	}
	w = w.Toward(like, 0)
	vectors := make([]solver.Vec, len(w.Values))
	for i, v := range w.Values {
		vectors[i] = solver.Vec{float64(v.MG), float64(v.EG)}
	}
	return vectors, nil
}

// Add adds a position as it is, quiet or not. It keeps no reference to it.
func (s *Set) Add(p *board.Position, label Label) error {
	packed, err := label.pack()
	if err == nil {
		s.positions++
		s.enqueue(packed, p)
	}
	return err
}

// AddGame adds the positions that [QuietPositions] yields, and returns how many.
func (s *Set) AddGame(g *data.Game, group int64) int {
	before := s.positions
	for p, label := range QuietPositions(g, group) {
		_ = s.Add(p, label) // a finished game's labels are always valid
	}
	return s.positions - before
}

// Len returns the number of positions.
func (s *Set) Len() int { return s.positions }

func (s *Set) enqueue(label solver.Label, p *board.Position) {
	if s.open == nil {
		s.open = &batch{
			positions: make([]board.Position, 0, solver.BlockRows), tracer: s.newTracer(), builder: solver.NewBuilder(len(s.start)),
		}
	}
	b := s.open
	b.positions, b.labels = append(b.positions, *p), append(b.labels, label)
	if len(b.labels) == solver.BlockRows {
		s.dispatch()
	}
}

// dispatch has the open batch packed and traced, after waiting for a thread if all are busy.
func (s *Set) dispatch() {
	b, blocks, packed, isLarge := s.open, new([]*solver.Block), new(packedBatch), s.isLarge(s.positions)
	s.open = nil
	if s.busy == cap(s.idle) {
		s.open = <-s.idle
		s.busy--
	}
	s.busy++
	s.traced, s.packed = append(s.traced, blocks), append(s.packed, packed)
	if isLarge {
		s.traced = nil
	}
	s.tracing.Go(func() {
		*packed = pack(b.positions, b.labels)
		if !isLarge {
			for i := range b.positions {
				b.builder.Add(b.tracer.row(&b.positions[i], b.labels[i]))
			}
			*blocks = b.builder.Flush()
		}
		b.positions, b.labels = b.positions[:0], b.labels[:0]
		s.idle <- b
	})
}

// flush returns all that was added, once it is traced, or nothing if the set is large.
func (s *Set) flush() (blocks []*solver.Block) {
	if s.open != nil && len(s.open.labels) > 0 {
		s.dispatch()
	}
	s.tracing.Wait()
	for _, traced := range s.traced {
		blocks = append(blocks, *traced...)
	}
	return blocks
}

func (s *Set) rows(ctx context.Context) (rows, error) {
	blocks := s.flush()
	if !s.isLarge(s.positions) {
		return rows{count: s.positions, blocks: blocks}, nil
	}
	return s.sampled(ctx, &packedArchive{s, s.packed, make([]*rowTracer, s.threads)}, s.positions)
}

// BestK returns the K at which the starting weights predict the results best.
// Fitting K along with the weights would mean nothing, as either can scale the score.
func (s *Set) BestK(ctx context.Context) (float64, error) {
	return s.bestK(ctx, s.rows)
}

// At returns the result as it would be had the fit of a [Set] ended at other weights,
// such as those part of the way. They may differ only in terms that were fitted.
func (r *Result) At(ctx context.Context, weights *eval.Weights) (*Result, error) {
	if r.layout.own == nil {
		return nil, errors.New("the fit was of a model")
	}
	at := *r
	var err error
	if at.weights, err = vectorsOf(weights, r.layout.own); err != nil {
		return nil, err
	}
	loss, err := r.problem.Loss(ctx, at.weights)
	at.TrainLoss, at.HoldoutLoss = loss.Train.Mean(), loss.Held.Mean()
	return &at, err
}

// Fit returns the fitted weights, without a provenance.
func (s *Set) Fit(ctx context.Context, options Options) (*eval.Weights, *Result, error) {
	result, err := s.fit(ctx, s.rows, options)
	if err != nil {
		return nil, nil, err
	}
	fitted := s.own.Clone()
	fitted.K, fitted.Provenance = result.options.K, eval.Provenance{}
	for i, w := range result.weights {
		fitted.Values[i] = eval.Weight{MG: int(w[solver.MG]), EG: int(w[solver.EG])}
	}
	return fitted, result, nil
}
