package web

import (
	"cmp"
	"context"
	"errors"
	"html/template"
	"net/http"
	"slices"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/tuning/spsa"
)

type tuningView struct {
	Runs  []store.Run
	Run   store.Run
	State string
	*spsa.Result
	Rows []pathView
}

// pathView is one parameter: where it stands, and how it came there.
type pathView struct {
	spsa.Path
	Final string // "" if not known
	Chart template.HTML
}

// parameterText writes a value as the terminal does.
func parameterText(value float64) string { return player.Parameter{Value: value}.Text() }

func isTuning(run store.Run) bool { return run.Kind == store.SPSARun }

func (s *Server) tuning(w http.ResponseWriter, r *http.Request) error {
	f, view := readForm(r), tuningView{}
	id := f.id("run")
	db, err := s.library(r.Context())
	if err == nil {
		view.Runs, err = db.Runs(r.Context())
	}
	if err = cmp.Or(f.err, err); err != nil && !errors.Is(err, store.ErrNoDatabase) {
		return err
	}
	view.Runs = slices.DeleteFunc(view.Runs, func(run store.Run) bool { return !isTuning(run) })
	slices.Reverse(view.Runs)
	if at := slices.IndexFunc(view.Runs, func(run store.Run) bool { return id == 0 || run.ID == id }); at >= 0 {
		view.Run = view.Runs[at]
	} else if id != 0 {
		return refuse(http.StatusNotFound, "Run %d is no run of spsa in this database.", id)
	} else {
		return s.empty(w, "Tuning", "No parameter has been tuned here yet.", "spsa default")
	}
	if err := view.read(r.Context(), db.DB); err != nil {
		return err
	}
	return s.render(w, page{Title: "Tuning", Section: "tuning", Template: "tuning", Script: "live", View: view})
}

func (v *tuningView) read(ctx context.Context, db *store.DB) error {
	v.State = stateOf(db, v.Run)
	result, points, err := spsa.ResultOf(ctx, db, v.Run)
	if err != nil {
		return err
	}
	v.Result = result
	for i, path := range result.Paths[:min(len(result.Paths), len(points))] {
		row := pathView{Path: path}
		if final, isKnown := result.Values[path.Name]; isKnown {
			row.Final = parameterText(final)
		}
		if row.Chart, err = drawChartBy("step", "The path of "+path.Name, false, thinned(points[i])); err != nil {
			return err
		}
		v.Rows = append(v.Rows, row)
	}
	return nil
}

// thinned spreads a few points evenly over the steps. Only the last gets its interval,
// since the early ones span the whole range and would flatten the path.
func thinned(points []store.SPSAPoint) (series chartSeries) {
	const mostPoints = 40
	last, due := points[len(points)-1], 0
	for _, p := range points[:len(points)-1] {
		if p.Steps >= due {
			series, due = append(series, chartPoint{Generation: p.Steps, Value: p.Value}), p.Steps+last.Steps/mostPoints
		}
	}
	return append(series, chartPoint{Generation: last.Steps, Value: last.Value, Below: max(last.Value-last.Low, 0), Above: max(last.High-last.Value, 0)})
}
