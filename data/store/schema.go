package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"time"
)

// schemaFiles are named VERSION-topic.sql. A database of version n has had
// the files of versions 1 to n run on it. So the files of a released version
// never change: a migration is a new file with the next number.
//
//go:embed schema/*.sql
var schemaFiles embed.FS

const applicationID = 0x46617273 // "Fars"

// loadSchema returns the script of each version, from version 1.
func loadSchema(files fs.FS) (scripts []string, err error) {
	names, err := fs.Glob(files, "schema/*.sql")
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		var version int
		if _, err := fmt.Sscanf(name, "schema/%d-", &version); err != nil || version < 1 {
			return nil, fmt.Errorf("%s is not named VERSION-topic.sql", name)
		}
		text, err := fs.ReadFile(files, name)
		if err != nil {
			return nil, err
		}
		for len(scripts) < version {
			scripts = append(scripts, "")
		}
		scripts[version-1] += string(text)
	}
	return scripts, nil
}

// prepareSchema checks that the file is ours, and creates or upgrades its tables.
func (db *DB) prepareSchema(ctx context.Context, mode Mode, files fs.FS) error {
	scripts, err := loadSchema(files)
	if err != nil {
		return err
	}
	version, err := readVersion(db.read.QueryRowContext(ctx, versionQuery), len(scripts))
	// SQLite itself overlooks a cut within the last page, and takes a file of one byte for empty.
	ragged := fileSize(db.path)%sectorBytes != 0 && fileSize(db.path+"-wal") == 0
	switch {
	case err != nil:
		return err
	case ragged:
		return errDamaged
	case version == 0 && mode != Create:
		return ErrNoDatabase
	case version < len(scripts) && db.write == nil:
		return fmt.Errorf("the database has version %d and is read-only; open a writable copy to upgrade it to %d", version, len(scripts))
	case version == len(scripts) && mode == ReadOnly:
		return nil
	}
	if err := db.useWAL(ctx); err != nil || version == len(scripts) {
		return err
	}
	return db.upgrade(ctx, scripts)
}

// upgrade migrates with foreign keys off, which no script can ask for within its
// transaction. With them on, rebuilding a table would delete all that refers to it.
func (db *DB) upgrade(ctx context.Context, scripts []string) error {
	if _, err := db.write.ExecContext(ctx, "PRAGMA foreign_keys = OFF"); err != nil {
		return err
	}
	if err := db.transact(ctx, func(tx *sql.Tx) error { return migrate(tx, scripts) }); err != nil {
		return err
	}
	_, err := db.write.ExecContext(ctx, "PRAGMA foreign_keys = ON")
	return err
}

const versionQuery = `SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
	FROM pragma_application_id, pragma_user_version`

// readVersion reads the row of versionQuery. An empty database has version 0.
func readVersion(row *sql.Row, newest int) (int, error) {
	var application, version, objects int
	switch err := row.Scan(&application, &version, &objects); {
	case err != nil:
		return 0, err
	case application == 0 && version == 0 && objects == 0:
		return 0, nil
	case application != applicationID || version < 1:
		return 0, errForeign
	case version > newest:
		return 0, fmt.Errorf("the database has version %d, and this Farsight knows only up to %d; use a newer Farsight", version, newest)
	}
	return version, nil
}

// useWAL waits by itself, as SQLite does not when two processes switch at once.
func (db *DB) useWAL(ctx context.Context) error {
	const pause = 10 * time.Millisecond
	for deadline := time.Now().Add(db.patience); ; time.Sleep(pause) {
		_, err := db.write.ExecContext(ctx, "PRAGMA journal_mode = WAL")
		if !errors.Is(plainError(err), errLocked) || time.Now().After(deadline) {
			return err
		}
	}
}

// migrate reads the version again, since another process may have come first.
func migrate(tx *sql.Tx, scripts []string) error {
	version, err := readVersion(tx.QueryRow(versionQuery), len(scripts))
	if err != nil {
		return err
	}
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
	if after, err := countOrphans(tx); err != nil {
		return err
	} else if after > before {
		return fmt.Errorf("upgrading to version %d would leave %d rows that refer to nothing", version, after-before)
	}
	_, err = tx.Exec(fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d", applicationID, version))
	return err
}

func countOrphans(tx *sql.Tx) (rows int, err error) {
	err = tx.QueryRow(`SELECT count(*) FROM pragma_foreign_key_check`).Scan(&rows)
	return rows, err
}
