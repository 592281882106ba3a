package spsa

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/openings"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/horizon"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/selfplay"
	"github.com/farsight/farsight/selfplay/match"
	"github.com/farsight/farsight/uci"
)

// Table is where one thread plays duels. The zero value is ready, and must be closed.
type Table struct {
	cache *store.DB
	set   *horizon.Set

	seats   [2]seat
	judge   *horizon.Judge
	referee string // what the judge was made from
}

type seat struct {
	player   player.Player
	searcher search.Searcher
}

// take gives the seat to a player. An engine may take seconds to start, so one that is running
// only gets its new options. The players of a run have the same options, at other values.
func (s *seat) take(ctx context.Context, p player.Player) (err error) {
	before := s.player.Engine
	s.player = p
	if engine, isRunning := s.searcher.(*uci.Client); isRunning && slices.Equal(before.Command, p.Engine.Command) {
		isSet := func(o uci.Option) bool { return slices.Contains(before.Options, o) }
		return engine.SetOptions(ctx, slices.DeleteFunc(slices.Clone(p.Engine.Options), isSet)...)
	}
	player.Close(s.searcher)
	s.searcher, err = p.Start(ctx)
	return err
}

// Play plays a duel. After an error, the next one has fresh engines.
func (t *Table) Play(ctx context.Context, d Pair) (outcome Outcome, err error) {
	defer func() {
		if err != nil {
			t.dismissPlayers()
		}
	}()
	for side, p := range d.Players {
		if err := t.seats[side].take(ctx, p); err != nil {
			return outcome, &Fault{p, err}
		}
	}
	if len(d.Positions) == 0 {
		outcome.Wins, err = t.playPair(ctx, d)
	} else {
		outcome.Gaps, err = t.compareMoves(ctx, d)
	}
	return outcome, err
}

func (t *Table) dismissPlayers() {
	player.Close(t.seats[0].searcher, t.seats[1].searcher)
	t.seats = [2]seat{}
}

// Close ends the engines, and saves the referee's last searches.
func (t *Table) Close() error {
	t.dismissPlayers()
	return t.dismissJudge()
}

func (t *Table) dismissJudge() (err error) {
	if t.judge != nil {
		err, t.judge = t.judge.Close(), nil
	}
	return err
}

// lent is a searcher that a match may use, but not close.
type lent struct{ search.Searcher }

func (s *seat) side(name string) player.Player {
	lend := func(context.Context) (search.Searcher, error) { return lent{s.searcher}, nil }
	return player.Player{Name: name, New: lend, Limit: s.player.Limit, TimeControl: s.player.TimeControl}
}

func (t *Table) playPair(ctx context.Context, d Pair) (wins int, err error) {
	result, err := match.Run(ctx, match.Config{
		A: t.seats[0].side("A"), B: t.seats[1].side("B"), AllowFaults: true, Games: PlayedGames, Threads: 1, Rules: selfplay.DefaultRules(),
		Opening: func(ctx context.Context, _ int) (openings.Opening, error) { return d.Openings.At(ctx, d.Index) },
		OnGame:  func(game match.Game) error { return FaultIn(game, d.Players) },
	})
	return result.Wins - result.Losses, err
}

// FaultIn returns the [Fault] that ended a game of a match between two players, or nil.
// A loss on time is none, since parameters can cause it and should be blamed for it.
func FaultIn(game match.Game, players [2]player.Player) error {
	if game.Stats.Fault == nil || game.Ending == data.TimeForfeit {
		return nil
	}
	return &Fault{players[game.Faulty()], game.Stats.Fault}
}

func (t *Table) compareMoves(ctx context.Context, d Pair) ([]float64, error) {
	if err := t.appoint(d.Referee); err != nil {
		return nil, err
	}
	gaps := make([]float64, len(d.Positions))
	for i := range d.Positions {
		var err error
		if gaps[i], err = t.gap(ctx, &d.Positions[i]); err != nil {
			return nil, err
		}
	}
	return gaps, nil
}

func (t *Table) appoint(referee player.Player) error {
	id := referee.ID()
	if !referee.IsUCI() {
		id += fmt.Sprint(" ", referee.Weights.K)
	}
	if t.judge != nil && id == t.referee {
		return nil
	}
	err := t.dismissJudge()
	t.judge, t.referee = horizon.NewJudge(horizon.Referee{Player: *horizon.NewPlayer(referee), Cache: t.cache, Set: t.set}), id
	return err
}

// gap spares the referee if both players choose the same move: however bad, it tells them not apart.
func (t *Table) gap(ctx context.Context, p *board.Position) (gap float64, err error) {
	var moves [2]board.Move
	for side := range t.seats {
		if moves[side], err = t.seats[side].choose(ctx, p); err != nil {
			return 0, err
		}
	}
	if moves[0] == moves[1] {
		return 0, nil
	}
	var losses [2]float64
	for side, move := range moves {
		verdict, err := t.judge.Verdict(ctx, p, move)
		if err != nil {
			return 0, err
		}
		losses[side] = verdict.Loss
	}
	return losses[1] - losses[0], nil
}

func (s *seat) choose(ctx context.Context, p *board.Position) (board.Move, error) {
	s.searcher.Reset()
	found, err := s.searcher.Search(ctx, board.NewGame(*p), search.Request{Limit: s.player.Limit})
	if err != nil {
		err = &Fault{s.player, err}
	}
	return found.Move, cmp.Or(ctx.Err(), err)
}
