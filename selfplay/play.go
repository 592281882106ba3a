package selfplay

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/openings"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/uci"
)

// Stats is what a game cost each player, by board.Color.
type Stats struct {
	Nodes [2]int64
	Time  [2]time.Duration
	// Fault says what the side to move did, if the game ended in a crash, a stall, an
	// illegal move or a time forfeit. It is nil otherwise.
	Fault error
}

// typicalPlies is room for the scores of most games.
const typicalPlies = 192

// Play plays one game from an opening. Each side's Player needs a limit, a time control or
// both. It resets the searchers first, so under limits of depth and nodes the same
// arguments give the same game. Both sides may share one searcher.
//
// A player that crashes, stalls, moves illegally or runs out of time loses, and that is
// no error; a flag fall draws if the opponent cannot mate. A player that cannot play Chess960,
// or keep to its limit, is an error. If the context ends, Play returns its error and no game.
func Play(ctx context.Context, white, black *player.Searcher, opening openings.Opening, rules Rules) (data.Game, Stats, error) {
	t := table{players: [2]*player.Searcher{white, black}, rules: rules}
	if err := t.setUp(opening); err != nil {
		return data.Game{}, Stats{}, err
	}
	result, ending := t.outcome()
	for result == board.Unfinished && ctx.Err() == nil {
		mover := t.game.Position().Turn()
		ending, t.stats.Fault = t.move(ctx, mover)
		switch {
		case errors.Is(t.stats.Fault, errors.ErrUnsupported), errors.Is(t.stats.Fault, uci.ErrIgnoresLimit):
			return data.Game{}, Stats{}, t.stats.Fault
		case ending == data.TimeForfeit && !t.game.Position().CanMate(mover.Other()):
			result = board.Draw
		case t.stats.Fault != nil:
			result = board.WinFor(mover.Other())
		default:
			result, ending = t.outcome()
		}
	}
	if err := ctx.Err(); err != nil {
		return data.Game{}, Stats{}, err
	}
	return data.Game{
		White: white.Player.Label(), Black: black.Player.Label(),
		Start: opening.Start, Moves: t.game.Moves(), Scores: t.scores, Opening: len(opening.Moves),
		Result: result, Ending: ending,
	}, t.stats, nil
}

// table is a game in progress.
type table struct {
	players     [2]*player.Searcher
	rules       Rules
	clocks      [2]clock
	adjudicator adjudicator
	game        *board.Game
	scores      []eval.Score
	stats       Stats
}

func (t *table) setUp(opening openings.Opening) error {
	for color, side := range t.players {
		p := &side.Player
		t.clocks[color] = clock{TimeControl: p.TimeControl, left: p.TimeControl.Base}
		if side.Searcher == nil || !p.HasLimit() {
			return fmt.Errorf("%v, %q, needs a searcher and a limit or a time control", board.Color(color), p.Name)
		}
	}
	if opening.Start.Occupied() == 0 {
		return errors.New("the opening has no start position")
	}
	t.game = board.NewGame(opening.Start)
	t.scores = make([]eval.Score, 0, typicalPlies)
	for _, m := range opening.Moves {
		if p := t.game.Position(); !p.IsLegal(m) {
			return fmt.Errorf("the opening's move %v is illegal in %s", m, p.FEN())
		}
		t.game.Play(m)
		t.scores = append(t.scores, eval.NoScore)
	}
	white, black := t.players[board.White].Searcher, t.players[board.Black].Searcher
	white.Reset()
	if shared := reflect.ValueOf(white).Comparable() && white == black; !shared {
		black.Reset()
	}
	return nil
}

// outcome asks the laws of chess first, and then the adjudicator.
func (t *table) outcome() (board.Result, board.Ending) {
	if result, ending := t.game.Outcome(); result != board.Unfinished {
		return result, ending
	}
	if result := t.adjudicator.verdict(&t.rules, len(t.scores)); result != board.Unfinished {
		return result, data.Adjudication
	}
	return board.Unfinished, ""
}

// move plays the mover's choice, or says by which fault the mover has lost.
func (t *table) move(ctx context.Context, mover board.Color) (board.Ending, error) {
	side, clock := t.players[mover], &t.clocks[mover]
	request := search.Request{Limit: side.Player.Limit}
	if clock.inUse() {
		request.Clock = readClocks(&t.clocks, mover)
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, clock.left+t.rules.TimeMargin+time.Millisecond)
		defer cancel()
	}
	began := time.Now()
	found, err := side.Search(ctx, t.game, request)
	spent := time.Since(began)
	t.stats.Nodes[mover] += found.Nodes
	t.stats.Time[mover] += spent

	p := t.game.Position()
	switch {
	case err != nil:
		return endingFor(err), err
	case !p.IsLegal(found.Move):
		return data.IllegalMove, fmt.Errorf("played an illegal move, %v, in %s", found.Move, p.FEN())
	case !clock.charge(spent, t.rules.TimeMargin):
		return data.TimeForfeit, fmt.Errorf("took %v with %v left", spent.Round(time.Millisecond), clock.left.Round(time.Millisecond))
	}
	score := found.Score.ForWhite(mover)
	t.game.Play(found.Move)
	t.scores = append(t.scores, score)
	t.adjudicator.observe(&t.rules, score)
	return "", nil
}

func endingFor(err error) board.Ending {
	switch {
	case errors.Is(err, uci.ErrSilent):
		return data.Stall
	case errors.Is(err, uci.ErrIllegalMove):
		return data.IllegalMove
	}
	return data.Crash
}
