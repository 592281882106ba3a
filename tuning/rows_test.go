package tuning

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/tuning/internal/solver"
)

var tinySizes = sizes{mostInMemory: 5000, sample: 4000}

func TestAPackedPositionKeepsAllThatAnEvaluationSees(t *testing.T) {
	list := randomPositions(3000)
	for _, fen := range []string{"1r3kr1/pppppppp/8/8/8/8/PPPPPPPP/RK5R b HAgb - 3 7", "r3k2r/8/8/8/8/8/8/R3K2R w Kq - 0 1"} {
		list = append(list, testkit.Must(board.ParseFEN(fen)))
	}
	b := pack(list, make([]solver.Label, len(list)))
	for i := range list {
		var p board.Position
		testkit.Check(t, b.positions[i].into(&p))
		if got, want := strings.Fields(p.FEN())[:3], strings.Fields(list[i].FEN())[:3]; !slices.Equal(got, want) {
			t.Fatalf("%v came back as %v", want, got)
		}
	}
	if size := unsafe.Sizeof(b.positions[0]); size != 32 {
		t.Errorf("a position takes %d bytes", size)
	}
}

// wantAlike compares the fit of a large set with that of the same set in memory.
func wantAlike(t *testing.T, large, small *Result) {
	t.Helper()
	if !large.problem.IsArchived() || small.problem.IsArchived() {
		t.Fatal("the sets are not held as the test means them to be")
	}
	if large.Positions != small.Positions || large.HeldOut != small.HeldOut || large.Parameters != small.Parameters ||
		math.Abs(large.StartLoss-small.StartLoss) > 1e-12 || math.Abs(large.TrainLoss/small.TrainLoss-1) > 3e-4 || math.Abs(large.HoldoutLoss/small.HoldoutLoss-1) > 1e-3 {
		t.Errorf("the large set gives\n%+v, and the small one\n%+v", large, small)
	}
	if loss := testkit.Must(large.problem.Loss(t.Context(), large.weights)); math.Abs(loss.Train.Mean()-large.TrainLoss) > 1e-12 {
		t.Errorf("the weights have a loss of %v, and %v is reported", loss.Train.Mean(), large.TrainLoss)
	}
	if got, want := testkit.Must(large.HoldoutError(t.Context())), testkit.Must(small.HoldoutError(t.Context())); math.Abs(got/want-1) > 0.05 {
		t.Errorf("the held-out loss has an error of %g, want %g", got, want)
	}
	got, want := testkit.Must(large.Estimates(t.Context())), testkit.Must(small.Estimates(t.Context()))
	for i, e := range want {
		if got[i].Occurrences != e.Occurrences || math.Abs(got[i].MGError-e.MGError) > 0.4*e.MGError || math.Abs(float64(got[i].MG-e.MG)) > e.MGError+1 {
			t.Errorf("got %+v, want %+v", got[i], e)
		}
	}
}

func TestALargeSetGivesTheFitOfAllItsPositionsOnAnyThreads(t *testing.T) {
	list, truth := randomPositions(24_000), eval.NewEvaluator(randomWeights("material", "pieces"))
	fitOf := func(sizes sizes, threads int) (*eval.Weights, *Result) {
		set, rng := testkit.Must(NewSet(eval.Material(), Selection{Terms: []string{"material", "bishop_pair", "tempo"}}, threads)), rand.New(rand.NewPCG(7, 8))
		set.sizes = sizes
		for i := range list {
			score := whiteScore(truth, &list[i]) + 150*rng.NormFloat64()
			testkit.Check(t, set.Add(&list[i], Label{Result: expected(score, eval.DefaultK), Weight: float64(1 + i/70%2), Group: int64(i / 50)}))
		}
		return fit(t, set, Options{Ridge: DefaultRidge, Holdout: 0.2})
	}
	_, small := fitOf(usualSizes, 1)
	weights, large := fitOf(tinySizes, 1)
	wantAlike(t, large, small)
	if again, r := fitOf(tinySizes, 3); again.Hash() != weights.Hash() || r.TrainLoss != large.TrainLoss {
		t.Errorf("three threads give %s, and one %s", again.Hash(), weights.Hash())
	}
}

// noisyRows has a last weight that is too rare for a sample to know, and that matters much.
func noisyRows(t *testing.T, sizes sizes, threads int) *ModelSet {
	const common, rare = 20, 20
	model := &Model{Terms: []Term{{Name: "table", Shape: []int{common}, Tapered: true}, {Name: "rare"}}}
	set, rng := testkit.Must(NewModelSet(model, Selection{}, threads)), rand.New(rand.NewPCG(9, 10))
	set.sizes = sizes
	for i := range 40_000 {
		row := Row{Phase: float64(rng.IntN(25)), FixedMG: float64(i % 7), FixedEG: float64(i % 7), Label: Label{Group: int64(i / 50)}}
		score := row.FixedMG + 150*rng.NormFloat64()
		for range i % 6 {
			c := Count{rng.IntN(common), float64(rng.IntN(9)-4) / 2}
			row.Counts, score = append(row.Counts, c), score+c.N*float64(5*c.Index)
		}
		if i%4001 == 0 {
			row.Counts, score = append(row.Counts, Count{rare, 10}), score+150
		}
		row.Result = expected(score, eval.DefaultK)
		testkit.Check(t, set.Add(row))
	}
	return set
}

func TestALargeTraceGivesTheFitOfAllItsRowsOnAnyThreads(t *testing.T) {
	for _, options := range []Options{{Holdout: 0.2}, {Ridge: DefaultRidge, Holdout: 0.2}} {
		_, small := fitModel(t, noisyRows(t, usualSizes, 1), options)
		model, large := fitModel(t, noisyRows(t, tinySizes, 1), options)
		wantAlike(t, large, small)
		if again, _ := fitModel(t, noisyRows(t, tinySizes, 3), options); !reflect.DeepEqual(again, model) {
			t.Errorf("three threads give %v, and one %v", again, model)
		}
	}
}

func TestALargeSetWithNothingToFitKeepsItsStart(t *testing.T) {
	set := testkit.Must(NewModelSet(flat("unseen"), Selection{}, 1))
	set.sizes = tinySizes
	for range 2 * tinySizes.mostInMemory {
		testkit.Check(t, set.Add(Row{Label: Label{Result: 1}}))
	}
	if _, r := fitModel(t, set, Options{Ridge: DefaultRidge}); r.Changed() != 0 || r.TrainLoss != 0.25 {
		t.Errorf("got %+v", r)
	}
}

func TestALargeTraceSaysWhenItHasNoTemporaryFile(t *testing.T) {
	missing := t.TempDir() + "/missing"
	t.Setenv("TMPDIR", missing)
	t.Setenv("TMP", missing)
	if _, _, err := noisyRows(t, tinySizes, 1).Fit(t.Context(), Options{}); err == nil || !strings.Contains(err.Error(), "TMPDIR") {
		t.Errorf("got %v", err)
	}
}

// With one flat weight that counts once, the best prediction is the weighted mean of the labels.
func TestBalancedPhasesCountAlike(t *testing.T) {
	set := testkit.Must(NewModelSet(flat("a"), Selection{}, 1))
	for i := range 400 {
		row := Row{Counts: []Count{{0, 1}}, Phase: 24, Label: Label{Result: 0.9}}
		if i%4 == 0 {
			row.Phase, row.Result = 0, 0.5
		}
		testkit.Check(t, set.Add(row))
	}
	for balance, mean := range map[bool]float64{false: 0.8, true: 0.7} {
		m, _ := fitModel(t, set, Options{K: 2, BalancePhases: balance})
		if got := expected(float64(m.Terms[0].MG[0]), 2); math.Abs(got-mean) > 0.002 {
			t.Errorf("with a balance of %v the fit predicts %.3f, want %v", balance, got, mean)
		}
	}
}
