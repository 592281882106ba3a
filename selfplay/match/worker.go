package match

import (
	"context"
	"fmt"
	"slices"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/openings"
	"github.com/farsight/farsight/internal/sys/process"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/selfplay"
)

// worker plays pairs on one thread, with searchers of its own.
type worker struct {
	rules   selfplay.Rules
	sides   [2]*Side           // A and B
	players [2]selfplay.Player // likewise; a nil Searcher has yet to be made
}

func dismiss(workers []worker) {
	for _, w := range workers {
		player.Close(w.players[0].Searcher, w.players[1].Searcher)
	}
}

// changeSides makes way for another A and B. A side that stays keeps its searcher,
// and no other does, so a tournament needs no more memory than a match.
func (w *worker) changeSides(sides [2]*Side) {
	var players [2]selfplay.Player
	for before, side := range w.sides {
		if now := slices.Index(sides[:], side); now >= 0 {
			players[now] = w.players[before]
		} else {
			player.Close(w.players[before].Searcher)
		}
	}
	w.sides, w.players = sides, players
}

// openingSource gives the opening of the pair with an index.
type openingSource = func(ctx context.Context, index int) (openings.Opening, error)

// playPair plays those games of a pair that are wanted.
func (w *worker) playPair(ctx context.Context, source openingSource, index int, wanted [2]bool) (p pair, err error) {
	opening, err := source(ctx, index)
	if err != nil {
		return p, err
	}
	for white := 0; white < len(p) && err == nil; white++ {
		p[white].Index = 2*index + white
		for again := wanted[white]; again && err == nil; {
			again, err = w.play(ctx, &p[white], white, opening)
		}
	}
	return p, err
}

// play plays a game, and reports whether it has to be played again because we were
// suspended while time counted.
func (w *worker) play(ctx context.Context, game *Game, white int, opening openings.Opening) (again bool, err error) {
	if err := w.seat(ctx); err != nil {
		return false, err
	}
	awake, black := process.Now(), 1-white
	game.Game, game.Stats, err = selfplay.Play(ctx, w.players[white], w.players[black], opening, w.rules)
	switch {
	case err != nil:
		return false, err
	case game.Stats.Fault == nil:
		return awake.Passed() && slices.ContainsFunc(w.players[:], isTimed), nil
	case game.Ending != data.TimeForfeit: // a slow engine is still sound
		loser := white
		if game.Result == board.WhiteWins {
			loser = black
		}
		player.Close(w.players[loser].Searcher)
		w.players[loser].Searcher = nil
	}
	return (game.Ending == data.TimeForfeit || game.Ending == data.Stall) && awake.Excuses(), nil
}

func isTimed(p selfplay.Player) bool { return p.TimeControl.Base > 0 || p.Limit.Time > 0 }

// seat makes the searchers that are lacking.
func (w *worker) seat(ctx context.Context) error {
	for i, side := range w.sides {
		if w.players[i].Searcher != nil {
			continue
		}
		searcher, err := side.New(ctx)
		if err != nil {
			return fmt.Errorf("side %c: %w", "AB"[i], err)
		}
		w.players[i] = selfplay.Player{Name: side.Name, Searcher: searcher, Limit: side.Limit, TimeControl: side.TimeControl}
	}
	return nil
}
