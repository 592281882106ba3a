package store

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
)

// Fit records one fit of weights. A loss that was not measured is NaN.
type Fit struct {
	ID, Run                int64
	Generation             int
	Start, Weights         int64 // the stored weights before and after
	Settings               json.RawMessage
	Positions, Passes      int
	TrainLoss, HoldoutLoss float64
	Seconds                float64
}

// SaveFit stores a fit and returns its id.
func (db *DB) SaveFit(ctx context.Context, f Fit) (int64, error) {
	settings, err := json.Marshal(f.Settings)
	if err != nil {
		return 0, fmt.Errorf("the settings of the fit: %w", err)
	}
	return db.insert(ctx, `INSERT INTO fits (run, generation, start, weights, settings, positions, passes,
		train_loss, holdout_loss, seconds) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		orNull(f.Run), f.Generation, orNull(f.Start), orNull(f.Weights), string(settings), f.Positions, f.Passes,
		f.TrainLoss, f.HoldoutLoss, f.Seconds)
}

// Fits returns the fits of a run, or all of them for run 0, oldest first.
func (db *DB) Fits(ctx context.Context, run int64) ([]Fit, error) {
	scan := func(row scanner) (f Fit, err error) {
		err = row.Scan(&f.ID, orZero(&f.Run), &f.Generation, orZero(&f.Start), orZero(&f.Weights), (*[]byte)(&f.Settings),
			&f.Positions, &f.Passes, orNaN(&f.TrainLoss), orNaN(&f.HoldoutLoss), &f.Seconds)
		return f, err
	}
	return queryAll(ctx, db, scan, `SELECT id, run, generation, start, weights, settings, positions, passes,
		train_loss, holdout_loss, seconds FROM fits WHERE ? IN (0, run) ORDER BY id`, run)
}

// Purpose says why a match was played.
type Purpose string

// The purposes.
const (
	PlainMatch  Purpose = "match"  // for its own sake
	ChoiceMatch Purpose = "choice" // to see whether a candidate goes on
	ProofMatch  Purpose = "proof"  // to confirm a run's result
)

// Match records a match, from the point of view of side A.
type Match struct {
	ID, Run             int64
	Generation          int
	Purpose             Purpose // PlainMatch if empty
	A, B                string  // the sides, as a command line gives them
	AWeights, BWeights  int64   // their stored weights
	Limit               string  // such as "3000 nodes"
	Wins, Draws, Losses int
	Pairs               [5]int  // the game pairs in which A scored 0, ½, 1, 1½ and 2
	Elo, EloError       float64 // the error is half the 95% interval
}

// SaveMatch stores a match and returns its id. It replaces a match of the same run,
// generation, purpose and sides, so a resumed job stores each of its matches once. A generation
// has one proof, whatever its sides: a resumed job may have chosen or built another winner.
func (db *DB) SaveMatch(ctx context.Context, m Match) (int64, error) {
	return db.insert(ctx, `REPLACE INTO matches (id, run, generation, purpose, a, b, a_weights, b_weights, search_limit,
		wins, draws, losses, pairs, elo, elo_error)
		VALUES ((SELECT max(id) FROM matches WHERE (run, generation, purpose) = (?1, ?2, ?3) AND (purpose = 'proof' OR (a, b) = (?4, ?5))),
		?1, ?2, ?3, ?4, ?5, ?, ?, ?, ?, ?, ?, json_array(?, ?, ?, ?, ?), ?, ?)`,
		orNull(m.Run), m.Generation, cmp.Or(m.Purpose, PlainMatch), m.A, m.B, orNull(m.AWeights), orNull(m.BWeights), m.Limit,
		m.Wins, m.Draws, m.Losses, m.Pairs[0], m.Pairs[1], m.Pairs[2], m.Pairs[3], m.Pairs[4], m.Elo, m.EloError)
}

// Matches returns the matches of a run, or all of them for run 0, oldest first.
func (db *DB) Matches(ctx context.Context, run int64) ([]Match, error) {
	scan := func(row scanner) (m Match, err error) {
		var pairs []byte
		if err := row.Scan(&m.ID, orZero(&m.Run), &m.Generation, &m.Purpose, &m.A, &m.B, orZero(&m.AWeights), orZero(&m.BWeights),
			&m.Limit, &m.Wins, &m.Draws, &m.Losses, &pairs, orNaN(&m.Elo), orNaN(&m.EloError)); err != nil {
			return m, err
		}
		err = json.Unmarshal(pairs, &m.Pairs)
		return m, err
	}
	return queryAll(ctx, db, scan, `SELECT id, run, generation, purpose, a, b, a_weights, b_weights, search_limit,
		wins, draws, losses, pairs, elo, elo_error FROM matches WHERE ? IN (0, run) ORDER BY id`, run)
}

// Generation records one round of play, fit and match in a training run.
type Generation struct {
	Run                    int64
	Number                 int
	Games, Positions       int
	TrainLoss, HoldoutLoss float64
	Elo, EloError          float64 // of the candidate against its parent
	Promoted               bool
	Weights                int64 // the candidate
	// BlunderRate and BlunderError are per 1,000 positions, or nil if not measured.
	BlunderRate, BlunderError *float64
	Seconds                   float64
}

// SaveGeneration stores a generation together with the state of its run: both
// or neither. It replaces a generation of the same number.
func (db *DB) SaveGeneration(ctx context.Context, g Generation, state any) error {
	return db.update(ctx, func(tx *sql.Tx) error {
		if err := saveState(tx, g.Run, state); err != nil {
			return err
		}
		_, err := tx.Exec(`REPLACE INTO generations (`+generationColumns+`) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
			g.Run, g.Number, g.Games, g.Positions, g.TrainLoss, g.HoldoutLoss, g.Elo, g.EloError,
			g.Promoted, orNull(g.Weights), g.BlunderRate, g.BlunderError, g.Seconds)
		return err
	})
}

const generationColumns = `run, generation, games, positions, train_loss, holdout_loss, elo, elo_error,
	promoted, weights, blunder_rate, blunder_error, seconds`

// Generations returns the generations of a run, or of all runs for run 0, in order.
func (db *DB) Generations(ctx context.Context, run int64) ([]Generation, error) {
	scan := func(row scanner) (g Generation, err error) {
		err = row.Scan(&g.Run, &g.Number, &g.Games, &g.Positions, orNaN(&g.TrainLoss), orNaN(&g.HoldoutLoss),
			orNaN(&g.Elo), orNaN(&g.EloError), &g.Promoted, orZero(&g.Weights), &g.BlunderRate, &g.BlunderError, &g.Seconds)
		return g, err
	}
	return queryAll(ctx, db, scan, `SELECT `+generationColumns+` FROM generations WHERE ? IN (0, run) ORDER BY run, generation`, run)
}
