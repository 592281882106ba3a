package train_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/tuning/train"
)

func Example() {
	ctx := context.Background()
	folder, _ := os.MkdirTemp("", "train")
	defer os.RemoveAll(folder)
	db, err := store.Open(ctx, filepath.Join(folder, "farsight.db"), store.Create)
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()
	summary, err := train.Run(ctx, train.Config{DB: db, Generations: 1, Games: 30, Nodes: 10, Seed: new(uint64(1))})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(summary.Games, "games of training, and", summary.Proof.Games, "against", summary.From)
	// Output: 30 games of training, and 20 against material
}
