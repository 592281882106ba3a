package web

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/pgn"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/web/marks"
	"github.com/farsight/farsight/search"
)

// standing is a line of play, with all that a script needs to go on from one of its plies.
type standing struct {
	Frames []frame      `json:"frames"`
	Ply    int          `json:"ply"`
	Legal  []board.Move `json:"legal"`
	Result string       `json:"result"` // "*" unless the rules end the game at Ply
	Ending string       `json:"ending"`
	Marks  []marks.Mark `json:"marks"`
	Static *score       `json:"static"`
	Groups []partGroup  `json:"groups"`
}

// partGroup is a group's share of the static score, with its terms.
type partGroup struct {
	Name       string      `json:"name"`
	Centipawns int         `json:"centipawns"`
	Parts      []eval.Part `json:"parts"`
}

// readStanding reads the fields fen, moves and ply.
func readStanding(f *form, weights *eval.Weights) standing {
	whole := f.game()
	ply := f.number("ply", len(whole.Moves()), 0, len(whole.Moves()))
	game := board.NewGame(whole.Start(), whole.Moves()[:ply]...)
	p := game.Position()
	explanation := eval.Explain(weights, p)
	result, ending := game.Outcome()
	st := standing{
		Frames: framesOf(whole.Start(), whole.Moves()), Ply: ply, Legal: legalMoves(p), Result: result.String(),
		Marks: marks.Find(p), Static: newScore(explanation.Score), Groups: groupParts(explanation.Parts),
	}
	if ending != "" {
		st.Ending = describeEnding(result, ending)
	}
	return st
}

// groupParts keeps the groups in the order of the term table, and each one's largest term first.
func groupParts(parts []eval.Part) []partGroup {
	groups := []partGroup{}
	for _, part := range parts {
		at := slices.IndexFunc(groups, func(g partGroup) bool { return g.Name == part.Group })
		if at < 0 {
			at, groups = len(groups), append(groups, partGroup{Name: part.Group})
		}
		groups[at].Centipawns += part.Centipawns
		groups[at].Parts = append(groups[at].Parts, part)
	}
	for _, g := range groups {
		slices.SortStableFunc(g.Parts, func(a, b eval.Part) int { return b.Centipawns*b.Centipawns - a.Centipawns*a.Centipawns })
	}
	return groups
}

func (s *Server) analyse(w http.ResponseWriter, r *http.Request) error {
	f := readForm(r)
	weights, picker, err := s.pickWeights(r.Context(), f)
	if err != nil {
		return err
	}
	start := map[string]any{"standing": readStanding(f, weights.Weights), "black": isBlackBelow(f)}
	if f.err != nil {
		return f.err
	}
	return s.render(w, page{Title: "Analyse", Section: "analyse", Template: "analyse", Script: "analyse", View: picker, Data: start})
}

func (s *Server) position(w http.ResponseWriter, r *http.Request) error {
	f := readForm(r)
	weights, err := s.readWeights(r.Context(), f, "weights")
	if err != nil {
		return err
	}
	st := readStanding(f, weights.Weights)
	if f.err != nil {
		return f.err
	}
	return sendJSON(w, 0, st)
}

// readPasted turns a FEN, or the first game of a PGN, into frames.
func readPasted(w http.ResponseWriter, r *http.Request) (err error) {
	f := readForm(r)
	text := strings.TrimSpace(f.Get("text"))
	var game data.Game
	if first, _, _ := strings.Cut(text, " "); strings.Count(first, "/") > 2 {
		game.Start, err = board.ParseFEN(text)
		f.check("position", err)
	} else if game, err = pgn.NewReader(strings.NewReader(text+"\n"), "the text").Read(); errors.Is(err, io.EOF) {
		f.faultf("text", "paste a FEN, a PGN, or moves such as 1. e4 e5")
	} else {
		f.check("PGN", err)
	}
	if f.err != nil {
		return f.err
	}
	return sendJSON(w, 0, framesOf(game.Start, game.Moves))
}

// downloadLine sends what was played or analysed on a board.
func downloadLine(w http.ResponseWriter, r *http.Request) error {
	f := readForm(r)
	line, end := f.game(), readEnd(f)
	if f.err != nil {
		return f.err
	}
	game := data.Game{White: cmp.Or(f.text("white"), "?"), Black: cmp.Or(f.text("black"), "?"), Start: line.Start(), Moves: line.Moves()}
	game.Result, game.Ending = line.Outcome()
	game.Result = cmp.Or(game.Result, end)
	return download(w, "game.pgn", func(out io.Writer) error { return pgn.Write(out, &game) })
}

// The bounds on searching. Each search has one thread.
const (
	maxSearches     = 2
	analysisSeconds = 3
	longestAnalysis = 30 // seconds
	maxMoveTime     = 3 * time.Second
	analysisLines   = 3
	smallHashMB     = 4
)

// engineLine is one line of one finished depth.
type engineLine struct {
	Line   int     `json:"line"`
	Depth  int     `json:"depth"`
	Nodes  int64   `json:"nodes"`
	Score  *score  `json:"score"`
	Frames []frame `json:"frames"`
}

// readUnfinished reads a game in which there is a move to make.
func readUnfinished(f *form) *board.Game {
	game := f.game()
	if len(game.Position().Moves()) == 0 {
		f.faultf("position", "the game is over")
	}
	return game
}

// analysis streams the engine's lines, a JSON object to a line of text, until
// the time is up or the reader has left.
func (s *Server) analysis(w http.ResponseWriter, r *http.Request) error {
	f := readForm(r)
	game, seconds := readUnfinished(f), f.number("seconds", analysisSeconds, 1, longestAnalysis)
	weights, err := s.readWeights(r.Context(), f, "weights")
	if err != nil {
		return err
	}
	release, err := s.searches.take(r.Context())
	if err != nil {
		return err
	}
	defer release()
	limit := time.Duration(seconds) * time.Second
	ctx, cancel := context.WithTimeout(r.Context(), limit)
	defer cancel()

	// The deadline frees the slot of a reader who stays but does not read.
	connection := http.NewResponseController(w)
	connection.SetWriteDeadline(time.Now().Add(limit + maxMoveTime))
	defer connection.SetWriteDeadline(time.Time{})
	w.Header().Set("Content-Type", "application/x-ndjson")
	p, out := *game.Position(), json.NewEncoder(w)
	_, err = search.New(search.Options{Weights: weights.Weights}).Search(ctx, game, search.Request{
		Lines: analysisLines,
		Progress: func(found search.Result) {
			frames := framesOf(p, found.PV[:min(len(found.PV), shownPlies)])
			if out.Encode(engineLine{found.Line, found.Depth, found.Nodes, moverScore(&p, found.Score), frames}) != nil || connection.Flush() != nil {
				cancel()
			}
		},
	})
	return err
}
