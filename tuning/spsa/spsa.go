// Package spsa tunes the numbers that act on a search, which no fit to positions can set:
// Farsight's parameters, single weights and factors, or any UCI engine's numeric options.
//
// Each step moves all of them at once, in random directions, and compares the player so
// perturbed with its opposite: simultaneous perturbation. All steps are in the database,
// so a run can resume at any point, and what they propose goes through [match.Gate].
package spsa

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/farsight/farsight/data/openings"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/horizon"

	"github.com/farsight/farsight/internal/sys/pool"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
)

// Objective is how a step compares its two players.
type Objective string

const (
	// Games has them play one opening, once with each colour.
	Games Objective = "games"
	// Blunders has them move in the same positions, and a referee say who gave up less.
	Blunders Objective = "blunders"
)

// The defaults of a [Config].
const (
	DefaultTime  = 10 * time.Minute
	DefaultNodes = 3000
)

// Config describes a run. Only DB and Player are needed; the rest have the defaults of `farsight spsa`.
type Config struct {
	DB *store.DB
	// Player is who is tuned, under its own limit, or else DefaultNodes.
	Player player.Player
	// Parameters are tuned from their values; those of [Draft] if there are none.
	Parameters []player.Parameter
	Objective  Objective // Games if empty
	Optimiser  Optimiser // Model if empty

	// Tuning ends at the first of these that is not zero, or after DefaultTime if both are.
	// Time includes the proof. Games does not, and a step of either objective counts as two.
	Time  time.Duration
	Games int
	// ProofGames, if set, is the size of the confirming match, which then takes no part of Time.
	// With 0 there is no proof, and the result is what the tuning proposed.
	ProofGames *int

	// Book is where the openings come from. If it is nil, they are random.
	Book *openings.Book
	// Referee judges the moves for Blunders. If it is nil, it is Farsight's search with the
	// player's weights, or the default ones, and four times the player's limit; or for a Set,
	// the one that `farsight horizon rate` has by default.
	Referee *player.Player
	// Set, if set, has the positions for Blunders, and what Referee has found in them already.
	Set *horizon.Set

	Seed uint64
	// Resume says which unfinished run of the same settings to take up.
	Resume store.Resume
	// Threads is all cores if zero. Workers, if set, are a cluster that takes the steps.
	Threads int
	Workers Runner

	// Progress, if set, gets the share that is done and what is happening, and Log
	// lines that stay. Either may be called from several goroutines.
	Progress func(share float64, status string)
	Log      func(line string)
	// Save, if set, gets the result. Until it has succeeded, the run can be resumed.
	Save func(*Result) error
}

// settings are what makes two runs the same, for resuming.
type settings struct {
	Player     string        `json:"player"`
	Parameters []string      `json:"parameters"` // OpenBench's lines
	Objective  Objective     `json:"objective"`
	Optimiser  Optimiser     `json:"optimiser"`
	Time       time.Duration `json:"time_ns"`
	Games      int           `json:"games"`
	// Build keeps a rebuilt engine from inheriting the steps of the old one.
	Build string `json:"build,omitempty"`
	// OwnProof says that the proof takes no part of Time.
	OwnProof bool   `json:"own_proof,omitempty"`
	Openings string `json:"openings,omitempty"` // the hash of the book
	Referee  string `json:"referee,omitempty"`
	Set      string `json:"set,omitempty"` // the hash of its positions
}

// Run tunes, or resumes tuning. If the context ends first, it returns
// the result so far, unproved, beside the context's error.
func Run(ctx context.Context, config Config) (result *Result, err error) {
	if err := config.prepare(ctx); err != nil {
		return nil, err
	}
	c, err := begin(ctx, config)
	if err != nil {
		return nil, err
	}
	local := NewLocalRunner(config.Threads, config.DB, config.Set, c.log)
	c.runner = cmp.Or[Runner](config.Workers, local)
	if err = c.tune(ctx); err == nil {
		err = c.holdOut(ctx)
	}
	if err = cmp.Or(err, local.Close()); err == nil { // the gate starts engines of its own
		err = c.prove(ctx)
	}
	if err != nil && !errors.Is(err, context.Canceled) {
		return nil, fmt.Errorf("%w. Run %d has %d steps stored, and the same command resumes it", err, c.run, len(c.leads))
	}
	return c.finish(context.WithoutCancel(ctx), err)
}

// prepare fills in the defaults, and refuses what cannot work.
func (c *Config) prepare(ctx context.Context) (err error) {
	if err := c.Check(); err != nil {
		return err
	} else if c.DB == nil {
		return errors.New("tuning needs a database")
	}
	c.Objective, c.Optimiser = cmp.Or(c.Objective, Games), cmp.Or(c.Optimiser, Model)
	if c.Time == 0 && c.Games == 0 {
		c.Time = DefaultTime
	}
	c.Player = withSmallTable(c.Player.OrLimit(search.Limit{Nodes: DefaultNodes}))
	if len(c.Parameters) == 0 {
		if c.Parameters, err = Draft(ctx, c.Player); err != nil {
			return err
		}
	}
	if c.Parameters, err = complete(ctx, c.Player, c.Parameters); err != nil {
		return err
	}
	if c.Player, err = c.Player.With(c.Parameters...); c.Objective == Blunders {
		c.Referee = new(c.referee())
	}
	return err
}

// Check returns the error that [Run] would for settings that do not go together. It starts no engine.
func (c Config) Check() error {
	c.Objective, c.Optimiser = cmp.Or(c.Objective, Games), cmp.Or(c.Optimiser, Model)
	limit := c.Player.OrLimit(search.Limit{Nodes: DefaultNodes}).Limit
	switch {
	case c.Time < 0 || c.Games < 0 || c.ProofGames != nil && *c.ProofGames < 0:
		return errors.New("tuning takes no negative setting")
	case c.Objective != Games && c.Objective != Blunders:
		return fmt.Errorf("the objective is %q, want games or blunders", c.Objective)
	case c.Optimiser != Model && c.Optimiser != Classic:
		return fmt.Errorf("the optimiser is %q, want model or classic", c.Optimiser)
	case c.Objective == Games && (c.Referee != nil || c.Set != nil):
		return errors.New("a referee and a refereed set are for the objective blunders")
	case c.Objective == Blunders && (c.Player.TimeControl.Base > 0 || limit.Nodes == 0 && limit.SoftNodes == 0 && limit.Time == 0):
		return errors.New("the objective blunders needs a limit of nodes or movetime: single positions have no clock, and at a fixed depth thinking longer would be a gain")
	case c.Workers != nil && (c.Player.IsUCI() || c.Referee != nil && c.Referee.IsUCI()):
		return errors.New("workers start no programs, so they cannot play for a UCI engine")
	}
	return nil
}

// withSmallTable sizes Farsight's table to a limit of nodes, since each step makes and clears it anew.
func withSmallTable(p player.Player) player.Player {
	if nodes := max(p.Limit.Nodes, p.Limit.SoftNodes); !p.IsUCI() && p.HashMB == 0 && nodes > 0 {
		p.HashMB = player.ForTraining(nil, int(nodes)).HashMB
	}
	return p
}

func (c *Config) settings() settings {
	s := settings{Player: c.Player.ID(), Build: c.Player.Build(), Objective: c.Objective, Optimiser: c.Optimiser, Time: c.Time, Games: c.Games, OwnProof: c.Time > 0 && c.ProofGames != nil}
	for _, p := range c.Parameters {
		s.Parameters = append(s.Parameters, p.String())
	}
	if c.Book != nil {
		s.Openings = c.Book.Hash()
	}
	if c.Referee != nil {
		s.Referee = c.Referee.ID() + c.Referee.Build()
	}
	if c.Set != nil {
		s.Set = hashOf(c.Set.Sites)
	}
	return s
}

// begin starts a run, or takes one up with all that it has stored.
func begin(ctx context.Context, config Config) (*course, error) {
	c := &course{Config: config, leads: map[int]float64{}, rounds: map[int]float64{}}
	if err := c.splitSet(ctx); err != nil {
		return nil, err
	}
	run, err := c.DB.BeginRun(ctx, store.SPSARun, c.Seed, c.settings(), c.Resume)
	if err != nil {
		return nil, err
	}
	c.run, c.Seed = run.ID, run.Seed
	c.tuner = newTuner(c.Parameters, c.Optimiser, c.Seed, c.Objective == Games)
	if err := c.recall(ctx); run.Resumed || err != nil {
		c.log("Resuming run %d, with seed %d, after %d steps", c.run, c.Seed, len(c.leads))
		return c, err
	}
	c.log("Run %d, with seed %d, tunes by %s; parameters: %d, threads: %d", c.run, c.Seed, c.Objective, len(c.Parameters), pool.Size(c.Threads))
	return c, nil
}
