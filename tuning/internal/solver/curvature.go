package solver

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
)

// partial is the slope of one error in the two halves of one weight.
type partial struct {
	index    int32
	gradient [2]float32
}

// jacobian holds the partials of some errors, one error after another.
type jacobian struct {
	partials []partial
	ends     []int32
}

// cursor walks through the rows of a block in order.
type cursor struct {
	block   *Block
	row     int
	offsets [parts]int
}

// appendRow appends the partials of a row that the cursor has not passed, times a factor.
func (c *cursor) appendRow(to []partial, s *scratch, row int, factor float64) []partial {
	for part, rows := range c.block.parts {
		if rows.codes == nil {
			continue
		}
		for _, length := range rows.lengths[c.row:row] {
			c.offsets[part] += int(length)
		}
		mg, eg := float32(factor*s.gradients[part][row][MG]), float32(factor*s.gradients[part][row][EG])
		if mg == 0 && eg == 0 {
			continue
		}
		for _, code := range rows.codes[c.offsets[part]:][:rows.lengths[row]] {
			entry := c.block.dictionary[code]
			if code >= unroll {
				to = append(to, partial{entry.Index, [2]float32{mg * entry.N, eg * entry.N}})
			}
		}
	}
	c.row = row
	return to
}

// hessianDiagonal returns the exact Gauss-Newton curvature in each half of each weight alone.
func (d *Data) hessianDiagonal(ctx context.Context, weights []Vec) ([]Vec, error) {
	return d.sweep(ctx, func(s *scratch, _ int, b labelledBlock, totals []Vec) {
		d.computeResiduals(s, b, weights)
		s.addDiagonal(b.Block, totals)
	})
}

// addDiagonal adds that of a block whose residuals are known, and spoils its slopes.
func (s *scratch) addDiagonal(b *Block, totals []Vec) {
	for i := range b.labels {
		s.factors[i] = squared(s.derivatives[i])
	}
	for part, rows := range b.parts {
		for i := range rows.lengths {
			slope := &s.gradients[part][i]
			slope[MG], slope[EG] = squared(slope[MG]), squared(slope[EG])
		}
	}
	s.backpropagate(b)
	s.collect(b, totals, squared)
}

// sampler draws each error with a chance that follows its share of the
// curvature of the weights in it. So a rare weight has all its rows drawn,
// where a uniform sample would miss it and the step would overshoot.
type sampler struct {
	*Data
	weights []Vec
	rarity  []Vec // rows wanted for each parameter, over its curvature
}

// probabilities sets the factors of a block that has been compared to each row's chance.
func (m *sampler) probabilities(s *scratch, b *Block) {
	for code, entry := range b.dictionary {
		n, rarity := squared(float64(entry.N)), m.rarity[entry.Index]
		s.table[code] = Vec{n * rarity[MG], n * rarity[EG]}
	}
	clear(s.factors[:])
	var sums [BlockRows]Vec
	for part, rows := range b.parts {
		gather(rows.codes, rows.lengths, &s.table, sums[:])
		for i := range rows.lengths {
			slope := &s.gradients[part][i]
			s.factors[i] += squared(s.derivatives[i]) * (sums[i][MG]*squared(slope[MG]) + sums[i][EG]*squared(slope[EG]))
		}
	}
}

// draw samples a block, scaling each error so that the curvature is unbiased.
func (m *sampler) draw(s *scratch, at int, j *jacobian) {
	b := m.blocks[at].Block
	m.computeResiduals(s, m.blocks[at], m.weights)
	m.probabilities(s, b)
	j.partials, j.ends = j.partials[:0], j.ends[:0]
	rows := cursor{block: b}
	// Drawing whenever the chances add up to one spreads the sample over the games.
	due := rand.New(rand.NewPCG(uint64(at), 0)).Float64()
	for i := range b.labels {
		probability := min(1, s.factors[i])
		due += probability
		if due < 1 {
			continue
		}
		due--
		j.partials = rows.appendRow(j.partials, s, i, s.derivatives[i]/math.Sqrt(probability))
		j.ends = append(j.ends, int32(len(j.partials)))
	}
}

// hessian sets m to the Gauss-Newton curvature of the squared errors, from a
// sample of about perParameter rows for each parameter. Curvature below floor
// is taken not to matter.
func (p *Problem) hessian(ctx context.Context, m *matrix, weights []Vec, perParameter, floor float64) error {
	if p.IsArchived() {
		return p.archivedHessian(ctx, m, weights, perParameter, floor)
	}
	// The diagonal only sets the chances, so a part of many rows will do. A weight that it misses has all its rows drawn.
	part, share := p.Data, 1.0
	if p.hasPart() {
		part, share = p.part(), 1.0/oneBlockIn
	}
	diagonal, err := part.hessianDiagonal(ctx, weights)
	if err != nil {
		return err
	}
	draws := sampler{p.Data, weights, make([]Vec, p.weights)}
	p.eachFree(func(weight, half, _ int) {
		draws.rarity[weight][half] = perParameter / (diagonal[weight][half]/share + floor)
	})

	p.Passes++
	clear(m.data)
	const blocksAtOnce, partialsAtOnce = 16, 1 << 19
	var drawn [blocksAtOnce]jacobian
	var sample jacobian
	var index columns
	for first := 0; first < len(p.blocks); first += blocksAtOnce {
		count := min(blocksAtOnce, len(p.blocks)-first)
		err := parallel(ctx, p.threads(), count, func(worker, i int) { draws.draw(p.worker(worker), first+i, &drawn[i]) })
		for i := 0; i < count && err == nil; i++ {
			for _, end := range drawn[i].ends {
				sample.ends = append(sample.ends, end+int32(len(sample.partials)))
			}
			sample.partials = append(sample.partials, drawn[i].partials...)
			if len(sample.partials) >= partialsAtOnce || first+i == len(p.blocks)-1 {
				index.build(&sample, p.weights)
				err = p.accumulate(ctx, m, &sample, &index)
				sample = jacobian{sample.partials[:0], sample.ends[:0]}
			}
		}
		if err != nil {
			return err
		}
	}
	m.addTranspose()
	return nil
}

// columns lists, for each weight, the tails of the errors that begin at a partial of it.
type columns struct {
	starts []int32
	tails  [][2]int32
}

func (c *columns) build(j *jacobian, weights int) {
	c.starts = make([]int32, weights+2)
	for _, p := range j.partials {
		c.starts[p.index+2]++
	}
	for i := range weights + 1 {
		c.starts[i+1] += c.starts[i]
	}
	c.tails = slices.Grow(c.tails[:0], len(j.partials))[:len(j.partials)]
	at := int32(0)
	for _, end := range j.ends {
		for ; at < end; at++ {
			next := &c.starts[j.partials[at].index+1]
			c.tails[*next] = [2]int32{at, end}
			*next++
		}
	}
}

// accumulate adds the product of each partial with the later ones of its error,
// and half of that with itself, to its own rows of m. Going weight by weight
// keeps those rows in the cache and gives each to one thread.
func (p *Problem) accumulate(ctx context.Context, m *matrix, j *jacobian, c *columns) error {
	buffers := make([][][2]Vec, p.threads())
	return parallel(ctx, p.threads(), p.weights, func(worker, weight int) {
		tails := c.tails[c.starts[weight]:c.starts[weight+1]]
		if len(tails) == 0 || p.Parameters[weight] == [2]int{Fixed, Fixed} {
			return
		}
		if buffers[worker] == nil {
			buffers[worker] = make([][2]Vec, p.weights)
		}
		cells := buffers[worker]
		clear(cells)
		for _, tail := range tails {
			partials := j.partials[tail[0]:tail[1]]
			own := partials[0].gradient
			outer(cells, [2]float32{own[MG] / 2, own[EG] / 2}, partials[:1])
			outer(cells, own, partials[1:])
		}
		for half, parameter := range p.Parameters[weight] {
			if parameter != Fixed {
				p.addCells(m.data[parameter*m.stride:], cells, half)
			}
		}
	})
}

func (p *Problem) addCells(row []float64, cells [][2]Vec, half int) {
	for i := range cells {
		cell := &cells[i][half]
		if cell[MG] == 0 && cell[EG] == 0 {
			continue
		}
		for other, parameter := range &p.Parameters[i] {
			if parameter != Fixed {
				row[parameter] += cell[other]
			}
		}
	}
}

// addTranspose adds the upper triangle to the lower, and doubles the diagonal.
func (m *matrix) addTranspose() {
	for first := 0; first < m.n; first += panel {
		for i := first; i < m.n; i++ {
			for j := first; j <= min(i, first+panel-1); j++ {
				m.data[i*m.stride+j] += m.data[j*m.stride+i]
			}
		}
	}
}
