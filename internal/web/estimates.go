package web

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/internal/command/tune"
	"github.com/farsight/farsight/internal/teach"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/tuning"
)

// The bounds of a refit for standard errors.
const (
	maxRefitGames  = 20_000
	maxJudgedGames = 2000 // of those, for ranking pairs
	maxRefitTime   = 3 * time.Minute
)

// estimate is the standard errors of stored weights, and the games they rest on.
type estimate struct {
	errors [][2]float64
	games  int
}

// trainingFit returns the fit of a training run that made the weights, or nil.
func (s *Server) trainingFit(ctx context.Context, w store.Weights) (*library, *store.Fit, error) {
	if w.Run == 0 {
		return nil, nil, nil
	}
	db, err := s.library(ctx)
	if err != nil {
		return nil, nil, err
	}
	fits, err := db.Fits(ctx, w.Run)
	if at := slices.IndexFunc(fits, func(fit store.Fit) bool { return fit.Weights == w.ID }); at >= 0 {
		return db, &fits[at], nil
	}
	return db, nil, err
}

// addErrors gives a view the errors that were computed, or says whether they can be.
func (s *Server) addErrors(ctx context.Context, view *weightsView) error {
	if known, ok := s.estimates.Load(view.Weights.ID); ok {
		view.Weights.Errors, view.EstimatedFrom = known.(estimate).errors, known.(estimate).games
	}
	_, fit, err := s.trainingFit(ctx, view.Weights)
	view.CanEstimate = fit != nil
	return err
}

// computeErrors finds the standard errors that training does not stop for.
func (s *Server) computeErrors(w http.ResponseWriter, r *http.Request) error {
	ctx, cancel := context.WithTimeout(r.Context(), maxRefitTime)
	defer cancel()
	weights, err := s.readWeights(ctx, readForm(r), "weights")
	if err != nil {
		return err
	}
	db, fit, err := s.trainingFit(ctx, weights)
	if fit == nil {
		return cmp.Or(err, refuse(http.StatusBadRequest, "These weights do not come from a training run in this database."))
	}
	release, err := s.refits.take(ctx)
	if err != nil {
		return err
	}
	defer release()
	found, err := refit(ctx, db, weights, fit)
	if errors.Is(err, context.DeadlineExceeded) {
		return refuse(http.StatusServiceUnavailable, "This took more than %v. Run 'farsight tune --errors' instead.", maxRefitTime)
	} else if err != nil {
		return refusal{http.StatusUnprocessableEntity, err}
	}
	s.estimates.Store(weights.ID, found)
	return sendJSON(w, 0, map[string]int{"games": found.games})
}

// refit repeats a fit from its own result, on one thread, for the sake of its curvature.
func refit(ctx context.Context, db *library, w store.Weights, fit *store.Fit) (found estimate, err error) {
	var settings struct {
		Blend, Ridge float64
		Games        int
		Method       teach.Method
	}
	var played struct{ Nodes int }
	run, runErr := db.Run(ctx, fit.Run)
	start, startErr := db.Weights(ctx, cmp.Or(fit.Start, w.ID))
	set, setErr := tuning.NewSet(w.Weights, tuning.Selection{}, 1)
	if err := cmp.Or(runErr, startErr, setErr, json.Unmarshal(fit.Settings, &settings), json.Unmarshal(run.Settings, &played)); err != nil {
		return found, err
	}
	window := teach.Window{
		Run: fit.Run, Generation: fit.Generation, Games: min(cmp.Or(settings.Games, maxRefitGames), maxRefitGames),
		Judged: maxJudgedGames, Player: player.ForTraining(start.Weights, cmp.Or(played.Nodes, teach.UsualNodes)),
	}
	if found.games, err = window.Fill(ctx, db.DB, set, settings.Method, 1); err != nil {
		return found, err
	}
	_, result, err := set.Fit(ctx, tuning.Options{Blend: settings.Blend, Ridge: settings.Ridge})
	if err != nil {
		return found, err
	}
	estimates, err := result.Estimates(ctx)
	found.errors = tune.StandardErrors(w.Weights, estimates)
	return found, err
}
