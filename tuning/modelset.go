package tuning

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/sys/pool"
	"github.com/farsight/farsight/tuning/internal/solver"
)

// Count says that the weight with an index counts N times for White. What
// counts for Black is negative.
type Count struct {
	Index int
	N     float64
}

// Row is a position as a [Model] sees it. An index may occur more than once.
type Row struct {
	Counts []Count
	Phase  float64 // from 0 to the model's Phase
	// FixedMG and FixedEG are the part of the score that is not being fitted.
	FixedMG, FixedEG float64
	Label
}

// ModelSet is the data for a fit of a [Model]. It is for one goroutine at a time.
// Beyond two million rows, it keeps them in a temporary file and a sample in memory.
type ModelSet struct {
	layout
	model    *Model
	builder  *solver.Builder
	blocks   []*solver.Block
	row      solver.Row
	added    int
	spool    *solver.Spool // nil unless the set is large
	spoolErr error         // which a fit returns, as it is no fault of a row
}

// NewModelSet returns an empty set. A fit starts from the model's values, and
// the names in the selection are those of its terms. It works on the given
// number of threads, or on all cores if that is 0.
func NewModelSet(model *Model, selection Selection, threads int) (*ModelSet, error) {
	model, err := model.completed()
	if err != nil {
		return nil, err
	}
	s := &ModelSet{model: model, layout: layout{k: model.K, limit: maxModelValue, threads: pool.Size(threads), sizes: usualSizes}}
	for _, t := range model.Terms {
		next := table{eval.Term{Name: t.Name, Group: t.Name, Offset: len(s.start), Size: t.Size()}, !t.Tapered}
		for _, length := range t.Shape {
			next.Axes = append(next.Axes, eval.Axis{Labels: numerals(length)})
		}
		s.tables = append(s.tables, next)
		eg := t.EG
		if !t.Tapered {
			eg = t.MG
		}
		for i, mg := range t.MG {
			s.start = append(s.start, solver.Vec{float64(mg), float64(eg[i])})
		}
	}
	s.builder = solver.NewBuilder(len(s.start))
	return s, s.choose(selection)
}

// SetPrior gives the values that Ridge pulls toward in place of the starting
// ones, as a model with the same terms. Axes says, by a term's name, which of
// Farsight's axes it has, so that neighbouring weights are pulled to change alike.
func (s *ModelSet) SetPrior(prior *Model, axes map[string][]eval.Axis) error {
	other, err := NewModelSet(prior, Selection{}, s.threads)
	if err != nil {
		return err
	}
	if !slices.EqualFunc(s.tables, other.tables, func(a, b table) bool { return a.Name == b.Name && a.Size == b.Size }) {
		return errors.New("the prior has other terms than the model")
	}
	for i, t := range s.tables {
		given, ok := axes[t.Name]
		if !ok {
			continue
		}
		if !slices.EqualFunc(given, t.Axes, func(a, b eval.Axis) bool { return len(a.Labels) == len(b.Labels) }) {
			return fmt.Errorf("the axes of %s do not match its shape", t.Name)
		}
		s.tables[i].Axes = given
	}
	s.prior = other.start
	return nil
}

// maxMagnitude bounds counts and fixed scores, so that their squares stay finite in 32 bits.
const maxMagnitude = 1e9

// Add adds a row. It keeps no reference to it.
func (s *ModelSet) Add(row Row) error {
	label, err := row.Label.pack()
	switch {
	case err != nil:
		return err
	case !(row.Phase >= 0 && row.Phase <= float64(s.model.Phase)):
		return fmt.Errorf("the phase is %g, want 0 to %d", row.Phase, s.model.Phase)
	case len(row.Counts) > solver.MaxEntries:
		return fmt.Errorf("the position has more than %d counts", solver.MaxEntries)
	case !(math.Abs(row.FixedMG)+math.Abs(row.FixedEG) <= maxMagnitude):
		return fmt.Errorf("the fixed score is not a number within ±%g", maxMagnitude)
	}
	label.Phase = float32(row.Phase / float64(s.model.Phase))
	s.reset(&s.row, label)
	s.row.Base = solver.Vec{row.FixedMG, row.FixedEG}
	for _, c := range row.Counts {
		if c.Index < 0 || c.Index >= len(s.start) {
			return fmt.Errorf("there is no weight %d: the terms have 0 to %d", c.Index, len(s.start)-1)
		}
		if !(math.Abs(c.N) <= maxMagnitude) {
			return fmt.Errorf("the count of weight %d is not a number within ±%g", c.Index, maxMagnitude)
		}
		if c.N != 0 {
			s.count(&s.row, solver.Linear, c.Index, float32(c.N))
		}
	}
	s.builder.Add(&s.row)
	s.added++
	if s.isLarge(s.added) && s.added%solver.BlockRows == 0 {
		s.flush()
	}
	return nil
}

// Len returns the number of rows.
func (s *ModelSet) Len() int { return s.added }

// flush takes the builder's blocks, and moves all those of a large set to its spool.
func (s *ModelSet) flush() {
	s.blocks = append(s.blocks, s.builder.Flush()...)
	if !s.isLarge(s.added) {
		return
	}
	if s.spool == nil && s.spoolErr == nil {
		s.spool, s.spoolErr = solver.NewSpool()
	}
	for _, b := range s.blocks {
		if s.spoolErr == nil {
			s.spoolErr = s.spool.Add(b)
		}
	}
	s.blocks = nil
}

func (s *ModelSet) rows(ctx context.Context) (rows, error) {
	s.flush()
	if s.spool == nil || s.spoolErr != nil {
		return rows{count: s.added, blocks: s.blocks}, s.spoolErr
	}
	return s.sampled(ctx, s.spool.Snapshot(), s.added)
}

// BestK returns the K at which the model's starting values predict the results best.
func (s *ModelSet) BestK(ctx context.Context) (float64, error) {
	return s.bestK(ctx, s.rows)
}

// Fit returns the fitted model. Options.Prior must be nil.
func (s *ModelSet) Fit(ctx context.Context, options Options) (*Model, *Result, error) {
	if options.Prior != nil {
		return nil, nil, errors.New("a model takes no weights as its prior: use SetPrior")
	}
	result, err := s.fit(ctx, s.rows, options)
	if err != nil {
		return nil, nil, err
	}
	fitted, err := s.model.completed()
	if err != nil {
		return nil, nil, err
	}
	fitted.K, fitted.Provenance = result.K, ""
	for i, t := range fitted.Terms {
		for j, w := range result.weights[s.tables[i].Offset:][:t.Size()] {
			t.MG[j] = int(w[solver.MG])
			if t.Tapered {
				t.EG[j] = int(w[solver.EG])
			}
		}
	}
	return fitted, result, nil
}
