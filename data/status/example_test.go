package status_test

import (
	"context"
	"log"
	"os"
	"path/filepath"

	"github.com/farsight/farsight/data/status"
	"github.com/farsight/farsight/data/store"
)

func Example() {
	ctx := context.Background()
	folder, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, "games.db")
	db, err := store.Open(ctx, path, store.Create)
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()
	summary, err := status.Read(ctx, db, "games.db")
	if err != nil {
		log.Fatal(err)
	}
	summary.Print(os.Stdout)
	// Output:
	// games.db: games 0, plies 0, weights 0, fits 0, matches 0
	// No games are stored yet; 'farsight train', 'farsight selfplay' and 'farsight import FILE' add some.
}
