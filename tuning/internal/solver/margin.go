package solver

import (
	"context"
	"maps"
	"math"
	"slices"
)

// HeldError returns the standard error of the held-out loss, with each group as
// one observation. It is NaN for fewer than two groups.
func (d *Data) HeldError(ctx context.Context, weights []Vec) (float64, error) {
	groups, err := d.heldGroups(ctx, weights)
	return clusteredError(groups), err
}

// HeldDifferenceError is HeldError for the difference between the losses of two sets of
// weights. It is far smaller, since both meet the same groups.
func (d *Data) HeldDifferenceError(ctx context.Context, a, b []Vec) (float64, error) {
	groups, err := d.heldGroups(ctx, a)
	if err != nil {
		return 0, err
	}
	others, err := d.heldGroups(ctx, b)
	for key, other := range others {
		group := groups[key]
		group.Squares -= other.Squares
		groups[key] = group
	}
	return clusteredError(groups), err
}

func (d *Data) heldGroups(ctx context.Context, weights []Vec) (map[uint32]Tally, error) {
	groups := map[uint32]Tally{}
	return groups, d.inOrder(ctx, weights, d.isHeldOut, func(s *scratch, b *Block) {
		for i := range b.labels {
			if label := &b.labels[i]; d.isHeldOut(label) {
				group := groups[label.Group]
				group.add(Tally{1, d.weightOf(label), s.residuals[i] * s.residuals[i]})
				groups[label.Group] = group
			}
		}
	})
}

func clusteredError(groups map[uint32]Tally) float64 {
	if len(groups) < 2 {
		return math.NaN()
	}
	keys, total := slices.Sorted(maps.Keys(groups)), Tally{}
	for _, key := range keys {
		total.add(groups[key])
	}
	n, spread := float64(len(groups)), 0.0
	for _, key := range keys {
		excess := groups[key].Squares - total.Mean()*groups[key].Weight
		spread += excess * excess
	}
	return math.Sqrt(spread*n/(n-1)) / total.Weight
}
