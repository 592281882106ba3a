package web

import (
	"fmt"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/search"
)

func TestADoubtFallsOnTheMoveAtFault(t *testing.T) {
	const none = eval.NoScore
	for name, c := range map[string]struct {
		scores   []eval.Score
		imported bool
		want     string
	}{
		"the opponent sees it first":    {[]eval.Score{20, 20, 20, -300, -300, -300}, false, "[2]"},
		"the mover sees it first":       {[]eval.Score{20, 20, 20, 20, -300, -300}, false, "[2]"},
		"the game ends":                 {[]eval.Score{20, 20, 20, -300}, false, "[2]"},
		"one side has scores":           {[]eval.Score{20, none, 20, none, -300, none}, true, "[2]"},
		"two engines disagree":          {[]eval.Score{100, -100, 100, -100, 100, -500, -300, -350}, true, "[4]"},
		"an analyst":                    {[]eval.Score{20, 25, 20, 20, -300, -290}, true, "[4]"},
		"an analyst, and a chance lost": {[]eval.Score{20, 20, -300, 20, 15, 400}, true, "[2 3 5]"},
	} {
		g := data.Game{Start: board.Start(), Moves: make([]board.Move, len(c.scores)), Scores: c.scores}
		if got := fmt.Sprint(doubtedPlies(&g, c.imported)); got != c.want {
			t.Errorf("%s: %s, want %s", name, got, c.want)
		}
	}
}

func TestLinesWaitForTheirDepthAndAreSorted(t *testing.T) {
	var sent []string
	progress := byDepth(board.Start(), func(line engineLine) { sent = append(sent, fmt.Sprint(line.Line, line.Frames[1].SAN)) })
	for i, score := range []eval.Score{10, 30, 20, 50} {
		progress(search.Result{Score: score, PV: movesOf([]string{"e4", "d4", "c4", "d4"}[i])})
	}
	if got := fmt.Sprint(sent); got != "[1d4 2c4 3e4]" {
		t.Error(got)
	}
}

// doubtsMarkTheMoveAtFault stores 4. Qxh7 with the players' own scores, which fall a move later, and with an analyst's.
func doubtsMarkTheMoveAtFault(t tab, db *store.DB) {
	for kind, scores := range map[store.RunKind][]eval.Score{
		store.SelfplayRun: {11, 12, 13, 14, 15, 16, 110, -800},
		store.ImportRun:   {21, 22, -20, -19, -30, -29, -790, -790},
	} {
		w, run := db.NewWriter(), testkit.Must(db.AddRun(t.Context(), kind, 0, nil)).ID
		check(t, w.Add(&store.Game{Run: run, Game: data.Game{Start: board.Start(), Moves: movesOf(poisonedPawn), Scores: scores}}))
		check(t, w.Close())
		id := t.sql(t, `SELECT id FROM games WHERE run = ?`, run)[0]
		t.open("/games/" + id)
		t.wantTexts("#moves button", t.sql(t, `SELECT san || iif(san = 'Qxh7', '?!', '') || printf('%+.2f', score / 100.0) FROM ply_view WHERE game = ? ORDER BY ply`, id))
	}
}
