package match

import (
	"context"
	"errors"
	"math/rand/v2"
	"reflect"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/openings"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/selfplay"
	"github.com/farsight/farsight/uci"
)

// toy moves by the position's hash, but takes what it safely can if greedy. Its
// score is the material balance.
type toy struct {
	greedy  bool
	err     error
	running *atomic.Int32
}

func (toy) Reset() {}

func (y toy) Close() error {
	y.running.Add(-1)
	return nil
}

func (y toy) Search(_ context.Context, game *board.Game, _ search.Request) (search.Result, error) {
	p := game.Position()
	moves := p.Moves()
	r := search.Result{Move: moves[p.Hash()%uint64(len(moves))], Nodes: 1}
	if i := slices.IndexFunc(moves, func(m board.Move) bool { return p.SEE(m, 100) }); y.greedy && i >= 0 {
		r.Move = moves[i]
	}
	for kind := board.Pawn; kind < board.King; kind++ {
		r.Score += eval.Score(kind.Value() * (p.Pieces(p.Turn(), kind).Count() - p.Pieces(p.Turn().Other(), kind).Count()))
	}
	return r, y.err
}

func toyMatch(t *testing.T, a, b toy, games int) (config Config, started *atomic.Int32) {
	started, running := new(atomic.Int32), new(atomic.Int32)
	t.Cleanup(func() {
		if running.Load() != 0 {
			t.Errorf("%d searchers were not closed", running.Load())
		}
	})
	side := func(name string, y toy) player.Player {
		y.running = running
		return player.Player{Name: name, Limit: search.Limit{Depth: 1}, New: func(context.Context) (search.Searcher, error) {
			started.Add(1)
			running.Add(1)
			return y, nil
		}}
	}
	return Config{
		A: side("a", a), B: side("b", b), Games: games, Rules: selfplay.DefaultRules(), Threads: 1,
		Opening: func(_ context.Context, index int) (openings.Opening, error) {
			return openings.Random(rand.New(rand.NewPCG(1, uint64(index))), 4), nil
		},
	}, started
}

func TestThreadsDoNotChangeTheGamesOrTheStop(t *testing.T) {
	var games [2][]data.Game
	for i, threads := range []int{1, 7} {
		config, _ := toyMatch(t, toy{greedy: true}, toy{}, 2000)
		config.Threads, config.SPRT = threads, &SPRT{Elo1: 15}
		config.OnGame = func(g Game) error {
			if g.Index != len(games[i]) || (g.White == "a") != (g.Index%2 == 0) {
				t.Errorf("game %d came as number %d, with %s as White", g.Index, len(games[i]), g.White)
			}
			games[i] = append(games[i], g.Game)
			return nil
		}
		verdicts := 0
		config.OnProgress = func(r Result) {
			if config.SPRT.Verdict(r.Pentanomial) == AcceptH1 {
				verdicts++
			}
		}
		r, err := Run(t.Context(), config)
		if err != nil || verdicts != 1 || r.Games() != len(games[i]) || r.Wins < 10*r.Losses {
			t.Fatalf("%d threads: %+v, %d verdicts, %v", threads, r, verdicts, err)
		}
	}
	if !reflect.DeepEqual(games[0], games[1]) {
		t.Errorf("%d games on one thread differ from %d on seven", len(games[0]), len(games[1]))
	}
}

func TestTwinsSplitEveryPair(t *testing.T) {
	config, started := toyMatch(t, toy{greedy: true}, toy{greedy: true}, 19)
	r, err := Run(t.Context(), config)
	if err != nil || r.Pentanomial != (Pentanomial{2: 10}) || r.Wins == 0 || r.A.Nodes != r.B.Nodes || started.Load() != 2 {
		t.Errorf("got %+v, %v, with %d searchers", r, err, started.Load())
	}
}

func TestFaultsAreCountedAndTheLoserRestarted(t *testing.T) {
	for cause, want := range map[error]Faults{uci.ErrDied: {Crashes: 4}, uci.ErrSilent: {Stalls: 4}, uci.ErrIllegalMove: {IllegalMoves: 4}} {
		config, started := toyMatch(t, toy{}, toy{err: cause}, 4)
		config.AllowFaults = true
		r, err := Run(t.Context(), config)
		if err != nil || r.Wins != 4 || r.A.total() != 0 || r.B.Faults != want || started.Load() != 1+4 {
			t.Errorf("%v: got %+v, %v, with %d searchers", cause, r, err, started.Load())
		}
	}
}

func TestErrorsKeepWhatWasPlayed(t *testing.T) {
	broken := errors.New("broken")
	tests := map[string]func(config *Config, cancel context.CancelCauseFunc){
		"cancelled": func(config *Config, cancel context.CancelCauseFunc) {
			config.OnProgress = func(Result) { cancel(broken) }
		},
		"cannot save": func(config *Config, _ context.CancelCauseFunc) {
			config.OnGame = func(Game) error { return broken }
		},
		"no more openings": func(config *Config, _ context.CancelCauseFunc) {
			config.Opening = func(_ context.Context, index int) (openings.Opening, error) {
				return openings.Opening{Start: board.Start()}, map[int]error{5: broken}[index]
			}
			config.Threads = 1
		},
	}
	for name, spoil := range tests {
		ctx, cancel := context.WithCancelCause(t.Context())
		config, _ := toyMatch(t, toy{greedy: true}, toy{}, 1_000_000)
		config.Threads = 3
		spoil(&config, cancel)
		if r, err := Run(ctx, config); !errors.Is(err, broken) || r.Games() == 0 || r.Games() != 2*r.Pentanomial.Pairs() {
			t.Errorf("%s: got %+v, %v", name, r, err)
		}
		cancel(nil)
	}
}

// flaky crashes in the games whose openings it was told to.
type flaky struct {
	toy
	crashes func(opening uint64) bool
}

func (f flaky) Search(ctx context.Context, game *board.Game, request search.Request) (search.Result, error) {
	if len(game.Moves()) == 4 && f.crashes(game.Position().Hash()) {
		return search.Result{}, uci.ErrDied
	}
	return f.toy.Search(ctx, game, request)
}

func (flaky) Close() error { return nil }

func TestTooManyFaultsGiveNoVerdict(t *testing.T) {
	for _, c := range []struct {
		games    int
		oneIn    uint64 // of its games as White
		isBroken bool
	}{{2, 1, true}, {2000, 1, true}, {2000, 8, true}, {400, 50, false}} {
		config, _ := toyMatch(t, toy{}, toy{}, c.games)
		config.B.New = func(context.Context) (search.Searcher, error) {
			return flaky{crashes: func(opening uint64) bool { return opening%c.oneIn == 0 }}, nil
		}
		r, err := Run(t.Context(), config)
		fault, isBroken := errors.AsType[*FaultError](err)
		if isBroken != c.isBroken || r.B.Crashes == 0 || isBroken && (fault.Player != "b" || !errors.Is(err, uci.ErrDied) || r.Games() > 200) {
			t.Errorf("%+v: %+v, %v", c, r, err)
		}
	}
}

func TestARepeatedGameDoesNotCount(t *testing.T) {
	config, _ := toyMatch(t, toy{greedy: true}, toy{}, 60)
	fresh, passedOn := config.Opening, 0
	config.Opening = func(ctx context.Context, index int) (openings.Opening, error) { return fresh(ctx, index%4) }
	config.OnGame = func(Game) error { passedOn++; return nil }
	if r, err := Run(t.Context(), config); err != nil || r.Games() != 8 || passedOn != 8 {
		t.Errorf("%d games count and %d were passed on, from four openings; %v", r.Games(), passedOn, err)
	}
}
