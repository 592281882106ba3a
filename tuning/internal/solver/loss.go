package solver

import (
	"cmp"
	"context"
	"math"

	"github.com/farsight/farsight/internal/sys/pool"
)

// Data is labelled rows, with the settings that turn them into a loss.
type Data struct {
	blocks       []labelledBlock
	archive      *archived // nil unless the blocks are only a sample
	weights      int
	labelScale   float64 // of the logit, for each centipawn of a label's score
	sigmoidScale float64 // likewise for the weights' scores
	lambda       float64
	balance      [phaseBands]float64 // the factors of the rows' weights
	holdoutBelow uint32              // groups with keys below it are held out
	scratch      []*scratch          // by thread
	shards       [][]Vec             // partial totals, added up in order so that threads do not matter

	// Passes counts the trips over the data so far.
	Passes int
}

// A labelledBlock is a block with what each of its rows should predict.
type labelledBlock struct {
	*Block
	targets []float32
}

// Settings say how rows become a loss.
type Settings struct {
	K, Lambda, Holdout float64
	// BalancePhases weighs the rows so that all phases count alike.
	BalancePhases bool
	Threads       int
}

const maxShards = 64

// NewData prepares blocks whose entries index the given number of weights.
func NewData(ctx context.Context, blocks []*Block, weights int, settings Settings) (*Data, error) {
	d := &Data{
		blocks:       make([]labelledBlock, len(blocks)),
		weights:      weights,
		labelScale:   settings.K / centipawnsPerLogit,
		sigmoidScale: settings.K / centipawnsPerLogit,
		lambda:       settings.Lambda,
		balance:      [phaseBands]float64{1, 1, 1, 1, 1},
		holdoutBelow: uint32(settings.Holdout * math.MaxUint32),
		scratch:      make([]*scratch, settings.Threads),
		shards:       newShards(min(len(blocks), maxShards), weights),
	}
	if settings.BalancePhases {
		d.balance = balanceOf(blocks)
	}
	return d, parallel(ctx, d.threads(), len(blocks), func(_, at int) { d.blocks[at] = d.label(blocks[at]) })
}

func newShards(count, size int) [][]Vec {
	shards := make([][]Vec, max(count, 1))
	for shard := range shards {
		shards[shard] = make([]Vec, size)
	}
	return shards
}

func (d *Data) label(b *Block) labelledBlock {
	targets := make([]float32, len(b.labels))
	for i, label := range b.labels {
		targets[i] = float32(d.target(label))
	}
	return labelledBlock{b, targets}
}

func (d *Data) threads() int { return len(d.scratch) }

func (d *Data) isHeldOut(label *Label) bool { return label.Group < d.holdoutBelow }

func (d *Data) target(label Label) float64 {
	result, score := float64(label.Result), float64(label.Score)
	switch {
	case math.IsNaN(result):
		return sigmoid(d.labelScale * score)
	case d.lambda == 0 || math.IsNaN(score):
		return result
	}
	return (1-d.lambda)*result + d.lambda*sigmoid(d.labelScale*score)
}

// worker returns a thread's scratch space.
func (d *Data) worker(n int) *scratch {
	if d.scratch[n] == nil {
		d.scratch[n] = new(scratch)
	}
	return d.scratch[n]
}

// sweep visits every block, and returns the sum of what visit adds to its totals.
func (d *Data) sweep(ctx context.Context, visit func(s *scratch, chunk int, b labelledBlock, totals []Vec)) ([]Vec, error) {
	d.Passes++
	err := pool.InOrder(ctx, min(d.threads(), len(d.shards)), pool.Numbers(len(d.shards)), func(ctx context.Context, worker, shard int) (int, error) {
		clear(d.shards[shard])
		for chunk := shard; chunk < d.chunks(); chunk += len(d.shards) {
			blocks, err := d.open(worker, chunk, everyRow)
			if err := cmp.Or(err, ctx.Err()); err != nil {
				return 0, err
			}
			for _, b := range blocks {
				visit(d.worker(worker), chunk, b, d.shards[shard])
			}
		}
		return shard, nil
	}, func(shard int) error {
		if d.archive != nil {
			d.archive.progress(float64(shard+1) / float64(len(d.shards)))
		}
		return nil
	})
	totals := make([]Vec, len(d.shards[0]))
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

func (l *Loss) add(other Loss) {
	l.Train.add(other.Train)
	l.Held.add(other.Held)
}

func sum(losses []Loss) (total Loss) {
	for _, loss := range losses {
		total.add(loss)
	}
	return total
}

// computeResiduals scores a block and sets its errors and gains.
func (d *Data) computeResiduals(s *scratch, b labelledBlock, weights []Vec) Loss {
	s.score(b.Block, weights)
	var loss Loss
	for i := range b.labels {
		label := &b.labels[i]
		weight := d.weightOf(label)
		root, expected := math.Sqrt(weight), sigmoid(d.sigmoidScale*s.scores[i])
		residual := root * (expected - float64(b.targets[i]))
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

// ConstantLoss returns the training loss of predicting the mean label for every row in memory.
func (d *Data) ConstantLoss() float64 {
	var weights, total, squares float64
	for _, b := range d.blocks {
		for i := range b.labels {
			if label := &b.labels[i]; !d.isHeldOut(label) {
				weight, target := d.weightOf(label), float64(b.targets[i])
				weights, total, squares = weights+weight, total+weight*target, squares+weight*target*target
			}
		}
	}
	const roundingError = 1e-9
	if variance := squares/weights - squared(total/weights); variance > roundingError {
		return variance
	}
	return 0
}

// pass returns the loss and, if asked, half the gradient of the squared errors trained on.
func (d *Data) pass(ctx context.Context, weights []Vec, withGradient bool) (Loss, []Vec, error) {
	losses := make([]Loss, d.chunks())
	gradient, err := d.sweep(ctx, func(s *scratch, chunk int, b labelledBlock, totals []Vec) {
		losses[chunk].add(d.computeResiduals(s, b, weights))
		if withGradient {
			s.addGradient(b.Block, totals)
		}
	})
	return sum(losses), gradient, err
}

// addGradient adds that of a block whose residuals are known.
func (s *scratch) addGradient(b *Block, totals []Vec) {
	for i := range b.labels {
		s.factors[i] = s.residuals[i] * s.derivatives[i]
	}
	s.backpropagate(b)
	s.collect(b, totals, itself)
}

// Presence returns how often each weight occurs in the rows trained on. Each
// occurrence is split between middlegame and endgame by the row's phase.
func (d *Data) Presence(ctx context.Context) ([]Vec, error) {
	return d.sweep(ctx, func(s *scratch, _ int, b labelledBlock, totals []Vec) { d.addPresence(s, b.Block, totals) })
}

func (d *Data) addPresence(s *scratch, b *Block, totals []Vec) {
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
		slope, err := d.sweep(ctx, func(s *scratch, _ int, b labelledBlock, totals []Vec) {
			d.computeResiduals(s, b, weights)
			for i, label := range b.labels {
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
