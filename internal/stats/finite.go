package stats

import "math"

// FiniteOrNil returns nil, which JSON writes as null, unless x is finite.
func FiniteOrNil(x float64) *float64 {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return nil
	}
	return &x
}
