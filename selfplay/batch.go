package selfplay

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/openings"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/player"
)

// Batch is a series of self-play games that belong to one generation of a run.
type Batch struct {
	DB         *store.DB
	Run        int64
	Generation int
	Weights    int64 // the stored weights that play, or 0
	Player     player.Player
	Openings   Openings
	// The games are the same on any number of Threads, and on Workers if that is set.
	Threads int
	Workers Workers
	// Wanted says whether to play the game with an index. It is asked in rising
	// order until its first no.
	Wanted func(index int) bool
	// Progress is called after each game, by one thread at a time.
	Progress func(Tally)
}

// Tally counts the games of a batch.
type Tally struct {
	Earlier      int // found in the database
	Games, Plies int // played now
	Nodes        int64
}

// Total returns the number of games that the batch has.
func (t Tally) Total() int { return t.Earlier + t.Games }

// Fill plays and stores those games of the batch that the database lacks. An opening that
// the player has played in another batch is varied, so that no game is stored twice. Even
// after an error, all games that it counts are stored.
func (b Batch) Fill(ctx context.Context) (Tally, error) {
	stored, err := b.DB.Indexes(ctx, b.Run, b.Generation)
	if err != nil {
		return Tally{}, err
	}
	missing := func(yield func(int) bool) {
		for index := 0; b.Wanted(index); index++ {
			if _, found := slices.BinarySearch(stored, index); !found && !yield(index) {
				return
			}
		}
	}

	if b.Openings.used, err = b.usedOpenings(ctx); err != nil {
		return Tally{}, err
	}

	writer := b.DB.NewWriter()
	tally := Tally{Earlier: len(stored)}
	var turn sync.Mutex
	keep := func(index int, game data.Game, nodes int64) error {
		if err := writer.AddNew(&store.Game{Game: game, Run: b.Run, Generation: b.Generation, Index: index, Weights: b.Weights}); err != nil {
			return err
		}
		turn.Lock()
		defer turn.Unlock()
		tally.Games, tally.Plies, tally.Nodes = tally.Games+1, tally.Plies+len(game.Moves), tally.Nodes+nodes
		b.Progress(tally)
		return nil
	}
	config := NewConfig(b.Player, b.Openings)
	config.Threads = b.Threads
	if b.Workers == nil {
		err = Run(ctx, config, missing, keep)
	} else {
		err = b.Workers.Play(ctx, config, missing, keep, writer.Flush)
	}
	// A failure to save matters more than the interruption that led to it.
	if closeErr := writer.Close(); closeErr != nil && (err == nil || errors.Is(err, context.Canceled)) {
		err = closeErr
	}
	_, repeated := writer.Counts()
	tally.Games -= repeated
	return tally, err
}

// usedOpenings returns a test for the openings that the player has played in other batches,
// or nil if there can be none: random openings come again only with their seed.
func (b Batch) usedOpenings(ctx context.Context) (func(openings.Opening) bool, error) {
	runs, err := b.DB.Runs(ctx)
	own := slices.IndexFunc(runs, func(r store.Run) bool { return r.ID == b.Run })
	if err != nil || own < 0 {
		return nil, err
	}
	sharesSeed := func(r store.Run) bool { return r.ID != b.Run && r.Seed == runs[own].Seed }
	if b.Openings.Book == nil && !slices.ContainsFunc(runs, sharesSeed) {
		return nil, nil
	}
	stored, err := b.DB.ListWeights(ctx)
	hashes := map[int64]string{}
	for _, w := range stored {
		hashes[w.ID] = w.Hash
	}
	name := b.Player.Label()
	isOurs := func(g store.Played) bool {
		if g.Run == b.Run && g.Generation == b.Generation {
			return false
		}
		if b.Weights == 0 {
			return g.White == name && g.Black == name
		}
		return hashes[g.WhiteWeights] == hashes[b.Weights] && hashes[g.BlackWeights] == hashes[b.Weights]
	}
	return func(o openings.Opening) bool {
		played, _ := b.DB.PlayedFrom(ctx, o.Start, o.Moves) // a failure shows when the game is stored
		return slices.ContainsFunc(played, isOurs)
	}, err
}
