package terms_test

import (
	"fmt"
	"log"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval/formula"
	"github.com/farsight/farsight/tuning/terms"
)

func ExampleInspect() {
	rule, err := formula.Compile(formula.Definition{Name: "facing", Count: "our.rooks & files(their.king)"})
	if err != nil {
		log.Fatal(err)
	}
	p, err := board.ParseFEN("r3k3/4p3/8/8/8/8/8/4RK2 w - -")
	if err != nil {
		log.Fatal(err)
	}
	sight := terms.Inspect(rule, &p)
	fmt.Println(sight.Counts, sight.Squares[board.White])
	// Output: [1 0] [e1]
}
