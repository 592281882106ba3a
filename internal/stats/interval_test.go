package stats

import (
	"math"
	"testing"
)

func TestEndsAreWilsons(t *testing.T) {
	const z = 1.96
	for _, c := range [][2]float64{{0, 30}, {1, 30}, {5, 206}, {15, 30}, {300, 5000}, {29, 30}, {30, 30}} {
		count, n := c[0], c[1]
		centre, half := (count+z*z/2)/(n+z*z)*perMille, z/(n+z*z)*math.Sqrt(count*(n-count)/n+z*z/4)*perMille
		if low, high := RateInterval(count/n*perMille, half); math.Abs(low-(centre-half)) > 1e-6 || math.Abs(high-(centre+half)) > 1e-6 {
			t.Errorf("%v of %v: %v to %v, want %v ± %v", count, n, low, high, centre, half)
		}
	}
}
