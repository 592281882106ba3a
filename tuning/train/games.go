package train

import (
	"context"
	"errors"
	"iter"
	"slices"
	"sync"

	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/internal/cluster"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/selfplay"
)

// Batch is a series of self-play games that belong to one generation of a run.
type Batch struct {
	DB         *store.DB
	Run        int64
	Generation int
	Weights    int64 // the stored weights that play, or 0
	Play       selfplay.Config
	// Player describes the searchers of Play to workers. If it is nil, they are
	// the [Player] of the stored weights and Play's nodes.
	Player *player.Spec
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

// Fill plays and stores those games of the batch that the database lacks. Even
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

	writer := b.DB.NewWriter()
	tally := Tally{Earlier: len(stored)}
	var turn sync.Mutex
	err = b.play(ctx, missing, writer.Flush, func(index int, game data.Game, nodes int64) error {
		if err := writer.Add(&store.Game{Game: game, Run: b.Run, Generation: b.Generation, Index: index, Weights: b.Weights}); err != nil {
			return err
		}
		turn.Lock()
		defer turn.Unlock()
		tally.Games, tally.Plies, tally.Nodes = tally.Games+1, tally.Plies+len(game.Moves), tally.Nodes+nodes
		b.Progress(tally)
		return nil
	})
	// A failure to save matters more than the interruption that led to it.
	if closeErr := writer.Close(); closeErr != nil && (err == nil || errors.Is(err, context.Canceled)) {
		err = closeErr
	}
	return tally, err
}

type workersKey struct{}

// WithWorkers returns a context under which every [Batch] is played by the
// coordinator's workers. The games are the same as without.
func WithWorkers(ctx context.Context, coordinator *cluster.Coordinator) context.Context {
	return context.WithValue(ctx, workersKey{}, coordinator)
}

func (b Batch) play(ctx context.Context, indexes iter.Seq[int], flush func() error, keep func(int, data.Game, int64) error) error {
	coordinator, hasWorkers := ctx.Value(workersKey{}).(*cluster.Coordinator)
	if !hasWorkers {
		return selfplay.Run(ctx, b.Play, indexes, keep)
	}
	if b.Player == nil {
		stored, err := b.DB.Weights(ctx, b.Weights)
		if err != nil {
			return err
		}
		b.Player = new(Player(stored.Weights, int(b.Play.Limit.SoftNodes)))
	}
	return coordinator.Run(ctx, cluster.Job{Player: *b.Player, Play: b.Play, Indexes: indexes, Keep: keep, Flush: flush})
}
