package selfplay_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/openings"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/selfplay"
	"github.com/farsight/farsight/uci"
)

// actor plays a script of moves for both sides, and then fails.
type actor struct {
	script   string
	forWhite func(ply int) eval.Score
	thinks   time.Duration
	err      error
	clocks   []search.Clock
	resets   int
}

func (a *actor) Reset() { a.resets++ }

func (a *actor) Search(ctx context.Context, game *board.Game, request search.Request) (search.Result, error) {
	a.clocks = append(a.clocks, request.Clock)
	select {
	case <-ctx.Done():
	case <-time.After(a.thinks):
	}
	ply, moves := len(game.Moves()), strings.Fields(a.script)
	if ply >= len(moves) {
		return search.Result{}, a.err
	}
	m, err := game.Position().ParseMove(moves[ply])
	score := eval.NoScore
	if a.forWhite != nil {
		score = a.forWhite(ply) * eval.Score(game.Position().Turn().Sign())
	}
	return search.Result{Move: m, Score: score, Nodes: int64(ply)}, err
}

func (a *actor) player() *player.Searcher {
	return &player.Searcher{Searcher: a, Player: player.Player{Limit: search.Limit{Depth: 1}}}
}

func (a *actor) on(clock player.TimeControl) *player.Searcher {
	return &player.Searcher{Searcher: a, Player: player.Player{TimeControl: clock}}
}

const ruyLopez = "e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 O-O Be7 Re1 b5"

var noOpening = openings.Opening{Start: board.Start()}

func TestPlayRecordsTheGame(t *testing.T) {
	a := &actor{script: "f3 e5 g4 Qh4", forWhite: func(ply int) eval.Score { return eval.Score(-10 * ply) }}
	opening := noOpening
	f3, _ := opening.Start.ParseMove("f3")
	opening.Moves = []board.Move{f3}
	game, stats, err := selfplay.Play(t.Context(), a.player(), a.player(), opening, selfplay.Rules{MaxPlies: 4})
	if err != nil || game.Result != board.BlackWins || game.Ending != board.Checkmate || game.Opening != 1 {
		t.Fatalf("got %+v, %v", game, err)
	}
	if !slices.Equal(game.Scores, []eval.Score{eval.NoScore, -10, -20, -30}) || stats.Nodes != [2]int64{2, 1 + 3} || a.resets != 1 {
		t.Errorf("scores %v, nodes %v, %d resets", game.Scores, stats.Nodes, a.resets)
	}
}

func TestPlayAdjudicates(t *testing.T) {
	rules := selfplay.Rules{WinScore: 500, WinPlies: 4, DrawScore: 10, DrawPlies: 3, DrawAfter: 7, MaxPlies: 11}
	tests := map[string]struct {
		forWhite func(int) eval.Score
		result   board.Result
		plies    int
	}{
		"White leads":       {func(int) eval.Score { return 500 }, board.WhiteWins, 4},
		"Black takes over":  {func(ply int) eval.Score { return eval.Score(-250 * ply) }, board.BlackWins, 6},
		"one side dissents": {func(ply int) eval.Score { return eval.Score(900 * (ply % 2)) }, board.Draw, 11},
		"level":             {func(int) eval.Score { return -10 }, board.Draw, 7},
		"not quite level":   {func(int) eval.Score { return -11 }, board.Draw, 11},
		"no scores":         {nil, board.Draw, 11},
	}
	for name, test := range tests {
		a := &actor{script: ruyLopez, forWhite: test.forWhite}
		game, _, err := selfplay.Play(t.Context(), a.player(), a.player(), noOpening, rules)
		if err != nil || game.Result != test.result || len(game.Moves) != test.plies || game.Ending != data.Adjudication {
			t.Errorf("%s: %v by %s after %d plies, %v", name, game.Result, game.Ending, len(game.Moves), err)
		}
	}
}

func TestPlayFaultsLose(t *testing.T) {
	for cause, want := range map[error]board.Ending{
		nil:                                 data.IllegalMove, // NoMove
		uci.ErrIllegalMove:                  data.IllegalMove,
		fmt.Errorf("it %w", uci.ErrSilent):  data.Stall,
		uci.ErrDied:                         data.Crash,
		errors.New("any other catastrophe"): data.Crash,
	} {
		white, black := &actor{script: ruyLopez}, &actor{script: "e4 e5", err: cause}
		game, stats, err := selfplay.Play(t.Context(), white.player(), black.player(), noOpening, selfplay.Rules{})
		if err != nil || game.Result != board.WhiteWins || game.Ending != want || len(game.Moves) != 3 || stats.Fault == nil {
			t.Errorf("%v: got %+v, %v", cause, game, err)
		}
	}
}

func TestPlayKeepsTheClocks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		white, black := &actor{script: ruyLopez, thinks: 4 * time.Second}, &actor{script: ruyLopez, thinks: 4 * time.Second}
		game, _, err := selfplay.Play(t.Context(),
			white.on(player.TimeControl{Base: 9 * time.Second, Moves: 2}),
			black.on(player.TimeControl{Base: 10 * time.Second, Increment: time.Second}),
			noOpening, selfplay.Rules{})
		if err != nil || game.Result != board.WhiteWins || game.Ending != data.TimeForfeit || len(game.Moves) != 7 {
			t.Errorf("got %+v, %v", game, err)
		}
		want := "[{[9s 10s] [0s 1s] 2} {[5s 7s] [0s 1s] 1} {[10s 4s] [0s 1s] 2} {[6s 1s] [0s 1s] 1}]"
		if got := fmt.Sprint(white.clocks); got != want {
			t.Errorf("White saw %s, want %s", got, want)
		}
	})
}

func TestPlayCancelledGivesNoGame(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 3500*time.Millisecond) // during the mating move
		defer cancel()
		a := &actor{script: "f3 e5 g4 Qh4", thinks: time.Second}
		game, _, err := selfplay.Play(ctx, a.player(), a.player(), noOpening, selfplay.Rules{})
		if !errors.Is(err, context.DeadlineExceeded) || game.Moves != nil {
			t.Errorf("got %+v, %v", game, err)
		}
	})
}

func TestPlayRefusesBadArguments(t *testing.T) {
	p := (&actor{}).player()
	if _, _, err := selfplay.Play(t.Context(), p, &player.Searcher{Searcher: p.Searcher}, noOpening, selfplay.Rules{}); err == nil {
		t.Error("a player without a limit was accepted")
	}
	for _, opening := range []openings.Opening{{}, {Start: board.Start(), Moves: []board.Move{1}}} {
		if _, _, err := selfplay.Play(t.Context(), p, p, opening, selfplay.Rules{}); err == nil {
			t.Errorf("the opening %v was accepted", opening.Moves)
		}
	}
}

func TestAPlayerThatLacksChess960IsAnErrorAndNoLoss(t *testing.T) {
	p := (&actor{err: errors.ErrUnsupported}).player()
	if g, _, err := selfplay.Play(t.Context(), p, p, openings.Chess960().Pick(1, 0), selfplay.Rules{}); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("got %v by %q, and %v", g.Result, g.Ending, err)
	}
}

func TestAFlagFallDrawsIfTheOpponentCannotMate(t *testing.T) {
	for fen, want := range map[string]board.Result{
		"4k3/8/8/8/8/8/8/R3K3 w - -":    board.Draw,
		"4k3/p7/8/8/8/8/8/R3K3 w - -":   board.BlackWins,
		"1n2k3/8/8/8/8/8/8/Q3K3 w - -":  board.Draw,      // a queen in the way can take the knight
		"1n2k3/8/8/8/8/8/8/R3K3 w - -":  board.BlackWins, // Ka1 and Ra2 against Kc1 and Nb3
		"2b1k3/8/8/8/8/8/8/R3K3 w - -":  board.Draw,
		"2b1k3/8/8/8/8/8/8/N3K3 w - -":  board.BlackWins,
		"2b1kb2/8/8/8/8/8/8/R3K3 w - -": board.BlackWins,
	} {
		synctest.Test(t, func(t *testing.T) {
			slow := (&actor{script: "Ke2", thinks: time.Minute}).on(player.TimeControl{Base: time.Second})
			game, _, err := selfplay.Play(t.Context(), slow, slow, openings.Opening{Start: testkit.Must(board.ParseFEN(fen))}, selfplay.Rules{})
			if err != nil || game.Result != want || game.Ending != data.TimeForfeit {
				t.Errorf("%s: %v by %s, %v", fen, game.Result, game.Ending, err)
			}
		})
	}
}
