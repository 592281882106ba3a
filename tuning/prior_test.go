package tuning

import (
	"testing"

	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/testkit"
)

func TestCorrectionsAreTerms(t *testing.T) {
	for _, name := range corrections {
		if eval.Zero().Term(name) == nil {
			t.Errorf("no term is called %s", name)
		}
	}
}

func TestRareCorrectionsAreFittedOnlyUnderAWeakerRidge(t *testing.T) {
	set := testkit.Must(NewSet(eval.Material(), Selection{Terms: []string{"pawn_pair", "tempo"}}, 1))
	positions := testkit.Played(5)[:leastSeen/8]
	for i := range positions {
		testkit.Check(t, set.Add(&positions[i], Label{Result: 1}))
	}
	for ridge, wantsPairs := range map[float64]bool{DefaultRidge: false, DefaultRidge / 2: true} {
		_, result, err := set.Fit(t.Context(), Options{Ridge: ridge})
		testkit.Check(t, err)
		if result.Parameters < 2 || (result.Parameters > 2) != wantsPairs {
			t.Errorf("a ridge of %g fits %d values", ridge, result.Parameters)
		}
	}
}
