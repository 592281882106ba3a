package store_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/store"
)

func Example() {
	check := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	ctx := context.Background()
	folder, err := os.MkdirTemp("", "example")
	check(err)
	defer os.RemoveAll(folder)

	db, err := store.Open(ctx, filepath.Join(folder, "games.db"), store.Create)
	check(err)
	defer db.Close()
	run, err := db.AddRun(ctx, store.ImportRun, 0, nil)
	check(err)

	game := data.Game{White: "Alice", Black: "Bob", Start: board.Start(), Result: board.WhiteWins}
	move, err := game.Start.ParseMove("e4")
	check(err)
	game.Moves = append(game.Moves, move)

	writer := db.NewWriter()
	check(writer.Import(run.ID, &game))
	check(writer.Import(run.ID, &game))
	check(writer.Close())
	check(db.FinishRun(ctx, run.ID))
	fmt.Println(writer.Counts())

	for g, err := range db.Games(ctx, store.Filter{Player: "bob"}) {
		check(err)
		fmt.Println(g.ID, g.White, g.Result, g.Moves, g.ECO)
	}
	// Output:
	// 1 1
	// 1 Alice 1-0 [e2e4] B00
}
