package analysis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/openings"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/selfplay"
	"github.com/farsight/farsight/uci"
)

// Replay takes a player through a game in which it failed at the end, under its own limit or
// clock. It searches at each of its turns after the first openingPlies, so that its tables
// fill as they did, but the game's moves are played whatever it answers.
func Replay(ctx context.Context, p player.Player, game *board.Game, openingPlies int) (*CheckResult, error) {
	c := newChecker(ctx, p, CheckOptions{Time: time.Minute})
	defer c.close()
	c.result.Player = p.Label()
	if result, ending := game.Outcome(); result != board.Unfinished {
		c.err = fmt.Errorf("the game has ended by %s, so there is no move to ask for", ending)
	} else if !p.HasLimit() {
		c.err = errors.New("a replay needs the player's limit, such as ,depth=8 or ,tc=10+0.1")
	}
	c.start()
	if c.err != nil {
		return c.finish()
	}
	engine := &replayer{game: game, checker: c}
	opponent := p
	opponent.Name = "its opponent"
	sides, mover := [2]*player.Searcher{}, game.Position().Turn()
	sides[mover] = &player.Searcher{Searcher: engine, Player: p}
	sides[mover.Other()] = &player.Searcher{Searcher: &replayer{game: game}, Player: opponent}
	opening := openings.Opening{Start: game.Start(), Moves: game.Moves()[:min(openingPlies, len(game.Moves()))]}
	rules := selfplay.Rules{TimeMargin: selfplay.DefaultRules().TimeMargin, MaxPlies: len(game.Moves()) + 1}
	played, stats, err := selfplay.Play(ctx, sides[board.White], sides[board.Black], opening, rules)
	c.err = cmp.Or(c.err, err)
	if c.err == nil && stats.Fault != nil {
		c.reportReplayed(engine, played, stats.Fault)
	}
	return c.finish()
}

// reportReplayed gives the smallest case if the last position alone shows the fault, and else the whole game.
func (c *checker) reportReplayed(engine *replayer, played data.Game, failure error) {
	game, kind := board.NewGame(played.Start, played.Moves...), kindOf(failure)
	if played.Ending == data.TimeForfeit {
		kind = TimeLoss
	} else if kind != Stall {
		if _, err := c.search(game, engine.limit); kindOf(err) == kind {
			c.addFailure(game, engine.limit, failure)
			return
		}
	}
	detail := fmt.Sprintf("at ply %d: %v", len(played.Moves)+1, failure)
	c.result.Faults = append(c.result.Faults, Fault{kind, detail, game.Position().FEN(), engine.transcript})
}

// replayer plays the moves of a game. If it has a checker, it first has that one's engine search.
type replayer struct {
	game       *board.Game
	checker    *checker
	limit      search.Limit // of the last search
	transcript []string
}

func (r *replayer) Reset() {
	if r.checker != nil {
		r.checker.searcher.Reset()
	}
}

func (r *replayer) Search(ctx context.Context, game *board.Game, request search.Request) (found search.Result, err error) {
	if c := r.checker; c != nil {
		r.limit = request.Limit
		r.transcript = append(r.transcript, uci.Commands(game, r.limit)...)
		found, err = c.searchOn(ctx, game, r.limit)
		if c.err != nil {
			return found, c.err
		}
	}
	if ply := len(game.Moves()); ply < len(r.game.Moves()) {
		found.Move = r.game.Moves()[ply]
	}
	return found, err
}
