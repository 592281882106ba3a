package train

import (
	"context"
	"slices"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/selfplay/match"
)

// The closing match has one game for this many of the run's.
const gamesPerRatingGame = 25

// measureElo compares the final weights with those that the run began with.
func (t *trainer) measureElo(ctx context.Context, summary *Summary) error {
	games := min(max(t.Played/gamesPerRatingGame, fewestMatchGames), mostMatch)
	result, err := t.match(ctx, t.best, t.config.Start, games, t.openings(forRating, 0), func(r match.Result) {
		t.show(0, "Against %s: %d games", t.config.StartName, r.Games())
	})
	if err != nil {
		return err
	}
	elo := result.Pentanomial.Elo()
	summary.Elo, summary.EloError, summary.EloGames = &elo.Elo, &elo.Error, result.Games()
	// A run that was killed just after this step has stored the same match.
	stored, err := t.config.DB.Matches(ctx, t.run)
	if err != nil || slices.ContainsFunc(stored, func(m store.Match) bool {
		return m.Generation == t.Done && m.AWeights == t.Best && m.BWeights == t.startID && m.Pairs == result.Pentanomial
	}) {
		return err
	}
	return t.saveMatch(ctx, t.Done, t.Best, t.startID, result)
}
