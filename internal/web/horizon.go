package web

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"strconv"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/horizon"
	"github.com/farsight/farsight/internal/view/horizonview"
)

const findingsPerPage = 24

type galleryView struct {
	Form           *form
	Groups         []choiceGroup
	Orders         []string
	Order          string
	Findings       []findingCard
	Total          int
	Page, Pages    int
	Previous, Next string
}

// choiceGroup is a row of check boxes.
type choiceGroup struct {
	Name          string
	Known, Chosen []string
}

type findingCard struct {
	*horizon.Record
	Move string
}

func cardOf(r *horizon.Record) findingCard {
	return findingCard{r, r.Position.LineSAN(r.Played.Line[:1])}
}

// findingFilter reads fields that are named as the flags of horizon list.
func findingFilter(f *form) (filter store.FindingFilter, groups []choiceGroup) {
	group := func(name string, known []string) []string {
		groups = append(groups, choiceGroup{name, known, f.choices(name, known)})
		return groups[len(groups)-1].Chosen
	}
	within := func(name string, orMore bool) *store.Range {
		if f.text(name) == "" {
			return nil
		}
		r, err := horizonview.ParseRange(f.text(name), orMore)
		f.check(name, err)
		return r
	}
	filter = store.FindingFilter{
		Kinds: group("kind", names(horizon.Kinds())), Classes: group("class", names(horizon.Classes())),
		Stages: group("phase", horizonview.Stages()), Cures: group("cure", names(horizon.Cures())),
		Loss: within("loss", true), RevealDepth: within("reveal-depth", false), Generation: within("generation", false),
		Subject: f.text("subject"), Run: f.id("run"), Game: f.id("game"),
		Order: "loss", Reverse: f.choice("reverse", "false", "true") == "true",
	}
	if f.text("fooled") != "" {
		filter.Fooled = new(f.choice("fooled", "false", "true") == "true")
	}
	if f.text("sort") != "" {
		filter.Order = f.choice("sort", store.FindingOrders()...)
	}
	if text := f.text("material"); text != "" {
		var err error
		filter.Material, err = horizonview.ParseMaterial(text)
		f.check("material", err)
	}
	return filter, groups
}

func (s *Server) gallery(w http.ResponseWriter, r *http.Request) error {
	ctx, f := r.Context(), readForm(r)
	filter, groups := findingFilter(f)
	view := galleryView{Form: f, Groups: groups, Orders: store.FindingOrders(), Order: filter.Order, Page: f.number("page", 1, 1, math.MaxInt32)}
	if f.err != nil {
		return f.err
	}
	var some []store.Finding
	db, err := s.library(ctx)
	if err == nil {
		view.Total, err = db.CountFindings(ctx, filter)
	}
	if err == nil && view.Total == 0 {
		some, err = db.Findings(ctx, store.FindingFilter{Limit: 1})
	}
	switch {
	case errors.Is(err, store.ErrNoDatabase):
		return s.empty(w, "Horizon", "There are no games to look for blunders in yet.", "selfplay --games 100", "horizon scan")
	case err != nil:
		return err
	case view.Total+len(some) == 0:
		return s.empty(w, "Horizon", "No blunders have been found here yet.", "horizon scan")
	}
	view.turnPage()
	filter.Offset, filter.Limit = (view.Page-1)*findingsPerPage, findingsPerPage
	records, err := horizon.List(ctx, db.DB, filter)
	if err != nil {
		return err
	}
	for _, record := range records {
		view.Findings = append(view.Findings, cardOf(record))
	}
	return s.render(w, page{Title: "Horizon", Section: "horizon", Template: "horizon", View: view})
}

func (v *galleryView) turnPage() {
	v.Pages = max(1, (v.Total+findingsPerPage-1)/findingsPerPage)
	if v.Page = min(v.Page, v.Pages); v.Page > 1 {
		v.Previous = v.Form.With("page", fmt.Sprint(v.Page-1))
	}
	if v.Page < v.Pages {
		v.Next = v.Form.With("page", fmt.Sprint(v.Page+1))
	}
}

// downloadFindings sends those that were picked, or else all that pass the filter.
func (s *Server) downloadFindings(w http.ResponseWriter, r *http.Request) error {
	ctx, f := r.Context(), readForm(r)
	filter, _ := findingFilter(f)
	format, picked := f.choice("format", "pgn", "epd"), f.Values["pick"]
	db, err := s.library(ctx)
	if err := cmp.Or(f.err, err); err != nil {
		return err
	}
	var records []*horizon.Record
	for _, text := range picked {
		id, err := strconv.ParseInt(text, 10, 64)
		if err != nil {
			return refuse(http.StatusBadRequest, "Bad pick: got %.40q, want the id of a finding.", text)
		}
		record, err := horizon.Load(ctx, db.DB, id)
		if err != nil {
			return err
		}
		records = append(records, record)
	}
	all := horizon.All(ctx, db.DB, filter)
	if len(picked) > 0 {
		all = func(yield func(*horizon.Record, error) bool) {
			for i := 0; i < len(records) && yield(records[i], nil); i++ {
			}
		}
	}
	write := map[string]func(io.Writer, horizonview.Records) error{"pgn": horizonview.PGN, "epd": horizonview.EPD}[format]
	return stream(w, "findings."+format, func(out io.Writer) error { return write(out, all) })
}
