package solver

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Stop is the reason why a fit ended.
type Stop string

// The reasons.
const (
	Converged   Stop = "converged"
	Reached     Stop = "target reached"
	Overfitting Stop = "held-out loss rose"
	OutOfSteps  Stop = "step limit"
)

const (
	maxSteps = 400
	// A fit has converged when this many steps together gain less than this share,
	// which is less than rounding the weights loses.
	settledSteps, settledGain = 4, 2e-4
	// It stops early once the held-out loss has stood this share above its best
	// for this many steps. A smaller rise, or one over fewer rows, is chance.
	heldTolerance, patience, minHeldRows = 0.005, 6, 1000

	rowsPerParameter = 8 // in the sample for the curvature

	// Damping adds a share of each parameter's own curvature, and a constant for
	// those that have next to none. Each new factorisation needs less.
	firstDamping, minDamping = 1e-2, 1e-5
	dampingFloor             = 1e-2 // times the damping
	dampingDecay             = 10

	// The curvature changes fast at first and then hardly at all, so the steps
	// between factorisations grow.
	firstInterval, intervalGrowth = 4, 3

	memory        = 20   // steps that L-BFGS remembers
	armijoShare   = 1e-4 // of the decrease that the slope promises (Armijo's rule)
	maxBacktracks = 10
)

// secant is a step and the change of gradient over it.
type secant struct{ step, change []float64 }

// lbfgs is L-BFGS whose first guess at the curvature is a damped Gauss-Newton
// matrix. Straight after a factorisation its step is Levenberg-Marquardt's.
type lbfgs struct {
	*Problem
	cholesky *matrix
	damping  float64
	history  []secant
}

// Minimise fits the problem, and returns whole weights. Before each step it calls enough,
// which can end the fit, and can ask for the whole weights that it would then get.
func (p *Problem) Minimise(ctx context.Context, enough func(loss Loss, whole func() []Vec) bool) ([]Vec, Stop, error) {
	if len(p.Penalties) > 0 {
		if err := p.measureNoise(ctx, p.Start); err != nil {
			return nil, "", err
		}
	}
	at, err := p.evaluate(ctx, p.pack(p.Start))
	if err != nil || p.Size == 0 {
		return p.Start, Converged, err
	}
	if err := needMatrix("a fit", p.Size, 0); err != nil {
		return nil, "", err
	}
	d := lbfgs{Problem: p, cholesky: newMatrix(p.Size), damping: firstDamping}
	weights, stop, err := d.descend(ctx, at, func(weights []Vec, loss Loss) bool {
		return enough(loss, func() []Vec { return d.round(weights) })
	})
	if err != nil {
		return nil, "", err
	}
	return d.round(weights), stop, nil
}

// draft returns a lower point than the start, or nil. With very many rows for each parameter, some steps on a
// part of them find one cheaply. More steps than these would send the weights astray that are rare in that part.
func (d *lbfgs) draft(ctx context.Context, start *point) (*point, error) {
	const draftSteps = 5
	if !d.hasPart() {
		return nil, nil
	}
	part := *d.Problem
	part.Data = d.part()
	at, err := part.evaluate(ctx, start.x)
	if err != nil {
		return nil, err
	}
	drafter, steps := lbfgs{Problem: &part, cholesky: d.cholesky, damping: d.damping}, 0
	weights, _, err := drafter.descend(ctx, at, func([]Vec, Loss) bool {
		steps++
		return steps > draftSteps
	})
	if err != nil {
		return nil, err
	}
	d.Passes += (part.Passes + oneBlockIn - 1) / oneBlockIn
	if at, err = d.evaluate(ctx, d.pack(weights)); err != nil || at.objective >= start.objective {
		return nil, err
	}
	d.damping /= dampingDecay
	return at, nil
}

// descend takes steps from a point until there is a reason to stop.
func (d *lbfgs) descend(ctx context.Context, at *point, enough func([]Vec, Loss) bool) ([]Vec, Stop, error) {
	watch := earlyStop{best: at, latest: at}
	values := []float64{at.objective}
	refactorAt, interval := 0, firstInterval
	for step := range maxSteps {
		if enough(at.weights, at.loss) {
			return at.weights, Reached, nil
		}
		if step == 0 {
			drafted, err := d.draft(ctx, at)
			if err != nil {
				return nil, "", err
			}
			if drafted != nil {
				at, values, refactorAt = drafted, append(values, drafted.objective), 1
				watch.note(at, d.StopsEarly)
				continue
			}
		}
		fresh := step == refactorAt
		if fresh {
			if err := d.refactor(ctx, at, rowsPerParameter); err != nil {
				return nil, "", err
			}
			refactorAt, interval = step+interval, interval*intervalGrowth
		}
		next, err := d.lineSearch(ctx, at)
		switch {
		case err != nil:
			return nil, "", err
		case next == nil && fresh:
			return watch.outcome(Converged)
		case next == nil:
			refactorAt = step + 1
			continue
		}
		at, values = next, append(values, next.objective)
		watch.note(at, d.StopsEarly)
		past := len(values) - 1 - settledSteps
		if watch.worseFor >= patience || past >= 0 && values[past]-at.objective < settledGain*at.objective {
			return watch.outcome(Converged)
		}
	}
	return watch.outcome(OutOfSteps)
}

// earlyStop follows the held-out loss.
type earlyStop struct {
	best, latest *point
	worseFor     int // steps on end that were clearly worse than the best
}

func (e *earlyStop) note(at *point, mayStop bool) {
	e.latest = at
	if at.loss.Held.Squares < e.best.loss.Held.Squares {
		e.best = at
	}
	e.worseFor++
	if !mayStop || at.loss.Held.Rows < minHeldRows || at.loss.Held.Squares <= e.best.loss.Held.Squares*(1+heldTolerance) {
		e.worseFor = 0
	}
}

// outcome returns the latest weights, unless earlier ones were clearly better.
func (e *earlyStop) outcome(otherwise Stop) ([]Vec, Stop, error) {
	if e.worseFor > 0 {
		return e.best.weights, Overfitting, nil
	}
	return e.latest.weights, otherwise, nil
}

// refactor measures and factors the curvature at a point.
func (d *lbfgs) refactor(ctx context.Context, at *point, perParameter float64) error {
	floor := d.damping * dampingFloor
	if err := d.hessian(ctx, d.cholesky, at.weights, perParameter, floor); err != nil {
		return err
	}
	for i := range d.Size {
		*d.cholesky.at(i, i) += *d.cholesky.at(i, i)*d.damping + floor
	}
	d.addPenalties(d.cholesky)
	d.history, d.damping = nil, max(d.damping/dampingDecay, minDamping)
	return d.cholesky.factorise(ctx, d.threads())
}

// direction returns the gradient times the estimate of the inverse curvature.
func (d *lbfgs) direction(gradient []float64) []float64 {
	v := slices.Clone(gradient)
	shares := make([]float64, len(d.history))
	for i, past := range slices.Backward(d.history) {
		shares[i] = floats.Dot(past.step, v) / floats.Dot(past.step, past.change)
		floats.AddScaled(v, -shares[i], past.change)
	}
	d.cholesky.solve(v)
	for i, past := range d.history {
		floats.AddScaled(v, shares[i]-floats.Dot(past.change, v)/floats.Dot(past.step, past.change), past.step)
	}
	return v
}

// lineSearch returns a lower point, or nil if it finds none.
func (d *lbfgs) lineSearch(ctx context.Context, from *point) (*point, error) {
	uphill := d.direction(from.gradient)
	slope, length := floats.Dot(uphill, from.gradient), 1.0
	for try := 0; try < maxBacktracks && slope > 0; try++ {
		to, err := d.evaluate(ctx, floats.AddScaledTo(make([]float64, d.Size), from.x, -length, uphill))
		if err != nil {
			return nil, err
		}
		promised := slope * length
		if to.objective < from.objective-armijoShare*promised {
			d.remember(from, to)
			return to, nil
		}
		// Go to the bottom of the parabola through both values and the slope.
		const leastShrink = 0.1
		length *= max(leastShrink, promised/(2*(to.objective-from.objective+promised)))
	}
	return nil, nil
}

func (d *lbfgs) remember(from, to *point) {
	last := secant{
		floats.SubTo(make([]float64, d.Size), to.x, from.x),
		floats.SubTo(make([]float64, d.Size), to.gradient, from.gradient),
	}
	if floats.Dot(last.step, last.change) > 0 {
		d.history = append(d.history[max(0, len(d.history)+1-memory):], last)
	}
}
