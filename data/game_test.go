package data_test

import (
	"slices"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/testkit"
)

func TestAGameIsReplayedUpToEachMove(t *testing.T) {
	want := []string{
		"rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
		"rnbqkbnr/pppppppp/8/8/8/5N2/PPPPPPPP/RNBQKB1R b KQkq - 1 1",
		"rnbqkbnr/pppp1ppp/4p3/8/8/5N2/PPPPPPPP/RNBQKB1R w KQkq - 0 2",
	}
	game := data.Game{Start: board.Start()}
	for ply, san := range []string{"Nf3", "e6", "g3"} {
		before := testkit.Must(board.ParseFEN(want[ply]))
		game.Moves = append(game.Moves, testkit.Must(before.ParseMove(san)))
	}
	for range game.Positions() {
		break // which must leave no trace
	}
	var got []string
	for ply, p := range game.Positions() {
		got = append(got, p.FEN())
		if until := game.Until(ply); until.Position().FEN() != want[ply] || len(until.Moves()) != ply {
			t.Errorf("until ply %d: %s after %v", ply, until.Position().FEN(), until.Moves())
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAMissingScoreIsNotZero(t *testing.T) {
	scored, unscored := data.Game{Scores: []eval.Score{0, -35}}, data.Game{}
	got := []eval.Score{scored.Score(0), scored.Score(1), scored.Score(2), unscored.Score(0)}
	if !slices.Equal(got, []eval.Score{0, -35, eval.NoScore, eval.NoScore}) {
		t.Errorf("got %d", got)
	}
}
