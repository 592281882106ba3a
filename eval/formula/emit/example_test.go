package emit_test

import (
	"fmt"
	"log"

	"github.com/farsight/farsight/eval/formula"
	"github.com/farsight/farsight/eval/formula/emit"
)

func ExampleSource() {
	rule, err := formula.Compile(formula.Definition{Name: "rook_facing_king", Count: "our.rooks & files(their.king)"})
	if err != nil {
		log.Fatal(err)
	}
	_, functions, err := emit.Source([]*formula.Rule{rule}, "c")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(functions)
	// Output: [term_rook_facing_king]
}
