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

	"github.com/gofrs/flock"
)

// A run is claimed by locking an empty file beside the database. The lock dies with
// its process. Such files are made and removed only under the database's write
// lock, so nobody can lock one that is about to vanish.

// A claim outwaits [DB.IsRunning], which holds the lock for an instant.
const (
	probePatience = 100 * time.Millisecond
	probePause    = 5 * time.Millisecond
)

func (db *DB) claimPath(run int64) string { return fmt.Sprintf("%s-run%d", db.path, run) }

// claim must be called within a write transaction.
func (db *DB) claim(run int64) error {
	const everyoneMayProbe = 0o666
	lock := flock.New(db.claimPath(run), flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(everyoneMayProbe))
	ctx, cancel := context.WithTimeout(context.Background(), probePatience)
	defer cancel()
	locked, err := lock.TryLock()
	if !locked && err == nil {
		_, err = lock.TryLockContext(ctx, probePause)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("run %d: %w", run, ErrRunBusy)
	}
	if err != nil {
		return err
	}
	db.mutex.Lock()
	defer db.mutex.Unlock()
	db.claims[run] = lock
	return nil
}

// IsRunning reports whether some process is working on a run now.
func (db *DB) IsRunning(run int64) bool {
	probe := flock.New(db.claimPath(run), flock.SetFlag(os.O_RDONLY))
	defer probe.Close()
	free, err := probe.TryRLock()
	return err == nil && !free || db.isClaimedByOlder(run)
}

// isClaimedByOlder looks for the claim of a Farsight that writes version 1 or 2, which is SQLite's lock on the same file.
func (db *DB) isClaimedByOlder(run int64) bool {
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
