package dataset_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data/positions"
	"github.com/farsight/farsight/tuning"
	"github.com/farsight/farsight/tuning/dataset"
)

func ExampleSource_Load() {
	const lines = "4k3/8/8/8/8/8/8/R3K3 w - - 0 1 [1.0]\n" +
		"R3k3/8/8/8/8/8/8/4K3 b - - 0 1 [1.0]\n" // in check, so not quiet
	source := dataset.Source{Files: []string{"-"}, Stdin: strings.NewReader(lines), View: positions.WhiteView}
	loader := dataset.Loader{Add: func(p *board.Position, label tuning.Label) error {
		fmt.Println(p.FEN(), label.Result)
		return nil
	}}
	if err := source.Load(context.Background(), &loader); err != nil {
		log.Fatal(err)
	}
	// Output: 4k3/8/8/8/8/8/8/R3K3 w - - 0 1 1
}
