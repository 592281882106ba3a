package numbers_test

import (
	"fmt"
	"log"

	"github.com/farsight/farsight/tuning/numbers"
)

func Example() {
	const code = `const int BishopPair = 30;
int pawns(int file) {
    if (doubled[file] > 1) return BishopPair-12;
}`
	set, err := numbers.Find([]numbers.Source{{Path: "eval.c", Text: []byte(code)}})
	if err != nil {
		log.Fatal(err)
	}
	for _, n := range set.Numbers {
		fmt.Printf("%s = %g %q\n", n.Name, n.Value, n.Structure)
	}
	fmt.Printf("%s\n", set.Rewrite([]float64{41.7, 1, -3})["eval.c"])
	// Output:
	// BishopPair = 30 ""
	// pawns: result (threshold) = 1 "threshold"
	// pawns: doubled = 12 ""
	// const int BishopPair = 42;
	// int pawns(int file) {
	//     if (doubled[file] > 1) return BishopPair-(-3);
	// }
}
