// Package train is the training loop: generations of self-play, a fit to the
// recent games, and a match that decides whether the fitted weights play on.
// All that it has done is in the database, so that it can resume at any point.
package train

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/internal/sys/pool"
	"github.com/farsight/farsight/selfplay"
)

// state is what a run has finished. It is saved with each generation.
type state struct {
	Done    int   `json:"generations"`
	Played  int   `json:"games"`
	Best    int64 `json:"best"` // the stored weights that play on
	Closing bool  `json:"closing"`
	// Final is the stored weights that a finished run ended with, and Out their file.
	Final int64  `json:"final,omitempty"`
	Out   string `json:"out,omitempty"`

	Elapsed time.Duration `json:"elapsed_ns"`
	PerGame time.Duration `json:"per_game_ns"` // in the last generation
	Fitting time.Duration `json:"fitting_ns"`  // likewise
}

// trainer is a run under way.
type trainer struct {
	Config
	run      *run.Run[state]
	reporter *run.Reporter
	startID  int64
	best     *eval.Weights
	origin   time.Time // when the run would have begun, had it never paused
}

// Run trains, or resumes training. If the context ends first, it saves and returns
// the summary so far, beside an error that wraps the context's.
func Run(ctx context.Context, config Config) (*Summary, error) {
	t, err := begin(ctx, config)
	if err != nil {
		return nil, err
	}
	defer t.run.Close()
	summary := &Summary{Run: t.run.ID, Seed: t.run.Seed}
	err = t.train(ctx, summary)
	interrupted := errors.Is(err, context.Canceled)
	if err != nil && !interrupted {
		return nil, err
	}

	ctx = context.WithoutCancel(ctx)
	t.run.State.Elapsed = t.now()
	if err := errors.Join(t.run.Save(ctx), t.summarise(ctx, summary)); err != nil {
		return nil, err
	}
	if interrupted {
		return summary, errors.Join(run.Interrupted("everything is saved, and the same command resumes"), t.writeSoFar(summary))
	}
	if err := t.write(ctx, summary); err != nil {
		return summary, err
	}
	t.run.State.Final, t.run.State.Out = summary.WeightsID, summary.Out
	return summary, t.run.Finish(ctx)
}

func (t *trainer) train(ctx context.Context, summary *Summary) error {
	for !t.run.State.Closing {
		if err := t.generation(ctx); err != nil {
			return err
		}
	}
	if err := t.countBlunders(ctx, summary); err != nil {
		return err
	}
	return t.confirm(ctx, summary)
}

// begin starts or resumes a run, which the caller must close.
func begin(ctx context.Context, c Config) (*trainer, error) {
	if err := c.complete(); err != nil {
		return nil, err
	}
	r, err := run.Begin[state](ctx, run.Options{DB: c.DB, Kind: store.TrainRun, Seed: c.Seed}, c.settings())
	if err != nil {
		return nil, err
	}
	t := &trainer{Config: c, run: r, reporter: run.ReporterOf(ctx), origin: time.Now().Add(-r.State.Elapsed)}
	if err := t.loadBest(ctx); err != nil {
		r.Close()
		return nil, err
	}
	if r.Resumed {
		t.reporter.Notef("%v, after %d generations", r, r.State.Done)
	} else {
		t.explainStranded(ctx)
		t.reporter.Notef("%v, from %s; threads: %d", r, c.StartName, pool.Size(c.Threads))
	}
	return t, nil
}

func (t *trainer) loadBest(ctx context.Context) (err error) {
	start := store.Weights{WeightsInfo: store.WeightsInfo{Name: t.StartName, Run: t.run.ID}, Weights: t.Start}
	if t.startID, err = t.DB.SaveWeights(ctx, start); err != nil {
		return err
	}
	if t.run.State.Best == 0 {
		t.run.State.Best = t.startID
	}
	best, err := t.DB.Weights(ctx, t.run.State.Best)
	t.best = best.Weights
	return err
}

// explainStranded says why the training run before this one was not resumed, if it used a flag that is gone.
func (t *trainer) explainStranded(ctx context.Context) {
	runs, _ := t.DB.Runs(ctx) // what cannot be read has nothing to explain
	runs = slices.DeleteFunc(runs, func(r store.Run) bool { return r.Kind != store.TrainRun || r.ID >= t.run.ID })
	if len(runs) == 0 {
		return
	}
	last := runs[len(runs)-1]
	settings, _ := run.SettingsOf[settings](last)
	if flag := settings.removedFlag(); flag != "" && last.Finished.IsZero() {
		t.reporter.Warnf("run %d cannot resume, since it used %s, which was removed; "+
			"'farsight weights list' has its weights, and --from takes their number", last.ID, flag)
	}
}

func (t *trainer) now() time.Duration { return time.Since(t.origin) }

// A purpose keeps the openings of a generation's games and matches apart.
type purpose uint64

const (
	forPlay purpose = iota
	forMatch
	forRating
	forBlunders
)

func (t *trainer) openings(p purpose, generation int) selfplay.Openings {
	return selfplay.Openings{Book: t.Book, Seed: rand.NewPCG(t.run.Seed, uint64(p)<<32|uint64(generation)).Uint64()}
}

// show reports what is happening, with this many games of the generation played.
func (t *trainer) show(games int, format string, args ...any) {
	t.reporter.Progress(t.share(&t.run.State, games, t.now()), format, args...)
}
