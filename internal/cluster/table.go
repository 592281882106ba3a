package cluster

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/openings"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/selfplay"
)

type (
	// A playFunc plays the batches of one thread.
	playFunc func(ctx context.Context, b *batch, fetch fetchFunc) (delivery, error)
	// A fetchFunc asks the coordinator for the weights with a hash.
	fetchFunc func(hash string) (answer, error)
)

// A table is where one thread plays. It keeps the last player seated, since the
// next batch is likely to have the same.
type table struct {
	player   string
	limit    search.Limit
	searcher search.Searcher
}

func (t *table) play(ctx context.Context, b *batch, fetch fetchFunc) (d delivery, err error) {
	if err := t.seat(ctx, b.Player, fetch); err != nil {
		return d, err
	}
	config := selfplay.Config{
		New:   func(context.Context) (search.Searcher, error) { return t.searcher, nil },
		Limit: t.limit, Rules: b.Rules, Threads: 1,
	}
	began := time.Now()
	for _, order := range b.Games {
		opening, err := order.opening()
		if err != nil {
			return d, err
		}
		if config.Openings = (selfplay.Openings{Seed: b.Seed}); order.FEN != "" {
			config.Openings.Book = openings.Single(opening)
		}
		err = selfplay.Run(ctx, config, slices.Values([]int{order.Index}), func(_ int, game data.Game, nodes int64) error {
			d.Games = append(d.Games, newPlayed(&game, nodes))
			return nil
		})
		if err != nil {
			return d, err
		}
	}
	d.Seconds = time.Since(began).Seconds()
	return d, nil
}

func (t *table) seat(ctx context.Context, id string, fetch fetchFunc) (err error) {
	if t.searcher != nil && id == t.player {
		return nil
	}
	spec, err := player.ParseID(id)
	if err != nil {
		return fmt.Errorf("cannot play as %.200q: %w", id, err)
	}
	if spec.Weights, err = fetchWeights(spec.Source, fetch); err != nil {
		return err
	}
	t.player, t.limit = id, spec.Limit
	t.searcher, err = spec.Start(ctx)
	return err
}

func fetchWeights(hash string, fetch fetchFunc) (*eval.Weights, error) {
	a, err := fetch(hash)
	if err == nil && (a.Weights == nil || a.Weights.Hash() != hash) {
		err = fmt.Errorf("the coordinator sent other weights than %.40q", hash)
	}
	return a.Weights, err
}
