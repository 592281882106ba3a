// This file compares two players once: by a pair of games, or by the moves that they
// choose in some positions. It is the step of tuning by perturbation, and runs alike on
// this machine's threads and on a cluster's workers.

package spsa

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"math"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/horizon"
	"github.com/farsight/farsight/internal/sys/pool"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/selfplay"
)

// PlayedGames is how many a duel has, or counts as.
const PlayedGames = 2

// Pair is one comparison. Under a limit of nodes, its outcome follows from it alone.
type Pair struct {
	Index   int
	Players [2]player.Player
	// Without Positions, the players play the opening that has the duel's index, once with each colour.
	Openings selfplay.Openings
	// Otherwise each chooses a move in each position, and Referee judges the moves that differ.
	Positions []board.Position
	Referee   player.Player
}

// Outcome is by how much the first player did better.
type Outcome struct {
	// Wins is its wins less its losses.
	Wins int `json:"wins"`
	// Gaps has, for each position, the expected score that the second player gave up less what the first did.
	Gaps []float64 `json:"gaps,omitempty"`
}

// Check returns an error if the duel cannot have had that outcome.
func (d Pair) Check(o Outcome) error {
	if len(o.Gaps) != len(d.Positions) || o.Wins < -PlayedGames || o.Wins > PlayedGames || len(d.Positions) > 0 && o.Wins != 0 {
		return fmt.Errorf("%d net wins and %d verdicts are no outcome of a step with %d positions", o.Wins, len(o.Gaps), len(d.Positions))
	}
	for _, gap := range o.Gaps {
		if !(math.Abs(gap) <= 1) {
			return fmt.Errorf("%v is no difference of expected scores", gap)
		}
	}
	return nil
}

// Runner runs duels. It draws each when there is room for it, and hands each outcome
// to keep once, from several goroutines and in no fixed order.
type Runner interface {
	RunDuels(ctx context.Context, duels iter.Seq[Pair], keep func(index int, o Outcome) error) error
}

// LocalRunner runs duels on this machine. Engines stay running between calls, so the caller must close it.
type LocalRunner struct {
	tables []Table
	warnf  func(format string, args ...any)
}

// NewLocalRunner returns a runner with that many threads, or one for each core. Its referee uses
// the cache and the set, either of which may be nil.
func NewLocalRunner(threads int, cache *store.DB, set *horizon.Set, warnf func(format string, args ...any)) *LocalRunner {
	l := &LocalRunner{make([]Table, pool.Size(threads)), warnf}
	for i := range l.tables {
		l.tables[i].cache, l.tables[i].set = cache, set
	}
	return l
}

// RunDuels gives a duel in which an engine fails a second try, with fresh engines. To count
// the failure as a loss would hide it, and steer the tuning by a bug.
func (l *LocalRunner) RunDuels(ctx context.Context, duels iter.Seq[Pair], keep func(int, Outcome) error) error {
	return pool.Each(ctx, len(l.tables), duels, func(ctx context.Context, thread int, d Pair) error {
		outcome, err := l.tables[thread].Play(ctx, d)
		if _, isFault := errors.AsType[*Fault](err); isFault && ctx.Err() == nil {
			l.warnf("Step %d: %v; trying it again", d.Index+1, errors.Unwrap(err))
			outcome, err = l.tables[thread].Play(ctx, d)
		}
		if ctx.Err() != nil && err != nil {
			return ctx.Err()
		} else if err != nil {
			return fmt.Errorf("step %d: %w", d.Index+1, err)
		}
		return keep(d.Index, outcome)
	})
}

// Close ends the engines, and saves the referee's last searches.
func (l *LocalRunner) Close() error {
	var errs []error
	for i := range l.tables {
		errs = append(errs, l.tables[i].Close())
	}
	return errors.Join(errs...)
}

// Fault is the failure of a player: it died, stalled or moved illegally.
type Fault struct {
	Player player.Player
	Err    error
}

func (f *Fault) Error() string { return fmt.Sprintf("%v; the player was %s", f.Err, f.Player) }
func (f *Fault) Unwrap() error { return f.Err }
