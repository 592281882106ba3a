// This program uses Farsight as a library: it trains, plays a match, scans and exports.
package main

import (
	"context"
	"fmt"
	"os"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/horizon"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/selfplay"
	"github.com/farsight/farsight/selfplay/match"
	"github.com/farsight/farsight/tuning/export"
	"github.com/farsight/farsight/tuning/train"
)

func main() {
	ctx := context.Background()
	db := must(store.Open(ctx, "library.db", store.Create))
	defer db.Close()
	weights := must(train.Run(ctx, train.Config{DB: db, Generations: 2, Games: 100, Nodes: 100})).Weights
	fmt.Println("A knight is worth", weights.Term("material")[1])

	trained, rival := player.ForTraining(weights, 500), must(player.Parse("material,soft-nodes=500"))
	result := must(match.Run(ctx, match.NewConfig(trained, rival, 20, selfplay.Openings{Seed: 1})))
	fmt.Printf("%+.0f Elo\n", result.Pentanomial.Elo().Elo)

	scan := horizon.ScanConfig{Games: store.Filter{Limit: 1}, PlayerOf: horizon.StoredPlayers(db)}
	fmt.Println(must(horizon.Scan(ctx, db, scan)).Findings, "blunders in the last game")

	must(must(export.New(weights, must(export.LoadProfile("pesto")))).Write(os.Stdout, export.Style{}))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
