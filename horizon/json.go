package horizon

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"

	"github.com/farsight/farsight/board"

	"github.com/farsight/farsight/internal/report"
	"github.com/farsight/farsight/internal/run"
)

// jsonFinding is a finding as show and list print it. What does not apply is null.
type jsonFinding struct {
	*jsonPlace
	FEN     string `json:"fen"`
	Subject string `json:"subject"`
	Referee string `json:"referee"`
	Depth   int    `json:"depth"`
	jsonChoice
	Blunder     bool         `json:"blunder"`
	Loss        float64      `json:"loss"`
	Fooled      bool         `json:"fooled"`
	Class       *Class       `json:"class"`
	Reason      *string      `json:"reason"`
	RevealDepth *int         `json:"reveal_depth"`
	Cures       []Cure       `json:"cures"`
	Better      jsonChoice   `json:"better"`
	Expected    jsonChoice   `json:"expected"`
	Curve       []jsonStep   `json:"curve"`
	Trials      []jsonTrial  `json:"trials"`
	Terms       []jsonChange `json:"terms"`
	Motif       *Motif       `json:"motif"`
	Cause       *Cause       `json:"cause"`
	Technique   *string      `json:"technique"`
	NodeCost    *float64     `json:"node_cost"`
	Switches    []string     `json:"switches"`
	Reproduce   *string      `json:"reproduce"`
}

type jsonPlace struct {
	ID         int64 `json:"id"`
	Game       int64 `json:"game"`
	Generation int   `json:"generation"`
	Ply        int   `json:"ply"`
	InGame     bool  `json:"in_game"`
	StandIn    bool  `json:"stand_in"`
	Stale      bool  `json:"stale"`
	Partial    bool  `json:"partial"`
}

type jsonChoice struct {
	Move board.Move `json:"move"`
	SAN  string     `json:"san"`
	report.ScoreOrMate
	PV []board.Move `json:"pv,omitempty"`
}

type jsonStep struct {
	Depth int `json:"depth"`
	report.ScoreOrMate
	Best jsonChoice `json:"best"`
}

type jsonTrial struct {
	Cure    Cure       `json:"cure"`
	Move    board.Move `json:"move"`
	Depth   int        `json:"depth"`
	Works   bool       `json:"works"`
	Command *string    `json:"command"`
}

type jsonChange struct {
	Term     string `json:"term"`
	Expected int    `json:"expected"`
	Actual   int    `json:"actual"`
}

// unlessZero is nil, and so null, for a zero value.
func unlessZero[T comparable](value T) *T {
	if value == *new(T) {
		return nil
	}
	return &value
}

// MarshalJSON gives the finding as --json prints it.
func (l Lesson) MarshalJSON() ([]byte, error) {
	var text bytes.Buffer
	err := report.WriteJSON(&text, newJSONFinding(l.Record, l.DBPath))
	return text.Bytes(), err
}

func newJSONFinding(r *Record, db string) jsonFinding {
	f, sign := &r.Finding, r.Position.Turn().Sign()
	choice := func(c Choice) jsonChoice {
		return jsonChoice{c.Move, f.Position.SAN(c.Move), report.NewScore(f.ForWhite(c.Score)), c.Line}
	}
	out := jsonFinding{
		FEN: f.Position.FEN(), Subject: f.Subject, Referee: f.Referee, Depth: f.Expected.Depth,
		jsonChoice: choice(f.Played), Better: choice(f.Best), Expected: choice(f.Expected),
		Blunder: f.Blunder(), Loss: f.Loss, Fooled: f.Fooled, Cures: f.Cures(),
		Class: unlessZero(f.Class), Reason: unlessZero(f.Reason), RevealDepth: unlessZero(f.RevealDepth),
		Motif: unlessZero(f.Motif), Cause: unlessZero(f.Cause), Technique: unlessZero(f.Technique), Reproduce: unlessZero(searchCommand(f, f.Player, db)),
		NodeCost: unlessZero(f.NodeCost), Switches: append([]string{}, f.Switches...),
		Curve: []jsonStep{}, Trials: []jsonTrial{}, Terms: []jsonChange{},
	}
	if r.ID != 0 {
		out.jsonPlace = &jsonPlace{r.ID, r.Game, r.Generation, r.Ply, r.InGame, r.StandIn, r.Stale, r.Partial}
	}
	for _, s := range f.Curve {
		best := choice(Choice{Move: s.Best, Score: s.BestScore})
		out.Curve = append(out.Curve, jsonStep{s.Depth, report.NewScore(f.ForWhite(s.Score)), best})
	}
	for _, t := range f.Trials {
		out.Trials = append(out.Trials, jsonTrial{t.Cure, t.Move, t.Depth, t.Works, unlessZero(searchCommand(f, t.Player, db))})
	}
	for _, t := range f.Terms {
		out.Terms = append(out.Terms, jsonChange{t.Term, sign * t.Expected, sign * t.Actual})
	}
	return out
}

// writeJSON writes the findings, their count and the warnings as one object.
func writeJSON(w io.Writer, records records, db string, reporter *run.Reporter) error {
	const margin = "    "
	var text bytes.Buffer
	encoder, count := json.NewEncoder(&text), 0
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(margin, "  ")
	text.WriteString("{\n  \"findings\": [")
	err := eachFinding(records, func(r *Record) error {
		count++
		if count > 1 {
			text.WriteString(",")
		}
		text.WriteString("\n" + margin)
		err := encoder.Encode(newJSONFinding(r, db))
		if err == nil {
			_, err = w.Write(bytes.TrimSuffix(text.Bytes(), []byte("\n")))
		}
		text.Reset()
		return err
	})
	if err != nil {
		return err
	}
	warnings, _ := json.Marshal(reporter.Warnings()) // cannot fail
	_, err = fmt.Fprintf(w, "%s\n  ],\n  \"count\": %d,\n  \"warnings\": %s\n}\n", text.Bytes(), count, warnings)
	return err
}
