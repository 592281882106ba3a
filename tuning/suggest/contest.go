package suggest

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/farsight/farsight/tuning/terms"
)

const (
	// leastOwn is the share of an idea's variation that all known terms together must leave.
	leastOwn = 0.02
	// Two ideas gain alike if they differ by a known term, as the isolated pawns and all other pawns
	// do. This power of the share that is an idea's own settles it for the one that says it directly.
	directness = 0.1
)

// A contest weighs some ideas against the known terms and against each other.
type contest struct {
	*baseline
	ideas []idea
	// products and pulls are those of what the known terms cannot say of each idea.
	products *mat.SymDense
	pulls    *mat.VecDense
	// said has the known weights that come nearest to each idea. It is nil if nothing is known.
	said *mat.Dense
	own  []float64 // by idea; see leastOwn
}

func (b *baseline) newContest(ctx context.Context, searched []example, ideas []idea) (*contest, error) {
	all, pulls, err := b.tabulate(ctx, searched, ideas, b.Size)
	if err != nil {
		return nil, err
	}
	known, size := halves*b.Size, halves*len(ideas)
	whole := all.Slice(0, size, known, known+size)
	c, left := &contest{baseline: b, ideas: ideas, pulls: pulls}, mat.DenseCopyOf(whole)
	if known > 0 {
		cross, shared := all.Slice(0, size, 0, known), new(mat.Dense)
		c.said = new(mat.Dense)
		if err := b.curvature.SolveTo(c.said, cross.T()); err != nil {
			return nil, err
		}
		shared.Mul(cross, c.said)
		left.Sub(left, shared)
	}
	for i := 0; i < size; i += halves {
		c.own = append(c.own, (left.At(i, i)+left.At(i+1, i+1))/(whole.At(i, i)+whole.At(i+1, i+1)))
	}
	c.products = b.symmetric(left)
	return c, nil
}

// solve returns the weights of some of the ideas, and what they gain together.
func (c *contest) solve(chosen []int) (weights []float64, gain float64) {
	if len(chosen) == 0 {
		return nil, 0
	}
	var rows []int
	var pulls []float64
	for _, i := range chosen {
		rows, pulls = append(rows, halves*i, halves*i+1), append(pulls, c.pulls.AtVec(halves*i), c.pulls.AtVec(halves*i+1))
	}
	var products mat.SymDense
	var factor mat.Cholesky
	products.SubsetSym(c.products, rows)
	solution, wanted := mat.NewVecDense(len(rows), nil), mat.NewVecDense(len(rows), pulls)
	if !factor.Factorize(&products) || factor.SolveVecTo(solution, wanted) != nil {
		return make([]float64, len(rows)), 0
	}
	return solution.RawVector().Data, mat.Dot(solution, wanted)
}

// choose adds up to n ideas to those chosen, each time the one of most merit given the others.
func (c *contest) choose(chosen []int, n int) []int {
	isOut := make([]bool, len(c.ideas))
	for end := len(chosen) + n; len(chosen) < end; {
		_, before := c.solve(chosen)
		best, most := -1, 0.0
		for i, d := range c.ideas {
			if isOut[i] || !(c.own[i] >= leastOwn) || slices.Contains(chosen, i) {
				continue
			}
			_, after := c.solve(append(slices.Clip(chosen), i))
			d.gain = after - before
			if merit := d.merit() * math.Pow(c.own[i], directness); merit > most {
				best, most = i, merit
			}
		}
		if best < 0 {
			break
		}
		if _, share := c.baseline.products.Nearest(terms.Span{First: c.Size + best, Size: 1}, c.Spans); share < terms.Repeats {
			chosen = append(chosen, best)
		}
		isOut[best] = true
	}
	return chosen
}

// changes returns how the known weights, and then those of the chosen ideas, move if the
// first n of those are added.
func (c *contest) changes(chosen []int, n int) []float64 {
	weights, _ := c.solve(chosen[:n])
	changes := make([]float64, halves*(c.Size+len(chosen)))
	copy(changes[halves*c.Size:], weights)
	for i, weight := range weights {
		for known := range halves * c.Size {
			changes[known] -= weight * c.said.At(known, halves*chosen[i/halves]+i%halves)
		}
	}
	return changes
}

func (c *contest) pick(chosen []int) (ideas []idea) {
	for _, i := range chosen {
		ideas = append(ideas, c.ideas[i])
	}
	return ideas
}
