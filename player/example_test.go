package player_test

import (
	"context"
	"fmt"
	"log"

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
