// Package dataset turns games and files into labelled examples. Every fit gets its
// data from a [Loader], which also feeds back what lay beyond a search's horizon.
package dataset

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"math/rand/v2"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/internal/sys/sysmem"
	"github.com/farsight/farsight/tuning"
)

// A Loader hands the examples of one fit to Add.
type Loader struct {
	Method Method
	// K is that of the fit.
	K float64
	// ResultsFirst drops the score of a labelled position that has a result.
	ResultsFirst bool
	// Unique drops repeated positions.
	Unique bool
	// PerGame is the most positions that a game gives, spread over its length. Zero takes all.
	PerGame int
	Threads int
	Add     func(*board.Position, tuning.Label) error
	// Memory bounds what the examples may take.
	Memory sysmem.Budget
	Tally

	groups int64 // numbered so far
	seen   map[uint64]bool
	most   int // the number of positions at which the current file has given enough, or 0
	ofGame []example
}

type example struct {
	position board.Position
	label    tuning.Label
}

// ErrEnough ends the reading of a file that has given its share.
var ErrEnough = errors.New("the file has given enough positions")

// HasEnough reports whether the current file has given its share.
func (l *Loader) HasEnough() bool { return l.most > 0 && l.Positions >= l.most }

// Tally counts what a loader has met.
type Tally struct {
	Positions, Scored int // added, and of those with a search's score
	Games, Barren     int // read, and of those without a position
	Skipped, Repeated int // unreadable lines or games, and dropped positions
	Filtered          int // labelled positions that were not quiet
}

func (l *Loader) add(p *board.Position, label tuning.Label) error {
	if l.HasEnough() {
		return ErrEnough
	}
	if l.Unique {
		if l.seen == nil {
			l.seen = map[uint64]bool{}
		}
		if l.seen[p.Hash()] {
			l.Repeated++
			return nil
		}
		l.seen[p.Hash()] = true
	}
	const checkEvery = 1 << 13
	if l.Positions%checkEvery == 0 {
		if err := l.Memory.Check(); err != nil {
			return fmt.Errorf("after %d positions, %w", l.Positions, err)
		}
	}
	l.Positions++
	if label.HasScore {
		l.Scored++
	}
	return l.Add(p, label)
}

// Skip counts a line or a game that cannot be read, and warns of the first ones.
func (l *Loader) Skip(ctx context.Context, err error) {
	const mostNamed = 10
	l.Skipped++
	if l.Skipped <= mostNamed {
		run.ReporterOf(ctx).Warnf("%v", err)
	} else if l.Skipped == mostNamed+1 {
		run.ReporterOf(ctx).Warnf("more are skipped, and only counted")
	}
}

// Game adds the quiet positions of a game, and may change its scores.
func (l *Loader) Game(g *data.Game) error {
	l.groups++
	return l.game(g, l.groups-1)
}

func (l *Loader) game(g *data.Game, group int64) error {
	if l.Method.Rescores() {
		rescore(g, l.K)
	}
	if l.HasEnough() {
		return ErrEnough
	}
	l.Games, l.Barren = l.Games+1, l.Barren+1
	isFirst := true
	for p, label := range l.positionsOf(g, group) {
		if isFirst {
			l.Barren, isFirst = l.Barren-1, false
		}
		if err := l.add(p, label); err != nil {
			return err
		}
	}
	return nil
}

// positionsOf yields the quiet positions of a game, or PerGame of them at even distances.
func (l *Loader) positionsOf(g *data.Game, group int64) iter.Seq2[*board.Position, tuning.Label] {
	if l.PerGame == 0 {
		return tuning.QuietPositions(g, group)
	}
	l.ofGame = l.ofGame[:0]
	for p, label := range tuning.QuietPositions(g, group) {
		l.ofGame = append(l.ofGame, example{*p, label})
	}
	return func(yield func(*board.Position, tuning.Label) bool) {
		count, taken := len(l.ofGame), min(l.PerGame, len(l.ofGame))
		offset := rand.New(rand.NewPCG(gameKey(g), 0)).IntN(max(count, 1))
		for i := range taken {
			if e := &l.ofGame[(i*count+offset)/taken]; !yield(&e.position, e.label) {
				return
			}
		}
	}
}

// A Window is the games to which a generation of a training run is fitted.
type Window struct {
	Run        int64
	Generation int // the newest
	Games      int // the most
}

// Fill adds the examples of a window to a set, and returns the number of games.
func (w Window) Fill(ctx context.Context, db *store.DB, set *tuning.Set, method Method) (int, error) {
	l := Loader{Method: method, K: eval.DefaultK, Add: set.Add}
	for g, err := range db.Games(ctx, store.Filter{Run: w.Run, MaxGeneration: &w.Generation, ByIndex: true, NewestFirst: true, Limit: w.Games}) {
		if err == nil { // a game keeps its group, so one that is held out is never fitted later
			err = l.game(&g.Game, int64(g.Generation)<<32|int64(g.Index))
		}
		if err != nil {
			return l.Games, advise(err, fmt.Sprintf("give a --window below %d", l.Games))
		}
	}
	return l.Games, nil
}

// advise adds the way out to an error that says that the memory is full.
func advise(err error, wayOut string) error {
	if _, full := errors.AsType[*sysmem.FullError](err); full {
		return fmt.Errorf("%w; %s", err, wayOut)
	}
	return err
}
