package web

import (
	"cmp"
	"context"
	"errors"
	"html/template"
	"net/http"
	"slices"

	"github.com/farsight/farsight/data/status"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/internal/stats"
	"github.com/farsight/farsight/tuning/train"
)

type trainingView struct {
	Runs        []store.Run
	Run         store.Run
	State       string // running, stopped or finished
	Games       int
	Generations []generationRow // the newest first
	train.Outcome
	Loss, Elo, Blunders template.HTML
	DBFlag              string
}

type generationRow struct {
	store.Generation
	Text      status.Figures
	LossError float64 // half the 95% interval of the held-out loss, or 0 if not known
	Parent    int64
}

func isTraining(run store.Run) bool { return run.Kind == store.TrainRun }

func (s *Server) training(w http.ResponseWriter, r *http.Request) error {
	f, view := readForm(r), trainingView{DBFlag: s.dbFlag()}
	id := f.id("run")
	db, err := s.library(r.Context())
	if err == nil {
		view.Runs, err = db.Runs(r.Context())
	}
	if f.err != nil || err != nil && !errors.Is(err, store.ErrNoDatabase) {
		return cmp.Or(f.err, err)
	}
	view.Runs = slices.DeleteFunc(view.Runs, func(run store.Run) bool { return !isTraining(run) })
	slices.Reverse(view.Runs)
	at := slices.IndexFunc(view.Runs, func(run store.Run) bool { return id == 0 || run.ID == id })
	switch {
	case at < 0 && id != 0:
		return refuse(http.StatusNotFound, "Run %d is no training run of this database.", id)
	case at < 0:
		return s.empty(w, "Training", "Nothing has been trained here yet.", "train")
	}
	view.Run = view.Runs[at]
	if err := view.read(r.Context(), db.DB); err != nil {
		return err
	}
	if err := view.draw(); err != nil {
		return err
	}
	return s.render(w, page{Title: "Training", Section: "training", Template: "training", Script: "live", View: view})
}

func stateOf(db *store.DB, run store.Run) string {
	if !run.Finished.IsZero() {
		return "finished"
	}
	return map[bool]string{true: "running", false: "stopped"}[db.IsRunning(run.ID)]
}

func (v *trainingView) read(ctx context.Context, db *store.DB) error {
	generations, generationsErr := db.Generations(ctx, v.Run.ID)
	matches, matchesErr := db.Matches(ctx, v.Run.ID)
	games, gamesErr := db.CountGames(ctx, store.Filter{Run: v.Run.ID})
	fits, fitsErr := db.Fits(ctx, v.Run.ID)
	v.Games, v.State = games, stateOf(db, v.Run)
	parents := map[int]int64{}
	for _, m := range matches {
		if m.Purpose == store.ChoiceMatch {
			parents[m.Generation] = m.BWeights
		}
	}
	outcome, outcomeErr := train.OutcomeOf(ctx, db, v.Run)
	v.Outcome = outcome
	margins := lossErrors(fits)
	for _, g := range slices.Backward(generations) {
		v.Generations = append(v.Generations, generationRow{g, status.FiguresOf(g), margins[g.Number], parents[g.Number]})
	}
	return cmp.Or(generationsErr, matchesErr, gamesErr, fitsErr, outcomeErr)
}

// lossErrors returns, by generation, the margins that training notes beside a fit's settings.
func lossErrors(fits []store.Fit) map[int]float64 {
	const errorsIn95Percent = 1.96
	margins := map[int]float64{}
	for _, fit := range fits {
		margins[fit.Generation] = errorsIn95Percent * train.HoldoutError(fit)
	}
	return margins
}

func (v *trainingView) draw() error {
	var fitted, heldOut, elo, blunders chartSeries
	for _, g := range v.Generations {
		fitted = append(fitted, chartPoint{Generation: g.Number, Value: g.TrainLoss})
		heldOut = append(heldOut, chartPoint{Generation: g.Number, Value: g.HoldoutLoss, Below: min(g.LossError, g.HoldoutLoss), Above: g.LossError})
		elo = append(elo, chartPoint{Generation: g.Number, Value: g.Elo, Below: g.EloError, Above: g.EloError})
		if rate := g.BlunderRate; rate != nil {
			low, high := stats.RateInterval(*rate, *cmp.Or(g.BlunderError, new(0.0)))
			blunders = append(blunders, chartPoint{Generation: g.Number, Value: *rate, Below: *rate - low, Above: high - *rate})
		}
	}
	var errs [3]error
	v.Loss, errs[0] = drawChart("Loss by generation", false, heldOut, fitted)
	v.Elo, errs[1] = drawChart("Elo gain by generation", true, elo)
	v.Blunders, errs[2] = drawChart("Blunder rate by generation", true, blunders)
	return errors.Join(errs[:]...)
}
