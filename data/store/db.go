package store

import (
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

	"github.com/gofrs/flock"
)

// Mode is what [Open] may do to a file.
type Mode int

const (
	// ReadOnly needs an existing database, and never changes it. It
	// works in a folder that cannot be written and on a full disk.
	ReadOnly Mode = iota
	// ReadWrite needs an existing database.
	ReadWrite
	// Create is ReadWrite, and makes the database if there is none.
	Create
)

const (
	lockPatience = 10 * time.Second // how long another program may hold the write lock
	// Commits are synced, and take the write lock at once, since a transaction
	// that starts as a reader cannot wait for it. The cache is in KiB.
	writeOptions = "&_txlock=immediate&_synchronous=FULL&_foreign_keys=on&_cache_size=-8192"
)

// driverName is SQLite with the functions that find names. No view uses them, so
// that any program can read the database.
const driverName = "farsight-sqlite3"

// DB is an open database.
type DB struct {
	name     string // as the user gave it, for messages
	path     string // absolute, without symbolic links
	patience time.Duration
	scripts  []string // of each version, from 1
	write    *sql.DB  // one connection, or nil if read-only

	reading sync.RWMutex // held for writing while the reader is replaced
	reader  *reader

	mutex  sync.Mutex
	claims map[int64]*flock.Flock // the lock of each run that is being worked on
}

// Open opens the database at path. One of an older version is shown as the newest
// by [ReadOnly], which leaves the file as it is. The other modes keep a copy beside
// it and upgrade it; see [OnUpgrade]. A file that is not a sound Farsight database
// is refused and left as it is.
func Open(ctx context.Context, path string, mode Mode) (*DB, error) {
	return open(ctx, path, mode, schemaFiles, lockPatience)
}

// Name returns the path of the database as it was given.
func (db *DB) Name() string { return db.name }

func open(ctx context.Context, path string, mode Mode, schema fs.FS, patience time.Duration) (*DB, error) {
	if errNoDriver != nil {
		return nil, errNoDriver
	}
	if path == "" {
		return nil, errors.New("the path of the database is empty")
	}
	scripts, err := loadSchema(schema)
	if err != nil {
		return nil, err
	}
	db := &DB{name: path, patience: patience, scripts: scripts, claims: map[int64]*flock.Flock{}}
	if err := db.connect(context.WithoutCancel(ctx), mode); err != nil {
		db.Close()
		return nil, db.explain(err)
	}
	return db, nil
}

func (db *DB) connect(ctx context.Context, mode Mode) (err error) {
	db.path, err = locate(db.name, mode)
	if err != nil {
		return err
	}
	if mode == ReadOnly {
		db.reader, err = db.newReader(ctx)
		return err
	}
	if err := checkWritable(db.path); err != nil {
		return err
	}
	access := "mode=rw"
	if mode == Create {
		access = "mode=rwc"
	}
	db.reader = &reader{pool: connectTo(db.path, access+"&_query_only=on", db.patience)}
	db.write = connectTo(db.path, access+writeOptions, db.patience)
	db.write.SetMaxOpenConns(1)
	return db.prepareSchema(ctx, mode)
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

func connectTo(path, options string, patience time.Duration) *sql.DB {
	pool, _ := sql.Open(driverName, address(path, options, patience)) // fails only for an unknown driver
	return pool
}

// address escapes the path, in which '?', '#' and '%' would mean something else.
func address(path, options string, patience time.Duration) string {
	address := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: fmt.Sprintf("%s&_busy_timeout=%d", options, patience.Milliseconds()),
	}
	return address.String()
}

// Close releases the runs that were begun and closes the database. Close every
// [Writer] first.
func (db *DB) Close() error {
	db.releaseAll()
	var errs []error
	if db.reader != nil {
		errs = append(errs, db.reader.close())
	}
	if db.write != nil {
		errs = append(errs, db.write.Close())
	}
	return db.explain(errors.Join(errs...))
}
