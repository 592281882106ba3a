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
	Resumed  bool      // whether [DB.BeginRun] took it up again
}

// Resume says which unfinished runs [DB.BeginRun] may take up again.
type Resume int

const (
	// ResumeNever always starts a new run.
	ResumeNever Resume = iota
	// ResumeSameSeed takes a run of the same kind, settings and seed.
	ResumeSameSeed
	// ResumeAnySeed takes a run of the same kind and settings, with its own seed.
	ResumeAnySeed
)

const selectRuns = `SELECT id, kind, seed, settings, state, started, finished FROM runs `

func scanRun(row scanner) (r Run, err error) {
	err = row.Scan(&r.ID, &r.Kind, &r.Seed, (*[]byte)(&r.Settings), (*[]byte)(&r.State), timestamp{&r.Started}, timestamp{&r.Finished})
	return r, err
}

// BeginRun takes up the latest unfinished run that resume allows, or else
// starts a new one. Settings are stored and compared as JSON.
//
// The caller has the run to itself until [DB.FinishRun], [DB.Close] or the
// death of its process. Meanwhile, resuming it fails with [ErrRunBusy].
func (db *DB) BeginRun(ctx context.Context, kind RunKind, seed uint64, settings any, resume Resume) (run Run, err error) {
	text, err := json.Marshal(settings)
	if err != nil {
		return Run{}, fmt.Errorf("the settings of the run: %w", err)
	}
	claimed := false
	err = db.update(ctx, func(tx *sql.Tx) (err error) {
		if run, err = findOrAddRun(tx, kind, strconv.FormatUint(seed, 10), string(text), resume); err == nil {
			err = db.claim(run.ID)
			claimed = err == nil
		}
		return err
	})
	if err != nil && claimed {
		db.release(run.ID)
	}
	return run, err
}

func findOrAddRun(tx *sql.Tx, kind RunKind, seed, settings string, resume Resume) (Run, error) {
	if resume != ResumeNever {
		run, err := scanRun(tx.QueryRow(selectRuns+`WHERE finished IS NULL AND kind = ? AND settings = ? AND (seed = ? OR ?)
			ORDER BY id DESC LIMIT 1`, kind, settings, seed, resume == ResumeAnySeed))
		if !errors.Is(err, sql.ErrNoRows) {
			run.Resumed = true
			return run, err
		}
	}
	if _, err := tx.Exec(`INSERT INTO runs (kind, seed, settings) VALUES (?, ?, ?)`, kind, seed, settings); err != nil {
		return Run{}, err
	}
	return scanRun(tx.QueryRow(selectRuns + `WHERE id = last_insert_rowid()`))
}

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
	err := db.update(ctx, func(tx *sql.Tx) error { return changeRun(tx, run, "finished = datetime()") })
	if err == nil {
		db.release(run)
	}
	return err
}

// ReopenRun undoes [DB.FinishRun], for a job that is to go further than it first meant to.
func (db *DB) ReopenRun(ctx context.Context, run int64) error {
	return db.update(ctx, func(tx *sql.Tx) error { return changeRun(tx, run, "finished = NULL") })
}

// Runs returns all runs, oldest first.
func (db *DB) Runs(ctx context.Context) ([]Run, error) {
	return queryAll(ctx, db, scanRun, selectRuns+`ORDER BY id`)
}

// Run returns the run with an id.
func (db *DB) Run(ctx context.Context, id int64) (Run, error) {
	return queryByID(ctx, db, scanRun, selectRuns+`WHERE id = ?`, "run", id)
}
