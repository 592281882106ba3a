package blame_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/horizon"
	"github.com/farsight/farsight/horizon/blame"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/selfplay"
)

// Blame finds the material values that were tripled.
func Example() {
	ctx := context.Background()
	folder := must(os.MkdirTemp("", "blame"))
	defer os.RemoveAll(folder)
	db := must(store.Open(ctx, filepath.Join(folder, "games.db"), store.Create))
	defer db.Close()

	run, writer := must(db.AddRun(ctx, store.SelfplayRun, 1, nil)), db.NewWriter()
	config := selfplay.NewConfig(must(player.Parse("default,depth=1,hash=1")), selfplay.Openings{Seed: 1})
	indexes := func(yield func(int) bool) {
		for i := 0; i < 30 && yield(i); i++ {
		}
	}
	err := selfplay.Run(ctx, config, indexes, func(index int, game data.Game, _ int64) error {
		return writer.Add(&store.Game{Run: run.ID, Index: index, Game: game})
	})
	if err := errors.Join(err, writer.Close()); err != nil {
		log.Fatal(err)
	}

	job := blame.Job{
		Subject: must(player.Parse("default,factor.material=300,off=pruning,nodes=100")),
		Referee: horizon.Referee{Player: must(player.Parse("default,nodes=1000,hash=1"))},
		Time:    time.Hour, Positions: 300,
	}
	worst := must(job.Run(ctx, db)).Groups[0]
	fmt.Println(worst.Name, "is", worst.Direction)
	// Output: material is too large
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
