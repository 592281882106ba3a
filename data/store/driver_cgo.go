//go:build cgo

package store

import (
	"database/sql"
	"errors"
	"fmt"
	"syscall"

	"github.com/mattn/go-sqlite3"

	"github.com/farsight/farsight/data"
)

var errNoDriver error

func init() {
	sql.Register(driverName, &sqlite3.SQLiteDriver{ConnectHook: func(c *sqlite3.SQLiteConn) error {
		return errors.Join(
			c.RegisterFunc("finds_player", func(search, name string) bool { return data.NewName(search).Finds(data.NewName(name)) }, true),
			c.RegisterFunc("finds_opening", data.FindsOpening, true),
			c.RegisterFunc("opening_family", data.OpeningFamily, true))
	}})
}

// plainError replaces an error of SQLite that users can do something about.
func plainError(err error) error {
	cause, ok := errors.AsType[sqlite3.Error](err)
	if !ok {
		return err
	}
	switch cause.Code {
	case sqlite3.ErrBusy, sqlite3.ErrLocked:
		return errLocked
	case sqlite3.ErrCorrupt:
		return errDamaged
	case sqlite3.ErrNotADB:
		return errForeign
	case sqlite3.ErrReadonly:
		return errReadOnlyFile
	case sqlite3.ErrFull:
		return errDiskFull
	case sqlite3.ErrIoErr, sqlite3.ErrCantOpen:
		switch cause.SystemErrno {
		case syscall.ENOSPC, syscall.EDQUOT, syscall.EFBIG:
			return fmt.Errorf("%w (%v)", errDiskFull, cause.SystemErrno)
		}
	}
	return err
}
