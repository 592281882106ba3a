package tuning

import (
	"context"

	"github.com/farsight/farsight/tuning/internal/solver"
)

// sizes say when a set is too large to hold as rows of counts, and how many it then holds.
type sizes struct{ mostInMemory, sample int }

// usualSizes come to 1 GB and half of that with all of Farsight's terms.
var usualSizes = sizes{mostInMemory: 1 << 21, sample: 1 << 20}

// rows is the data of a set as a fit gets it.
type rows struct {
	count  int
	blocks []*solver.Block // all rows, or a sample of the archive's
	// A large set has an archive, and the share of it that the sample is.
	archive solver.Archive
	share   float64
}

func (l *layout) isLarge(count int) bool { return count > l.sizes.mostInMemory }

// sampled returns the rows of a large set. The sample serves until the set grows.
func (l *layout) sampled(ctx context.Context, archive solver.Archive, count int) (rows, error) {
	if l.drawn.count == count {
		return l.drawn, nil
	}
	l.drawn = rows{}
	share := float64(l.sizes.sample) / float64(count)
	blocks, err := solver.Sample(ctx, archive, share, len(l.start), l.threads)
	if err == nil {
		l.drawn = rows{count, blocks, archive, share}
	}
	return l.drawn, err
}
