// Package horizonjob is the work of the horizon commands, beyond package horizon:
// their samples of stored games, their progress, and the matches that add Elo to a rate.
package horizonjob

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"

	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/horizon"
)

// Draw is a seeded way to pick stored games.
type Draw struct {
	Games store.Filter
	// Unseen leaves out the games that a fit can have seen.
	Unseen bool
	Seed   uint64
}

// Pick shuffles a list and returns up to n of its items.
func Pick[T any](items []T, n int, seed uint64) []T {
	rand.New(rand.NewPCG(seed, 1)).Shuffle(len(items), func(a, b int) { items[a], items[b] = items[b], items[a] })
	return items[:min(n, len(items))]
}

// IDs returns the ids of up to n games.
func (d Draw) IDs(ctx context.Context, db *store.DB, n int) ([]int64, error) {
	ids, err := db.GameIDs(ctx, d.Games, d.Unseen)
	switch {
	case err == nil && len(ids) == 0 && d.Unseen:
		err = errors.New("--unseen leaves no game, since training or tuning may have used all that were chosen; 'farsight selfplay' adds fresh ones")
	case err == nil && len(ids) == 0:
		err = errors.New("no stored game fits; 'farsight status' lists the runs")
	}
	return Pick(ids, n, d.Seed), err
}

// Sites returns up to n positions, from up to maxGames games.
func (d Draw) Sites(ctx context.Context, db *store.DB, n, maxGames int) ([]horizon.Site, error) {
	ids, err := d.IDs(ctx, db, maxGames)
	if err != nil {
		return nil, err
	}
	games := make([]*data.Game, len(ids))
	for i, id := range ids {
		game, err := db.Game(ctx, id)
		if err != nil {
			return nil, err
		}
		games[i] = &game.Game
	}
	sites := horizon.Sample(games, n, d.Seed)
	if len(sites) == 0 {
		return nil, errors.New("the games have no undecided position past the opening")
	}
	return sites, nil
}

// AuditFindings has a referee judge a random sample of the stored findings.
func AuditFindings(ctx context.Context, db *store.DB, referee horizon.Referee, count, threads int, seed uint64) (horizon.FindingsAudit, error) {
	records, err := horizon.List(ctx, db, store.FindingFilter{Order: "game"})
	if len(records) == 0 {
		return horizon.FindingsAudit{}, cmp.Or(err, errors.New("there is no finding yet; 'farsight horizon scan' stores some"))
	}
	return horizon.AuditFindings(ctx, referee, Pick(records, count, seed), threads)
}
