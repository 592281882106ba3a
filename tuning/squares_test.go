package tuning

import (
	"reflect"
	"testing"

	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/testkit"
)

func TestTracingTheSquaresAloneGivesTheSameRows(t *testing.T) {
	for _, terms := range [][]string{{"material", "psqt"}, {"material"}} {
		start := randomWeights("material", "psqt")
		short, whole := testkit.Must(NewSet(start, Selection{Terms: terms}, 1)), testkit.Must(NewSet(start, Selection{Terms: terms}, 1))
		whole.squares = nil
		if short.squares == nil {
			t.Fatalf("%v are traced in full", terms)
		}
		for _, p := range randomPositions(2000) {
			testkit.Check(t, short.Add(&p, Label{Result: 1, HasScore: true}))
			testkit.Check(t, whole.Add(&p, Label{Result: 1, HasScore: true}))
		}
		if !reflect.DeepEqual(short.flush(), whole.flush()) {
			t.Errorf("for %v, the rows differ", terms)
		}
	}
	if testkit.Must(NewSet(randomWeights("tempo"), Selection{Terms: []string{"psqt"}}, 1)).squares != nil {
		t.Error("a frozen weight is left out")
	}
	if testkit.Must(NewSet(eval.Material(), Selection{Terms: []string{"psqt", "tempo"}}, 1)).squares != nil {
		t.Error("a fitted weight is left out")
	}
}
