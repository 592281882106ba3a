package web

import (
	"context"
	"io/fs"
	"os"
	"sync"
	"sync/atomic"

	"github.com/farsight/farsight/data/store"
)

// library is an open database, with all that the server has worked out from it.
type library struct {
	*store.DB
	finder *store.Finder
	file   fs.FileInfo

	refits   sync.Map                 // of *refitJob, by the id of the weights
	blamed   atomic.Pointer[blameJob] // the newest
	indexing atomic.Bool
	indexErr atomic.Pointer[error]
}

// library returns the database that is at the path now. It opens one that has come
// to exist, and lets go of one that was deleted or replaced.
func (s *Server) library(ctx context.Context) (*library, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	file, _ := os.Stat(s.config.Database) // opening says what is wrong
	if s.opened != nil && !os.SameFile(file, s.opened.file) {
		s.opened.Close() // it was only read, so nothing is lost if this fails
		s.opened = nil
	}
	if s.opened == nil {
		db, err := store.Open(ctx, s.config.Database, store.ReadOnly)
		if err != nil {
			return nil, err
		}
		s.opened = &library{DB: db, finder: db.NewFinder(), file: file}
	}
	return s.opened, nil
}
