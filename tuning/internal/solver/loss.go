package solver

import (
	"context"
	"math"
)

// Data is labelled rows, with the settings that turn them into a loss.
type Data struct {
	blocks       []*Block
	weights      int
	targets      [][]float32 // by block and row
	sigmoidScale float64     // of the logit, for each centipawn
	holdoutBelow uint32      // groups with keys below it are held out
	scratch      []*scratch  // by thread
	shards       [][]Vec     // partial totals, added up in order so that threads do not matter

	// Passes counts the trips over the data so far.
	Passes int
}

// Settings say how rows become a loss.
type Settings struct {
	K, Lambda, Holdout float64
	Threads            int
}

const maxShards = 64

// NewData prepares blocks whose entries index the given number of weights.
func NewData(ctx context.Context, blocks []*Block, weights int, settings Settings) (*Data, error) {
	d := &Data{
		blocks:       blocks,
		weights:      weights,
		targets:      make([][]float32, len(blocks)),
		sigmoidScale: settings.K / centipawnsPerLogit,
		holdoutBelow: uint32(settings.Holdout * math.MaxUint32),
		scratch:      make([]*scratch, settings.Threads),
		shards:       make([][]Vec, min(len(blocks), maxShards)),
	}
	for shard := range d.shards {
		d.shards[shard] = make([]Vec, weights)
	}
	return d, parallel(ctx, d.threads(), len(blocks), func(_, at int) {
		b := blocks[at]
		d.targets[at] = make([]float32, len(b.labels))
		for i, label := range b.labels {
			d.targets[at][i] = float32(d.target(label, settings.Lambda))
		}
	})
}

func (d *Data) threads() int { return len(d.scratch) }

func (d *Data) isHeldOut(label *Label) bool { return label.Group < d.holdoutBelow }

func (d *Data) target(label Label, lambda float64) float64 {
	result, score := float64(label.Result), float64(label.Score)
	switch {
	case math.IsNaN(result):
		return sigmoid(d.sigmoidScale * score)
	case lambda == 0 || math.IsNaN(score):
		return result
	}
	return (1-lambda)*result + lambda*sigmoid(d.sigmoidScale*score)
}

// worker returns a thread's scratch space.
func (d *Data) worker(n int) *scratch {
	if d.scratch[n] == nil {
		d.scratch[n] = new(scratch)
	}
	return d.scratch[n]
}

// sweep visits every block, and returns the sum of what visit adds to its totals.
func (d *Data) sweep(ctx context.Context, visit func(s *scratch, at int, totals []Vec)) ([]Vec, error) {
	d.Passes++
	err := parallel(ctx, d.threads(), len(d.shards), func(worker, shard int) {
		clear(d.shards[shard])
		for at := shard; at < len(d.blocks); at += len(d.shards) {
			visit(d.worker(worker), at, d.shards[shard])
		}
	})
	totals := make([]Vec, d.weights)
	for _, shard := range d.shards {
		for i, v := range shard {
			totals[i][MG] += v[MG]
			totals[i][EG] += v[EG]
		}
	}
	return totals, err
}

// Tally sums squared errors.
type Tally struct {
	Rows            int
	Weight, Squares float64
}

// Mean returns the weighted mean squared error, or 0 if there are no rows.
func (t Tally) Mean() float64 {
	if t.Rows == 0 {
		return 0
	}
	return t.Squares / t.Weight
}

func (t *Tally) add(other Tally) {
	t.Rows += other.Rows
	t.Weight += other.Weight
	t.Squares += other.Squares
}

// Loss is the error over the rows that are trained on, and over those held out.
type Loss struct{ Train, Held Tally }

// computeResiduals scores a block and sets its errors and gains.
func (d *Data) computeResiduals(s *scratch, at int, weights []Vec) Loss {
	b, targets := d.blocks[at], d.targets[at]
	s.score(b, weights)
	var loss Loss
	for i := range b.labels {
		label := &b.labels[i]
		weight := float64(label.Weight)
		root, expected := math.Sqrt(weight), sigmoid(d.sigmoidScale*s.scores[i])
		residual := root * (expected - float64(targets[i]))
		s.residuals[i], s.derivatives[i] = residual, root*d.sigmoidScale*expected*(1-expected)
		if d.isHeldOut(label) {
			s.derivatives[i] = 0
			loss.Held.add(Tally{1, weight, residual * residual})
		} else {
			loss.Train.add(Tally{1, weight, residual * residual})
		}
	}
	return loss
}

// Loss measures a set of weights.
func (d *Data) Loss(ctx context.Context, weights []Vec) (Loss, error) {
	loss, _, err := d.pass(ctx, weights, false)
	return loss, err
}

// ConstantLoss returns the training loss of predicting the mean label for every row.
func (d *Data) ConstantLoss() float64 {
	var weights, sum, squares float64
	for at, b := range d.blocks {
		for i := range b.labels {
			if label := &b.labels[i]; !d.isHeldOut(label) {
				weight, target := float64(label.Weight), float64(d.targets[at][i])
				weights, sum, squares = weights+weight, sum+weight*target, squares+weight*target*target
			}
		}
	}
	const roundingError = 1e-9
	if variance := squares/weights - squared(sum/weights); variance > roundingError {
		return variance
	}
	return 0
}

// pass returns the loss and, if asked, half the gradient of the squared errors trained on.
func (d *Data) pass(ctx context.Context, weights []Vec, withGradient bool) (Loss, []Vec, error) {
	losses := make([]Loss, len(d.blocks))
	gradient, err := d.sweep(ctx, func(s *scratch, at int, totals []Vec) {
		losses[at] = d.computeResiduals(s, at, weights)
		b := d.blocks[at]
		if withGradient {
			for i := range b.labels {
				s.factors[i] = s.residuals[i] * s.derivatives[i]
			}
			s.backpropagate(b)
			s.collect(b, totals, itself)
		}
	})
	var total Loss
	for _, loss := range losses {
		total.Train.add(loss.Train)
		total.Held.add(loss.Held)
	}
	return total, gradient, err
}

// Presence returns how often each weight occurs in the rows trained on. Each
// occurrence is split between middlegame and endgame by the row's phase.
func (d *Data) Presence(ctx context.Context) ([]Vec, error) {
	return d.sweep(ctx, func(s *scratch, at int, totals []Vec) {
		b := d.blocks[at]
		for i := range b.labels {
			label := &b.labels[i]
			s.factors[i] = 1
			if d.isHeldOut(label) {
				s.factors[i] = 0
			}
			for part := range parts {
				s.gradients[part][i] = Vec{float64(label.Phase), 1 - float64(label.Phase)}
			}
		}
		s.backpropagate(b)
		s.collect(b, totals, func(float64) float64 { return 1 })
	})
}

// The range in which BestK looks, and its precision as a ratio.
const (
	MinK, MaxK = 0.01, 100
	kPrecision = 1e-4
)

// BestK returns the K at which the weights predict the results trained on best.
// The data must have been prepared with a blend of 0.
func (d *Data) BestK(ctx context.Context, weights []Vec) (float64, error) {
	defer func(slope float64) { d.sigmoidScale = slope }(d.sigmoidScale)
	low, high := float64(MinK), float64(MaxK)
	for high/low > 1+kPrecision {
		k := math.Sqrt(low * high)
		d.sigmoidScale = k / centipawnsPerLogit
		slope, err := d.sweep(ctx, func(s *scratch, at int, totals []Vec) {
			d.computeResiduals(s, at, weights)
			for i, label := range d.blocks[at].labels {
				if !math.IsNaN(float64(label.Result)) {
					totals[0][0] += s.residuals[i] * s.derivatives[i] * s.scores[i]
				}
			}
		})
		if err != nil {
			return 0, err
		}
		if slope[0][0] < 0 {
			low = k
		} else {
			high = k
		}
	}
	return math.Sqrt(low * high), nil
}
