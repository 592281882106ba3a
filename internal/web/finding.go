package web

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/horizon"
	"github.com/farsight/farsight/internal/view/boardsvg"
	"github.com/farsight/farsight/internal/view/horizonview"
	"github.com/farsight/farsight/search"
)

const (
	shownPlies = 14 // of each line
	shownTerms = 8
)

type findingView struct {
	findingCard
	FEN, Side, Better, Reveal string
	Hidden                    bool // the reader wants to try first
	Changes                   []termRow
	Remedies                  []horizonview.Remedy
}

// termRow has scores for White.
type termRow struct {
	Term, Meaning            string
	Expected, Actual, Change eval.Score
}

type findingData struct {
	ID       int64        `json:"id"`
	Black    bool         `json:"black"` // made the blunder
	Expected shownLine    `json:"expected"`
	Real     shownLine    `json:"real"`
	Better   shownLine    `json:"better"`
	Curve    []depthStep  `json:"curve"`
	Reached  int          `json:"reached"`
	Reveal   int          `json:"reveal"`
	Fooled   bool         `json:"fooled"`
	Replies  []board.Move `json:"replies"` // the legal ones to the blunder
	Depth    int          `json:"depth"`
	Ply      int          `json:"ply"`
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
	p, data := &record.Position, newFindingData(record)
	data.Depth, data.Ply = f.number("depth", min(data.Reached, len(data.Curve)), 1, len(data.Curve)), f.number("ply", 0, 0, shownPlies)
	view := findingView{
		findingCard: cardOf(record), FEN: p.FEN(), Side: p.Turn().Other().String(), Better: p.LineSAN(record.Best.Line[:1]),
		Hidden: f.choice("try", "false", "true") == "true", Reveal: horizonview.RevealSentence(record), Remedies: horizonview.Remedies(&record.Finding, s.config.Database),
	}
	if f.err != nil {
		return f.err
	}
	for _, t := range record.Terms[:min(len(record.Terms), shownTerms)] {
		expected, actual := horizonview.ForWhite(&record.Finding, eval.Score(t.Expected)), horizonview.ForWhite(&record.Finding, eval.Score(t.Actual))
		view.Changes = append(view.Changes, termRow{t.Term, t.Meaning, expected, actual, actual - expected})
	}
	return s.render(w, page{Title: fmt.Sprint("Finding ", record.ID), Section: "horizon", Template: "finding", Script: "finding", View: view, Data: data})
}

func newFindingData(r *horizon.Record) findingData {
	p, after := &r.Position, r.Position.Play(r.Played.Move)
	show := func(c horizon.Choice) shownLine {
		return shownLine{framesOf(*p, c.Line[:min(len(c.Line), shownPlies)]), moverScore(p, c.Score)}
	}
	data := findingData{
		ID: r.ID, Black: p.Turn() == board.Black, Expected: show(r.Expected), Real: show(r.Played), Better: show(r.Best),
		Curve: []depthStep{}, Reached: r.Expected.Depth, Reveal: r.RevealDepth, Fooled: r.Fooled, Replies: legalMoves(&after),
	}
	for _, step := range r.Curve {
		data.Curve = append(data.Curve, depthStep{moverScore(p, step.Score), moverScore(p, step.BestScore), framesOf(*p, []board.Move{step.Best})[1], step.Sees()})
	}
	return data
}

// findingBoard draws the blunder alone, which leaves the refutation to be found.
func (s *Server) findingBoard(w http.ResponseWriter, r *http.Request) error {
	record, err := s.loadFinding(r, readForm(r))
	if err != nil {
		return err
	}
	return send(w, svgType, 0, func(out io.Writer) error {
		return boardsvg.Write(out, &record.Position, cardOf(record).Move, boardsvg.Arrow{Move: record.Played.Move, Color: boardsvg.Red})
	})
}

// judgeRefutation judges the reader's reply to a blunder. One other than the
// referee's is as good if a search finds that it gives up less than half a blunder.
func (s *Server) judgeRefutation(w http.ResponseWriter, r *http.Request) error {
	f := readForm(r)
	record, err := s.loadFinding(r, f)
	if err != nil {
		return err
	}
	after := record.Position.Play(record.Played.Move)
	reply, err := after.ParseMove(f.text("move"))
	if f.check("move", err); f.err != nil {
		return f.err
	}
	verdict := struct {
		Frame frame `json:"frame"`
		Same  bool  `json:"same"`
		Works bool  `json:"works"`
	}{Frame: framesOf(after, []board.Move{reply})[1]}
	line := record.Played.Line[1:]
	verdict.Same = len(line) > 0 && line[0] == reply
	if verdict.Works = verdict.Same; !verdict.Same {
		loss, err := s.shortfall(r, after, reply, line[:min(len(line), 1)])
		if err != nil {
			return err
		}
		verdict.Works = loss < min(horizon.BlunderLoss, record.Loss)/2
	}
	return sendJSON(w, 0, verdict)
}

// shortfall returns the expected score by which a move falls short of the best of some others.
func (s *Server) shortfall(r *http.Request, p board.Position, move board.Move, others []board.Move) (float64, error) {
	release, err := s.searches.take(r.Context())
	if err != nil {
		return 0, err
	}
	defer release()
	var shares [2]float64
	for i, moves := range [][]board.Move{others, {move}} {
		request := search.Request{Moves: moves, Limit: search.Limit{Nodes: 3 * horizon.RefereeNodes, Time: time.Second}}
		result, err := search.New(search.Options{HashMB: smallHashMB}).Search(r.Context(), board.NewGame(p), request)
		if err != nil {
			return 0, err
		}
		shares[i] = result.Score.Expected(graphK)
	}
	return shares[0] - shares[1], nil
}
