package player_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
)

func Example() {
	p, err := player.Parse("material, depth=3, null-move=false")
	if err != nil {
		log.Fatal(err)
	}
	searcher, err := p.Start(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	defer player.Close(searcher)
	position, _ := board.ParseFEN("6k1/5ppp/8/8/8/8/8/R3K3 w - -")
	found, _ := searcher.Search(context.Background(), board.NewGame(position), search.Request{Limit: p.Limit})
	fmt.Println(p, "plays", position.SAN(found.Move))
	// Output: material,off=null-move,depth=3 plays Ra8#
}

func ExampleWorkspace() {
	ctx := context.Background()
	folder, _ := os.MkdirTemp("", "engine")
	defer os.RemoveAll(folder)
	os.WriteFile(filepath.Join(folder, "mine.py"), []byte("TEMPO = 10"), 0o644)

	engine, _ := player.Parse("uci:python3 mine.py")
	workspace, err := player.OpenWorkspace(ctx, player.Recipe{Folder: folder, Engine: engine})
	if err != nil {
		log.Fatal(err)
	}
	defer workspace.Close()
	edited, err := workspace.Build(ctx, player.Edits{"mine.py": []byte("TEMPO = 25")})
	if err != nil {
		log.Fatal(err)
	}
	for _, folder := range []string{folder, edited.Engine.Dir} {
		text, _ := os.ReadFile(filepath.Join(folder, "mine.py"))
		fmt.Printf("%s\n", text)
	}
	// Output:
	// TEMPO = 10
	// TEMPO = 25
}
