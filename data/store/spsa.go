package store

import (
	"context"
	"database/sql"
)

// SPSAStep is the outcome of one comparison of two perturbed players.
type SPSAStep struct {
	Number  int
	Result  float64 // of the first player; the column is lead
	Seconds float64 // of the run, when the step ended
	Pairs   int     // of games, whose sum Result is; at least 1
}

// SaveSPSAStep stores a step durably. One that has grown replaces what was stored of it.
func (db *DB) SaveSPSAStep(ctx context.Context, run int64, s SPSAStep) error {
	return db.update(ctx, func(tx *sql.Tx) error {
		_, err := tx.Exec(`INSERT OR REPLACE INTO spsa_steps (run, step, lead, seconds, pairs) VALUES (?, ?, ?, ?, ?)`,
			run, s.Number, s.Result, s.Seconds, max(s.Pairs, 1))
		return err
	})
}

// SPSASteps returns the steps of a run, in order.
func (db *DB) SPSASteps(ctx context.Context, run int64) ([]SPSAStep, error) {
	scan := func(row scanner) (s SPSAStep, err error) {
		err = row.Scan(&s.Number, &s.Result, &s.Seconds, &s.Pairs)
		return s, err
	}
	return queryAll(ctx, db, scan, `SELECT step, lead, seconds, pairs FROM spsa_steps WHERE run = ? ORDER BY step`, run)
}

// SPSAPoint is where one parameter stood after a round of steps. Round 0 is the start.
type SPSAPoint struct {
	Round, Steps int
	Seconds      float64
	Name         string
	// Low and High bound the best value, with a chance of 95%.
	Value, Low, High float64
	State            string
}

// SaveSPSAPoints stores all the points or none.
func (db *DB) SaveSPSAPoints(ctx context.Context, run int64, points []SPSAPoint) error {
	return db.update(ctx, func(tx *sql.Tx) error {
		for _, p := range points {
			if _, err := tx.Exec(`INSERT INTO spsa_course (run, round, name, steps, seconds, value, low, high, state)
				VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`, run, p.Round, p.Name, p.Steps, p.Seconds, p.Value, p.Low, p.High, p.State); err != nil {
				return err
			}
		}
		return nil
	})
}

// SPSAPaths returns the points of each parameter of a run, oldest first, with
// the parameters in the order in which they were given.
func (db *DB) SPSAPaths(ctx context.Context, run int64) (paths [][]SPSAPoint, err error) {
	scan := func(row scanner) (p SPSAPoint, err error) {
		err = row.Scan(&p.Round, &p.Name, &p.Steps, &p.Seconds, &p.Value, &p.Low, &p.High, &p.State)
		return p, err
	}
	points, err := queryAll(ctx, db, scan, `SELECT round, name, steps, seconds, value, low, high, state FROM spsa_course
		WHERE run = ? ORDER BY round, rowid`, run)
	places := map[string]int{}
	for _, p := range points {
		if _, known := places[p.Name]; !known {
			places[p.Name], paths = len(paths), append(paths, nil)
		}
		paths[places[p.Name]] = append(paths[places[p.Name]], p)
	}
	return paths, err
}
