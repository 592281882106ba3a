// Package stats has the small statistics that several features share.
package stats

import "gonum.org/v1/gonum/floats"

// Z95 is how many standard errors a 95% interval reaches to each side.
const Z95 = 1.959964

// ClusteredRatio returns Σ counts / Σ sizes and its variance, taking each pair
// of a count and a size for one independent draw.
func ClusteredRatio(counts, sizes []float64) (ratio, variance float64) {
	total, clusters := floats.Sum(sizes), float64(len(sizes))
	if total == 0 {
		return 0, 0
	}
	ratio = floats.Sum(counts) / total
	for i := range sizes {
		residual := (counts[i] - ratio*sizes[i]) / total
		variance += residual * residual
	}
	return ratio, variance * clusters / max(clusters-1, 1)
}
