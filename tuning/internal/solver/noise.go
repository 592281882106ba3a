package solver

import (
	"context"
	"slices"

	"github.com/farsight/farsight/internal/sys/pool"
)

// measureNoise finds how much the gradient varies between groups, for each unit
// of curvature. For independent rows that is the mean squared error. It is many
// times more where the positions of a game share one result, and less where
// labels are search scores. It is averaged over the classes, so that weights
// with large counts do not decide it alone.
func (p *Problem) measureNoise(ctx context.Context, weights []Vec) error {
	const (
		maxBlocks  = 16
		trusted    = 4e-4 // the curvature, about a thousand rows', at which a class counts half
		leastNoise = 1e-3
	)
	classes := slices.Max(p.Classes) + 1
	tallies := make([][]noiseTally, min(maxBlocks, p.chunks()))
	err := pool.Each(ctx, p.threads(), pool.Numbers(len(tallies)), func(_ context.Context, worker, task int) error {
		tallies[task] = make([]noiseTally, classes)
		blocks, err := p.open(worker, task*p.chunks()/len(tallies), everyRow)
		for _, b := range blocks {
			p.tallyNoise(p.worker(worker), b, weights, tallies[task])
		}
		return err
	})
	if err != nil {
		return err
	}
	usual := noiseTally{hessian: covarianceFloor}
	for class := range classes {
		var t noiseTally
		for _, tally := range tallies {
			t.variance += tally[class].variance
			t.hessian += tally[class].hessian
		}
		usual.variance += t.variance / (t.hessian + trusted)
		usual.hessian += t.hessian / (t.hessian + trusted)
	}
	p.noise = max(leastNoise, usual.variance/usual.hessian)
	return nil
}

type noiseTally struct{ variance, hessian float64 }

func (p *Problem) tallyNoise(s *scratch, b labelledBlock, weights []Vec, tallies []noiseTally) {
	p.computeResiduals(s, b, weights)
	rows, gradient := cursor{block: b.Block}, make([]Vec, p.weights)
	var partials []partial
	first := 0 // the first partial of the current row; those before it are of its group too
	for i, label := range b.labels {
		partials = rows.appendRow(partials, s, i, s.derivatives[i])
		for _, part := range partials[first:] {
			mg, eg := float64(part.gradient[MG]), float64(part.gradient[EG])
			gradient[part.index][MG] += mg * s.residuals[i]
			gradient[part.index][EG] += eg * s.residuals[i]
			tallies[p.Classes[part.index]].hessian += mg*mg + eg*eg
		}
		if i+1 == len(b.labels) || b.labels[i+1].Group != label.Group {
			for _, part := range partials {
				sum := &gradient[part.index]
				tallies[p.Classes[part.index]].variance += squared(sum[MG]) + squared(sum[EG])
				*sum = Vec{}
			}
			partials = partials[:0]
		}
		first = len(partials)
	}
}
