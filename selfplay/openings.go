package selfplay

import (
	"context"
	"math/rand/v2"
	"sync"

	"github.com/farsight/farsight/board"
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
	// screenTries is far more than a sound position needs.
	screenTries = 200
	// unusedTries allows for as many earlier runs with the same seed and player.
	unusedTries = 1000
)

// screeners count only material, so that the openings favour no learned weights
// and owe nothing to them.
var screeners = sync.Pool{New: func() any {
	return search.New(search.Options{Weights: eval.Material(), HashMB: 1})
}}

// Openings is a seeded sequence of openings, in which none comes twice: once a book is
// used up, its openings go on with a few random moves.
type Openings struct {
	// Book is where they come from. If it is nil they are random moves,
	// screened for balance.
	Book *openings.Book
	Seed uint64

	// used, if set, tells the openings that were played before this sequence began.
	used  func(openings.Opening) bool
	fixed *openings.Opening
}

// FixedOpening returns the sequence that has the same opening at every index.
func FixedOpening(opening openings.Opening) Openings { return Openings{fixed: &opening} }

// FollowsFromSeed reports whether the seed alone gives the sequence, on any machine.
func (o Openings) FollowsFromSeed() bool { return o.Book == nil && o.used == nil && o.fixed == nil }

// Without returns the sequence in which each opening that has been used is varied until it is new.
func (o Openings) Without(used func(openings.Opening) bool) Openings {
	o.used = used
	return o
}

// Split returns two sequences that share no opening: one for the games that choose
// a change, and one for those that confirm it. Each takes half of a book.
func (o Openings) Split() (choosing, confirming Openings) {
	choosing, confirming = o, o
	confirming.Seed = ^o.Seed
	if o.Book == nil {
		return choosing, confirming
	}
	choosing.Book, confirming.Book = o.Book.Halves()
	if confirming.Book.Len() == 0 {
		only := o.Book.Pick(0, 0)
		confirming.Book = o.Book
		confirming.used = func(opening openings.Opening) bool { return len(opening.Moves) == len(only.Moves) }
	}
	return choosing, confirming
}

// At returns the opening with an index, counted from 0. It is safe for
// concurrent use, and fails only if the context ends.
func (o Openings) At(ctx context.Context, index int) (openings.Opening, error) {
	if o.fixed != nil {
		return *o.fixed, nil
	}
	uses := 0
	if o.Book != nil {
		uses = index / o.Book.Len()
	}
	opening, err := o.vary(ctx, index, o.Seed, o.pliesAfter(uses))
	for try := 1; try <= unusedTries && err == nil && o.used != nil && o.used(opening); try++ {
		opening, err = o.vary(ctx, index, rand.NewPCG(o.Seed, uint64(try)).Uint64(), o.pliesAfter(uses+try))
	}
	return opening, err
}

// pliesAfter returns how many random plies make an opening new that has been used so
// many times. They are few, to keep the book's character, and grow with the variants needed.
func (o Openings) pliesAfter(uses int) int {
	switch {
	case o.Book == nil || uses >= 100:
		return randomPlies
	case uses >= 10:
		return 6
	case uses >= 1:
		return 4
	}
	return 0
}

// Varied is like At, but plays random plies after the book's opening too, and one
// more for an odd index. They leave the balance of material about as it was. If no
// such plies turn up, or none are asked for, the opening stays as it is.
func (o Openings) Varied(ctx context.Context, index, plies int) (openings.Opening, error) {
	return o.vary(ctx, index, o.Seed, plies)
}

func (o Openings) vary(ctx context.Context, index int, seed uint64, plies int) (openings.Opening, error) {
	if o.Book != nil && plies == 0 {
		return o.Book.Pick(o.Seed, index), nil
	}
	screener := screeners.Get().(*search.Engine)
	defer screeners.Put(screener)
	start, before := openings.Opening{Start: board.Start()}, eval.Score(0)
	if o.Book != nil {
		start = o.Book.Pick(o.Seed, index)
		before = balance(ctx, screener, start)
	}
	// A PCG's first numbers from neighbouring seeds are related, so stir them.
	stir := rand.NewPCG(seed, uint64(index))
	random := rand.New(rand.NewPCG(stir.Uint64(), stir.Uint64()))
	for try := 0; try < screenTries && plies > 0 && ctx.Err() == nil; try++ {
		opening := start.Extended(random, plies+index%2)
		if shift := int(balance(ctx, screener, opening)) - int(before); max(shift, -shift) <= screenMargin {
			return opening, ctx.Err()
		}
	}
	return start, ctx.Err()
}

// balance returns White's lead in material after an opening, as a short search sees it.
func balance(ctx context.Context, screener *search.Engine, opening openings.Opening) eval.Score {
	screener.Reset()
	game := opening.Game()
	result, _ := screener.Search(ctx, game, search.Request{Limit: search.Limit{Depth: screenDepth}}) // it fails only on given moves
	return result.Score.ForWhite(game.Position().Turn())
}
