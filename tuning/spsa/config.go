package spsa

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unsafe"

	"github.com/farsight/farsight/data/openings"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/horizon"
	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/internal/sys/atomicfile"
	"github.com/farsight/farsight/internal/sys/sysmem"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/uci"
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
	// Source, if set, has the constants to tune.
	Source *Source
	// Parameters are tuned from their values, but for those that are held. If there are none,
	// they are read from ParametersFile, or else are those of [Draft].
	Parameters     []player.Parameter
	ParametersFile string
	// Only, if not empty, has patterns as for [Draft]. The other parameters keep their given values.
	Only      []string
	Objective Objective // Games if empty
	Optimiser Optimiser // Model if empty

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

	// Seed decides the steps. If it is nil, an unfinished run keeps its own, and a new one gets a fresh one.
	Seed *uint64
	// Threads is all cores if zero. Workers, if set, are a cluster that takes the steps.
	Threads int
	Workers Runner

	// Out and WeightsOut, if set, are the files for the final values and weights. Until they are
	// written, the run can be resumed. An interrupted run leaves them alone.
	Out, WeightsOut string

	given  []player.Parameter // all of them, tuned or not
	stored settings
	// constants and workspace are those of a Source.
	constants *constants
	workspace *player.Workspace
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
	Set      string `json:"set,omitempty"`    // the hash of its positions
	Source   string `json:"source,omitempty"` // a digest of the files with the constants, and of the build command
}

// prepare fills in the defaults, and refuses what cannot work.
func (c *Config) prepare(ctx context.Context) (err error) {
	if err := c.Check(); err != nil {
		return err
	}
	if c.DB == nil {
		return errors.New("tuning needs a database")
	}
	for _, path := range []string{c.Out, c.WeightsOut} {
		if path == "" {
			continue
		}
		if err := atomicfile.Check(path); err != nil {
			return err
		}
	}
	c.Objective, c.Optimiser = cmp.Or(c.Objective, Games), cmp.Or(c.Optimiser, Model)
	if c.Time == 0 && c.Games == 0 {
		c.Time = DefaultTime
	}
	if err := c.chooseParameters(ctx); err != nil {
		return err
	}
	c.stored = c.settings()
	if c.Source != nil {
		if err := c.openWorkspace(ctx); err != nil {
			return err
		}
	}
	hadLimit := c.Player.HasLimit()
	if c.Player, err = withLimit(ctx, c.Player); err != nil {
		return err
	}
	if c.Source != nil && !hadLimit {
		if err := c.shortenMoves(ctx); err != nil {
			return err
		}
	}
	if c.Objective == Blunders {
		referee, limit := c.referee()
		if err := referee.NeedScores(ctx); err != nil {
			return err
		}
		if referee, err = referee.OrKeptLimit(ctx, limit); err != nil {
			return err
		}
		c.Referee = new(withSmallTable(referee))
	}
	if hasOnlyDepth(c.Player) {
		run.ReporterOf(ctx).Warnf("at a fixed depth, whatever makes the engine think longer wins; tune margins and reductions under a limit of nodes or time")
	}
	if slices.ContainsFunc(c.Parameters, c.isIdle) {
		run.ReporterOf(ctx).Warnf("the parameters time_* act only on a clock, so without --tc they keep their values")
	}
	return nil
}

// chooseParameters leaves in Parameters those to tune, and gives the player the values of all.
func (c *Config) chooseParameters(ctx context.Context) (err error) {
	c.given = c.Parameters
	if c.Source != nil {
		c.constants, c.Parameters, err = c.findConstants()
		if len(c.given) == 0 {
			c.given = c.Parameters
		}
		return err
	}
	switch {
	case len(c.given) > 0:
	case c.ParametersFile != "":
		c.given, err = player.ReadParameters(c.ParametersFile)
	default:
		c.given, err = Draft(ctx, c.Player, c.Only...)
	}
	if err != nil {
		return err
	}
	source, tuned := cmp.Or(c.ParametersFile, "the parameters"), slices.Clone(c.given)
	if len(c.Only) > 0 {
		if tuned, err = only(tuned, c.Only...); err != nil {
			return fmt.Errorf("%s: %w", source, err)
		}
	}
	tuned = slices.DeleteFunc(tuned, func(p player.Parameter) bool { return p.Held })
	if len(tuned) == 0 {
		return fmt.Errorf("%s: there is nothing to tune, as a c_end or r_end of 0, or a range of one value, holds a parameter", source)
	}
	if err := checkMemory(len(tuned)); err != nil {
		return err
	}
	if c.Parameters, err = complete(ctx, c.Player, tuned); err != nil {
		return err
	}
	if len(tuned) < len(c.given) {
		if c.Player, err = c.Player.With(c.given...); err != nil {
			return err
		}
	}
	c.Player, err = c.Player.With(c.Parameters...)
	return err
}

// checkMemory refuses more parameters than there is room for.
func checkMemory(parameters int) error {
	const bytesEach = 2 * int64(unsafe.Sizeof(posterior{})) // the heap grows to twice what is in use
	if err := sysmem.Need(fmt.Sprintf("tuning %d parameters", parameters), int64(parameters)*bytesEach); err != nil {
		return fmt.Errorf("%w; choose fewer with --only", err)
	}
	return nil
}

// isIdle reports whether a parameter cannot act under the player's limit, so that its steps show only chance.
func (c *Config) isIdle(p player.Parameter) bool {
	return !c.Player.IsUCI() && c.Player.TimeControl.Base == 0 && strings.HasPrefix(p.Name, "time_")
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
	case c.Source != nil && c.Objective != Games:
		return errors.New("constants in a source are tuned by games")
	case c.Source != nil && len(c.Only) == 0 && len(c.Parameters) == 0 && c.ParametersFile == "":
		return errors.New("--patch needs the names of the constants, as in --only 'Futility*,NullMargin'; --draft lists them")
	case c.WeightsOut != "" && c.Player.IsUCI():
		return errors.New("--weights-out is for Farsight's own weights; --out has an engine's options")
	case c.Workers != nil && (c.Player.IsUCI() || c.Referee != nil && c.Referee.IsUCI()):
		return errors.New("workers start no programs, so they cannot play for a UCI engine")
	}
	return nil
}

// withLimit gives a player without a limit the default nodes or, if it ignores those, a time. Never
// a depth: there, whatever makes the engine think longer would pass for a gain.
func withLimit(ctx context.Context, p player.Player) (player.Player, error) {
	byNodes := p.OrLimit(search.Limit{Nodes: DefaultNodes})
	refusal := byNodes.Keeps(ctx)
	if p.HasLimit() || !errors.Is(refusal, uci.ErrIgnoresLimit) {
		return withSmallTable(byNodes), refusal
	}
	timed, err := player.WithEvenLimits(ctx, byNodes.Limit, p)
	if err != nil {
		return p, err
	}
	if hasOnlyDepth(timed[0]) {
		return p, fmt.Errorf("%s keeps to neither nodes nor a time for a move; give it a clock with --tc", p.Label())
	}
	run.ReporterOf(ctx).Notef("%s does not keep to a limit of nodes, so it gets %s", p.Label(), timed[0].LimitText())
	return timed[0], nil
}

func hasOnlyDepth(p player.Player) bool {
	return p.Limit.Depth > 0 && p.Limit == search.Limit{Depth: p.Limit.Depth} && p.TimeControl.Base == 0
}

// withSmallTable sizes Farsight's table to a limit of nodes, since each step makes and clears it anew.
func withSmallTable(p player.Player) player.Player {
	if nodes := max(p.Limit.Nodes, p.Limit.SoftNodes); !p.IsUCI() && p.HashMB == 0 && nodes > 0 {
		p.HashMB = player.ForTraining(nil, int(nodes)).HashMB
	}
	return p
}

// settings names the usual limits, and not those that an engine is given in their
// place: they are measured, so they would differ when the run is to resume.
func (c Config) settings() settings {
	c.Player = withSmallTable(c.Player.OrLimit(search.Limit{Nodes: DefaultNodes}))
	s := settings{Player: c.Player.ID(), Build: c.Player.Build(), Objective: c.Objective, Optimiser: c.Optimiser, Time: c.Time, Games: c.Games, OwnProof: c.Time > 0 && c.ProofGames != nil}
	for _, p := range c.Parameters {
		s.Parameters = append(s.Parameters, p.String())
	}
	if c.Source != nil { // whatever the author has built does not play
		s.Build, s.Source = "", c.constants.digest+" "+c.Source.Build.String()
	}
	if c.Book != nil {
		s.Openings = c.Book.Hash()
	}
	if c.Objective == Blunders {
		referee, limit := c.referee()
		s.Referee = withSmallTable(referee.OrLimit(limit)).ID() + referee.Build()
	}
	if c.Set != nil {
		s.Set = hashOf(c.Set.Sites)
	}
	return s
}
