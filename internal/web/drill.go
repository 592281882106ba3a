package web

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"slices"

	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/pgn"
	"github.com/farsight/farsight/horizon"
)

// findingsPerSet is as many chapters as a Lichess study holds.
const findingsPerSet = 64

type drillView struct {
	Form *form
	paging
	Task    string
	Records []*horizon.Record
	// Choice says which findings these are.
	Choice []string
}

// readDrill reads the gallery's filter, the task, and which of the sets is wanted.
func (s *Server) readDrill(r *http.Request) (view drillView, err error) {
	ctx, f := r.Context(), readForm(r)
	filter, groups := findingFilter(f)
	filter.IDs, view = readPicks(f), drillView{Form: f, Task: readTask(f), Choice: describeMover(filter)}
	for _, group := range groups {
		view.Choice = append(view.Choice, group.Chosen...)
	}
	if len(filter.IDs) > 0 {
		view.Choice = append(view.Choice, "ticked")
	}
	db, err := s.library(ctx)
	if err := cmp.Or(f.err, err); err != nil {
		return view, err
	}
	if view.paging, view.Records, err = readPage(ctx, db, f, filter, "set", findingsPerSet); err != nil {
		return view, err
	}
	// Several subjects may have made the same move.
	seen := map[string]bool{}
	view.Records = slices.DeleteFunc(view.Records, func(r *horizon.Record) bool {
		key := fmt.Sprint(r.Position.EPD(), r.Played.Move)
		repeats := seen[key]
		seen[key] = true
		return repeats
	})
	return view, f.err
}

func (s *Server) drill(w http.ResponseWriter, r *http.Request) error {
	view, err := s.readDrill(r)
	if err != nil {
		return err
	}
	p := page{Title: "Drill", Section: "horizon", Template: "drill", View: view}
	var exercises []exercise
	for _, record := range view.Records {
		exercises = append(exercises, newExercise(record, view.Task))
		p.Script, p.Data = "drill", exercises
	}
	return s.render(w, p)
}

func (s *Server) downloadDrill(w http.ResponseWriter, r *http.Request) error {
	view, err := s.readDrill(r)
	if err != nil {
		return err
	}
	return download(w, fmt.Sprintf("drill-%d.pgn", view.Page), func(out io.Writer) error {
		for i, record := range view.Records {
			if err := writeChapter(out, record, taskOf(record, view.Task), i+1); err != nil {
				return err
			}
		}
		return nil
	})
}

// writeChapter writes an exercise with the tags that Lichess gives an interactive lesson. There the
// reader must find every move of the main line, so that holds the first alone, or a whole mate.
func writeChapter(w io.Writer, r *horizon.Record, task string, number int) error {
	p, name := problemOf(r, task), fmt.Sprintf("Exercise %d", number)
	asked := 1
	if mate := 2*p.score.MateMoves() - 1; mate == len(p.answer) {
		asked = mate
	}
	game := data.Game{Start: p.Position, Moves: p.answer[:asked], Tags: []data.Tag{
		{Name: "Event", Value: name}, {Name: "Site", Value: fmt.Sprintf("Game %d, finding %d", r.Game, r.ID)}, {Name: "Annotator", Value: "Farsight"},
		{Name: "ChapterName", Value: name}, {Name: "ChapterMode", Value: "gamebook"}, {Name: "Orientation", Value: sideName(p.Turn())},
	}}
	first := pgn.Note{Glyphs: []pgn.Glyph{pgn.Good}, Comment: r.Reason}
	if asked < len(p.answer) {
		first.Comment += fmt.Sprintf(" The line is %s.", p.LineSAN(p.answer[:min(len(p.answer), shownPlies)]))
	}
	if task == betterTask {
		first.Variations = []pgn.Variation{{Moves: r.Played.Line[:1], Comment: "This was the blunder."}}
	}
	return pgn.WriteAnnotated(w, &game, map[int]pgn.Note{-1: {Comment: prompt(r, task)}, 0: first})
}
