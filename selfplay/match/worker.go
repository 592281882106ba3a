package match

import (
	"context"
	"fmt"

	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/openings"
	"github.com/farsight/farsight/internal/sys/process"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/selfplay"
)

// playPair plays those games of a pair that are due.
func (t *Tournament) playPair(ctx context.Context, searchers *player.Pool, due duePair) (p pair, err error) {
	opening, err := t.Opening(ctx, due.index)
	if err != nil {
		return p, err
	}
	for i := range p {
		p[i].Index = 2*due.index + i
		for again := due.games[i]; again; {
			if again, err = t.playGame(ctx, searchers, &p[i], opening); err != nil {
				return p, err
			}
		}
	}
	return p, nil
}

// playGame plays the game whose index is set, and reports whether it has to be played again
// because we were suspended while time counted.
func (t *Tournament) playGame(ctx context.Context, searchers *player.Pool, game *Game, opening openings.Opening) (again bool, err error) {
	players := t.playersOf(game.Index)
	var byColor [2]*player.Searcher
	for side, p := range players {
		searcher, startErr := searchers.Get(ctx, p)
		if startErr != nil {
			return false, fmt.Errorf("%s: %w", p.Label(), startErr)
		}
		byColor[game.colorOf(side)] = searcher
		defer func() {
			if err != nil || game.Faulty() == side && game.Ending != data.TimeForfeit { // a slow engine is still sound
				searcher.Discard()
			} else {
				searcher.Release()
			}
		}()
	}
	awake := process.Now()
	game.Game, game.Stats, err = selfplay.Play(ctx, byColor[0], byColor[1], opening, t.Rules)
	switch {
	case err != nil:
		return false, err
	case game.Stats.Fault == nil:
		return awake.Passed() && (isTimed(players[0]) || isTimed(players[1])), nil
	}
	return (game.Ending == data.TimeForfeit || game.Ending == data.Stall) && awake.Excuses(), nil
}

func isTimed(p player.Player) bool { return p.TimeControl.Base > 0 || p.Limit.Time > 0 }
