package solver

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A Survey is all that a fit needs from its first pass over an archive.
type Survey struct {
	Start    Loss
	Presence []Vec // as from [Data.Presence]

	draft, gradient []Vec
	loss            Loss
}

// Survey measures a fit's start, and a draft of its result that was fitted to the sample.
func (d *Data) Survey(ctx context.Context, start, draft []Vec) (*Survey, error) {
	const gradient, diagonal, presence, tables = 0, 1, 2, 3
	table := func(totals []Vec, which int) []Vec { return totals[which*d.weights:][:d.weights] }
	before, after := make([]Loss, d.chunks()), make([]Loss, d.chunks())
	wide := *d
	wide.shards = newShards(len(d.shards), tables*d.weights)
	totals, err := wide.sweep(ctx, func(s *scratch, chunk int, b labelledBlock, totals []Vec) {
		before[chunk].add(d.computeResiduals(s, b, start))
		after[chunk].add(d.computeResiduals(s, b, draft))
		s.addGradient(b.Block, table(totals, gradient))
		s.addDiagonal(b.Block, table(totals, diagonal))
		d.addPresence(s, b.Block, table(totals, presence))
	})
	d.Passes, d.archive.diagonal = wide.Passes, table(totals, diagonal)
	return &Survey{sum(before), table(totals, presence), draft, table(totals, gradient), sum(after)}, err
}

const (
	mostRefinements = 12
	// A pass over an archive is dear, so its steps get a finer curvature than others do,
	refinedRowsPerParameter = 32
	refinedDamping          = 1e-4
	// and the last, which promises to gain less than this share, is taken without one.
	refinedGain = 5e-4
)

// Refine is [Problem.Minimise] for an archive. The draft lies so near the minimum
// that a few of Newton's steps reach it, with the sample's curvature for that of all rows.
func (p *Problem) Refine(ctx context.Context, from *Survey, enough func(loss Loss, whole func() []Vec) bool) ([]Vec, Stop, error) {
	if p.Size == 0 {
		return p.Start, Converged, nil
	}
	if len(p.Penalties) > 0 {
		if err := p.measureNoise(ctx, p.Start); err != nil {
			return nil, "", err
		}
	}
	if err := needMatrix("a fit", p.Size, 0); err != nil {
		return nil, "", err
	}
	d := lbfgs{Problem: p, cholesky: newMatrix(p.Size), damping: refinedDamping}
	at := p.pointAt(p.pack(from.draft), from.loss, from.gradient)
	if err := d.refactor(ctx, at, refinedRowsPerParameter); err != nil {
		return nil, "", err
	}
	for range mostRefinements {
		if enough(at.loss, func() []Vec { return d.round(at.weights) }) {
			return d.round(at.weights), Reached, nil
		}
		uphill := d.direction(at.gradient)
		if promised := floats.Dot(uphill, at.gradient) / 2; promised < refinedGain*at.objective {
			return d.round(p.unpack(floats.SubTo(slices.Clone(at.x), at.x, uphill), p.Start)), Converged, nil
		}
		next, err := d.lineSearch(ctx, at)
		if err != nil || next == nil {
			return d.round(at.weights), Converged, err
		}
		at = next
	}
	return d.round(at.weights), OutOfSteps, nil
}

// archivedHessian is [Problem.hessian] for an archive: the sample's, scaled up. A step
// would overshoot in a rare weight of which the sample has too few rows, so that gets the rest.
func (p *Problem) archivedHessian(ctx context.Context, m *matrix, weights []Vec, perParameter, floor float64) error {
	a, sample := p.archive, *p
	sample.Data = p.InMemory()
	if err := sample.hessian(ctx, m, weights, perParameter, floor*a.share); err != nil {
		return err
	}
	floats.Scale(1/a.share, m.data)
	diagonal, err := sample.hessianDiagonal(ctx, weights)
	const byChance = 1.5 // times as much as the sample suggests
	p.eachFree(func(weight, half, parameter int) {
		*m.at(parameter, parameter) += max(0, a.diagonal[weight][half]-byChance*diagonal[weight][half]/a.share)
	})
	return err
}
