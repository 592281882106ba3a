package web

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"

	"github.com/farsight/farsight/search"
)

// standing is a line of play, with all that a script needs to go on from one of its plies.
type standing struct {
	Frames []frame      `json:"frames"`
	Ply    int          `json:"ply"`
	Legal  []board.Move `json:"legal"`
	Result string       `json:"result"` // "*" unless the line ends at Ply, and the rules end the game there
	Ending string       `json:"ending"`
	Marks  []boardMark  `json:"marks"`
	Static *score       `json:"static"`
	Groups []partGroup  `json:"groups"`
	Study  *study       `json:"study,omitempty"`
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
	return standingAt(whole, f.number("ply", len(whole.Moves()), 0, len(whole.Moves())), weights)
}

// readStudied is readStanding for the analysis board.
func (s *Server) readStudied(ctx context.Context, f *form, weights *eval.Weights) (standing, error) {
	whole, line, ply, err := s.readStudy(ctx, f)
	if err != nil {
		return standing{}, err
	}
	st := standingAt(line, ply, weights)
	st.Study = &whole
	if whole.Result != "" && whole.Result != st.Result && len(st.Legal) > 0 && slices.Equal(line.Moves(), whole.Main.Moves()) {
		st.Result, st.Ending = board.Unfinished.String(), "" // nobody claimed the draw, and the game ended otherwise
	}
	return st, nil
}

func standingAt(whole *board.Game, ply int, weights *eval.Weights) standing {
	game := board.NewGame(whole.Start(), whole.Moves()[:ply]...)
	p := game.Position()
	explanation := eval.Explain(weights, p)
	result, ending := game.Outcome()
	if ply < len(whole.Moves()) { // nobody claimed a draw here
		result, ending = board.Unfinished, ""
	}
	st := standing{
		Frames: framesOf(whole.Start(), whole.Moves()), Ply: ply, Legal: legalMoves(p), Result: result.String(),
		Marks: findMarks(p), Static: newScore(explanation.Score), Groups: groupParts(explanation.Parts),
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
	st, err := s.readStudied(r.Context(), f, weights.Weights)
	if err != nil {
		return err
	}
	start := map[string]any{"standing": st, "black": isBlackBelow(f)}
	if f.err != nil {
		return s.render(w, page{Title: "Analyse", Section: "analyse", Template: "refused", View: f, Fault: f.err})
	}
	return s.render(w, page{Title: "Analyse", Section: "analyse", Template: "analyse", Script: "analyse", View: picker, Data: start})
}

func (s *Server) study(w http.ResponseWriter, r *http.Request) error {
	f := readForm(r)
	weights, err := s.readWeights(r.Context(), f, "weights")
	if err != nil {
		return err
	}
	st, err := s.readStudied(r.Context(), f, weights.Weights)
	if err := cmp.Or(f.err, err); err != nil {
		return err
	}
	return sendJSON(w, 0, st)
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
	Lines  int     `json:"lines"` // of this depth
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
	out := json.NewEncoder(w)
	_, err = search.New(search.Options{Weights: weights.Weights}).Search(ctx, game, search.Request{
		Lines: analysisLines,
		Progress: byDepth(*game.Position(), func(line engineLine) {
			if out.Encode(line) != nil || connection.Flush() != nil {
				cancel()
			}
		}),
	})
	return err
}

// byDepth holds lines back until their depth has them all, and sorts them. A later line can
// score more than an earlier one, and lines of two depths can begin with the same move.
func byDepth(p board.Position, send func(engineLine)) func(search.Result) {
	var held []search.Result
	wanted := min(analysisLines, len(p.Moves()))
	return func(found search.Result) {
		found.PV = slices.Clone(found.PV[:min(len(found.PV), shownPlies)])
		if held = append(held, found); len(held) < wanted {
			return
		}
		slices.SortStableFunc(held, func(a, b search.Result) int { return cmp.Compare(b.Score, a.Score) })
		for i, line := range held {
			send(engineLine{i + 1, wanted, line.Depth, found.Nodes, moverScore(&p, line.Score), framesOf(p, line.PV)})
		}
		held = nil
	}
}
