package machine_test

import (
	"fmt"
	"log"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval/formula"
	"github.com/farsight/farsight/eval/formula/machine"
)

func ExampleMachine_Counts() {
	rule, err := formula.Compile(formula.Definition{Name: "facing", Count: "our.rooks & files(their.king)"})
	if err != nil {
		log.Fatal(err)
	}
	p, err := board.ParseFEN("r3k3/4p3/8/8/8/8/8/4RK2 w - -")
	if err != nil {
		log.Fatal(err)
	}
	counts := machine.New([]*formula.Rule{rule}, nil, nil).Counts(&p)[0]
	fmt.Println(counts[board.White], counts[board.Black])
	// Output: 1 0
}
