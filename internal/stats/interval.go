// A blunder rate is stored with only half the width of
// its 95% interval. That interval is Wilson's, which is not centred on the rate:
// written with ±, a low rate would seem to reach below zero.

package stats

import (
	"fmt"
	"math"
)

const perMille = 1000

// RateInterval returns the interval of a rate per 1,000 from half its width.
func RateInterval(rate, margin float64) (low, high float64) {
	p, width := rate/perMille, 2*margin/perMille
	// The odds of the two ends multiply to the square of the rate's, which is a quadratic in the low end.
	a, b, c := 1-2*p, width*(1-p)*(1-p)+(2-width)*p*p, p*p*(1-width)
	if c > 0 {
		low = 2 * c / (b + math.Sqrt(max(b*b+4*a*c, 0)))
	}
	return low * perMille, (low + width) * perMille
}

// FormatRate writes a rate per 1,000 with its interval, as "24 (8-60)".
func FormatRate(rate, margin float64) string {
	low, high := RateInterval(rate, margin)
	return fmt.Sprintf("%.0f (%.0f-%.0f)", rate, low, high)
}
