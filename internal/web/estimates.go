package web

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/tuning/train"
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

// refitJob is a search for standard errors.
type refitJob = longJob[estimate]

// addErrors gives a view the errors that were computed, or says whether they can be.
func (s *Server) addErrors(ctx context.Context, view *weightsView) error {
	db, fit, err := s.trainingFit(ctx, view.Weights)
	view.CanEstimate = fit != nil
	if fit == nil {
		return err
	}
	if known, ok := db.refits.Load(view.Weights.ID); ok {
		switch job := known.(*refitJob); {
		case !job.isDone():
			view.Estimating = true
		case job.err != nil:
			view.EstimateFailure = job.err
		default:
			view.Weights.Errors, view.EstimatedFrom = job.result.errors, job.result.games
		}
	}
	return nil
}

// computeErrors finds the standard errors that training does not stop for, or joins the search for them.
func (s *Server) computeErrors(w http.ResponseWriter, r *http.Request) error {
	ctx := r.Context()
	weights, err := s.readWeights(ctx, readForm(r), "weights")
	if err != nil {
		return err
	}
	db, fit, err := s.trainingFit(ctx, weights)
	if fit == nil {
		return cmp.Or(err, refuse(http.StatusBadRequest, "These weights do not come from a training run in this database."))
	}
	job, err := s.startRefit(db, weights, fit)
	if err != nil {
		return err
	}
	select {
	case <-job.done:
	case <-ctx.Done():
		return ctx.Err()
	}
	if job.err != nil {
		return job.err
	}
	return sendJSON(w, 0, map[string]int{"games": job.result.games})
}

// startRefit starts a job, unless one is running or has succeeded.
func (s *Server) startRefit(db *library, weights store.Weights, fit *store.Fit) (*refitJob, error) {
	known, _ := db.refits.Load(weights.ID)
	if job, ok := known.(*refitJob); ok && (!job.isDone() || job.err == nil) {
		return job, nil
	}
	job, err := startLongJob(s, "farsight tune --errors --step 1"+s.dbFlag(), func(ctx context.Context) (estimate, error) { return refit(ctx, db, weights, fit) })
	if err == nil {
		db.refits.Store(weights.ID, job)
	}
	return job, err
}

func refit(ctx context.Context, db *library, w store.Weights, fit *store.Fit) (found estimate, err error) {
	found.errors, found.games, err = train.StandardErrors(ctx, db.DB, w.Weights, *fit)
	return found, err
}
