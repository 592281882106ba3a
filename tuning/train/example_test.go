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
	summary, err := train.Run(ctx, train.Config{DB: db, Generations: 1, Games: 30, Nodes: 10})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(summary.Games, "games; stronger than", summary.From+":", summary.Proof.Elo > 0)
	// Output: 30 games; stronger than material: true
}
