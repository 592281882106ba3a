// Package status sums up a database.
package status

import (
	"cmp"
	"context"
	"encoding/json"
	"time"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/internal/sys/finite"
)

// Status is what the status command reports.
type Status struct {
	Database  string `json:"database"`
	Games     int    `json:"games"`
	Plies     int    `json:"plies"`
	WhiteWins int    `json:"white_wins"`
	Draws     int    `json:"draws"`
	BlackWins int    `json:"black_wins"`
	Weights   int    `json:"weights"`
	Fits      int    `json:"fits"`
	Matches   int    `json:"matches"`
	Runs      []run  `json:"runs"`

	matches []store.Match
}

type run struct {
	ID          int64           `json:"id"`
	Kind        store.RunKind   `json:"kind"`
	Seed        uint64          `json:"seed,string"`
	Settings    json.RawMessage `json:"settings"`
	Started     time.Time       `json:"started"`
	Finished    bool            `json:"finished"`
	Games       int             `json:"games"`
	Generations []generation    `json:"generations,omitempty"`
}

// generation has nil for each figure that was not measured.
type generation struct {
	Number       int      `json:"generation"`
	Games        int      `json:"games"`
	Positions    int      `json:"positions"`
	TrainLoss    *float64 `json:"train_loss"`
	HoldoutLoss  *float64 `json:"holdout_loss"`
	Elo          *float64 `json:"elo"`
	EloError     *float64 `json:"elo_error"`
	Promoted     bool     `json:"promoted"`
	Weights      int64    `json:"weights_id"`
	BlunderRate  *float64 `json:"blunder_rate"`
	BlunderError *float64 `json:"blunder_rate_error"`
	Seconds      float64  `json:"seconds"`
}

// Read sums up a database without reading its games.
func Read(ctx context.Context, db *store.DB, name string) (*Status, error) {
	totals, totalsErr := db.Totals(ctx)
	generations, generationsErr := db.Generations(ctx, 0)
	runs, runsErr := db.Runs(ctx)
	weights, weightsErr := db.ListWeights(ctx)
	fits, fitsErr := db.Fits(ctx, 0)
	matches, matchesErr := db.Matches(ctx, 0)
	if err := cmp.Or(totalsErr, generationsErr, runsErr, weightsErr, fitsErr, matchesErr); err != nil {
		return nil, err
	}
	s := &Status{Database: name, Weights: len(weights), Fits: len(fits), Matches: len(matches), Runs: []run{}, matches: matches}
	gamesOf := map[int64]int{}
	for _, t := range totals {
		gamesOf[t.Run] = t.Games
		s.Games += t.Games
		s.Plies += t.Plies
		s.WhiteWins += t.WhiteWins
		s.Draws += t.Draws
		s.BlackWins += t.BlackWins
	}
	generationsOf := map[int64][]generation{}
	for _, g := range generations {
		generationsOf[g.Run] = append(generationsOf[g.Run], generation{
			Number: g.Number, Games: g.Games, Positions: g.Positions, TrainLoss: finite.OrNil(g.TrainLoss), HoldoutLoss: finite.OrNil(g.HoldoutLoss),
			Elo: finite.OrNil(g.Elo), EloError: finite.OrNil(g.EloError), Promoted: g.Promoted, Weights: g.Weights,
			BlunderRate: g.BlunderRate, BlunderError: g.BlunderError, Seconds: g.Seconds,
		})
	}
	for _, r := range runs {
		s.Runs = append(s.Runs, run{
			ID: r.ID, Kind: r.Kind, Seed: r.Seed, Settings: r.Settings, Started: r.Started, Finished: !r.Finished.IsZero(),
			Games: gamesOf[r.ID], Generations: generationsOf[r.ID],
		})
	}
	return s, nil
}
