// To measure how far some terms say what others say, the products of their counts are
// added up over positions. Regressions follow from those sums.

package terms

import (
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
)

// Repeats is the share of a term's variation that another must explain for it to be a mere repetition.
const Repeats = 0.9

// ColumnEntry is a count in a column: White's less Black's.
type ColumnEntry struct {
	Column int
	N      float64
}

// Span is the columns of a term.
type Span struct {
	Name        string
	First, Size int
}

// Columns gives a column to each weight of some linear terms.
type Columns struct {
	Spans []Span
	Size  int

	of        []int // by weight; negative if it has none
	evaluator *eval.Evaluator
	trace     eval.Trace
}

// InUse returns the terms that have a weight other than zero, or one of some names.
func InUse(w *eval.Weights, names ...string) []eval.Term {
	return slices.DeleteFunc(w.Terms(), func(t eval.Term) bool {
		return !slices.Contains(names, t.Name) && !slices.ContainsFunc(w.Term(t.Name), func(v eval.Weight) bool { return v != eval.Weight{} })
	})
}

// NewColumns lays out the linear ones among some terms of the weights, in order.
func NewColumns(w *eval.Weights, terms []eval.Term) *Columns {
	c := &Columns{of: slices.Repeat([]int{-1}, w.Size()), evaluator: eval.NewEvaluator(w)}
	for _, t := range terms {
		if t.Kind != eval.Linear {
			continue
		}
		for i := range t.Size {
			c.of[t.Offset+i] = c.Size + i
		}
		c.Spans, c.Size = append(c.Spans, Span{t.Name, c.Size, t.Size}), c.Size+t.Size
	}
	return c
}

// Row appends the counts of a position.
func (c *Columns) Row(row []ColumnEntry, p *board.Position) []ColumnEntry {
	c.evaluator.Trace(p, &c.trace)
	for _, count := range c.trace.Linear {
		if column := c.of[count.Index]; column >= 0 {
			row = append(row, ColumnEntry{column, float64(count.N)})
		}
	}
	return row
}

// Products holds, for each column, its products with itself and with those before it.
type Products [][]float64

// NewProducts returns zeros for some columns.
func NewProducts(columns int) Products {
	m := make(Products, columns)
	for i := range m {
		m[i] = make([]float64, i+1)
	}
	return m
}

// Add adds the products of a row, whose columns must rise, for those from the first on.
func (m Products) Add(row []ColumnEntry, weight float64, first int) {
	for i := len(row) - 1; i >= 0 && row[i].Column >= first; i-- {
		sums, n := m[row[i].Column], weight*row[i].N
		for _, other := range row[:i+1] {
			sums[other.Column] += n * other.N
		}
	}
}

// Explained returns the share of a term's variation that the best weighting of some
// earlier columns reproduces, from 0 to 1.
func (m Products) Explained(term, by Span) float64 {
	const damping = 1e-6 // for columns that repeat each other, or never count
	if by.Size == 0 {
		return 0
	}
	own := mat.NewSymDense(by.Size, nil)
	for i := range by.Size {
		for j, sum := range m[by.First+i][by.First:] {
			own.SetSym(j, i, sum)
		}
		own.SetSym(i, i, own.At(i, i)*(1+damping)+damping*damping)
	}
	var factor mat.Cholesky
	if !factor.Factorize(own) {
		return 0
	}
	var explained, total float64
	var weights mat.VecDense
	for _, sums := range m[term.First:][:term.Size] {
		cross := mat.NewVecDense(by.Size, sums[by.First:][:by.Size])
		_ = factor.SolveVecTo(&weights, cross) // it only warns of the columns that never count
		explained, total = explained+mat.Dot(&weights, cross), total+sums[len(sums)-1]
	}
	if total == 0 {
		return 0
	}
	return min(explained/total, 1)
}

// Nearest returns the one of some earlier terms that explains most of a term, and how much.
// Of those that explain about as much, it takes the smallest.
func (m Products) Nearest(term Span, others []Span) (name string, share float64) {
	const about = 0.005
	for _, other := range slices.SortedStableFunc(slices.Values(others), func(a, b Span) int { return a.Size - b.Size }) {
		if explained := m.Explained(term, other); explained > share+about {
			name, share = other.Name, explained
		}
	}
	return name, share
}
