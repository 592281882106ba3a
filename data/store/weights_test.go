package store

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/testkit"
)

func TestWeightsComeBackWithTheirLineage(t *testing.T) {
	db, ctx := openWithRun(t), t.Context()
	root := Weights{WeightsInfo: WeightsInfo{Name: "material"}, Weights: eval.Material()}
	rootID := testkit.Must(db.SaveWeights(ctx, root))
	child := Weights{WeightsInfo{Name: "child", Parent: rootID, Run: 1, Generation: 3}, eval.Material(), make([][2]float64, eval.Size())}
	child.Weights.Values[70] = eval.Weight{MG: -4, EG: 9}
	child.Errors[70], child.Errors[eval.Size()-1] = [2]float64{1.5, 2.25}, [2]float64{math.NaN(), 3}
	childID := testkit.Must(db.SaveWeights(ctx, child))
	if testkit.Must(db.SaveWeights(ctx, root)) != rootID || testkit.Must(db.SaveWeights(ctx, child)) != childID {
		t.Error("saving again gave new ids")
	}

	got, list := testkit.Must(db.Weights(ctx, childID)), testkit.Must(db.ListWeights(ctx))
	child.ID, child.Hash, child.Created = childID, child.Weights.Hash(), got.Created
	if got.WeightsInfo != child.WeightsInfo || len(list) != 2 || list[1] != child.WeightsInfo {
		t.Errorf("got %+v in the list %+v, want %+v", got.WeightsInfo, list, child.WeightsInfo)
	}
	if !reflect.DeepEqual(got.Weights, child.Weights) || fmt.Sprint(got.Errors) != fmt.Sprint(child.Errors) {
		t.Error("the values or their errors changed")
	}
	if testkit.Must(db.Weights(ctx, rootID)).Errors != nil {
		t.Error("weights without errors came back with some")
	}
}

func TestBadWeights(t *testing.T) {
	db, ctx := openWithRun(t), t.Context()
	huge := eval.Zero()
	huge.Values[0].MG = eval.MaxWeight + 1
	for want, w := range map[string]Weights{
		"no values":         {},
		"whole number":      {Weights: huge},
		"1 standard errors": {Weights: eval.Zero(), Errors: make([][2]float64, 1)},
	} {
		_, err := db.SaveWeights(ctx, w)
		wantError(t, err, want)
	}
	if _, err := db.Weights(ctx, 1); !errors.Is(err, ErrNotFound) {
		t.Errorf("missing weights gave %v", err)
	}
	testkit.Must(db.SaveWeights(ctx, Weights{Weights: eval.Material()}))
	testkit.Must(rawSQL(t, db.path).Exec(`UPDATE weights SET file = substr(file, 1, 50)`))
	_, err := db.Weights(ctx, 1)
	wantError(t, err, "test.db: weights 1")
}

func TestErrorsFollowAFormulaWhoseNameABuiltInTermTook(t *testing.T) {
	var weights eval.Weights
	if err := weights.UnmarshalJSON([]byte(`{"format": "farsight-weights", "version": 2,
		"formulas": [{"name": "back_rank", "count": "our.rooks & rank8"}], "terms": {"back_rank": {"mg": 5, "eg": 6}}}`)); err != nil {
		t.Fatal(err)
	}
	errs, err := unpackErrors(&weights, []byte(`{"back_rank": [[1, 2]]}`))
	if err != nil || errs[eval.Size()] != [2]float64{1, 2} || slices.Contains(errs[:eval.Size()], [2]float64{1, 2}) {
		t.Errorf("the formula has the errors %v, %v", errs[eval.Size():], err)
	}
}
