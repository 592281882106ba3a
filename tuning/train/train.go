// Package train is the training loop: generations of self-play, a fit to the
// recent games, and a match that decides whether the fitted weights play on.
// All that it has done is in the database, so that it can resume at any point.
package train

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/farsight/farsight/data/openings"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/sys/pool"
	"github.com/farsight/farsight/selfplay"
	"github.com/farsight/farsight/tuning"
	"github.com/farsight/farsight/tuning/dataset"
	"github.com/farsight/farsight/tuning/spsa"
)

// settings are what makes two runs the same, for resuming.
type settings struct {
	From string `json:"from"` // the hash of the starting weights
	// The run ends at the first of these that is not zero.
	Time        time.Duration `json:"time_ns"`
	Generations int           `json:"generations"`

	Games    int            `json:"games"`  // a generation; 0 lets generations grow
	Nodes    int            `json:"nodes"`  // a move, as a soft limit
	Window   int            `json:"window"` // the most games that a fit reads
	Method   dataset.Method `json:"method"`
	Blend    float64        `json:"blend"`
	Openings string         `json:"openings,omitempty"` // the hash of the book

	Polish   time.Duration  `json:"polish_ns,omitempty"`
	PolishBy spsa.Objective `json:"polish_by,omitempty"`

	trained bool // the starting weights are
}

// Config describes a run. Only DB is needed; the rest have the defaults of `farsight train`.
type Config struct {
	DB *store.DB
	// Start is the first weights, and what fits are pulled toward: eval.Material() if nil.
	// StartName is how the database and the results call them.
	Start     *eval.Weights
	StartName string
	// The run ends at the first of these that is not zero, or after 3 minutes if both are.
	Time        time.Duration
	Generations int
	// Games is the size of a generation. If it is zero, they grow.
	Games int
	// Nodes is the soft limit of a move: 250 if zero.
	Nodes int
	// Window is the most games that a fit reads: 100,000 if zero.
	Window int
	// Method is "texel", "ranking" or, if empty, "horizon".
	Method string
	// Blend is the score's share of a label. Nil takes what suits the method.
	Blend *float64
	// Polish is how much of Time goes to the stage of [Polish]; beyond it, if there is no Time.
	// PolishBy is [spsa.Blunders] if empty.
	Polish   time.Duration
	PolishBy spsa.Objective
	// Book is where the openings come from. If it is nil, they are random.
	Book *openings.Book
	Seed uint64
	// Resume says which unfinished run of the same settings to take up.
	Resume store.Resume
	// Threads is all cores if zero. Workers, if set, play the games of self-play.
	Threads int
	Workers selfplay.Workers

	// Progress, if set, gets the share that is done and what is happening, and
	// Log a line for each generation.
	Progress func(share float64, status string)
	Log      func(line string)
	// Save, if set, gets the final weights. Until it has succeeded, the run can be resumed.
	Save func(*eval.Weights) error
}

// The defaults of a [Config].
const (
	DefaultTime   = 3 * time.Minute
	DefaultNodes  = 250
	DefaultWindow = 100_000
)

// state is what a run has finished. It is saved with each generation.
type state struct {
	Done     int     `json:"generations"`
	Played   int     `json:"games"`
	Best     int64   `json:"best"` // the stored weights that play on
	Closing  bool    `json:"closing"`
	Polished *Polish `json:"polished,omitempty"`

	Elapsed time.Duration `json:"elapsed_ns"`
	PerGame time.Duration `json:"per_game_ns"` // in the last generation
	Fitting time.Duration `json:"fitting_ns"`  // likewise
}

// trainer is a run under way.
type trainer struct {
	settings
	state   `json:"-"`
	config  Config
	run     int64
	startID int64
	best    *eval.Weights
	origin  time.Time // when the run would have begun, had it never paused
}

// Run trains, or resumes training. If the context ends first, it saves and
// returns the summary so far beside the context's error.
func Run(ctx context.Context, config Config) (*Summary, error) {
	t, err := newTrainer(config)
	if err == nil {
		err = t.begin(ctx)
	}
	if err != nil {
		return nil, err
	}
	for err == nil && !t.Closing {
		err = t.generation(ctx)
	}
	summary := &Summary{Run: t.run, Seed: t.config.Seed}
	if err == nil {
		err = t.polish(ctx)
	}
	if err == nil {
		err = t.countBlunders(ctx, summary)
	}
	if err == nil {
		err = t.confirm(ctx, summary)
	}
	if err != nil && !errors.Is(err, context.Canceled) {
		return nil, err
	}

	ctx = context.WithoutCancel(ctx)
	t.Elapsed = t.now()
	if err := errors.Join(t.config.DB.SaveState(ctx, t.run, t.state), t.summarise(ctx, summary)); err != nil {
		return nil, err
	}
	if err == nil && config.Save != nil {
		err = config.Save(summary.Weights)
	}
	if err == nil {
		err = config.DB.FinishRun(ctx, t.run)
	}
	return summary, err
}

func newTrainer(c Config) (*trainer, error) {
	if c.Start == nil {
		c.Start = eval.Material()
	}
	c.StartName = cmp.Or(c.StartName, c.Start.Provenance.Source, c.Start.Hash())
	s := settings{
		From: c.Start.Hash(), Time: c.Time, Generations: c.Generations, Games: c.Games, Polish: c.Polish, PolishBy: c.PolishBy,
		trained: dataset.Evidence(c.Start) > 0, Nodes: cmp.Or(c.Nodes, DefaultNodes), Window: cmp.Or(c.Window, DefaultWindow),
	}
	if err := s.Method.Set(cmp.Or(c.Method, string(dataset.Horizon))); err != nil {
		return nil, fmt.Errorf("the method is %q, %w", c.Method, err)
	}
	s.Blend = *cmp.Or(c.Blend, new(s.Method.Blend()))
	if c.DB == nil || c.Time < 0 || min(c.Generations, c.Games, c.Nodes, c.Window) < 0 {
		return nil, errors.New("training needs a database, and no negative setting")
	}
	if c.Time == 0 && c.Generations == 0 {
		s.Time = DefaultTime
	}
	if c.Polish < 0 || s.Time > 0 && c.Polish > s.Time/2 {
		return nil, fmt.Errorf("polishing for %v does not fit a run of %v; it may take up to half", c.Polish, s.Time)
	}
	if err := (spsa.Config{Objective: c.PolishBy}).Check(); err != nil {
		return nil, fmt.Errorf("polishing: %w", err)
	}
	if c.Book != nil {
		s.Openings = c.Book.Hash()
	}
	return &trainer{settings: s, config: c}, tuning.Options{Blend: s.Blend}.Check()
}

func (t *trainer) now() time.Duration { return time.Since(t.origin) }

func (t *trainer) begin(ctx context.Context) error {
	run, err := t.config.DB.BeginRun(ctx, store.TrainRun, t.config.Seed, t.settings, t.config.Resume)
	if err != nil {
		return err
	}
	t.run, t.config.Seed = run.ID, run.Seed
	if t.startID, err = t.config.DB.SaveWeights(ctx, store.Weights{WeightsInfo: store.WeightsInfo{Name: t.config.StartName, Run: t.run}, Weights: t.config.Start}); err != nil {
		return err
	}
	t.Best = t.startID
	if run.State != nil {
		if err := json.Unmarshal(run.State, &t.state); err != nil {
			return fmt.Errorf("run %d cannot be resumed, as its saved state is damaged: %w", t.run, err)
		}
	}
	best, err := t.config.DB.Weights(ctx, t.Best)
	t.best, t.origin = best.Weights, time.Now().Add(-t.Elapsed)
	if run.Resumed {
		t.log("Resuming run %d, with seed %d, after %d generations", t.run, t.config.Seed, t.Done)
	} else {
		t.log("Run %d, with seed %d, from %s; threads: %d", t.run, t.config.Seed, t.config.StartName, pool.Size(t.config.Threads))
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
	forPolish
)

func (t *trainer) openings(p purpose, generation int) selfplay.Openings {
	return selfplay.Openings{Book: t.config.Book, Seed: rand.NewPCG(t.config.Seed, uint64(p)<<32|uint64(generation)).Uint64()}
}

// show reports what is happening, with this many games of the generation played.
func (t *trainer) show(games int, format string, args ...any) {
	if t.config.Progress != nil {
		t.config.Progress(t.share(&t.state, games, t.now()), fmt.Sprintf(format, args...))
	}
}

func (t *trainer) log(format string, args ...any) {
	if t.config.Log != nil {
		t.config.Log(fmt.Sprintf(format, args...))
	}
}
