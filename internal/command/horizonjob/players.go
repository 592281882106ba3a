// Package horizonjob prepares the work of the horizon commands: their players,
// their samples of stored games, and the matches that add Elo to a rate.
package horizonjob

import (
	"context"
	"encoding/json"
	"strings"
	"sync"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/horizon"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
)

// Player returns a spec as a subject or a referee.
func Player(spec player.Spec) *horizon.Player {
	p := &horizon.Player{
		Name: spec.Label(), Limit: spec.Limit,
		Options: search.Options{Weights: spec.Weights, Off: spec.Off, HashMB: spec.HashMB, Threads: spec.Threads},
	}
	if spec.IsUCI() || spec.Algo != "" {
		p.Identity = spec.ID()
		p.New = func(ctx context.Context, options search.Options) (search.Searcher, error) {
			variant := spec
			variant.Weights, variant.Off = options.Weights, options.Off
			return variant.New(ctx)
		}
	}
	return p
}

// PlayersOf returns a [horizon.ScanConfig].PlayerOf that knows the players of
// self-play and training from their stored weights and their run's settings.
func PlayersOf(db *store.DB) func(context.Context, *store.Game) (*horizon.Player, error) {
	type key struct{ run, weights int64 }
	var mutex sync.Mutex
	known := map[key]*horizon.Player{}
	return func(ctx context.Context, game *store.Game) (p *horizon.Player, err error) {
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

func playerOf(ctx context.Context, db *store.DB, game *store.Game) (*horizon.Player, error) {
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
	return Player(spec), nil
}

// searchOf returns the switches and the limit of a run's games.
func searchOf(run store.Run) (spec player.Spec, known bool) {
	var settings struct {
		Player string // of selfplay
		Nodes  int64  // of train
	}
	if json.Unmarshal(run.Settings, &settings) != nil || run.Kind != store.SelfplayRun && run.Kind != store.TrainRun {
		return spec, false
	}
	spec.Limit.SoftNodes = settings.Nodes
	for _, field := range strings.Split(settings.Player, ",")[1:] {
		if key, value, _ := strings.Cut(field, "="); spec.Set(key, value) != nil {
			return spec, false
		}
	}
	return spec, spec.Limit != search.Limit{}
}
