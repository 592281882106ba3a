package web

import (
	"cmp"
	"fmt"
	"io"
	"net/http"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/horizon"
	"github.com/farsight/farsight/internal/report"
)

const (
	shownPlies = 14 // of each line
	shownTerms = 8
)

type findingView struct {
	findingCard
	Form          *form
	FEN, Better   string
	Hidden        bool // the reader wants to try first
	ShowsExpected bool // on the left board, in place of the better line
	horizon.Story
	Changes []termRow
	DBFlag  string
}

// termRow has scores for White.
type termRow struct {
	Term, Meaning            string
	Expected, Actual, Change eval.Score
}

type findingData struct {
	Black   bool        `json:"black"` // made the blunder
	Left    shownLine   `json:"left"`
	Real    shownLine   `json:"real"`
	Better  shownLine   `json:"better"`
	Curve   []depthStep `json:"curve"`
	Horizon int         `json:"horizon"` // the last depth before the shaded ones
	Fooled  bool        `json:"fooled"`
	Depth   int         `json:"depth"`
	Ply     int         `json:"ply"`
}

type shownLine struct {
	Frames []frame `json:"frames"`
	Score  *score  `json:"score"`
}

type depthStep struct {
	Score     *score `json:"score"`
	BestScore *score `json:"bestScore"`
	Best      frame  `json:"best"`
	Sees      bool   `json:"sees"`
	// Note ties the step to the story.
	Note string `json:"note"`
	// Caveat says why the two scores cannot be compared, if they cannot.
	Caveat string `json:"caveat"`
}

func (s *Server) loadFinding(r *http.Request, f *form) (*horizon.Record, error) {
	id := f.id("id")
	db, err := s.library(r.Context())
	if err := cmp.Or(f.err, err); err != nil {
		return nil, err
	}
	return horizon.Load(r.Context(), db.DB, id)
}

func (s *Server) finding(w http.ResponseWriter, r *http.Request) error {
	f := readForm(r)
	record, err := s.loadFinding(r, f)
	if err != nil {
		return err
	}
	p := &record.Position
	view := findingView{
		findingCard: cardOf(record), Form: f, FEN: p.FEN(), Better: p.LineSAN(record.Best.Line[:1]), Hidden: f.choice("try", "false", "true") == "true",
		Story: record.Story(s.config.Database), DBFlag: s.dbFlag(),
	}
	// A subject that does not play the move expects nothing of it, and a missed chance shows only in the better line.
	line := f.choice("line", "", "expected", "better")
	view.ShowsExpected = record.Fooled && (line == "expected" || line == "" && !record.Missed() && !record.StandIn)
	var data any = newFindingData(f, record, view.ShowsExpected)
	if view.Hidden {
		data = newExercise(record, readTask(f))
	}
	if f.err != nil {
		return f.err
	}
	for _, t := range record.Terms[:min(len(record.Terms), shownTerms)] {
		expected, actual := record.ForWhite(eval.Score(t.Expected)), record.ForWhite(eval.Score(t.Actual))
		view.Changes = append(view.Changes, termRow{t.Term, t.Meaning, expected, actual, actual - expected})
	}
	return s.render(w, page{Title: fmt.Sprint("Finding ", record.ID), Section: "horizon", Template: "finding", Script: "finding", View: view, Data: data})
}

func newFindingData(f *form, r *horizon.Record, showsExpected bool) findingData {
	p := &r.Position
	show := func(c horizon.Choice) shownLine {
		return shownLine{framesOf(*p, c.Line[:min(len(c.Line), shownPlies)]), moverScore(p, c.Score)}
	}
	data := findingData{
		Black: p.Turn() == board.Black, Left: show(r.Best), Real: show(r.Played), Better: show(r.Best), Curve: []depthStep{},
		Horizon: r.Expected.Depth, Fooled: r.Fooled, Ply: f.number("ply", 0, 0, shownPlies),
	}
	if showsExpected {
		data.Left = show(r.Expected)
	}
	// The slider starts where the story is: at the depth that plays the move, or else at the one that sees through it.
	first := max(r.Expected.Depth, 1)
	if !r.Fooled {
		first = cmp.Or(r.RevealDepth, len(r.Curve))
		data.Horizon = cmp.Or(r.RevealDepth, len(r.Curve)+1) - 1
	}
	data.Depth = f.number("depth", min(first, len(r.Curve)), 1, len(r.Curve))
	for _, step := range r.Curve {
		best := framesOf(*p, []board.Move{step.Best})[1]
		shown := depthStep{Score: moverScore(p, step.Score), BestScore: moverScore(p, step.BestScore), Best: best, Sees: step.Sees(), Note: noteAt(r, step)}
		if step.Outscores() {
			shown.Caveat = horizon.OutscoringReason
		}
		data.Curve = append(data.Curve, shown)
	}
	return data
}

// noteAt explains the depth at which a fooled subject's own search ended. A limit of nodes
// can end it part of the way through the next, with a move or a score that the last whole one lacks.
func noteAt(r *horizon.Record, step horizon.Step) string {
	move, score := r.Position.SAN(r.Played.Move), r.ForWhite(r.Expected.Score)
	switch {
	case !r.Fooled || step.Depth != r.Expected.Depth:
		return ""
	case r.BrokeOff() && r.Stale:
		return fmt.Sprintf("Another version of Farsight found that it plays %s. A scan asks again.", move)
	case r.BrokeOff():
		return fmt.Sprintf("Part of the way through depth %d it turns to %s at %v, meets its limit, and plays that.", step.Depth+1, move, score)
	case step.Score != r.Expected.Score:
		return fmt.Sprintf("Its search ends in the next depth, at %v, and it plays the move.", score)
	}
	return "Its search ends here, and it plays the move."
}

// findingBoard draws the blunder alone, which leaves the refutation to be found.
func (s *Server) findingBoard(w http.ResponseWriter, r *http.Request) error {
	record, err := s.loadFinding(r, readForm(r))
	if err != nil {
		return err
	}
	return send(w, svgType, 0, func(out io.Writer) error {
		return report.WriteBoard(out, &record.Position, cardOf(record).Move, report.Arrow{Move: record.Played.Move, Color: report.Red})
	})
}
