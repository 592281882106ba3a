package improve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/internal/report"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/tuning/dataset"
	"github.com/farsight/farsight/uci"
)

const (
	// Without a limit from the user, the depth is chosen so that the run has time for
	// about this many moves, each within these bounds.
	movesPerRun               = 300_000
	shortestMove, longestMove = time.Millisecond, 10 * time.Millisecond
	leastDepth, mostDepth     = 2, 20
	// probes is how many openings a version is tried on, for its speed or for its moves.
	probes = 24
)

// inMatch returns a version under the user's limit or clock, or else at the chosen depth.
func (r *improvement) inMatch(v *version) player.Player {
	p := r.Engine.OrLimit(search.Limit{Depth: r.Depth})
	p.Engine.Command, p.Engine.Dir = r.shop.moved(p.Engine.Command, v.folder), v.folder
	if p.Name = "original"; v != r.original {
		p.Name = "version " + filepath.Base(filepath.Dir(v.folder))
	}
	return p
}

// unclocked returns a version for games and positions that have no clock.
func (r *improvement) unclocked(v *version) player.Player {
	p := r.inMatch(v)
	p.TimeControl = player.TimeControl{}
	return p.OrLimit(search.Limit{Depth: r.Depth})
}

// probe starts a version, and gives it to use with some positions.
func (r *improvement) probe(ctx context.Context, v *version, use func(search.Searcher, []board.Position) error) error {
	var positions []board.Position
	for i := range probes {
		opening, err := r.Openings.At(ctx, i)
		if err != nil {
			return err
		}
		positions = append(positions, *opening.Game().Position())
	}
	engine, err := r.inMatch(v).Start(ctx)
	if err != nil {
		return err
	}
	defer player.Close(engine)
	return cmp.Or(use(engine, positions), ctx.Err())
}

// chooseDepth returns the depth at which a move takes about the time that the run can
// afford. Depth is the limit that nearly all engines obey, and no load disturbs it.
func (r *improvement) chooseDepth(ctx context.Context) (depth int, err error) {
	const patience = 2 * time.Second
	wanted := min(max(r.Time*time.Duration(r.Threads)/movesPerRun, shortestMove), longestMove)
	err = r.probe(ctx, r.original, func(engine search.Searcher, positions []board.Position) error {
		overhead := patience // of any search, however shallow
		for depth = 1; depth < mostDepth; depth++ {
			var times []time.Duration
			for _, p := range positions {
				limited, cancel := context.WithTimeout(ctx, patience)
				began := time.Now()
				found, err := engine.Search(limited, board.NewGame(p), search.Request{Limit: search.Limit{Depth: depth}})
				times = append(times, time.Since(began))
				if cancel(); err == nil && depth == 1 && (time.Since(began) >= patience || found.Depth > leastDepth) {
					err = errors.New(`the engine ignores "go depth"; give --movetime or --nodes`)
				}
				if err != nil {
					return err
				}
			}
			slices.Sort(times)
			median := times[len(times)/2]
			// A ply costs about twice as much again, so this is the nearest depth.
			if overhead = min(overhead, median); depth >= leastDepth && median-overhead >= max(wanted*2/3, overhead/2) {
				break
			}
		}
		return nil
	})
	return depth, err
}

// checkDiffers makes sure that new tables have reached the program.
func (r *improvement) checkDiffers(ctx context.Context, v *version) error {
	var opinions [2]string
	for i, v := range []*version{r.original, v} {
		err := r.probe(ctx, v, func(engine search.Searcher, positions []board.Position) error {
			for _, p := range positions {
				found, err := dataset.Glance(ctx, engine, p)
				if opinions[i] += fmt.Sprintln(found.Move, found.Score); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	if opinions[0] == opinions[1] {
		return fmt.Errorf("the patch changes no move and no score in %d positions. Check that --build compiles %s again "+
			"(make needs -B if a header is no prerequisite), that --engine is what it builds, and that the engine uses these tables and no book",
			probes, strings.Join(r.Patch, " and "))
	}
	return nil
}

// isFault reports whether an error is an engine's own.
func isFault(err error) bool {
	return errors.Is(err, uci.ErrDied) || errors.Is(err, uci.ErrSilent) || errors.Is(err, uci.ErrIllegalMove)
}

// excuse lets the rare fault pass, since few engines are free of them. It returns
// other errors as they are.
func (r *improvement) excuse(err error) error {
	const excused, gamesPerExcused = 2, 50
	if !isFault(err) {
		return err
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.faults++; r.faults > excused+r.played/gamesPerExcused {
		return fmt.Errorf("the engine fails too often, %d times in %s: %w", r.faults, report.Counted(r.played, "game"), err)
	}
	r.meter.Notef("%v; going on", err)
	return nil
}
