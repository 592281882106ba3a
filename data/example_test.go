package data_test

import (
	"fmt"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/eval"
)

// Walk through a game. Its first move came from a book, and so has no score.
func Example() {
	game := data.Game{Start: board.Start(), Opening: 1, Scores: []eval.Score{eval.NoScore, 35, 20}}
	for ply, text := range []string{"e4", "c5", "Nf3"} {
		m, err := game.Until(ply).Position().ParseMove(text)
		if err != nil {
			panic(err)
		}
		game.Moves = append(game.Moves, m)
	}
	for ply, p := range game.Positions() {
		fmt.Println(p.Turn(), p.SAN(game.Moves[ply]), game.Score(ply))
	}
	// Output:
	// White e4 none
	// Black c5 +0.35
	// White Nf3 +0.20
}
