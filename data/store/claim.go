package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"time"
)

// A run is claimed by holding an exclusive transaction on an empty SQLite file
// beside the database. That is a lock on every system that SQLite runs on, and
// it dies with its process. Such files are made and removed only under the
// database's write lock, so nobody can lock one that is about to vanish.

// probePatience lets a claim outwait [DB.IsRunning], which holds the lock for an instant.
const probePatience = 100 * time.Millisecond

func (db *DB) claimPath(run int64) string { return fmt.Sprintf("%s-run%d", db.path, run) }

// claim must be called within a write transaction.
func (db *DB) claim(run int64) error {
	lock := connectTo(db.claimPath(run), "mode=rwc&_journal_mode=OFF", probePatience)
	if _, err := lock.Exec("BEGIN EXCLUSIVE"); err != nil {
		lock.Close()
		if errors.Is(plainError(err), errLocked) {
			return fmt.Errorf("run %d: %w", run, ErrRunBusy)
		}
		return err
	}
	db.mutex.Lock()
	defer db.mutex.Unlock()
	db.claims[run] = lock
	return nil
}

// IsRunning reports whether some process is working on a run now.
func (db *DB) IsRunning(run int64) bool {
	probe := connectTo(db.claimPath(run), "mode=ro", 0)
	defer probe.Close()
	_, err := probe.Exec("PRAGMA schema_version")
	return errors.Is(plainError(err), errLocked)
}

// release gives up a claim, if there is one. It reports no error, because a
// lock file that stays behind does no harm.
func (db *DB) release(run int64) {
	db.mutex.Lock()
	lock := db.claims[run]
	delete(db.claims, run)
	db.mutex.Unlock()
	if lock == nil {
		return
	}
	defer lock.Close()
	_ = db.transact(context.Background(), func(*sql.Tx) error {
		return errors.Join(lock.Close(), os.Remove(db.claimPath(run)))
	})
}

func (db *DB) releaseAll() {
	db.mutex.Lock()
	runs := slices.Collect(maps.Keys(db.claims))
	db.mutex.Unlock()
	for _, run := range runs {
		db.release(run)
	}
}
