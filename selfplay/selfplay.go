// Package selfplay plays games: one between any two players with [Play], and
// many of one player against itself, on all cores, with [Run].
package selfplay

import (
	"context"
	"fmt"
	"iter"

	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/internal/sys/pool"
	"github.com/farsight/farsight/player"
)

// playOutEvery is how often a game is spared the adjudication of wins, so that
// the data also shows how won positions are brought home.
const playOutEvery = 7

// Config describes a series of games. Under a limit of depth or nodes, a game
// follows from the Config and its index alone, whatever Threads is.
type Config struct {
	Player   player.Player
	Openings Openings
	// Rules end the games, but every seventh is never adjudicated as a win.
	Rules Rules
	// Threads is the number of games played at once: all cores if zero.
	Threads int
	// Pool, if set, lends the searchers, which then outlast the series.
	Pool *player.Pool
}

// NewConfig returns the series that a player plays against itself under the default rules.
func NewConfig(p player.Player, openings Openings) Config {
	return Config{Player: p, Openings: openings, Rules: DefaultRules()}
}

// Workers play on other machines the games that [Run] would play.
// They call flush to have all that keep has got made durable.
type Workers interface {
	Play(ctx context.Context, config Config, indexes iter.Seq[int],
		keep func(index int, game data.Game, nodes int64) error, flush func() error) error
}

// Run plays the games with the given indexes and hands each to keep, which
// several threads call at once and in no fixed order. The first error ends the
// run, as does a fault of the player or the end of the context; games that were
// under way are then dropped.
func Run(ctx context.Context, config Config, indexes iter.Seq[int], keep func(index int, game data.Game, nodes int64) error) error {
	if config.Pool == nil {
		config.Pool = new(player.Pool)
		defer config.Pool.Close()
	}
	config.Player.Name = config.Player.Label()
	return pool.Each(ctx, config.Threads, indexes, func(ctx context.Context, _, index int) error {
		return config.Pool.Use(ctx, config.Player, func(searcher *player.Searcher) error {
			game, stats, err := config.play(ctx, searcher, index)
			if err != nil {
				return err
			}
			if stats.Fault != nil {
				return fmt.Errorf("game %d: %w", index+1, stats.Fault)
			}
			return keep(index, game, stats.Nodes[0]+stats.Nodes[1])
		})
	})
}

func (c *Config) play(ctx context.Context, searcher *player.Searcher, index int) (data.Game, Stats, error) {
	opening, err := c.Openings.At(ctx, index)
	if err != nil {
		return data.Game{}, Stats{}, err
	}
	rules := c.Rules
	if index%playOutEvery == playOutEvery-1 {
		rules.WinPlies = 0
	}
	return Play(ctx, searcher, searcher, opening, rules)
}
