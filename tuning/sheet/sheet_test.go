package sheet_test

import (
	"encoding/json"
	"math"
	"strings"
	"testing"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/tuning/sheet"
)

var own = sheet.Own(store.Weights{Weights: eval.Zero()})

func terms(names ...string) []eval.Term { return testkit.Must(own.Select(names)) }

// set changes the weight at an index of a term.
func set(w store.Weights, term string, index, mg, eg int) {
	value := &w.Weights.Values[terms(term)[0].Offset+index]
	value.MG, value.EG = mg, eg
}

func TestSelectTakesTermsAndGroupsOnce(t *testing.T) {
	if got := terms("rook_pair", "tempo", "rook_pair"); len(got) != 2 || got[0].Name != "tempo" || got[1].Name != "rook_pair" {
		t.Errorf("got %v", got)
	}
	if group, both := terms("imbalance"), terms("imbalance", "rook_pair"); len(group) < 2 || len(both) != len(group) {
		t.Errorf("the group has %d terms, and %d with one of them named", len(group), len(both))
	}
	if _, err := own.Select([]string{"tempo", "tmepo"}); err == nil || !strings.Contains(err.Error(), `"tmepo"`) {
		t.Errorf("got %v", err)
	}
}

func TestComparisonRanksChangesBySize(t *testing.T) {
	a, b := store.Weights{Weights: eval.Zero()}, store.Weights{Weights: eval.Zero()}
	set(a, "tempo", 0, 10, 10)
	set(b, "tempo", 0, 11, 3) // the root of (1 + 49) / 2 is 5
	set(b, "scale_one_wing", 0, 0, 4)
	// A scale term has no middlegame value, so there are five values in all.
	comparison := sheet.Own(a).Compare(sheet.Own(b), terms("tempo", "rook_pair", "scale_one_wing"), 2)
	text := testkit.Shows(t, comparison.Write, "3 of 5 values differ", "tempo 2 2 5.0 imbalance 2 0 0.0 scale 1 1 4.0")
	if !strings.HasSuffix(text, "B - A tempo eg 10 3 -7 scale_one_wing eg 0 4 +4") {
		t.Errorf("got %s", text)
	}
}

func TestSheetPutsEachValueInItsPlace(t *testing.T) {
	w := store.Weights{Weights: eval.Zero()}
	const knightOnB7 = 64 + 6*8 + 1
	set(w, "psqt", knightOnB7, 17, -9)
	set(w, "tempo", 0, 14, 8)
	set(w, "scale_one_wing", 0, 0, -20)
	w.Errors = make([][2]float64, len(w.Weights.Values))
	w.Errors[terms("tempo")[0].Offset] = [2]float64{2.6, math.NaN()}

	page := sheet.Own(w).Sheet(terms("psqt", "tempo", "rook_pair", "scale_one_wing"))
	text := testkit.Shows(t, page.Write, "value mg 14±3 eg 8 ", "in 128ths", "value eg -20", "all zero, and not shown: 1")
	_, boards, _ := strings.Cut(text, "knight mg")
	if knights, _, _ := strings.Cut(boards, "bishop mg"); !strings.Contains(knights, "7 0 17 0 0 0 0 0 0 7 0 -9 0 0 0 0 0 0 6") {
		t.Errorf("the knight's boards are %s", knights)
	}
	if encoded := testkit.Must(json.Marshal(page)); !strings.Contains(string(encoded), `"mg_error":[2.6],"eg_error":[null]`) {
		t.Error("an unknown error is not null in JSON")
	}
}

func TestOnlyAWholeSheetShowsTheScoreOfAMove(t *testing.T) {
	subject := sheet.Own(store.Weights{Weights: eval.Material()})
	testkit.Shows(t, subject.Sheet(eval.Terms()).Write, "check_merit", "attack_merit", "defence_merit")
	if part := subject.Sheet(terms("tempo")); part.MoveScore != nil {
		t.Errorf("a sheet of one term has %v", part.MoveScore)
	}
}
