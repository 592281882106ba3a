package solver

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/farsight/farsight/internal/sys/pool"
)

// An Archive holds more rows than would fit in memory as blocks, and makes them anew for each pass.
type Archive interface {
	// Chunks returns the number of runs of rows, each of at most BlockRows.
	Chunks() int
	// Read adds those rows of a chunk that keep chooses to a builder. It asks of each row once, in
	// order. Calls for different workers, which are numbered from 0, may run at the same time.
	Read(worker, chunk int, keep func(*Label) bool, to *Builder) error
}

func everyRow(*Label) bool { return true }

// Sample draws a share of an archive's rows at random. It takes single rows and not
// whole chunks, since neighbours come from one game and say much the same.
func Sample(ctx context.Context, archive Archive, share float64, weights, threads int) ([]*Block, error) {
	const blocksATask = 4
	chunksATask := int(blocksATask / share * 0.98) // so that the last block seldom spills over
	drawn := make([][]*Block, (archive.Chunks()+chunksATask-1)/chunksATask)
	err := pool.Each(ctx, threads, pool.Numbers(len(drawn)), func(_ context.Context, worker, task int) error {
		to, random := NewBuilder(weights), rand.New(rand.NewPCG(uint64(task), 1))
		for chunk := task * chunksATask; chunk < min((task+1)*chunksATask, archive.Chunks()); chunk++ {
			if err := archive.Read(worker, chunk, func(*Label) bool { return random.Float64() < share }, to); err != nil {
				return err
			}
		}
		drawn[task] = to.Flush()
		return nil
	})
	return slices.Concat(drawn...), err
}

// archived is what data knows of the rows that are not in memory.
type archived struct {
	Archive
	builders []*Builder // by thread
	share    float64    // of the rows that the sample has
	diagonal []Vec      // of the curvature over all rows, once they are surveyed
	progress func(share float64)
}

// Whole returns the data of an archive, of whose rows d holds a share as its sample.
// Progress hears how far each pass has come.
func (d *Data) Whole(archive Archive, share float64, progress func(share float64)) *Data {
	whole := *d
	whole.archive = &archived{Archive: archive, builders: make([]*Builder, d.threads()), share: share, progress: progress}
	return &whole
}

// IsArchived reports whether only a sample of the rows is in memory.
func (d *Data) IsArchived() bool { return d.archive != nil }

// InMemory returns the rows that are in memory. It shares d's working space.
func (d *Data) InMemory() *Data {
	sample := *d
	sample.archive = nil
	return &sample
}

// A part is one block in so many of those in memory.
const oneBlockIn = 8

// hasPart reports whether a part has enough rows for rough work. With fewer, too many weights are rare in it.
func (p *Problem) hasPart() bool {
	const fewestBlocks, fewestRowsPerParameter = 16, 100
	blocks := len(p.blocks) / oneBlockIn
	return blocks >= fewestBlocks && blocks*BlockRows >= fewestRowsPerParameter*p.Size
}

// part shares d's working space, and counts its passes for itself.
func (d *Data) part() *Data {
	part := d.InMemory()
	part.blocks, part.Passes = nil, 0
	for i := 0; i < len(d.blocks); i += oneBlockIn {
		part.blocks = append(part.blocks, d.blocks[i])
	}
	part.shards = d.shards[:min(len(d.shards), len(part.blocks))]
	return part
}

// chunks returns into how many parts the rows fall.
func (d *Data) chunks() int {
	if d.archive != nil {
		return d.archive.Chunks()
	}
	return len(d.blocks)
}

// open returns the blocks of a chunk. It may leave out the rows that are not wanted.
func (d *Data) open(worker, chunk int, wanted func(*Label) bool) ([]labelledBlock, error) {
	a := d.archive
	if a == nil {
		return d.blocks[chunk : chunk+1], nil
	}
	if a.builders[worker] == nil {
		a.builders[worker] = NewBuilder(d.weights)
	}
	err := a.Read(worker, chunk, wanted, a.builders[worker])
	var blocks []labelledBlock
	for _, b := range a.builders[worker].Flush() {
		blocks = append(blocks, d.label(b))
	}
	return blocks, err
}

// inOrder scores the blocks one after another, and visits each. Other threads open the next ones meanwhile.
func (d *Data) inOrder(ctx context.Context, weights []Vec, wanted func(*Label) bool, visit func(*scratch, *Block)) error {
	s := d.worker(0)
	return pool.InOrder(ctx, d.threads(), pool.Numbers(d.chunks()), func(_ context.Context, worker, chunk int) ([]labelledBlock, error) {
		return d.open(worker, chunk, wanted)
	}, func(blocks []labelledBlock) error {
		for _, b := range blocks {
			d.computeResiduals(s, b, weights)
			visit(s, b.Block)
		}
		return nil
	})
}
