package selfplay_test

import (
	"context"
	"fmt"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data/openings"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/selfplay"
)

// Play one game to its end, from a position in which White mates in two.
func ExamplePlay() {
	start, _ := board.ParseFEN("4r2k/6pp/7N/3Q4/8/8/8/6K1 w - -")
	side := &player.Searcher{Searcher: search.New(search.Options{}), Player: player.Player{Name: "Farsight", Limit: search.Limit{Depth: 6}}}
	game, _, err := selfplay.Play(context.Background(), side, side, openings.Opening{Start: start}, selfplay.Rules{})
	if err != nil {
		panic(err)
	}
	fmt.Println(game.Start.LineSAN(game.Moves), game.Result, game.Ending)
	// Output: 1. Qg8+ Rxg8 2. Nf7# 1-0 checkmate
}
