package horizon_test

import (
	"context"
	"fmt"
	"log"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/horizon"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
)

func Example() {
	p, err := board.ParseFEN("4k3/8/2p5/3p4/8/8/8/3QK3 w - -")
	if err != nil {
		log.Fatal(err)
	}
	greedy := player.Player{Weights: eval.Material(), Off: search.Quiescence, Limit: search.Limit{Depth: 1}}
	judge := horizon.NewJudge(horizon.Referee{})
	defer judge.Close()
	f, err := judge.Examine(context.Background(), greedy, &p, board.NoMove)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(p.SAN(f.Played.Move), f.Blunder(), f.Class, f.Motif, f.RevealDepth, f.Cures()[:2])
	// Output: Qxd5 true horizon exchange 2 [depth quiescence]
}
