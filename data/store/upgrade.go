package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
)

type upgradeKey struct{}

// OnUpgrade returns a context with which [Open] calls tell after it has upgraded a
// database, with a sentence that says so and names the copy of the old file.
func OnUpgrade(ctx context.Context, tell func(message string)) context.Context {
	return context.WithValue(ctx, upgradeKey{}, tell)
}

// upgrade migrates with foreign keys off, which no script can ask for within its
// transaction. With them on, rebuilding a table would delete all that refers to it.
// What the scripts delete is overwritten, as it may be a secret.
func (db *DB) upgrade(ctx context.Context) error {
	if _, err := db.write.ExecContext(ctx, "PRAGMA foreign_keys = OFF; PRAGMA secure_delete = ON"); err != nil {
		return err
	}
	var version int
	var backup string
	err := db.transact(ctx, func(tx *sql.Tx) (err error) {
		version, err = readVersion(tx.QueryRow(versionQuery), len(db.scripts)) // another process may have come first
		if err != nil || version == len(db.scripts) {
			return err
		}
		if version > 0 {
			if err := db.checkNoOlderRun(tx); err != nil {
				return err
			}
			backup, err = db.backUp(version)
			if err != nil {
				return fmt.Errorf("keeping a copy before the upgrade to version %d: %w", len(db.scripts), plainError(err))
			}
		}
		return migrate(tx, db.scripts, version)
	})
	if err != nil {
		os.Remove(backup)
		return err
	}
	if tell, ok := ctx.Value(upgradeKey{}).(func(string)); ok && backup != "" {
		tell(fmt.Sprintf("%s was upgraded from version %d to %d, which an older Farsight cannot open; a copy of the old database is kept as %s",
			db.name, version, len(db.scripts), backup))
	}
	_, err = db.write.ExecContext(ctx, "PRAGMA foreign_keys = ON; PRAGMA secure_delete = OFF")
	return err
}

// checkNoOlderRun refuses to change the tables under an older Farsight that is writing to them.
func (db *DB) checkNoOlderRun(tx *sql.Tx) error {
	rows, err := tx.Query(`SELECT id FROM runs WHERE finished IS NULL`)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		run, err := scanValue[int64](rows)
		if err != nil {
			return err
		}
		if db.isClaimedByOlder(run) {
			return fmt.Errorf("an older Farsight is working on run %d, so the database cannot be upgraded now; wait for it or stop it", run)
		}
	}
	return rows.Err()
}

// backUp copies the database to a new file beside it, with the same permissions. SQLite
// makes the copy, so that it has what is only in the log. The caller holds the write lock.
func (db *DB) backUp(version int) (string, error) {
	info, err := os.Stat(db.path)
	if err != nil {
		return "", err
	}
	partial := db.path + "-copy"
	os.Remove(partial) // a killed upgrade may have left one
	defer os.Remove(partial)
	if err := os.WriteFile(partial, nil, info.Mode().Perm()); err != nil {
		return "", err
	}
	source := connectTo(db.path, "mode=rw&_synchronous=FULL", db.patience)
	defer source.Close()
	if _, err := source.Exec("VACUUM INTO ?", partial); err != nil {
		return "", err
	}
	backup := fmt.Sprintf("%s.v%d.bak", db.path, version)
	for n := 2; ; n++ {
		if _, err := os.Lstat(backup); errors.Is(err, fs.ErrNotExist) {
			return backup, os.Rename(partial, backup)
		} else if err != nil {
			return "", err
		}
		backup = fmt.Sprintf("%s.v%d-%d.bak", db.path, version, n)
	}
}

// migrate runs the scripts that follow a version.
func migrate(tx *sql.Tx, scripts []string, version int) error {
	// Some may be there already, since the sqlite3 shell deletes with foreign keys off.
	before, err := countOrphans(tx)
	if err != nil {
		return err
	}
	for ; version < len(scripts); version++ {
		if _, err := tx.Exec(scripts[version]); err != nil {
			return fmt.Errorf("upgrading to version %d: %w", version+1, err)
		}
	}
	after, err := countOrphans(tx)
	if err != nil {
		return err
	}
	if after > before {
		return fmt.Errorf("upgrading to version %d would leave %d rows that refer to nothing", version, after-before)
	}
	_, err = tx.Exec(fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d", applicationID, version))
	return err
}

func countOrphans(tx *sql.Tx) (int, error) {
	return scanValue[int](tx.QueryRow(`SELECT count(*) FROM pragma_foreign_key_check`))
}
