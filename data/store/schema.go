package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"time"
)

// schemaFiles are named VERSION-topic.sql. A database of version n has had
// the files of versions 1 to n run on it. So the files of a released version
// never change: a migration is a new file with the next number. The files of
// one version run in the order of their names. A reader runs them too, on temporary
// copies of the tables that they change (see shadow.go), so they leave the rows and
// columns of games as they are.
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
		scripts[version-1] += string(text) + "\n;\n"
	}
	return scripts, nil
}

// version checks that the file is ours and sound, and returns its version.
func (db *DB) version(ctx context.Context, pool *sql.DB) (int, error) {
	version, err := readVersion(pool.QueryRowContext(ctx, versionQuery), len(db.scripts))
	if err != nil {
		return 0, err
	}
	pageBytes, err := scanValue[int64](pool.QueryRowContext(ctx, "PRAGMA page_size"))
	// SQLite itself overlooks a cut within the last page, and takes a file of one byte for empty.
	if err == nil && fileSize(db.path)%pageBytes != 0 && fileSize(db.path+"-wal") == 0 {
		return 0, errDamaged
	}
	return version, err
}

// prepareSchema creates or upgrades the tables of a database that is to be written.
func (db *DB) prepareSchema(ctx context.Context, mode Mode) error {
	version, err := db.version(ctx, db.write)
	if err != nil {
		return err
	}
	if version == 0 && mode != Create {
		return ErrNoDatabase
	}
	if err := db.setJournal(ctx, isOnNetwork(filepath.Dir(db.path))); err != nil || version == len(db.scripts) {
		return err
	}
	return db.upgrade(ctx)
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

// setJournal chooses the write-ahead log, with which readers never hold up a writer. That
// needs shared memory, so on a network file system it chooses the rollback journal.
// It waits by itself, as SQLite does not when two processes switch at once.
func (db *DB) setJournal(ctx context.Context, onNetwork bool) error {
	const pause = 10 * time.Millisecond
	journal := "WAL"
	if onNetwork {
		journal = "DELETE"
	}
	for deadline := time.Now().Add(db.patience); ; time.Sleep(pause) {
		_, err := db.write.ExecContext(ctx, "PRAGMA journal_mode = "+journal)
		if !errors.Is(plainError(err), errLocked) || time.Now().After(deadline) {
			return err
		}
	}
}
