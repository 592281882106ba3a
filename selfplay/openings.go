package selfplay

import (
	"cmp"
	"context"
	"math/rand/v2"
	"sync"

	"github.com/farsight/farsight/data/openings"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/search"
)

const (
	// randomPlies is the length of a random opening. Every other one has a ply
	// more, so that each colour gets the first free move.
	randomPlies = 8
	// An opening is balanced if a search this deep finds neither side more than
	// this far ahead in material.
	screenDepth  = 6
	screenMargin = 100
)

// screeners count only material, so that the openings favour no learned weights
// and owe nothing to them.
var screeners = sync.Pool{New: func() any {
	return search.New(search.Options{Weights: eval.Material(), HashMB: 1})
}}

// Openings is a seeded sequence of openings.
type Openings struct {
	// Book is where they come from. If it is nil they are random moves,
	// screened for balance.
	Book *openings.Book
	Seed uint64
}

// At returns the opening with an index, counted from 0. It is safe for
// concurrent use, and fails only if the context ends.
func (o Openings) At(ctx context.Context, index int) (openings.Opening, error) {
	if o.Book != nil {
		return o.Book.Pick(o.Seed, index), nil
	}
	screener := screeners.Get().(*search.Engine)
	defer screeners.Put(screener)
	// A PCG's first numbers from neighbouring seeds are related, so stir them.
	stir := rand.NewPCG(o.Seed, uint64(index))
	random := rand.New(rand.NewPCG(stir.Uint64(), stir.Uint64()))
	for {
		opening := openings.Random(random, randomPlies+index%2)
		screener.Reset()
		result, err := screener.Search(ctx, opening.Game(), search.Request{Limit: search.Limit{Depth: screenDepth}})
		if err = cmp.Or(err, ctx.Err()); err != nil || max(result.Score, -result.Score) <= screenMargin {
			return opening, err
		}
	}
}
