package web

import (
	"fmt"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/eval"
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
