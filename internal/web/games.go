package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"strings"
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data/store"
)

const gamesPerPage = 40

type gamesView struct {
	Form *form
	Runs []store.Run
	gameList
	store.Found
	Total    int
	Indexing bool
}

// gameList is a page of games.
type gameList struct {
	Games      []gameRow
	ByPosition bool
	Older      string // the address of the next page
}

type gameRow struct {
	*store.Game
	Address, Event, Players string
	Length                  int    // in moves
	Next                    string // the move played in the position that was searched for
	Damage                  error
}

func gameFilter(f *form) store.Filter {
	filter := store.Filter{Player: f.text("player"), Opening: f.text("opening"), Run: f.id("run"), MaxID: f.id("from"), Limit: gamesPerPage + 1}
	if generation := f.number("generation", -1, 0, math.MaxInt32); generation >= 0 {
		filter.MinGeneration, filter.MaxGeneration = generation, &generation
	}
	chosen := f.choice("result", "", "1-0", "1/2-1/2", "0-1", "*")
	for result := range board.BlackWins + 1 {
		if result.String() == chosen {
			filter.Result = &result
		}
	}
	return filter
}

func (s *Server) games(w http.ResponseWriter, r *http.Request) error {
	ctx, f := r.Context(), readForm(r)
	filter, position, view := gameFilter(f), f.position("fen"), gamesView{Form: f}
	db, err := s.library(ctx)
	if err == nil {
		view.Found, err = s.find(ctx, db, filter, position)
	}
	switch {
	case err != nil && !errors.Is(err, store.ErrNoDatabase):
		return err
	case view.Stored == 0 && f.err != nil:
		return f.err
	case view.Stored == 0:
		return s.empty(w, "Games", "There are no games here yet.", "selfplay --games 100", "import games.pgn")
	}
	if view.Runs, err = db.Runs(ctx); err != nil {
		return err
	}
	for _, count := range view.Results {
		view.Total += count
	}
	view.gameList, view.Indexing = listGames(ctx, db, f, view.IDs, position), view.Searched < view.Stored
	return s.render(w, page{Title: "Games", Section: "games", Template: "games", Script: "live", View: view, Fault: f.err})
}

// find searches. If the index of positions lags, it sets that going, and gives
// it the moment that a small database needs.
func (s *Server) find(ctx context.Context, db *library, filter store.Filter, position *board.Position) (store.Found, error) {
	const moment = 80 * time.Millisecond
	found, err := db.finder.Find(ctx, filter, position)
	if failure := db.indexErr.Swap(nil); failure != nil {
		return found, *failure
	}
	if err != nil || found.Searched == found.Stored || !db.indexing.CompareAndSwap(false, true) {
		return found, err
	}
	done := make(chan struct{})
	s.jobs.Go(func() {
		if err := db.finder.IndexPositions(s.life); err != nil {
			db.indexErr.Store(&err)
		}
		db.indexing.Store(false)
		close(done)
	})
	select {
	case <-done:
	case <-time.After(moment):
	}
	return db.finder.Find(ctx, filter, position)
}

// listGames takes one id more than a page has, if there is a next page.
func listGames(ctx context.Context, db *library, f *form, ids []int64, position *board.Position) gameList {
	list := gameList{ByPosition: position != nil}
	if len(ids) > gamesPerPage {
		ids, list.Older = ids[:gamesPerPage], f.With("from", fmt.Sprint(ids[gamesPerPage]))
	}
	for _, id := range ids {
		list.Games = append(list.Games, listGame(ctx, db, id, position))
	}
	return list
}

// listGame makes a game's row, which leads to the first ply that has the position, if one is given.
func listGame(ctx context.Context, db *library, id int64, position *board.Position) gameRow {
	g, err := db.Game(ctx, id)
	if err != nil {
		return gameRow{Damage: err}
	}
	row := gameRow{Game: g, Players: pairing(g), Address: fmt.Sprint("/games/", id), Event: occasion(g), Length: (len(g.Moves) + 1) / 2}
	p := g.Start
	for ply := 0; position != nil && ply <= len(g.Moves); ply++ {
		if ply > 0 {
			p.PlayInto(g.Moves[ply-1], &p)
		}
		if p.Hash() == position.Hash() {
			row.Address += fmt.Sprint("?ply=", ply)
			row.Next = p.LineSAN(g.Moves[ply:min(ply+1, len(g.Moves))])
			break
		}
	}
	return row
}

// knownName returns "" for what a PGN writes in place of a name.
func knownName(name string) string {
	if name == "?" {
		return ""
	}
	return name
}

// pairing says who played. Equal names do not make one player, but the same weights on both sides do.
func pairing(g *store.Game) string {
	white, black := knownName(g.White), knownName(g.Black)
	switch {
	case white == "" && black == "":
		return "Unnamed players"
	case white == black && g.WhiteWeights != 0 && g.WhiteWeights == g.BlackWeights:
		return white + " against itself"
	}
	return cmp.Or(white, "Unnamed") + " – " + cmp.Or(black, "Unnamed")
}

// occasion says where a game comes from.
func occasion(g *store.Game) string {
	const yearDigits = 4
	event, date := tag(g, "Event"), tag(g, "Date")
	if len(date) >= yearDigits && date[0] != '?' && !strings.Contains(event, date[:yearDigits]) {
		event += " " + date[:yearDigits]
	}
	return cmp.Or(event, fmt.Sprintf("Run %d, generation %d", g.Run, g.Generation))
}

func tag(g *store.Game, name string) string {
	for _, t := range g.Tags {
		if t.Name == name && t.Value != "?" {
			return t.Value
		}
	}
	return ""
}
