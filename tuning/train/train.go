// Package train is the training loop: generations of self-play, a fit to the
// recent games, and a match that decides whether the fitted weights play on.
// All that it has done is in the database, so that it can resume at any point.
package train

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/farsight/farsight/data/openings"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/teach"
	"github.com/farsight/farsight/internal/view/progress"
)

// Settings are what makes two runs the same, for resuming.
type Settings struct {
	From string `json:"from"` // the hash of the starting weights
	// The run ends at the first of these that is not zero.
	Time        time.Duration `json:"time_ns"`
	Generations int           `json:"generations"`

	Games    int          `json:"games"`  // a generation; 0 lets generations grow
	Nodes    int          `json:"nodes"`  // a move, as a soft limit
	Window   int          `json:"window"` // the most games that a fit reads
	Method   teach.Method `json:"method"`
	Blend    float64      `json:"blend"`
	Openings string       `json:"openings,omitempty"` // the hash of the book
}

// Config describes a run.
type Config struct {
	Settings
	DB        *store.DB
	Start     *eval.Weights
	StartName string
	Book      *openings.Book
	Seed      uint64
	Resume    store.Resume
	Threads   int
	Meter     *progress.Meter
}

// state is what a run has finished. It is saved with each generation.
type state struct {
	Done    int   `json:"generations"`
	Played  int   `json:"games"`
	Best    int64 `json:"best"` // the stored weights that play on
	Closing bool  `json:"closing"`

	Elapsed time.Duration `json:"elapsed_ns"`
	PerGame time.Duration `json:"per_game_ns"` // in the last generation
	Fitting time.Duration `json:"fitting_ns"`  // likewise
}

// trainer is a run under way.
type trainer struct {
	Config
	state
	run     int64
	startID int64
	best    *eval.Weights
	origin  time.Time // when the run would have begun, had it never paused
}

// Run trains, or resumes training. If the context ends first, it saves and
// returns the summary so far beside the context's error.
func Run(ctx context.Context, config Config) (*Summary, error) {
	t := &trainer{Config: config}
	if err := t.begin(ctx); err != nil {
		return nil, err
	}
	var err error
	for err == nil && !t.Closing {
		err = t.generation(ctx)
	}
	summary := &Summary{Run: t.run, Seed: t.Seed}
	if err == nil {
		err = t.countBlunders(ctx, summary)
	}
	if err == nil {
		err = t.measureElo(ctx, summary)
	}
	if err != nil && !errors.Is(err, context.Canceled) {
		return nil, err
	}

	ctx = context.WithoutCancel(ctx)
	t.Elapsed = t.now()
	if err := errors.Join(t.DB.SaveState(ctx, t.run, t.state), t.summarise(ctx, summary)); err != nil {
		return nil, err
	}
	return summary, err
}

func (t *trainer) now() time.Duration { return time.Since(t.origin) }

func (t *trainer) begin(ctx context.Context) error {
	t.From = t.Start.Hash()
	if t.Book != nil {
		t.Openings = t.Book.Hash()
	}
	run, err := t.DB.BeginRun(ctx, store.TrainRun, t.Seed, t.Settings, t.Resume)
	if err != nil {
		return err
	}
	t.run, t.Seed = run.ID, run.Seed
	if t.startID, err = t.DB.SaveWeights(ctx, store.Weights{WeightsInfo: store.WeightsInfo{Name: t.StartName, Run: t.run}, Weights: t.Start}); err != nil {
		return err
	}
	t.Best = t.startID
	if run.State != nil {
		if err := json.Unmarshal(run.State, &t.state); err != nil {
			return fmt.Errorf("run %d cannot be resumed, as its saved state is damaged: %w", t.run, err)
		}
	}
	best, err := t.DB.Weights(ctx, t.Best)
	t.best, t.origin = best.Weights, time.Now().Add(-t.Elapsed)
	if run.Resumed {
		t.Meter.Printf("Resuming run %d, with seed %d, after %d generations", t.run, t.Seed, t.Done)
	} else {
		t.Meter.Printf("Run %d, with seed %d, from %s; threads: %d", t.run, t.Seed, t.StartName, t.Threads)
	}
	return err
}

// A purpose keeps the openings of a generation's games and matches apart.
type purpose uint64

const (
	forPlay purpose = iota
	forMatch
	forRating
	forBlunders
)

func (t *trainer) seedFor(p purpose, generation int) uint64 {
	return rand.NewPCG(t.Seed, uint64(p)<<32|uint64(generation)).Uint64()
}

// show reports what is happening, with this many games of the generation played.
func (t *trainer) show(games int, format string, args ...any) {
	t.Meter.Update(t.share(&t.state, games, t.now()), format, args...)
}
