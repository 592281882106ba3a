package horizon

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/farsight/farsight/internal/stats"
)

const (
	z95      = stats.Z95
	perMille = 1000
)

// Frequency is a count, and its rate per 1,000 with a 95% interval. The interval
// allows for positions of one game being alike.
type Frequency struct {
	Count int     `json:"count"`
	Rate  float64 `json:"rate"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// Comparison is a paired test of two subjects' blunders on the same positions.
type Comparison struct {
	// Subject and Base are indexes of subjects.
	Subject int `json:"subject"`
	Base    int `json:"base"`
	// Difference is Subject's rate less Base's, and Error half its 95% interval.
	Difference float64 `json:"difference"`
	Error      float64 `json:"error"`
	// P is the two-sided chance of so large a difference between equals.
	P float64 `json:"p"`
	// Ratio is Subject's rate over Base's, with its 95% interval. All three are
	// zero if either made no blunder.
	Ratio     float64 `json:"ratio"`
	RatioLow  float64 `json:"ratio_low"`
	RatioHigh float64 `json:"ratio_high"`
	// LossRatio is the same for their mean losses, which vary far less.
	LossRatio     float64 `json:"loss_ratio"`
	LossRatioLow  float64 `json:"loss_ratio_low"`
	LossRatioHigh float64 `json:"loss_ratio_high"`
}

// frequency gives Wilson's interval, for the number of independent positions
// that would have the same variance.
func frequency(counts, sizes []float64) Frequency {
	n := floats.Sum(sizes)
	if n == 0 {
		return Frequency{High: perMille}
	}
	p, variance := stats.ClusteredRatio(counts, sizes)
	if variance > 0 {
		n = min(n, p*(1-p)/variance)
	}
	pull := z95 * z95 / n
	centre := (p + pull/2) / (1 + pull)
	half := z95 * math.Sqrt(p*(1-p)/n+pull/(4*n)) / (1 + pull)
	return Frequency{int(floats.Sum(counts)), p * perMille, max(centre-half, 0) * perMille, min(centre+half, 1) * perMille}
}

// compare is McNemar's test, with whole games in place of single positions.
func compare(subject, base, sizes []float64) Comparison {
	differences := floats.SubTo(make([]float64, len(sizes)), subject, base)
	difference, variance := stats.ClusteredRatio(differences, sizes)
	c := Comparison{Difference: difference * perMille, Error: z95 * math.Sqrt(variance) * perMille, P: 1}
	if spread := floats.Norm(differences, 2); spread > 0 {
		c.P = math.Erfc(math.Abs(floats.Sum(differences)) / spread / math.Sqrt2)
	}
	c.Ratio, c.RatioLow, c.RatioHigh = pairedRatio(subject, base)
	return c
}

// pairedRatio returns the ratio of two sums over the same games with its 95% interval, or zeros if either sum is.
func pairedRatio(subject, base []float64) (ratio, low, high float64) {
	ratio, variance := stats.ClusteredRatio(subject, base)
	if ratio <= 0 {
		return 0, 0, 0
	}
	factor := math.Exp(z95 * math.Sqrt(variance) / ratio)
	return ratio, ratio / factor, ratio * factor
}

func one(b bool) float64 {
	if b {
		return 1
	}
	return 0
}
