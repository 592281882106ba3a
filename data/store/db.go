package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

// Mode is what [Open] may do to a file.
type Mode int

const (
	// ReadOnly needs an existing database. It never holds up a writer, and
	// works in a folder that cannot be written and on a full disk.
	ReadOnly Mode = iota
	// ReadWrite needs an existing database.
	ReadWrite
	// Create is ReadWrite, and makes the database if there is none.
	Create
)

const (
	lockPatience = 10 * time.Second // how long another program may hold the write lock
	sectorBytes  = 512              // the size of every SQLite file is a multiple of this
	// Commits are synced, and take the write lock at once, since a transaction
	// that starts as a reader cannot wait for it. The cache is in KiB.
	writeOptions = "&_txlock=immediate&_synchronous=FULL&_foreign_keys=on&_cache_size=-8192"
	// browsingCache holds the index of a million games, in which a filter of findings looks up each one's game.
	browsingCache = "&_cache_size=-32768"
)

// driverName is SQLite with the functions that find names. No view uses them, so
// that any program can read the database.
const driverName = "farsight-sqlite3"

// DB is an open database.
type DB struct {
	name     string // as the user gave it, for messages
	path     string // absolute, without symbolic links
	patience time.Duration
	read     *sql.DB
	write    *sql.DB // one connection, or nil if read-only

	mutex  sync.Mutex
	claims map[int64]*sql.DB // the lock of each run that is being worked on
}

// Open opens the database at path, and upgrades one of an older version. A file
// that is not a sound Farsight database is refused and left as it is.
func Open(ctx context.Context, path string, mode Mode) (*DB, error) {
	return open(ctx, path, mode, schemaFiles, lockPatience)
}

func open(ctx context.Context, path string, mode Mode, schema fs.FS, patience time.Duration) (*DB, error) {
	if errNoDriver != nil {
		return nil, errNoDriver
	}
	if path == "" {
		return nil, errors.New("the path of the database is empty")
	}
	db := &DB{name: path, patience: patience, claims: map[int64]*sql.DB{}}
	err := db.connect(context.WithoutCancel(ctx), mode, schema, nil)
	if mode == ReadOnly && errors.Is(plainError(err), errDiskFull) { // even a reader makes an index of the log, if it may write
		db.Close()
		db.read, db.write = nil, nil
		err = db.connect(context.WithoutCancel(ctx), mode, schema, errDiskFull)
	}
	if err != nil {
		db.Close()
		return nil, db.explain(err)
	}
	return db, nil
}

// connect writes nothing if it is given a reason not to.
func (db *DB) connect(ctx context.Context, mode Mode, schema fs.FS, full error) (err error) {
	if db.path, err = locate(db.name, mode); err != nil {
		return err
	}
	// Even readers ask for write access if they can have it, because only then
	// does SQLite remove its -wal and -shm files afterwards.
	access, denied := "mode=rw", cmp.Or(full, checkWritable(db.path))
	switch {
	case denied != nil && mode != ReadOnly:
		return denied
	case full != nil && fileSize(db.path+"-wal") > 0:
		access = "mode=ro&readonly_shm=1"
	case denied != nil && fileSize(db.path+"-wal") > 0:
		access = "mode=ro"
	case denied != nil:
		access = "mode=ro&immutable=1"
	case mode == Create:
		access = "mode=rwc"
	}
	readOptions := "&_query_only=on"
	if mode == ReadOnly {
		readOptions += browsingCache
	}
	db.read = connectTo(db.path, access+readOptions, db.patience)
	if denied == nil {
		db.write = connectTo(db.path, access+writeOptions, db.patience)
		db.write.SetMaxOpenConns(1)
	}
	if err := db.prepareSchema(ctx, mode, schema); err != nil {
		return err
	}
	if mode == ReadOnly && db.write != nil {
		err, db.write = db.write.Close(), nil
	}
	return err
}

// locate returns the true path of a database that exists or may be created.
func locate(name string, mode Mode) (string, error) {
	path, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	info, err := os.Stat(path)
	switch {
	case err == nil && info.IsDir():
		return "", errors.New("this is a folder, not a database file")
	case err == nil && !info.Mode().IsRegular():
		return "", errors.New("a database has to be an ordinary file")
	case err == nil:
		return filepath.EvalSymlinks(path)
	case !errors.Is(err, fs.ErrNotExist):
		return "", errors.Unwrap(err)
	case mode != Create:
		return "", ErrNoDatabase
	}
	folder, err := filepath.EvalSymlinks(filepath.Dir(path))
	if err != nil {
		return "", fmt.Errorf("the folder %s does not exist", filepath.Dir(name))
	}
	return filepath.Join(folder, filepath.Base(path)), nil
}

// checkWritable covers the folder too, where SQLite keeps its log.
func checkWritable(path string) error {
	if !mayWrite(filepath.Dir(path)) {
		return errors.New("the folder is read-only; keep the database in one that you can write to")
	}
	if !mayWrite(path) {
		return errReadOnlyFile
	}
	return nil
}

// fileSize is 0 for a file that is not there.
func fileSize(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}

// connectTo escapes the path, in which '?', '#' and '%' would mean something else.
func connectTo(path, options string, patience time.Duration) *sql.DB {
	address := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: fmt.Sprintf("%s&_busy_timeout=%d", options, patience.Milliseconds()),
	}
	pool, _ := sql.Open(driverName, address.String()) // fails only for an unknown driver
	return pool
}

// Close releases the runs that were begun and closes the database. Close every
// [Writer] first.
func (db *DB) Close() error {
	db.releaseAll()
	var errs []error
	for _, pool := range []*sql.DB{db.read, db.write} {
		if pool != nil {
			errs = append(errs, pool.Close())
		}
	}
	return db.explain(errors.Join(errs...))
}
