package web

import (
	"cmp"
	"errors"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/horizon"

	"github.com/farsight/farsight/search"
)

const findingsPerPage = 24

type galleryView struct {
	Form     *form
	Groups   []choiceGroup
	Orders   []string
	Order    string
	Findings []findingCard
	paging
	Mover  []string // in words
	Player string   // the address of the mover's view
	// A scan has finished Scanned of the Stored games.
	Scanned, Stored int
	DBFlag          string
}

// choiceGroup is a row of check boxes.
type choiceGroup struct {
	Name          string
	Known, Chosen []string
}

type findingCard struct {
	*horizon.Record
	Move     string
	Tickable bool
}

func cardOf(r *horizon.Record) findingCard {
	return findingCard{Record: r, Move: r.Position.LineSAN(r.Played.Line[:1])}
}

func cardsOf(records []*horizon.Record) (cards []findingCard) {
	for _, r := range records {
		cards = append(cards, cardOf(r))
	}
	return cards
}

// Note says in a few words whose move it is, or why the subject plays it.
func (c findingCard) Note() string {
	switch {
	case c.StandIn && !c.InGame:
		return "not played: the stand-in's own move"
	case c.StandIn && c.Fooled:
		return "played, and fools the stand-in"
	case !c.Fooled && c.InGame:
		return "a mistake made in a game"
	case !c.Fooled:
		return "not the subject's own move"
	case c.Cause != "":
		return "cause: " + string(c.Cause)
	}
	return string(c.Class)
}

// Challenge names the finding's exercise.
func (c findingCard) Challenge() string {
	return map[string]string{refuteTask: "Find the refutation", betterTask: "Find the better move"}[taskOf(c.Record, "")]
}

// findingFilter reads fields that are named as the flags of horizon list, and those of a player's view.
func findingFilter(f *form) (filter store.FindingFilter, groups []choiceGroup) {
	group := func(name string, known []string) []string {
		groups = append(groups, choiceGroup{name, known, f.choices(name, known)})
		return groups[len(groups)-1].Chosen
	}
	within := func(name string, orMore bool) *store.Range {
		if f.text(name) == "" {
			return nil
		}
		r, err := horizon.ParseRange(f.text(name), orMore)
		f.check(name, err)
		return r
	}
	either := func(name string) *bool {
		if f.text(name) == "" {
			return nil
		}
		return new(f.choice(name, "false", "true") == "true")
	}
	filter = store.FindingFilter{
		Motifs: group("motif", names(horizon.Motifs())), Causes: group("cause", names(horizon.Causes())), Stages: group("phase", horizon.Stages()),
		Techniques: group("technique", strings.Split(search.Pruning.String(), "+")),
		Classes:    group("class", names(horizon.Classes())), Cures: group("cure", names(horizon.Cures())),
		Loss: within("loss", true), RevealDepth: within("reveal-depth", false), Generation: within("generation", false),
		Subject: f.text("subject"), Run: f.id("run"), Game: f.id("game"), Rate: f.id("rate"), Fooled: either("fooled"), InGame: either("in-game"),
		Mover: readStandpoint(f), Opening: f.text("opening"), Order: "fooled", Reverse: f.choice("reverse", "false", "true") == "true",
	}
	if f.text("sort") != "" {
		filter.Order = f.choice("sort", store.FindingOrders()...)
	}
	if text := f.text("material"); text != "" {
		var err error
		filter.Material, err = horizon.ParseMaterial(text)
		f.check("material", err)
	}
	return filter, groups
}

// describeMover puts in words the part of a filter that comes from a player's view.
func describeMover(filter store.FindingFilter) []string {
	parts := []string{strings.Join(filter.Mover.Names, " or "), describeStandpoint(filter.Mover), strings.Trim(filter.Opening, `"`)}
	return slices.DeleteFunc(parts, func(part string) bool { return part == "" })
}

func (s *Server) gallery(w http.ResponseWriter, r *http.Request) error {
	ctx, f := r.Context(), readForm(r)
	filter, groups := findingFilter(f)
	view := galleryView{
		Form: f, Groups: groups, Orders: store.FindingOrders(), Order: filter.Order, Mover: describeMover(filter),
		Player: (&form{Values: f.Only("name", "side", "outcome", "opening")}).At("/players"),
	}
	var some []store.Finding
	var records []*horizon.Record
	db, err := s.library(ctx)
	if err == nil && f.err == nil {
		view.paging, records, err = readPage(ctx, db, f, filter, "page", findingsPerPage)
	}
	if err == nil && view.Total == 0 {
		some, err = db.Findings(ctx, store.FindingFilter{Limit: 1})
	}
	switch {
	case f.err != nil:
	case errors.Is(err, store.ErrNoDatabase):
		return s.empty(w, "Horizon", "There are no games to look for blunders in yet.", "selfplay --games 100", "horizon scan")
	case err != nil:
		return err
	case view.Total+len(some) == 0:
		return s.empty(w, "Horizon", "No blunders have been found here yet.", "horizon scan")
	}
	if f.err == nil {
		if view.Scanned, view.Stored, err = db.finder.CountScanned(ctx); err != nil {
			return err
		}
	}
	view.Findings, view.DBFlag = cardsOf(records), s.dbFlag()
	for i := range view.Findings {
		view.Findings[i].Tickable = true
	}
	return s.render(w, page{Title: "Horizon", Section: "horizon", Template: "horizon", Script: "horizon", View: view, Fault: f.err})
}

// readPicks reads the ids of the ticked findings, from a field that may be repeated or hold a list.
func readPicks(f *form) (ids []int64) {
	if !f.Has("pick") {
		return nil
	}
	for text := range strings.SplitSeq(strings.Join(f.Values["pick"], ","), ",") {
		id, err := strconv.ParseInt(text, 10, 64)
		ids = append(ids, id)
		if err != nil {
			f.faultf("pick", "got %.40q, want the id of a finding", text)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// downloadFindings sends those that pass the filter: all, or those that were picked.
func (s *Server) downloadFindings(w http.ResponseWriter, r *http.Request) error {
	ctx, f := r.Context(), readForm(r)
	filter, _ := findingFilter(f)
	format := f.choice("format", "pgn", "epd")
	filter.IDs = readPicks(f)
	db, err := s.library(ctx)
	if err := cmp.Or(f.err, err); err != nil {
		return err
	}
	if len(filter.IDs) > 0 {
		count, err := db.CountFindings(ctx, store.FindingFilter{IDs: filter.IDs})
		if err != nil || count < len(filter.IDs) {
			return cmp.Or(err, refuse(http.StatusNotFound, "Only %d of the %d ticked findings are in this database.", count, len(filter.IDs)))
		}
	}
	listing := horizon.Listing{Filter: filter, Format: format}
	return stream(w, "findings."+format, func(out io.Writer) error { return listing.Write(ctx, db.DB, out) })
}
