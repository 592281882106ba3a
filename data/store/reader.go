package store

import (
	"context"
	"database/sql"
	"errors"
	"os"
)

// browsingCache holds the index of a million games, in which a filter of findings looks up each one's game.
const browsingCache = "&_cache_size=-32768"

// A reader is the connections that answer queries. Most follow the database by
// themselves. Two kinds do not, and are replaced when its files change: one that
// shows an old version as the newest, and one that cannot take part in SQLite's locking.
type reader struct {
	pool     *sql.DB
	shadowed *sql.DB // nil unless the version is old
	unlocked bool
	stamp    stamp
}

// A stamp changes whenever a database is written to. It has the size and time of
// the file, its log and its journal, or zeros for one that is not there.
type stamp [3][2]int64

func stampOf(path string) (s stamp) {
	for i, suffix := range []string{"", "-wal", "-journal"} {
		if info, err := os.Stat(path + suffix); err == nil {
			s[i] = [2]int64{info.Size(), info.ModTime().UnixNano()}
		}
	}
	return s
}

// hasLog reports whether some program has the database open, or died with it open.
func (s stamp) hasLog() bool { return s[1] != [2]int64{} || s[2] != [2]int64{} }

// newReader connects for reading only, and changes nothing in the file.
func (db *DB) newReader(ctx context.Context) (*reader, error) {
	// The last connection with write access moves a log into the file. One that an
	// older Farsight has left behind stays as it is.
	if fileSize(db.path+"-wal") > 0 {
		r, err := db.connectReader(ctx, errReadOnlyFile)
		if err == nil && r.shadowed != nil {
			return r, nil
		} else if err == nil {
			r.close()
		}
	}
	// Otherwise even readers ask for write access if they can have it, because only
	// then does SQLite remove its -wal and -shm files afterwards.
	r, err := db.connectReader(ctx, checkWritable(db.path))
	if errors.Is(plainError(err), errDiskFull) { // with write access it makes an index of the log
		return db.connectReader(ctx, errDiskFull)
	}
	return r, err
}

// connectReader makes no file if it is given a reason not to.
func (db *DB) connectReader(ctx context.Context, denied error) (*reader, error) {
	r := &reader{stamp: stampOf(db.path)}
	access := "mode=ro"
	switch {
	case denied == errDiskFull && fileSize(db.path+"-wal") > 0:
		access += "&readonly_shm=1"
	case denied == errDiskFull, denied != nil && !r.stamp.hasLog():
		// SQLite locks through files beside the database, and this is its only way to read without
		// making them. It then watches for no change, so [DB.withReader] does.
		access += "&immutable=1"
		r.unlocked = true
	}
	poolAccess := access
	if denied == nil {
		poolAccess = "mode=rw"
	}
	r.pool = connectTo(db.path, poolAccess+"&_query_only=on"+browsingCache, db.patience)
	version, err := db.version(ctx, r.pool)
	switch {
	case err != nil:
	case version == 0:
		err = ErrNoDatabase
	case version < len(db.scripts):
		if !r.unlocked {
			r.stamp = stampOf(db.path) // connecting has made a log
		}
		r.shadowed = sql.OpenDB(shadowConnector{r.pool.Driver(), address(db.path, access+browsingCache, db.patience), db.scripts})
		r.shadowed.SetMaxOpenConns(1) // since each has copies of its own
		err = r.shadowed.PingContext(ctx)
	}
	if err != nil {
		r.close()
		return nil, err
	}
	return r, nil
}

func (r *reader) connections() *sql.DB {
	if r.shadowed != nil {
		return r.shadowed
	}
	return r.pool
}

// close leaves for last the connections that may remove the log.
func (r *reader) close() (err error) {
	if r.shadowed != nil {
		err = r.shadowed.Close()
	}
	return errors.Join(err, r.pool.Close())
}

// withReader runs a query on the database as it is now. If the file changed under
// a reader that holds no lock, the answer is thrown away and the query is run again.
func (db *DB) withReader(ctx context.Context, query func(*sql.DB) error) error {
	for replaced := false; ; replaced = true {
		db.reading.RLock()
		r := db.reader
		current := replaced || !r.unlocked && r.shadowed == nil || r.stamp == stampOf(db.path)
		var err error
		if current {
			err = query(r.connections())
			current = !r.unlocked || r.stamp == stampOf(db.path)
		}
		db.reading.RUnlock()
		if current {
			return err
		}
		if err := db.replaceReader(ctx, r); err != nil {
			return err
		}
	}
}

func (db *DB) replaceReader(ctx context.Context, stale *reader) error {
	db.reading.Lock()
	defer db.reading.Unlock()
	if db.reader != stale || ctx.Err() != nil {
		return ctx.Err()
	}
	fresh, err := db.newReader(context.WithoutCancel(ctx))
	if err != nil {
		return err
	}
	db.reader = fresh
	return stale.close()
}
