package improve

import (
	"testing"

	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/tuning/numbers"
)

// The first entry may count in pawns and the second in centipawns.
func TestACheckKeepsTheProportionsOfASingleStep(t *testing.T) {
	set := testkit.Must(numbers.Find([]numbers.Source{{Path: "eval.c", Text: []byte("int bishop[] = {4, 28};\n")}}))
	e := &experiment{builder: &builder{set: set}}
	whole := planner{set.Numbers}.scaling([]cell{{0}, {1}})
	moves, share := e.backwards(claim{whole, 0})
	if len(moves) != 2 || share >= 0 {
		t.Fatalf("the moves %v are %g of %v", moves, share, whole.moves[0])
	}
	for i, m := range moves {
		if want := share * whole.moves[0][i].by; m.by != want {
			t.Errorf("entry %d moves by %g, want %g", i, m.by, want)
		}
	}
}
