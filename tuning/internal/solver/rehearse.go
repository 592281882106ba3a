package solver

import "context"

const (
	// rehearsalStride is how many blocks each block of a rehearsal stands for.
	rehearsalStride = 8
	// rehearsalBlocks is the least data, about two million rows, that repays a rehearsal.
	rehearsalBlocks = 512
)

// wantsRehearsal needs springs, without which rare weights run away on part of the data.
func (p *Problem) wantsRehearsal() bool {
	return len(p.blocks) >= rehearsalBlocks && len(p.Springs) > 0
}

// rehearse fits a part of the data, where steps are cheap. It returns the point
// that this leads to if that is better on the whole, held-out rows included,
// and else the given one.
func (d *descent) rehearse(ctx context.Context, from *point) (*point, error) {
	problem := *d.Problem
	problem.Data = d.thinned(rehearsalStride)
	part := descent{Problem: &problem, factor: d.factor, damping: d.damping}
	at, err := part.visit(ctx, from.x)
	if err != nil {
		return nil, err
	}
	weights, _, err := part.descend(ctx, at, func([]Vec, Loss) bool { return false })
	if err != nil {
		return nil, err
	}
	d.Passes += (part.Passes + rehearsalStride - 1) / rehearsalStride
	to, err := d.visit(ctx, d.pack(weights))
	if err != nil {
		return nil, err
	}
	if better := to.value < from.value && to.loss.held() <= from.loss.held(); !better {
		return from, nil
	}
	d.damping = part.damping
	return to, nil
}

// thinned returns one block in each stride. It shares d's working space.
func (d *Data) thinned(stride int) *Data {
	part := *d
	part.blocks, part.targets, part.Passes = nil, nil, 0
	for at := 0; at < len(d.blocks); at += stride {
		part.blocks, part.targets = append(part.blocks, d.blocks[at]), append(part.targets, d.targets[at])
	}
	return &part
}
