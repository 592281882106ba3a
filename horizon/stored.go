package horizon

import (
	"context"
	"encoding/json"
	"strconv"
	"sync"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/player"
)

// StoredPlayers returns a [ScanConfig].PlayerOf that knows the players of
// self-play and training from their stored weights and their run's settings.
func StoredPlayers(db *store.DB) func(context.Context, *store.Game) (*Player, error) {
	type key struct{ run, weights int64 }
	var mutex sync.Mutex
	known := map[key]*Player{}
	return func(ctx context.Context, game *store.Game) (p *Player, err error) {
		mutex.Lock()
		defer mutex.Unlock()
		p, ok := known[key{game.Run, game.Weights}]
		if !ok && game.Weights != 0 {
			if p, err = playerOf(ctx, db, game); err == nil {
				known[key{game.Run, game.Weights}] = p
			}
		}
		return p, err
	}
}

func playerOf(ctx context.Context, db *store.DB, game *store.Game) (*Player, error) {
	run, err := db.Run(ctx, game.Run)
	if err != nil {
		return nil, err
	}
	spec, known := searchOf(run)
	if !known {
		return nil, nil
	}
	weights, err := db.Weights(ctx, game.Weights)
	if err != nil {
		return nil, err
	}
	spec.Source, spec.Weights, spec.HashMB = weights.Name, weights.Weights, 0
	p := NewPlayer(spec)
	p.who.Source = strconv.FormatInt(weights.ID, 10)
	return p, nil
}

// searchOf returns the switches and the limit of a run's games.
func searchOf(run store.Run) (spec player.Player, known bool) {
	var settings struct {
		Player string // of selfplay
		Nodes  int    // of train
	}
	if json.Unmarshal(run.Settings, &settings) != nil || run.Kind != store.SelfplayRun && run.Kind != store.TrainRun {
		return spec, false
	}
	if run.Kind == store.TrainRun {
		return player.ForTraining(nil, settings.Nodes), settings.Nodes > 0
	}
	spec, err := player.ParseID(settings.Player)
	return spec, err == nil && spec.HasLimit()
}
