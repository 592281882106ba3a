package data

import (
	"testing"

	"github.com/farsight/farsight/board"

	"github.com/farsight/farsight/eval"
)

func TestOnlyAGameThatWasPlayedOutTells(t *testing.T) {
	for ending, want := range map[board.Ending]bool{
		"": true, board.Checkmate: true, Adjudication: true,
		TimeForfeit: false, Crash: false, Stall: false, IllegalMove: false,
	} {
		if Telling(&Game{Result: board.WhiteWins, Ending: ending}) != want || Telling(&Game{Ending: ending}) {
			t.Errorf("%q: want %v, and false without a result", ending, want)
		}
	}
}

func TestEachCollapseLooksAtItsOwnPlies(t *testing.T) {
	const none = eval.NoScore
	for _, c := range []struct {
		scores       []eval.Score // the move in question is Black's, the second
		slip, plunge bool
	}{
		{[]eval.Score{0, 0, 0, 300}, true, true},
		{[]eval.Score{0, 0, 0, -300}, false, false},
		{[]eval.Score{0, 0, 300, 0}, true, true},
		{[]eval.Score{0, 0, 0, 80}, true, false},
		{[]eval.Score{-300, 0, 0, 0}, true, false},
		{[]eval.Score{0, 0, 0, 0, 0, 300}, true, false},
		{[]eval.Score{0, 0, 0, 0, 0, 0, 300}, false, false},
		{[]eval.Score{none, none, 300, 300}, false, false},
	} {
		for collapse, want := range map[Collapse]bool{Slip: c.slip, Plunge: c.plunge} {
			if fall, got := collapse.At(&Game{Start: board.Start(), Scores: c.scores}, 1, eval.DefaultK); got != want {
				t.Errorf("%+v in %v: a fall of %.2f, want %v", collapse, c.scores, fall, want)
			}
		}
	}
}
