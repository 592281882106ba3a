package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"time"
)

// RunKind is the job that a run does.
type RunKind string

// The kinds of run.
const (
	SelfplayRun RunKind = "selfplay"
	TrainRun    RunKind = "train"
	ImportRun   RunKind = "import"
	MatchRun    RunKind = "match"
	ImproveRun  RunKind = "improve"
	SPSARun     RunKind = "spsa"
)

// TournamentRun is the kind of a tournament, whose state is its latest standings.
const TournamentRun RunKind = "tournament"

// Run is one job, which may have been interrupted and resumed.
type Run struct {
	ID       int64
	Kind     RunKind
	Seed     uint64
	Settings json.RawMessage
	State    json.RawMessage // as last saved, or nil
	Started  time.Time
	Finished time.Time // zero while unfinished
	Resumed  bool      // whether [DB.ClaimRun] took it up again
}

const selectRuns = `SELECT id, kind, seed, settings, state, started, finished FROM runs `

func scanRun(row scanner) (r Run, err error) {
	err = row.Scan(&r.ID, &r.Kind, &r.Seed, (*[]byte)(&r.Settings), (*[]byte)(&r.State), timestamp{&r.Started}, timestamp{&r.Finished})
	return r, err
}

// RunRequest says which run [DB.ClaimRun] is to take.
type RunRequest struct {
	Kind RunKind
	// Seed and Settings are those of a new run. Settings are stored as JSON.
	Seed     uint64
	Settings any
	// Resumes, if set, says whether a stored run of the kind will do. It must not use the database.
	Resumes func(Run) bool
	// SkipBusy passes over a run that another job holds, which else gives [ErrRunBusy].
	SkipBusy bool
}

// ClaimRun takes up the latest run that the request accepts, an unfinished one before a
// finished one, or else adds a new one. The caller has the run to itself until
// [DB.FinishRun], [DB.ReleaseRun], [DB.Close] or the death of its process.
func (db *DB) ClaimRun(ctx context.Context, request RunRequest) (Run, error) {
	settings, err := json.Marshal(request.Settings)
	if err != nil {
		return Run{}, fmt.Errorf("the settings of the run: %w", err)
	}
	var run Run
	err = db.update(ctx, func(tx *sql.Tx) error {
		candidates, err := acceptedRuns(tx, request)
		if err != nil {
			return err
		}
		for _, candidate := range candidates {
			err := db.claim(candidate.ID)
			if errors.Is(err, ErrRunBusy) && request.SkipBusy {
				continue
			}
			if err != nil {
				return err
			}
			run = candidate
			run.Resumed, run.Finished = true, time.Time{}
			return changeRun(tx, run.ID, "finished = NULL")
		}
		if _, err := tx.Exec(`INSERT INTO runs (kind, seed, settings) VALUES (?, ?, ?)`,
			request.Kind, strconv.FormatUint(request.Seed, 10), string(settings)); err != nil {
			return err
		}
		if run, err = scanRun(tx.QueryRow(selectRuns + `WHERE id = last_insert_rowid()`)); err != nil {
			return err
		}
		return db.claim(run.ID)
	})
	if err != nil {
		db.release(run.ID)
		return Run{}, err
	}
	return run, nil
}

// acceptedRuns returns the stored runs that a request may take up, the best first.
func acceptedRuns(tx *sql.Tx, request RunRequest) (accepted []Run, err error) {
	if request.Resumes == nil {
		return nil, nil
	}
	rows, err := tx.Query(selectRuns+`WHERE kind = ? ORDER BY finished IS NOT NULL, id DESC`, request.Kind)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		run, err := scanRun(rows)
		if err != nil {
			return nil, err
		}
		if request.Resumes(run) {
			accepted = append(accepted, run)
		}
	}
	return accepted, rows.Err()
}

// AddRun adds and claims a run that resumes no other.
func (db *DB) AddRun(ctx context.Context, kind RunKind, seed uint64, settings any) (Run, error) {
	return db.ClaimRun(ctx, RunRequest{Kind: kind, Seed: seed, Settings: settings})
}

// ReleaseRun lets another job claim a run. It does nothing if the run is not held.
func (db *DB) ReleaseRun(run int64) { db.release(run) }

// SaveState replaces the state of a run with the JSON of a value.
func (db *DB) SaveState(ctx context.Context, run int64, state any) error {
	return db.update(ctx, func(tx *sql.Tx) error { return saveState(tx, run, state) })
}

func saveState(tx *sql.Tx, run int64, state any) error {
	text, err := json.Marshal(state)
	if err != nil {
		return fmt.Errorf("the state of run %d: %w", run, err)
	}
	return changeRun(tx, run, "state = ?", string(text))
}

func changeRun(tx *sql.Tx, run int64, assignment string, args ...any) error {
	err := tx.QueryRow(`UPDATE runs SET `+assignment+` WHERE id = ? RETURNING id`, append(args, run)...).Scan(&run)
	if errors.Is(err, sql.ErrNoRows) {
		return fmt.Errorf("run %d: %w", run, ErrNotFound)
	}
	return err
}

// FinishRun marks a run as finished, so that it is not resumed. Flush its games first.
func (db *DB) FinishRun(ctx context.Context, run int64) error {
	err := db.update(ctx, func(tx *sql.Tx) error {
		// An improve run that an earlier release began holds its build command, which may have a secret.
		return changeRun(tx, run, "finished = datetime(), settings = iif(kind = 'improve', json_remove(settings, '$.build'), settings)")
	})
	if err == nil {
		db.release(run)
	}
	return err
}

// Runs returns all runs, oldest first.
func (db *DB) Runs(ctx context.Context) ([]Run, error) {
	return queryAll(ctx, db, scanRun, selectRuns+`ORDER BY id`)
}

// Run returns the run with an id.
func (db *DB) Run(ctx context.Context, id int64) (Run, error) {
	return queryByID(ctx, db, scanRun, selectRuns+`WHERE id = ?`, "run", id)
}
