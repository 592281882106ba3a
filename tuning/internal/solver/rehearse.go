package solver

import "context"

const (
	// warmStartStride is how many blocks each block of a rehearsal stands for.
	warmStartStride = 8
	// warmStartBlocks is the least data, about two million rows, that repays a rehearsal.
	warmStartBlocks = 512
)

// wantsWarmStart needs springs, without which rare weights run away on part of the data.
func (p *Problem) wantsWarmStart() bool {
	return len(p.blocks) >= warmStartBlocks && len(p.Penalties) > 0
}

// warmStart fits a part of the data, where steps are cheap. It returns the point
// that this leads to if that is better on the whole, held-out rows included,
// and else the given one.
func (d *lbfgs) warmStart(ctx context.Context, from *point) (*point, error) {
	problem := *d.Problem
	problem.Data = d.subsample(warmStartStride)
	part := lbfgs{Problem: &problem, cholesky: d.cholesky, damping: d.damping}
	at, err := part.evaluate(ctx, from.x)
	if err != nil {
		return nil, err
	}
	weights, _, err := part.descend(ctx, at, func([]Vec, Loss) bool { return false })
	if err != nil {
		return nil, err
	}
	d.Passes += (part.Passes + warmStartStride - 1) / warmStartStride
	to, err := d.evaluate(ctx, d.pack(weights))
	if err != nil {
		return nil, err
	}
	if better := to.objective < from.objective && to.loss.Held.Squares <= from.loss.Held.Squares; !better {
		return from, nil
	}
	d.damping = part.damping
	return to, nil
}

// subsample returns one block in each stride. It shares d's working space.
func (d *Data) subsample(stride int) *Data {
	part := *d
	part.blocks, part.targets, part.Passes = nil, nil, 0
	for at := 0; at < len(d.blocks); at += stride {
		part.blocks, part.targets = append(part.blocks, d.blocks[at]), append(part.targets, d.targets[at])
	}
	return &part
}
