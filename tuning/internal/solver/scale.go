package solver

import (
	"context"
	"math"
)

// MatchScale changes the K of the weights' scores, but not that of the labels, to
// the one at which the weights predict the labels best, and returns it. A fit then
// has no reason to stretch or shrink them all. Weights that predict nothing keep their K.
func (d *Data) MatchScale(ctx context.Context, weights []Vec) (float64, error) {
	const mostSteps, settled, longestStep = 8, 0.002, 1.0
	given := d.sigmoidScale
	for range mostSteps { // Gauss-Newton on the logarithm of K
		sums, err := d.sweep(ctx, func(s *scratch, _ int, b labelledBlock, totals []Vec) {
			d.computeResiduals(s, b, weights)
			for i := range b.labels {
				slope := s.derivatives[i] * s.scores[i]
				totals[0][0] += slope * s.residuals[i]
				totals[0][1] += slope * slope
			}
		})
		if err != nil || sums[0][1] == 0 {
			return d.sigmoidScale * centipawnsPerLogit, err
		}
		step := min(max(-sums[0][0]/sums[0][1], -longestStep), longestStep)
		d.sigmoidScale *= math.Exp(step)
		if math.Abs(step) < settled {
			break
		}
	}
	const mostFactor, digits = 20, 1000
	if d.sigmoidScale < given/mostFactor || d.sigmoidScale > given*mostFactor {
		d.sigmoidScale = given
	}
	k := math.Round(d.sigmoidScale*centipawnsPerLogit*digits) / digits
	d.sigmoidScale = k / centipawnsPerLogit
	return k, nil
}
