package web

import (
	"math/rand/v2"
	"net/http"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
)

const (
	secondPerson = "person"
	defaultDepth = 4
	maxPlayDepth = 30
)

// opponent is the machine's side of a game, as a request describes it.
type opponent struct {
	Algo       string
	Depth      int
	Quiescence bool
}

func readOpponent(f *form, known []string) opponent {
	return opponent{
		Algo: f.choice("opponent", known...), Depth: f.number("depth", defaultDepth, 1, maxPlayDepth),
		Quiescence: f.choice("quiescence", "true", "false") == "true",
	}
}

// readEnd returns the result that the players settled on, by resigning or agreeing.
func readEnd(f *form) board.Result {
	results := map[string]board.Result{"white-resigns": board.BlackWins, "black-resigns": board.WhiteWins, "agreed": board.Draw}
	return results[f.choice("end", "", "white-resigns", "black-resigns", "agreed")]
}

type playView struct {
	opponent
	Algos    []string
	Picker   weightsPicker
	Black    bool
	Form     *form
	MaxDepth int
}

func (s *Server) play(w http.ResponseWriter, r *http.Request) error {
	f := readForm(r)
	weights, picker, err := s.pickWeights(r.Context(), f)
	if err != nil {
		return err
	}
	view := playView{readOpponent(f, append(player.Algos(), secondPerson)), player.Algos(), picker, isBlackBelow(f), f, maxPlayDepth}
	readEnd(f)
	start := map[string]any{
		"standing": readStanding(f, weights.Weights), "black": view.Black, "opponent": view.Algo, "depth": view.Depth,
		"quiescence": view.Quiescence, "weights": picker.Chosen, "weightsName": weights.Name, "end": f.text("end"),
	}
	return s.render(w, page{Title: "Play", Section: "play", Template: "play", Script: "play", View: view, Data: start, Fault: f.err})
}

// engineMove answers with the opponent's move. The player is built field by
// field, never parsed from text, which could name a file or a program.
func (s *Server) engineMove(w http.ResponseWriter, r *http.Request) error {
	ctx, f := r.Context(), readForm(r)
	game, who := readUnfinished(f), readOpponent(f, player.Algos())
	weights, err := s.readWeights(ctx, f, "weights")
	if err != nil {
		return err
	}
	spec := player.Player{Weights: weights.Weights, HashMB: smallHashMB, Seed: rand.Int64()}
	if who.Algo != player.OwnAlgo {
		spec.Algo = who.Algo
	}
	if !who.Quiescence {
		spec.Off = search.Quiescence
	}
	release, err := s.searches.take(ctx)
	if err != nil {
		return err
	}
	defer release()
	searcher, err := spec.Start(ctx)
	if err != nil {
		return err
	}
	result, err := searcher.Search(ctx, game, search.Request{Limit: search.Limit{Depth: who.Depth, Time: maxMoveTime}})
	if err != nil {
		return err
	}
	return sendJSON(w, 0, map[string]any{"move": result.Move, "depth": result.Depth, "nodes": result.Nodes})
}
