package horizonview

import (
	"io"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/horizon"
	"github.com/farsight/farsight/internal/view/jsonview"
)

// jsonFinding is a finding as show and list print it. What does not apply is null.
type jsonFinding struct {
	*jsonPlace
	FEN     string `json:"fen"`
	Subject string `json:"subject"`
	Referee string `json:"referee"`
	Depth   int    `json:"depth"`
	jsonChoice
	Blunder     bool           `json:"blunder"`
	Loss        float64        `json:"loss"`
	Fooled      bool           `json:"fooled"`
	Class       *horizon.Class `json:"class"`
	Kind        *horizon.Kind  `json:"kind"`
	Reason      *string        `json:"reason"`
	RevealDepth *int           `json:"reveal_depth"`
	Cures       []horizon.Cure `json:"cures"`
	Better      jsonChoice     `json:"better"`
	Expected    jsonChoice     `json:"expected"`
	Curve       []jsonStep     `json:"curve"`
	Trials      []jsonTrial    `json:"trials"`
	Terms       []jsonChange   `json:"terms"`
}

type jsonPlace struct {
	ID         int64 `json:"id"`
	Game       int64 `json:"game"`
	Generation int   `json:"generation"`
	Ply        int   `json:"ply"`
}

type jsonChoice struct {
	Move board.Move `json:"move"`
	SAN  string     `json:"san"`
	jsonview.ScoreOrMate
	PV []board.Move `json:"pv,omitempty"`
}

type jsonStep struct {
	Depth int `json:"depth"`
	jsonview.ScoreOrMate
	Best jsonChoice `json:"best"`
}

type jsonTrial struct {
	Cure  horizon.Cure `json:"cure"`
	Move  board.Move   `json:"move"`
	Depth int          `json:"depth"`
	Works bool         `json:"works"`
}

type jsonChange struct {
	Term     string `json:"term"`
	Expected int    `json:"expected"`
	Actual   int    `json:"actual"`
}

// JSONFinding returns a finding in the form that --json prints.
func JSONFinding(r *horizon.Record) any {
	f, sign := &r.Finding, r.Position.Turn().Sign()
	choice := func(c horizon.Choice) jsonChoice {
		return jsonChoice{c.Move, f.Position.SAN(c.Move), jsonview.NewScore(ForWhite(f, c.Score)), c.Line}
	}
	out := jsonFinding{
		FEN: f.Position.FEN(), Subject: f.Subject, Referee: f.Referee, Depth: f.Expected.Depth,
		jsonChoice: choice(f.Played), Better: choice(f.Best), Expected: choice(f.Expected),
		Blunder: f.Blunder(), Loss: f.Loss, Fooled: f.Fooled, Cures: f.Cures(),
		Curve: []jsonStep{}, Trials: []jsonTrial{}, Terms: []jsonChange{},
	}
	if r.ID != 0 {
		out.jsonPlace = &jsonPlace{r.ID, r.Game, r.Generation, r.Ply}
	}
	if f.Blunder() {
		out.Class, out.Kind, out.Reason = &f.Class, &f.Kind, &f.Reason
	}
	if f.RevealDepth > 0 {
		out.RevealDepth = &f.RevealDepth
	}
	for _, s := range f.Curve {
		best := choice(horizon.Choice{Move: s.Best, Score: s.BestScore})
		out.Curve = append(out.Curve, jsonStep{s.Depth, jsonview.NewScore(ForWhite(f, s.Score)), best})
	}
	for _, t := range f.Trials {
		out.Trials = append(out.Trials, jsonTrial(t))
	}
	for _, t := range f.Terms {
		out.Terms = append(out.Terms, jsonChange{t.Term, sign * t.Expected, sign * t.Actual})
	}
	return out
}

// JSON writes the findings and their count as one object.
func JSON(w io.Writer, records []*horizon.Record) error {
	findings := make([]any, len(records))
	for i, r := range records {
		findings[i] = JSONFinding(r)
	}
	return jsonview.Write(w, map[string]any{"count": len(findings), "findings": findings})
}
