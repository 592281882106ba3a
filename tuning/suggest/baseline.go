package suggest

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/eval/formula/machine"
	"github.com/farsight/farsight/tuning"
	"github.com/farsight/farsight/tuning/terms"
)

const (
	// Every weight is pulled toward no change, as if it were expected to move by spread centipawns,
	// and as if alike positions shared their errors. That holds the rare ones in place.
	spread, alike = 40.0, 10.0

	halves = 2 // of a weight: the middlegame's, and then the endgame's
)

// A baseline is the known terms, at their best for the searched examples. Near that best the
// expected score is as good as linear in the weights, so what any further terms would gain, with
// all known weights fitted again, follows from sums of products without another fit.
type baseline struct {
	*terms.Columns
	ridge     float64
	curvature mat.Cholesky
	// products has the known columns and those last tabulated, without regard to the phase.
	products terms.Products
}

// refit returns the weights in use as the examples would have them. Else any formula would
// gain that merely mends a weight.
func refit(ctx context.Context, start *eval.Weights, terms []eval.Term, examples []example, threads int) (*eval.Weights, error) {
	var selection tuning.Selection
	for _, t := range terms {
		selection.Terms = append(selection.Terms, t.Name)
	}
	set, err := tuning.NewSet(start, selection, threads)
	for i := 0; i < len(examples) && err == nil; i++ {
		err = set.Add(&examples[i].position, tuning.Label{Result: examples[i].target, Group: examples[i].game})
	}
	if err != nil {
		return nil, err
	}
	fitted, _, err := set.Fit(ctx, tuning.Options{Ridge: tuning.DefaultRidge})
	return fitted, err
}

// newBaseline gives all examples their slopes and residuals.
func newBaseline(ctx context.Context, weights *eval.Weights, list []eval.Term, searched, tested []example) (*baseline, error) {
	b, evaluator := &baseline{Columns: terms.NewColumns(weights, list)}, eval.NewEvaluator(weights)
	for _, examples := range [][]example{searched, tested} {
		for i := range examples {
			e := &examples[i]
			expected := evaluator.Evaluate(&e.position).ForWhite(e.position.Turn()).Expected(weights.K)
			e.slope, e.residual = expected*(1-expected)*weights.K/400, e.target-expected
			e.left = e.residual
		}
	}
	const leastLoss = 1e-6 // so that exact labels still leave a pull
	b.ridge = max(meanLoss(searched), leastLoss) * alike / (spread * spread)
	if b.Size == 0 {
		return b, nil
	}
	products, pulls, err := b.tabulate(ctx, searched, nil, 0)
	if err != nil {
		return nil, err
	}
	var change mat.VecDense
	if !b.curvature.Factorize(b.symmetric(products)) || b.curvature.SolveVecTo(&change, pulls) != nil {
		return nil, errors.New("the known terms cannot be fitted to this data")
	}
	for _, examples := range [][]example{searched, tested} {
		b.eachRow(ctx, examples, nil, func(e *example, row []terms.ColumnEntry) {
			e.residual -= predict(e, row, change.RawVector().Data)
			e.left = e.residual
		})
	}
	return b, ctx.Err()
}

func meanLoss(examples []example) (loss float64) {
	for i := range examples {
		loss += examples[i].residual * examples[i].residual
	}
	return loss / float64(len(examples))
}

// predict returns the expected score that some changes of the weights add to an example.
func predict(e *example, row []terms.ColumnEntry, changes []float64) float64 {
	var mg, eg float64
	for _, entry := range row {
		mg, eg = mg+entry.N*changes[halves*entry.Column], eg+entry.N*changes[halves*entry.Column+1]
	}
	return e.slope * (mg*e.middlegame() + eg*(1-e.middlegame()))
}

// eachRow visits examples with their counts: those of the known terms, and then one for each idea.
// It ends early if the context does.
func (b *baseline) eachRow(ctx context.Context, examples []example, ideas []idea, visit func(*example, []terms.ColumnEntry)) {
	counter := machine.New(rulesOf(ideas), nil, nil)
	var row []terms.ColumnEntry
	for i := 0; i < len(examples) && (i%blockSize != 0 || ctx.Err() == nil); i++ {
		p := &examples[i].position
		row = b.Row(row[:0], p)
		for j, n := range counter.Counts(p) {
			if n[board.White] != n[board.Black] {
				row = append(row, terms.ColumnEntry{Column: b.Size + j, N: float64(n[board.White] - n[board.Black])})
			}
		}
		visit(&examples[i], row)
	}
}

// tabulate returns, for each half of the columns from the first on, its products with those
// up to itself and with the residuals. It adds up each phase by itself, in which the halves
// have fixed shares, and so needs one product for two columns in place of four.
func (b *baseline) tabulate(ctx context.Context, examples []example, ideas []idea, first int) (*mat.Dense, *mat.VecDense, error) {
	size := b.Size + len(ideas)
	products, pulls := mat.NewDense(halves*(size-first), halves*size, nil), make([]float64, halves*(size-first))
	inPhase := terms.NewProducts(size)
	b.products = slices.Concat(b.products[:first], terms.NewProducts(size)[first:])
	for block := range blocks(examples, math.MaxInt) {
		shares := [halves]float64{block[0].middlegame(), 1 - block[0].middlegame()}
		b.eachRow(ctx, block, ideas, func(e *example, row []terms.ColumnEntry) {
			inPhase.Add(row, e.slope*e.slope, first)
			for _, entry := range row {
				for half := 0; half < halves && entry.Column >= first; half++ {
					pulls[halves*(entry.Column-first)+half] += e.slope * e.residual * entry.N * shares[half]
				}
			}
		})
		for i := first; i < size; i++ {
			for half, share := range shares {
				into := products.RawRowView(halves*(i-first) + half)
				for j, sum := range inPhase[i] {
					into[halves*j] += sum * share * shares[0]
					into[halves*j+1] += sum * share * shares[1]
				}
			}
			floats.Add(b.products[i], inPhase[i])
			clear(inPhase[i])
		}
	}
	return products, mat.NewVecDense(len(pulls), pulls), ctx.Err()
}

// symmetric completes the lower half of a square of products, and adds the pull toward no change.
func (b *baseline) symmetric(lower mat.Matrix) *mat.SymDense {
	size, _ := lower.Dims()
	m := mat.NewSymDense(size, nil)
	for i := range size {
		for j := range i {
			m.SetSym(j, i, lower.At(i, j))
		}
		m.SetSym(i, i, lower.At(i, i)+b.ridge)
	}
	return m
}
