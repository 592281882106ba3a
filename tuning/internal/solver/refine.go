package solver

import (
	"context"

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
	// A pass over an archive is dear, so its steps get a finer curvature than others do.
	refinedRowsPerParameter = 32
	refinedDamping          = 1e-4
	// A step leaves about a tenth of what it promised for the next, so one that promises less than this share is the last.
	refinedGain = 3e-3
)

// Refine is [Problem.Minimise] for an archive. The draft lies so near the minimum that one or two of Newton's
// steps reach it, with the sample's curvature for that of all rows. Every step ends at whole weights,
// so that no further pass is needed for their loss, which is returned with them.
func (p *Problem) Refine(ctx context.Context, from *Survey, enough func(Loss) bool) ([]Vec, Loss, Stop, error) {
	d, at, err := p.beginRefining(ctx, from)
	if err != nil {
		return nil, Loss{}, "", err
	}
	for range mostRefinements {
		if enough(at.loss) {
			return at.weights, at.loss, Reached, nil
		}
		uphill := d.direction(at.gradient)
		promised := floats.Dot(uphill, at.gradient) / 2 / at.objective
		next, err := d.wholeStep(ctx, at, uphill, promised)
		if err != nil || next == nil {
			return at.weights, at.loss, Converged, err
		}
		if promised < refinedGain {
			return next.weights, next.loss, Converged, nil
		}
		d.remember(at, next)
		at = next
	}
	return at.weights, at.loss, OutOfSteps, nil
}

func (p *Problem) beginRefining(ctx context.Context, from *Survey) (*lbfgs, *point, error) {
	if len(p.Penalties) > 0 {
		if err := p.measureNoise(ctx, p.Start); err != nil {
			return nil, nil, err
		}
	}
	if err := needMatrix("a fit", p.Size, 0); err != nil {
		return nil, nil, err
	}
	d := &lbfgs{Problem: p, cholesky: newMatrix(p.Size), damping: refinedDamping}
	at := p.pointAt(p.pack(from.draft), from.loss, from.gradient)
	return d, at, d.refactor(ctx, at, refinedRowsPerParameter)
}

// wholeStep returns a lower point with whole weights. It shortens a step that
// overshoots, and returns nil once that promises less than rounding loses.
func (d *lbfgs) wholeStep(ctx context.Context, from *point, uphill []float64, promised float64) (*point, error) {
	const shrink = 4
	for length, try := 1.0, 0; try < maxBacktracks && promised > 0 && (try == 0 || length*promised > settledGain); length, try = length/shrink, try+1 {
		x := floats.AddScaledTo(make([]float64, d.Size), from.x, -length, uphill)
		to, err := d.evaluate(ctx, d.pack(d.round(d.unpack(x, d.Start))))
		if err != nil || to.objective < from.objective {
			return to, err
		}
	}
	return nil, nil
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
