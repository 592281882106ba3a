package match

import (
	"context"
	"fmt"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/selfplay"
)

// worker plays pairs on one thread, with searchers of its own.
type worker struct {
	config  *Config
	players [2]selfplay.Player // A and B; a nil Searcher has yet to be made
}

func (w *worker) playPair(ctx context.Context, index int) (p pair, err error) {
	opening, err := w.config.Opening(ctx, index)
	if err != nil {
		return p, err
	}
	for white := range p {
		if err := w.seat(ctx); err != nil {
			return p, err
		}
		game, black := &p[white], 1-white
		game.Index = 2*index + white
		game.Game, game.Stats, err = selfplay.Play(ctx, w.players[white], w.players[black], opening, w.config.Rules)
		if err != nil {
			return p, err
		}
		if game.Stats.Fault != nil && game.Ending != data.TimeForfeit { // a slow engine is still sound
			loser := white
			if game.Result == board.WhiteWins {
				loser = black
			}
			player.Close(w.players[loser].Searcher)
			w.players[loser].Searcher = nil
		}
	}
	return p, nil
}

// seat makes the searchers that are lacking.
func (w *worker) seat(ctx context.Context) error {
	for i, side := range [2]*Side{&w.config.A, &w.config.B} {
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
