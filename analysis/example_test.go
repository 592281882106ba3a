package analysis_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/farsight/farsight/analysis"
	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/player"
)

func ExampleSolve() {
	p, err := player.Parse("default,depth=3")
	if err != nil {
		log.Fatal(err)
	}
	suite := strings.NewReader(`k7/8/1K6/8/8/8/8/7R w - - bm Rh8#; id "back rank";`)
	result, err := analysis.Solve(context.Background(), suite, "mates.epd", p, 1)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Solved, "of", result.Total, "with", result.Positions[0].Move)
	// Output: 1 of 1 with h1h8
}

func ExamplePerft() {
	count, err := analysis.Perft(context.Background(), board.Start(), 3, false)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(count.Nodes)
	// Output: 8902
}
