package improve

import (
	"slices"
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

func TestAGarbledScoreIsNoSlope(t *testing.T) {
	sound := append(slices.Repeat([]int16{0, 40, -40, 80}, 5), -280)
	if got := withoutJumps(append(slices.Clone(sound), -29600)); !slices.Equal(got, append(sound, 0)) {
		t.Errorf("got %v", got)
	}
}
