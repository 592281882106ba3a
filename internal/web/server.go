// Package web is the page of the serve command: a database's training runs,
// findings, games and weights, beside a board for analysis and play.
//
// Each view has a Go file, a template and, if it moves, a script of the same
// name. The rules of chess stay in Go; the scripts only draw what they are sent.
// Nothing here writes to the database.
package web

import (
	"context"
	"errors"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/farsight/farsight/data/store"
)

// Config says what to serve, and to whom.
type Config struct {
	// Database is the path of the file, which need not exist yet.
	Database string
	// Hosts are the names under which the page may be asked for, beside
	// localhost and the address that a connection came to.
	Hosts []string
}

// Server is the page as an [http.Handler].
type Server struct {
	config Config
	routes *http.ServeMux
	pages  pages

	searches, longJobs slots

	// Indexing and long jobs outlive the request that asks for them, and end with life.
	life context.Context
	end  context.CancelFunc
	jobs sync.WaitGroup

	mutex  sync.Mutex
	opened *library
}

// New returns a server, which the caller must close. It reads the list of games,
// so that no reader waits for that. A missing database is no error.
func New(ctx context.Context, config Config) (*Server, error) {
	s := &Server{config: config, routes: http.NewServeMux(), pages: parsePages(), searches: newSlots(maxSearches), longJobs: newSlots(1)}
	s.life, s.end = context.WithCancel(ctx)
	s.addRoutes()
	db, err := s.library(ctx)
	if err == nil {
		_, err = db.finder.Find(ctx, store.Filter{Limit: 1}, nil)
	}
	if err != nil && !errors.Is(err, store.ErrNoDatabase) {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Server) addRoutes() {
	for pattern, handle := range map[string]handler{
		"GET /{$}":                    s.home,
		"GET /training":               s.training,
		"GET /tuning":                 s.tuning,
		"GET /horizon":                s.gallery,
		"GET /horizon/download":       s.downloadFindings,
		"GET /horizon/{id}":           s.finding,
		"GET /horizon/{id}/board.svg": s.findingBoard,
		"GET /drill":                  s.drill,
		"GET /drill/pgn":              s.downloadDrill,
		"GET /blame":                  s.blame,
		"POST /blame":                 s.startBlame,
		"POST /blame/stop":            s.stopBlame,
		"GET /rates":                  s.rates,
		"GET /rates/plot.svg":         s.plotRate,
		"GET /rates/csv":              s.downloadRate,
		"GET /board.svg":              drawBoard,
		"GET /games":                  s.games,
		"GET /games/{id}":             s.game,
		"GET /games/{id}/pgn":         s.downloadGame,
		"GET /players":                s.players,
		"GET /weights":                s.weights,
		"GET /weights/download":       s.downloadWeights,
		"GET /analyse":                s.analyse,
		"GET /play":                   s.play,
		"GET /pgn":                    downloadLine,
		"GET /tree":                   s.tree,
		"GET /pieces/{name}":          servePiece,
		"GET /static/":                serveStatic,
		"POST /api/position":          s.position,
		"POST /api/study":             s.study,
		"POST /api/read":              readPasted,
		"POST /api/analysis":          s.analysis,
		"POST /api/review":            s.reviewGame,
		"POST /api/move":              s.engineMove,
		"POST /api/refutation":        s.judgeAttempt,
		"POST /api/formula":           countFormula,
		"POST /api/errors":            s.computeErrors,
		"GET /":                       noSuchPage,
	} {
		s.routes.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			if err := handle(w, r); err != nil {
				s.fail(w, r, err)
			}
		})
	}
}

// home leads to the training runs, or else to those of tuning, or to the games.
func (s *Server) home(w http.ResponseWriter, r *http.Request) error {
	view := "/training"
	if db, err := s.library(r.Context()); err == nil {
		if runs, _ := db.Runs(r.Context()); len(runs) > 0 && !slices.ContainsFunc(runs, isTraining) {
			view = "/games"
			if slices.ContainsFunc(runs, isTuning) {
				view = "/tuning"
			}
		}
	}
	http.Redirect(w, r, view, http.StatusFound)
	return nil
}

// Serve answers on a listener until the context of [New] ends.
func (s *Server) Serve(listener net.Listener) error {
	const patience, grace = 30 * time.Second, 2 * time.Second
	server := &http.Server{
		Handler: s, BaseContext: func(net.Listener) context.Context { return s.life },
		ReadHeaderTimeout: patience, IdleTimeout: patience, MaxHeaderBytes: maxRequestBytes,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-s.life.Done():
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(s.life), grace)
	defer cancel()
	if server.Shutdown(ctx) != nil {
		return server.Close()
	}
	return nil
}

// Close stops the work in the background and closes the database.
func (s *Server) Close() error {
	s.end()
	s.jobs.Wait()
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.opened == nil {
		return nil
	}
	return s.opened.Close()
}
