package improve

import (
	"context"
	"errors"
	"iter"
	"math"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/internal/sys/pool"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/selfplay"
	"github.com/farsight/farsight/tuning"
	"github.com/farsight/farsight/tuning/dataset"
	"github.com/farsight/farsight/tuning/export"
)

const (
	// leastGames are played and labelled in a round however late it is.
	leastGames = 20
	// mostLessons bounds the memory, at about 400 MB. The newest are kept.
	mostLessons = 2_000_000
	holdout     = 0.05
	// ridge expects tables to move about twice as far as our own trained weights do. For
	// tables that were good already, it is the gate that shortens the step.
	ridge = tuning.DefaultRidge / 5
	// focus steepens the teacher's K, which gives more say to the level positions that decide games.
	focus = 1.4
	// engineK suits the scores of a teacher that is another engine.
	engineK = 1.5
)

// journal is the run's games and what has been learned from them.
type journal struct {
	mutex          sync.Mutex
	writer         *store.Writer
	played, faults int
	unlabelled     []*store.Game
	lessons        dataset.Samples
}

// keep stores a game of the round under way. Those of matches teach too.
func (r *improvement) keep(game data.Game) error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	stored := &store.Game{Game: game, Run: r.id, Generation: len(r.Rounds) + 1, Index: r.played}
	r.played, r.unlabelled = r.played+1, append(r.unlabelled, stored)
	return r.writer.Add(stored)
}

// catchUp labels the games of an interrupted run again. That time is not counted.
func (r *improvement) catchUp(ctx context.Context) error {
	for game, err := range r.db.Games(ctx, store.Filter{Run: r.id, ByIndex: true}) {
		if err != nil {
			return err
		}
		r.played, r.unlabelled = game.Index+1, append(r.unlabelled, game)
	}
	err := r.label(ctx, math.MaxInt64)
	r.origin = time.Now().Add(-r.Elapsed)
	return err
}

// openings returns ones that the run has not used. Those of its closing match have the run's own seed.
func (r *improvement) openings() selfplay.Openings {
	return selfplay.Openings{Book: r.Openings.Book, Seed: rand.NewPCG(r.Openings.Seed, uint64(r.played+r.faults+1)).Uint64()}
}

// gather labels games until a deadline, and plays more when all are done.
func (r *improvement) gather(ctx context.Context, deadline time.Duration) error {
	const playingShare, worthwhile = 0.4, 0.15 // of the time left, and of all
	least := time.Duration(worthwhile * float64(deadline-r.now()))
	for {
		if err := r.label(ctx, deadline); err != nil {
			return err
		}
		left := deadline - r.now()
		if left < max(least, 0) && r.played >= leastGames {
			break
		}
		if err := r.excuse(r.play(ctx, r.now()+time.Duration(playingShare*float64(left)))); err != nil {
			return err
		}
	}
	if len(r.lessons.Labelled) == 0 {
		return errors.New("the engine's games gave no quiet position to learn from")
	}
	return nil
}

// until yields indexes up to a time of the run, and the least number in any case.
func (r *improvement) until(deadline time.Duration, least int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := 0; (i < least || r.now() < deadline) && yield(i); i++ {
		}
	}
}

// play has the best version play itself.
func (r *improvement) play(ctx context.Context, deadline time.Duration) error {
	config := selfplay.NewConfig(r.unclocked(r.best), r.openings())
	config.Threads = r.Threads
	return selfplay.Run(ctx, config, r.until(deadline, max(leastGames-r.played, 1)), func(index int, game data.Game, _ int64) error {
		r.show("Round %d: playing game %d", len(r.Rounds)+1, index+1)
		return r.keep(game)
	})
}

// label has the teacher go through the games that are waiting.
func (r *improvement) label(ctx context.Context, deadline time.Duration) error {
	tables, err := r.best.tables.Weights()
	if err != nil {
		return err
	}
	labeller := dataset.Labeller{Engine: r.inMatch(r.original), Teacher: r.Teacher, Tables: tables, Pool: new(player.Pool)}
	defer labeller.Pool.Close()
	waiting := func(yield func(*store.Game) bool) {
		for n := 0; len(r.unlabelled) > 0 && (r.now() < deadline || n < leastGames); n++ {
			game := r.unlabelled[0]
			if r.unlabelled = r.unlabelled[1:]; !yield(game) {
				return
			}
		}
	}
	return pool.InOrder(ctx, r.Threads, waiting, func(ctx context.Context, _ int, game *store.Game) (dataset.Samples, error) {
		lessons, err := labeller.Label(ctx, &game.Game, int64(game.Index))
		return lessons, r.excuse(err)
	}, func(more dataset.Samples) error {
		all := append(r.lessons.Labelled, more.Labelled...)
		r.lessons.Labelled, r.lessons.Probed = all[max(0, len(all)-mostLessons):], append(r.lessons.Probed, more.Probed...)
		r.show("Round %d: %d positions labelled", len(r.Rounds)+1, len(r.lessons.Labelled))
		return nil
	})
}

// fit returns the tables that bring the engine's score nearest to the teacher's. They
// are pulled toward the author's, and keep their scale.
func (r *improvement) fit(ctx context.Context) (*export.Export, *tuning.Result, error) {
	r.show("Round %d: fitting", len(r.Rounds)+1)
	how := export.Refitting{Anchor: r.original.tables, Threads: r.Threads}
	how.K, how.Ridge, how.Holdout, how.KeepScale = focus*engineK, ridge, holdout, true
	how.Blend = 1 // scores are the whole label; and so a few held-out games cannot end the fit at its start
	if !r.Teacher.IsUCI() {
		how.K = focus * r.Teacher.Weights.K
	}
	unnamed, understood, err := r.lessons.Unnamed(ctx, r.original.tables.Scorer(), r.original.tables.Scale(), r.Threads)
	if err != nil {
		return nil, nil, err
	} else if !understood {
		r.meter.Warnf("the fit cannot allow for terms that the profile does not name: at \"go depth 1\" the engine gives no scores that follow its tables")
	}
	return r.best.tables.RefitWith(ctx, func(add func(*board.Position, tuning.Label, float64) error) (err error) {
		for i := 0; i < len(unnamed) && err == nil; i++ {
			l := &r.lessons.Labelled[i]
			err = add(&l.Position, tuning.Label{Result: math.NaN(), Score: float64(l.Score), HasScore: true, Group: l.Group}, unnamed[i])
		}
		return err
	}, how)
}
