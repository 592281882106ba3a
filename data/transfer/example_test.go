package transfer_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/data/transfer"
)

// This turns a game into labelled positions.
func Example() {
	ctx := context.Background()
	folder, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, "games.db")
	job := transfer.Import{Paths: []string{"-"}, Stdin: strings.NewReader("1. e4 {+0.30/9} e5 {-0.25/9} 1-0")}
	if _, err := job.Run(ctx, path); err != nil {
		log.Fatal(err)
	}
	db, err := store.Open(ctx, path, store.ReadOnly)
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()
	fmt.Println(transfer.Dump{Format: "pipes"}.Run(ctx, db, os.Stdout))
	// Output:
	// rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1 | 30 | 1.0
	// rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1 | 25 | 1.0
	// 2 positions of 1 game <nil>
}
