package analysis

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/internal/report"
	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/uci"
)

// FaultKind names a kind of bug in an engine.
type FaultKind string

// The kinds of fault that [Check] finds.
const (
	Asymmetry       FaultKind = "asymmetry"
	IllegalMove     FaultKind = "illegal-move"
	Crash           FaultKind = "crash"
	Stall           FaultKind = "stall"
	ScoreView       FaultKind = "score-view"
	ScoreScale      FaultKind = "score-scale"
	MateScore       FaultKind = "mate-score"
	IgnoresDepth    FaultKind = "ignores-depth"
	IgnoresNodes    FaultKind = "ignores-nodes"
	IgnoresMoveTime FaultKind = "ignores-movetime"
	TimeLoss        FaultKind = "time-loss"
)

// Fault is a bug, with the smallest case that was found to show it.
type Fault struct {
	Kind   FaultKind `json:"kind"`
	Detail string    `json:"detail"`
	// FEN is the position that was searched.
	FEN string `json:"fen,omitempty"`
	// Transcript holds the commands that show the fault. Each "go" is to be waited for.
	Transcript []string `json:"transcript,omitempty"`
}

// CheckResult is what a check found.
type CheckResult struct {
	Player string  `json:"player"`
	Faults []Fault `json:"faults"`
	// Searches counts those of the check itself, without the engine's examination.
	Searches int     `json:"searches"`
	Seconds  float64 `json:"seconds"`
	// Engine is nil for Farsight's own searches.
	Engine *EngineFacts `json:"engine,omitempty"`
}

// EngineFacts are things to know of an engine that are no faults.
type EngineFacts struct {
	GivesScores    bool  `json:"gives_scores"`
	Deterministic  bool  `json:"deterministic"`
	NodesPerSecond int64 `json:"nps"`
	// LeastNodes is the smallest node limit tried that it keeps to within a fifth, or 0.
	LeastNodes int64 `json:"least_nodes"`
}

// CheckOptions say how long a check takes, and which positions it draws.
type CheckOptions struct {
	// Time is the budget. The fixed tests are made even if they exceed it.
	Time time.Duration
	// Positions, if not zero, ends each of the random tests after that many, in place of Time.
	Positions int
	Seed      uint64
}

// Check looks for bugs in an engine: in its limits, scores, rules and symmetry. The player's
// own limit is not used. If the context ends, the faults found so far come with its error.
func Check(ctx context.Context, p player.Player, options CheckOptions) (*CheckResult, error) {
	c := newChecker(ctx, p, options)
	defer c.close()
	stages := []struct {
		name  string
		check func()
	}{
		{"limits and scores", c.checkExamination},
		{"mates", c.checkMates},
		{"special moves", c.checkHardPositions},
		{"long games", c.checkLongGame},
		{"symmetry", c.checkSymmetry},
		{"random games", c.checkRandomGames},
	}
	for _, stage := range stages {
		if c.err == nil && !c.hopeless {
			c.stage = stage.name
			c.showProgress()
			stage.check()
		}
	}
	return c.finish()
}

// checker is a check in progress. After an error, its searches do nothing.
type checker struct {
	CheckOptions
	ctx      context.Context
	player   player.Player // without a limit
	searcher search.Searcher
	shallow  search.Limit // the smallest limit that the engine keeps to
	began    time.Time
	stage    string
	result   CheckResult
	failures int   // crashes, stalls and illegal moves
	hopeless bool  // the engine fails in the plainest position, so more tests would say the same
	err      error // the context's, or why the engine cannot be started
}

func newChecker(ctx context.Context, p player.Player, options CheckOptions) *checker {
	p.Limit, p.TimeControl = search.Limit{}, player.TimeControl{}
	p.Engine.Examination = p.Examination()
	return &checker{
		CheckOptions: options, ctx: ctx, player: p, shallow: search.Limit{Depth: 1}, began: time.Now(),
		result: CheckResult{Player: p.Label(), Faults: []Fault{}},
	}
}

func (c *checker) finish() (*CheckResult, error) {
	c.result.Seconds = time.Since(c.began).Seconds()
	return &c.result, c.err
}

// close ends the searcher, so that the next search has a fresh one.
func (c *checker) close() {
	player.Close(c.searcher)
	c.searcher = nil
}

func (c *checker) showProgress() {
	run.ReporterOf(c.ctx).Progress(time.Since(c.began).Seconds()/max(c.Time, time.Second).Seconds(),
		"%s, %s", c.stage, report.Counted(len(c.result.Faults), "fault"))
}

// until returns a test of whether a random stage may go on, if it has a share of the time that is left.
func (c *checker) until(share float64) func(positions int) bool {
	end := time.Now().Add(time.Duration(share * float64(c.Time-time.Since(c.began))))
	return func(positions int) bool {
		const leastPositions = 20
		c.showProgress()
		if c.Positions > 0 {
			return c.err == nil && positions < c.Positions
		}
		return c.err == nil && (positions < leastPositions || time.Now().Before(end))
	}
}

// isOverdue reports whether making a case smaller has to end, as it does well past the budget.
func (c *checker) isOverdue() bool {
	const grace = 10 * time.Second
	return c.err != nil || c.Positions == 0 && time.Since(c.began) > c.Time+grace
}

// search searches as a new game. The error is the engine's fault; any other is kept in c.err.
func (c *checker) search(game *board.Game, limit search.Limit) (search.Result, error) {
	c.start()
	if c.err != nil {
		return search.Result{}, nil
	}
	c.searcher.Reset()
	return c.searchOn(c.ctx, game, limit)
}

func (c *checker) start() {
	if c.err == nil && c.searcher == nil {
		c.searcher, c.err = c.player.Start(c.ctx)
	}
}

func (c *checker) searchOn(ctx context.Context, game *board.Game, limit search.Limit) (search.Result, error) {
	c.result.Searches++
	found, err := c.searcher.Search(ctx, game, search.Request{Limit: limit})
	if p := game.Position(); err == nil && !p.IsLegal(found.Move) && len(p.Moves()) > 0 {
		err = fmt.Errorf("%w, %q, in %s", uci.ErrIllegalMove, found.Move, p.FEN())
	}
	c.err = c.ctx.Err()
	if err != nil && c.err == nil && kindOf(err) == "" {
		c.err = err
	}
	if c.err != nil {
		return search.Result{}, nil
	}
	if err != nil {
		c.close()
	}
	return found, err
}

// kindOf returns the kind of an engine's failure, or "" for any other error.
func kindOf(err error) FaultKind {
	switch {
	case errors.Is(err, uci.ErrIllegalMove):
		return IllegalMove
	case errors.Is(err, uci.ErrSilent):
		return Stall
	case errors.Is(err, uci.ErrDied):
		return Crash
	}
	return ""
}

// add records a fault that a search of a game shows.
func (c *checker) add(kind FaultKind, game *board.Game, limit search.Limit, format string, args ...any) {
	if c.err == nil {
		c.result.Faults = append(c.result.Faults, Fault{kind, fmt.Sprintf(format, args...), game.Position().FEN(), uci.Commands(game, limit)})
	}
}

func (c *checker) has(kind FaultKind) bool {
	return slices.ContainsFunc(c.result.Faults, func(f Fault) bool { return f.Kind == kind })
}

// Print writes each fault with its commands, and a summary.
func (r *CheckResult) Print(w io.Writer) {
	for _, f := range r.Faults {
		fmt.Fprintf(w, "%s: %s\n", f.Kind, report.Printable(f.Detail))
		for _, line := range f.Transcript {
			fmt.Fprintln(w, "    "+line)
		}
		fmt.Fprintln(w)
	}
	if e := r.Engine; e != nil {
		facts := []string{"Its searches do not repeat exactly after ucinewgame"}
		if e.Deterministic {
			facts[0] = "Its searches repeat exactly after ucinewgame"
		}
		if e.NodesPerSecond > 0 {
			facts = append(facts, fmt.Sprintf("It searched %d nodes a second", e.NodesPerSecond))
		}
		if e.LeastNodes > 0 {
			facts = append(facts, fmt.Sprintf("It keeps within a fifth of %d nodes", e.LeastNodes))
		}
		if !e.GivesScores {
			facts = append(facts, "It gives no scores that can be used, so its symmetry was not checked")
		}
		fmt.Fprintln(w, strings.Join(facts, ". ")+".")
	}
	fmt.Fprintf(w, "%s: %s in %d searches and %.0f s\n", report.Printable(r.Player), report.Counted(len(r.Faults), "fault"), r.Searches, r.Seconds)
}
