package spsa

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"sync"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/openings"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/horizon"
	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/internal/sys/pool"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/selfplay"
	"github.com/farsight/farsight/selfplay/match"
)

// Local plays pairs on this machine. Engines stay running between them and only get
// their new options, so the caller must close it.
type Local struct {
	threads   int
	searchers player.Pool
	cache     *store.DB    // of the referee's searches, or nil
	set       *horizon.Set // likewise

	mutex   sync.Mutex
	judge   *horizon.Judge
	referee string // what the judge was made from
}

// NewLocal returns a runner with that many threads, or one for each core. Pairs that
// it plays at the same time must have the same referee.
func NewLocal(threads int) *Local {
	threads = pool.Size(threads)
	return &Local{threads: threads, searchers: player.Pool{MaxIdle: 2 * threads, Retune: true}}
}

// RunPairs gives a pair in which an engine fails a second try, with a fresh engine. To count
// the failure as a loss would hide it, and steer the tuning by a bug.
func (l *Local) RunPairs(ctx context.Context, pairs iter.Seq[Pair], keep func(int, Outcome) error) error {
	return pool.Each(ctx, l.threads, pairs, func(ctx context.Context, _ int, p Pair) error {
		outcome, err := l.Play(ctx, p)
		if fault, isFault := errors.AsType[*fault](err); isFault && ctx.Err() == nil {
			run.ReporterOf(ctx).Warnf("step %d: %v; trying it again", p.Index+1, fault.err)
			l.searchers.Close() // what has worn one engine out may have done so to those that wait
			outcome, err = l.Play(ctx, p)
		}
		if err != nil {
			return cmp.Or(ctx.Err(), fmt.Errorf("step %d: %w", p.Index+1, err))
		}
		return keep(p.Index, outcome)
	})
}

// Play plays one pair, on the caller's goroutine.
func (l *Local) Play(ctx context.Context, p Pair) (outcome Outcome, err error) {
	if len(p.Positions) == 0 {
		outcome.Wins, err = l.playGames(ctx, p)
	} else {
		outcome.Gaps, err = l.compareMoves(ctx, p)
	}
	return outcome, err
}

// Close ends the engines, and saves the referee's last searches.
func (l *Local) Close() error {
	l.searchers.Close()
	return l.closeJudge()
}

func (l *Local) closeJudge() error {
	judge := l.judge
	if judge == nil {
		return nil
	}
	l.judge = nil
	return judge.Close()
}

// fault is the failure of a player: it died, stalled or moved illegally.
type fault struct {
	player player.Player
	side   int // in a pair of games
	err    error
}

func (f *fault) Error() string { return fmt.Sprintf("%v; the player was %s", f.err, f.player) }
func (f *fault) Unwrap() error { return f.err }

func (l *Local) playGames(ctx context.Context, p Pair) (wins int, err error) {
	result, err := match.Run(ctx, match.Config{
		A: p.Players[0], B: p.Players[1], Games: PairGames, Threads: 1, Rules: selfplay.DefaultRules(), Pool: &l.searchers, AllowFaults: true,
		Opening: func(ctx context.Context, _ int) (openings.Opening, error) { return p.Openings.At(ctx, p.Index) },
		OnGame: func(game match.Game) error {
			if game.Stats.Fault == nil || game.Ending == data.TimeForfeit { // parameters can cause that, and should be blamed for it
				return nil
			}
			return &fault{p.Players[game.Faulty()], game.Faulty(), game.Stats.Fault}
		},
	})
	return result.Wins - result.Losses, err
}

func (l *Local) compareMoves(ctx context.Context, p Pair) ([]float64, error) {
	judge, err := l.judgeFor(p.Referee)
	if err != nil {
		return nil, err
	}
	var moves [2][]board.Move
	for side, who := range p.Players {
		if moves[side], err = l.choose(ctx, who, p.Positions); err != nil {
			return nil, err
		}
	}
	gaps := make([]float64, len(p.Positions))
	for i := range p.Positions {
		if moves[0][i] == moves[1][i] { // however bad, it does not tell them apart
			continue
		}
		var losses [2]float64
		for side := range losses {
			verdict, err := judge.Verdict(ctx, &p.Positions[i], moves[side][i])
			if err != nil {
				return nil, err
			}
			losses[side] = verdict.Loss
		}
		gaps[i] = losses[1] - losses[0]
	}
	return gaps, nil
}

func (l *Local) judgeFor(referee player.Player) (*horizon.Judge, error) {
	id := referee.ID()
	if !referee.IsUCI() {
		id += fmt.Sprint(" ", referee.Weights.K)
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.judge != nil && id == l.referee {
		return l.judge, nil
	}
	err := l.closeJudge()
	l.judge, l.referee = horizon.NewJudge(horizon.Referee{Player: referee, Cache: l.cache, Set: l.set}), id
	return l.judge, err
}

// choose returns a player's move in each position.
func (l *Local) choose(ctx context.Context, who player.Player, positions []board.Position) (moves []board.Move, err error) {
	err = l.searchers.Use(ctx, who, func(searcher *player.Searcher) error {
		for _, position := range positions {
			searcher.Reset()
			found, err := searcher.Search(ctx, board.NewGame(position), search.Request{Limit: who.Limit})
			if err := cmp.Or(ctx.Err(), err); err != nil {
				return err
			}
			moves = append(moves, found.Move)
		}
		return nil
	})
	if err != nil {
		return nil, cmp.Or[error](ctx.Err(), &fault{player: who, err: err})
	}
	return moves, nil
}
