package solver

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
)

const (
	// replicates is how many departures are drawn. Their spread estimates a
	// standard error to within about 1/sqrt(2*Replicates), or 3%.
	replicates = 512
	// minGroups is the fewest groups from which errors are estimated.
	minGroups = 20

	covarianceRowsPerParameter = 100 // the inverse of the curvature needs a larger sample than a step does
	covarianceDamping          = 1e-7
	covarianceFloor            = 1e-12
)

// ErrFewGroups means that there are too few groups to tell how they vary.
var ErrFewGroups = errors.New("standard errors take at least 20 games, or 5,000 positions of a labelled file")

// Departures returns draws of how far the weights may lie from where endless
// data would put them. Their covariance is the sandwich A⁻¹BA⁻¹, where A is the
// curvature and B the covariance of the gradient, in which a whole group counts
// as one observation. B also has the doubt that the springs express, or a weight
// that only they hold in place would look certain.
func (p *Problem) Departures(ctx context.Context, weights []Vec) ([][]Vec, error) {
	// Each draw is held folded, and twice with both halves of every weight, fitted or not.
	if err := needMatrix("the standard errors", p.Size, replicates*(1+4*p.weights/max(p.Size, 1))); err != nil {
		return nil, err
	}
	m := newMatrix(p.Size)
	if err := p.hessian(ctx, m, weights, covarianceRowsPerParameter, covarianceFloor); err != nil {
		return nil, err
	}
	draws, err := p.groupGradients(ctx, weights)
	if err != nil {
		return nil, err
	}
	for i := range p.Size {
		*m.at(i, i) += *m.at(i, i)*covarianceDamping + covarianceFloor
	}
	p.addPenalties(m)
	if err := m.factorise(ctx, p.threads()); err != nil {
		return nil, err
	}

	const atOnce = 8
	departures, none := make([][]Vec, replicates), make([]Vec, p.weights)
	return departures, parallel(ctx, p.threads(), replicates/atOnce, func(_, task int) {
		batch, rng := draws[task*atOnce:][:atOnce], rand.New(rand.NewPCG(uint64(task), 0))
		for _, draw := range batch {
			floats.Scale(math.Sqrt(replicates), draw)
			for _, s := range p.Penalties {
				pull := rng.NormFloat64() * math.Sqrt(p.noise*p.strength(s))
				draw[s.A] += pull
				if s.B != Fixed {
					draw[s.B] -= pull
				}
			}
		}
		m.solve(batch...)
		for i, draw := range batch {
			departures[task*atOnce+i] = p.unpack(draw, none)
		}
	})
}

// groupGradients deals the groups out to Replicates sums of gradients, each
// with a random sign. The sums' outer products add up to those of the groups on
// average, and there need never be a matrix of them.
func (p *Problem) groupGradients(ctx context.Context, weights []Vec) ([][]float64, error) {
	sums := make([][]Vec, replicates)
	for i := range sums {
		sums[i] = make([]Vec, p.weights)
	}
	type place struct {
		sum  []Vec
		sign float64
	}
	places, rng := map[uint32]place{}, rand.New(rand.NewPCG(0, 0))
	var partials []partial
	err := p.inOrder(ctx, weights, func(label *Label) bool { return !p.isHeldOut(label) }, func(s *scratch, b *Block) {
		rows := cursor{block: b}
		for i := range b.labels {
			label := &b.labels[i]
			if p.isHeldOut(label) {
				continue
			}
			to, ok := places[label.Group]
			if !ok {
				to = place{sums[len(places)%replicates], float64(2*rng.IntN(2) - 1)}
				places[label.Group] = to
			}
			partials = rows.appendRow(partials[:0], s, i, to.sign*s.residuals[i]*s.derivatives[i])
			for _, part := range partials {
				to.sum[part.index][MG] += float64(part.gradient[MG])
				to.sum[part.index][EG] += float64(part.gradient[EG])
			}
		}
	})
	if err != nil {
		return nil, err
	}
	if len(places) < minGroups {
		return nil, ErrFewGroups
	}
	folded := make([][]float64, replicates)
	for i, sum := range sums {
		folded[i] = p.fold(sum)
	}
	return folded, nil
}

// Dependences finds the parameters whose effect on the scores is, all but
// exactly, a combination of that of earlier ones. For each it returns the
// weights in that combination, its own first.
func (p *Problem) Dependences(ctx context.Context, weights []Vec) ([][]int, error) {
	const (
		damping     = 1e-7
		unexplained = 1e-3 // the share of a parameter's effect that is its own, at most
		leastPart   = 0.05 // of that effect, for another parameter to be named
	)
	if err := needMatrix("the dependences", p.Size, 0); err != nil {
		return nil, err
	}
	m := newMatrix(p.Size)
	if err := p.hessian(ctx, m, weights, covarianceRowsPerParameter, covarianceFloor); err != nil {
		return nil, err
	}
	sizes, owners := make([]float64, p.Size), make([]int, p.Size)
	p.eachFree(func(weight, _, parameter int) { owners[parameter] = weight })
	for i := range sizes {
		sizes[i] = math.Sqrt(*m.at(i, i))
		*m.at(i, i) += *m.at(i, i)*damping + covarianceFloor
	}
	if err := m.factorise(ctx, p.threads()); err != nil {
		return nil, err
	}
	var found [][]int
	for i, size := range sizes {
		if squared(*m.at(i, i)) >= unexplained*squared(size) {
			continue
		}
		coefficients := append([]float64(nil), m.left(i)...)
		m.substituteBack(i, coefficients)
		members := []int{owners[i]}
		for j, c := range coefficients {
			if math.Abs(c)*sizes[j] > leastPart*size {
				members = append(members, owners[j])
			}
		}
		found = append(found, members)
	}
	return found, nil
}
