package dataset

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/farsight/farsight/eval"
)

func TestTrainedWeightsMoveAsFarAsTheirDataAllows(t *testing.T) {
	start := eval.Material()
	if Share(start, 10) != 1 || SetByPlay(start) != nil {
		t.Error("bare material is treated as trained")
	}
	start.Term("tempo")[0], start.Provenance.Positions = eval.Weight{MG: 10, EG: 10}, 3000
	fitted := start.Clone()
	fitted.Term("tempo")[0], fitted.Term("bishop_pair")[0] = eval.Weight{MG: 50, EG: -30}, eval.Weight{MG: 40, EG: 60}
	got := Step(start, fitted, Share(start, 1000))
	if got.Term("tempo")[0] != (eval.Weight{MG: 20}) || got.Term("bishop_pair")[0] != (eval.Weight{MG: 40, EG: 60}) {
		t.Errorf("tempo is %v, and the new term %v", got.Term("tempo"), got.Term("bishop_pair"))
	}
	held := SetByPlay(eval.Default())
	for name, want := range map[string]bool{"tempo": true, "threat": true, "hanging": true, "psqt": false, "material": false} {
		if slices.Contains(held, name) != want {
			t.Errorf("%s in %v: want %v", name, held, want)
		}
	}
}

func TestPieceWarnings(t *testing.T) {
	for want, mg := range map[string][5]int{
		"":                               {100, 330, 320, 500, 900},
		"negative in the middlegame":     {-993, 300, 300, 500, 900},
		"out of order in the middlegame": {100, 300, 510, 500, 900},
	} {
		values := eval.Material().Term("material")
		for i := range values {
			values[i].MG = mg[i]
		}
		if got := PieceWarnings(values); len(got) != min(len(want), 1) || !strings.Contains(fmt.Sprint(got), want) {
			t.Errorf("%v: %q", mg, got)
		}
	}
}

func TestTermsThatOlderWeightsLackMoveWithTheRest(t *testing.T) {
	older, fitted := eval.Default(), eval.Default()
	clear(older.Term("pawnless_wing"))
	clear(older.Term("threat_on_loose"))
	clear(fitted.Term("threat_on_loose"))
	if held := SetByPlay(older); !slices.Contains(held, "threat_on_loose") {
		t.Errorf("it could undo hanging, but only %q are held", held)
	}
	fitted.Term("pawnless_wing")[0] = eval.Weight{MG: -40, EG: -80}
	if got := Step(older, fitted, 0.25).Term("pawnless_wing")[0]; got != (eval.Weight{MG: -40, EG: -80}) {
		t.Errorf("fitted alone, it is %v", got)
	}
	fitted.Term("isolated")[0].MG += 8
	if got := Step(older, fitted, 0.25).Term("pawnless_wing")[0]; got != (eval.Weight{MG: -10, EG: -20}) {
		t.Errorf("fitted with the rest, it is %v", got)
	}
}
