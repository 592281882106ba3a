package store

import (
	"context"
	"database/sql"
	"strconv"
	"time"
)

// Rate is a count of the blunders of some subjects on the same positions.
type Rate struct {
	ID      int64
	Created time.Time
	// Identity tells counts apart: one that is saved again replaces the earlier.
	Identity string
	// Sweep is what the subjects of a series differ in: depth, nodes or generation. It is "" for no sweep.
	Sweep, Referee string
	Seed           uint64
	// Positions is the denominator of every row, and Games is how many they come from.
	Positions, Games int
	// Unseen says that no fit can have seen those games.
	Unseen bool
	Rows   []RateRow
}

// RateRow counts one subject's blunders: all of them, or those that have a label.
type RateRow struct {
	// Subjects of one Series differ only in X, the value that is swept.
	Subject, Series string
	X               int64
	// By is all, class, motif or cause. For all, the Label is "all" too.
	By, Label string
	Blunders  int
	// Rate is per 1,000 positions, with its 95% interval.
	Rate, Low, High float64
	// MeanLoss and half its 95% interval are those of all the subject's moves.
	MeanLoss, LossError float64
}

const rateRowColumns = `subject, series, x, breakdown, label, blunders, per_1000, low, high, mean_loss, mean_loss_error`

func (r *RateRow) columns() []any {
	return []any{&r.Subject, &r.Series, &r.X, &r.By, &r.Label, &r.Blunders, &r.Rate, &r.Low, &r.High, &r.MeanLoss, &r.LossError}
}

// SaveRate stores a rate with the ids of the findings that it counted, and returns its own.
func (db *DB) SaveRate(ctx context.Context, r Rate, findings []int64) (id int64, err error) {
	err = db.update(ctx, func(tx *sql.Tx) error {
		err := tx.QueryRow(`INSERT INTO rates (identity, sweep, referee, seed, positions, games, unseen) VALUES (?, ?, ?, ?, ?, ?, ?)
			ON CONFLICT (identity) DO UPDATE SET created = datetime(), unseen = excluded.unseen RETURNING id`,
			r.Identity, r.Sweep, r.Referee, strconv.FormatUint(r.Seed, 10), r.Positions, r.Games, r.Unseen).Scan(&id)
		if err != nil {
			return err
		}
		if _, err := tx.Exec(`DELETE FROM rate_rows WHERE rate = ?`, id); err != nil {
			return err
		}
		for place, row := range r.Rows {
			args := append(row.columns(), id, place)
			if _, err := tx.Exec(`INSERT INTO rate_rows (`+rateRowColumns+`, rate, place) VALUES (`+marks(len(args))+`)`, args...); err != nil {
				return err
			}
		}
		_, err = tx.Exec(`INSERT OR IGNORE INTO rate_findings SELECT ?, id FROM findings WHERE id IN (SELECT value FROM json_each(?))`, id, jsonList(findings))
		return err
	})
	return id, err
}

const selectRates = `SELECT id, created, identity, sweep, referee, seed, positions, games, unseen FROM rates `

func scanRate(row scanner) (r Rate, err error) {
	err = row.Scan(&r.ID, timestamp{&r.Created}, &r.Identity, &r.Sweep, &r.Referee, &r.Seed, &r.Positions, &r.Games, &r.Unseen)
	return r, err
}

// Rates returns all stored rates without their rows, the newest first.
func (db *DB) Rates(ctx context.Context) ([]Rate, error) {
	return queryAll(ctx, db, scanRate, selectRates+`ORDER BY created DESC, id DESC`)
}

// Rate returns the rate with an id, and its rows.
func (db *DB) Rate(ctx context.Context, id int64) (Rate, error) {
	r, err := queryByID(ctx, db, scanRate, selectRates+`WHERE id = ?`, "rate", id)
	if err != nil {
		return r, err
	}
	r.Rows, err = queryAll(ctx, db, func(row scanner) (one RateRow, err error) {
		err = row.Scan(one.columns()...)
		return one, err
	}, `SELECT `+rateRowColumns+` FROM rate_rows WHERE rate = ? ORDER BY place`, id)
	return r, err
}
