package web

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/horizon"
)

type ratesView struct {
	Form  *form
	Rates []store.Rate // without their rows
	store.Rate
	Breakdowns []string
	By         string
	Shown      []store.RateRow
}

func readBreakdown(f *form) string { return f.choice("by", names(horizon.Breakdowns())...) }

// rates shows a stored count of horizon rate: the one that is asked for, or else the newest.
func (s *Server) rates(w http.ResponseWriter, r *http.Request) error {
	ctx, f := r.Context(), readForm(r)
	id, view := f.id("rate"), ratesView{Form: f, Breakdowns: names(horizon.Breakdowns()), By: readBreakdown(f)}
	db, err := s.library(ctx)
	if err == nil {
		view.Rates, err = db.Rates(ctx)
	}
	if f.err != nil || err != nil && !errors.Is(err, store.ErrNoDatabase) {
		return cmp.Or(f.err, err)
	}
	if len(view.Rates) == 0 {
		return s.empty(w, "Horizon", "No rate of blunders has been measured here yet.", "horizon rate --sweep depth=1-4")
	}
	if view.Rate, err = db.Rate(ctx, cmp.Or(id, view.Rates[0].ID)); err != nil {
		return err
	}
	f.Set("rate", fmt.Sprint(view.ID))
	view.Shown = slices.DeleteFunc(slices.Clone(view.Rows), func(row store.RateRow) bool {
		return row.By != view.By || row.Blunders == 0 && row.By != string(horizon.InAll)
	})
	return s.render(w, page{Title: "Rates", Section: "horizon", Template: "rates", View: view})
}

func (s *Server) loadRate(r *http.Request, f *form) (store.Rate, error) {
	id := f.id("rate")
	db, err := s.library(r.Context())
	if err := cmp.Or(f.err, err); err != nil {
		return store.Rate{}, err
	}
	return db.Rate(r.Context(), id)
}

func (s *Server) plotRate(w http.ResponseWriter, r *http.Request) error {
	f := readForm(r)
	by := horizon.Breakdown(readBreakdown(f))
	rate, err := s.loadRate(r, f)
	if err != nil {
		return err
	}
	return send(w, svgType, 0, func(out io.Writer) error { return horizon.WriteRatePlot(out, rate, by) })
}

func (s *Server) downloadRate(w http.ResponseWriter, r *http.Request) error {
	rate, err := s.loadRate(r, readForm(r))
	if err != nil {
		return err
	}
	return download(w, fmt.Sprintf("rate-%d.csv", rate.ID), func(out io.Writer) error { return horizon.WriteRateCSV(out, rate) })
}
