package solver

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// round makes the free weights whole, from the last to the first. Each first makes up, as far
// as the curvature says that it can, for the rounding of those before (Babai's nearest plane).
// Rounding each alone costs much where a term counts many squares.
func (d *lbfgs) round(weights []Vec) []Vec {
	x, owed := d.pack(weights), make([]float64, d.Size)
	for i := d.Size - 1; i >= 0; i-- {
		exact := x[i]
		if pivot := *d.cholesky.at(i, i); pivot > 0 { // it is zero before the first step
			x[i] -= owed[i] / pivot
		}
		x[i] = math.Round(x[i])
		floats.AddScaled(owed[:i], x[i]-exact, d.cholesky.left(i))
	}
	return d.unpack(x, weights)
}
