package web

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"

	"github.com/farsight/farsight/data/pgn"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/horizon"
)

type gameView struct {
	*store.Game
	Occasion, Ending string
	Sides            []gameSide
	Blunders         []findingCard // among the moves that were played
	Others           int           // findings of moves that a subject would have played instead
	Scanned          bool
	DBFlag           string
}

// gameSide has "" or 0 for what is not known of a player.
type gameSide struct {
	Colour, Name, Elo string
	Weights           int64
}

type gameData struct {
	ID     int64          `json:"id"`
	Frames []frame        `json:"frames"`
	Scores []*score       `json:"scores"` // of the move that led to each frame, or null
	Glyphs map[int]string `json:"glyphs"` // by frame
	Notes  map[int]note   `json:"notes"`
	Ply    int            `json:"ply"`
	Black  bool           `json:"black"` // at the bottom
}

// note is what a finding says of a move.
type note struct {
	Finding int64  `json:"finding"`
	Text    string `json:"text"`
	Better  string `json:"better"`
}

func (s *Server) loadGame(ctx context.Context, id int64) (*library, *store.Game, error) {
	db, err := s.library(ctx)
	if err != nil {
		return nil, nil, err
	}
	g, err := db.Game(ctx, id)
	return db, g, err
}

func (s *Server) game(w http.ResponseWriter, r *http.Request) error {
	f := readForm(r)
	db, g, err := s.loadGame(r.Context(), f.id("id"))
	if err := cmp.Or(f.err, err); err != nil {
		return err
	}
	data := gameData{
		ID: g.ID, Frames: framesOf(g.Start, g.Moves), Scores: []*score{nil}, Glyphs: map[int]string{}, Notes: map[int]note{},
		Ply: f.number("ply", 0, 0, len(g.Moves)), Black: isBlackBelow(f),
	}
	findings, err := horizon.List(r.Context(), db.DB, store.FindingFilter{Game: g.ID, Order: "game"})
	run, runErr := db.Run(r.Context(), g.Run)
	scanned, scanErr := db.IsScanned(r.Context(), g.ID)
	if err := cmp.Or(f.err, err, runErr, scanErr); err != nil {
		return err
	}
	for ply := range g.Moves {
		data.Scores = append(data.Scores, afterMove(g.Score(ply)))
	}
	for _, ply := range doubtedPlies(&g.Game, run.Kind == store.ImportRun) {
		data.Glyphs[ply+1] = "?!"
	}
	view := gameView{
		Game: g, Occasion: occasion(g), Ending: describeEnding(g.Result, g.Ending),
		Sides:   []gameSide{{"white", knownName(g.White), tag(g, "WhiteElo"), g.WhiteWeights}, {"black", knownName(g.Black), tag(g, "BlackElo"), g.BlackWeights}},
		Scanned: scanned, DBFlag: s.dbFlag(),
	}
	for _, found := range findings {
		_, known := data.Notes[found.Ply+1]
		if !found.InGame {
			view.Others++
		} else if !known { // several subjects may have examined one move
			view.Blunders, data.Glyphs[found.Ply+1] = append(view.Blunders, cardOf(found)), "??"
			data.Notes[found.Ply+1] = note{found.ID, fmt.Sprintf("%s %s was better.", found.Reason, found.Position.SAN(found.Best.Move)), found.Best.Move.String()}
		}
	}
	return s.render(w, page{Title: pairing(g), Section: "games", Template: "game", Script: "game", View: view, Data: data})
}

func isBlackBelow(f *form) bool { return f.choice("side", "white", "black") == "black" }

func (s *Server) downloadGame(w http.ResponseWriter, r *http.Request) error {
	f := readForm(r)
	_, g, err := s.loadGame(r.Context(), f.id("id"))
	if err := cmp.Or(f.err, err); err != nil {
		return err
	}
	return download(w, fmt.Sprintf("game-%d.pgn", g.ID), func(out io.Writer) error { return pgn.Write(out, &g.Game) })
}
