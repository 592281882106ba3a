package tuning

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/farsight/farsight/internal/testkit"
)

func expected(score, k float64) float64 { return 1 / (1 + math.Exp(-k*score/400)) }

func flat(names ...string) *Model {
	m := new(Model)
	for _, name := range names {
		m.Terms = append(m.Terms, Term{Name: name})
	}
	return m
}

func fitModel(t *testing.T, set *ModelSet, options Options) (*Model, *Result) {
	t.Helper()
	m, result, err := set.Fit(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return m, result
}

// plantedRows labels random counts with a model of a tapered table, a flat weight and a frozen one.
func plantedRows(start *Model, k float64) *ModelSet {
	mg, eg := []float64{100, -40, 7, 250, 33, 12}, []float64{130, 20, -7, 200, 33, 12}
	set, rng := testkit.Must(NewModelSet(start, Selection{Freeze: []string{"frozen"}}, 0)), rand.New(rand.NewPCG(5, 6))
	for range 500 {
		row := Row{Phase: float64(rng.IntN(257)), FixedMG: 10, FixedEG: -30}
		phase := row.Phase / 256
		score := 10*phase - 30*(1-phase)
		for range 4 {
			c := Count{rng.IntN(len(mg)), rng.NormFloat64()}
			row.Counts, score = append(row.Counts, c), score+c.N*(mg[c.Index]*phase+eg[c.Index]*(1-phase))
		}
		row.Result = expected(score, k)
		testkit.Must(0, set.Add(row))
	}
	return set
}

func TestModelFitRecoversPlantedWeightsAndK(t *testing.T) {
	start := &Model{Phase: 256, Terms: []Term{{Name: "table", Shape: []int{2, 2}, Tapered: true}, {Name: "flat"}, {Name: "frozen", MG: []int{12}}}}
	m, full := fitModel(t, plantedRows(start, 1.3), Options{K: 1.3})
	got := slices.Concat(m.Terms[0].MG, m.Terms[0].EG, m.Terms[1].MG, m.Terms[1].EG, m.Terms[2].MG)
	if want := []int{100, -40, 7, 250, 130, 20, -7, 200, 33, 12}; !slices.Equal(got, want) {
		t.Errorf("the weights are %v, want %v", got, want)
	}
	if k := testkit.Must(plantedRows(m, 3.7).BestK(t.Context())); k != 3.7 {
		t.Errorf("the best K is %g, want 3.7", k)
	}
	if _, r := fitModel(t, plantedRows(start, 1.3), Options{K: 1.3, StopAt: 1e-3}); r.TrainLoss > 1e-3 || r.TrainLoss <= full.TrainLoss {
		t.Errorf("a fit to 0.001 ended at %g", r.TrainLoss)
	}
}

func TestBlendAndImportanceSetTheLabel(t *testing.T) {
	set := testkit.Must(NewModelSet(flat("a"), Selection{}, 1))
	one := []Count{{0, 1}}
	testkit.Must(0, set.Add(Row{Counts: one, Label: Label{Result: 1, Score: -100, HasScore: true, Weight: 3}}))
	testkit.Must(0, set.Add(Row{Counts: one, Label: Label{Result: 0.5}}))
	m, _ := fitModel(t, set, Options{Blend: 0.25})
	want := (3*(0.75+0.25*expected(-100, 2.5)) + 0.5) / 4
	if got := expected(float64(m.Terms[0].MG[0]), 2.5); math.Abs(got-want) > 1e-3 {
		t.Errorf("the prediction is %g, want %g", got, want)
	}
}

func TestHeldOutGamesAreWhole(t *testing.T) {
	// Each game has a weight to itself, so fitting it tells nothing of other games.
	const games, rows = 100, 60
	model := &Model{Terms: []Term{{Name: "game", Shape: []int{games}}}}
	set := testkit.Must(NewModelSet(model, Selection{}, 1))
	for i := range games * rows {
		testkit.Must(0, set.Add(Row{Counts: []Count{{i / rows, 1}}, Label: Label{Result: 0.9, Group: int64(i / rows)}}))
	}
	m, r := fitModel(t, set, Options{Holdout: 0.1})
	untouched := len(slices.DeleteFunc(m.Terms[0].MG, func(v int) bool { return v != 0 }))
	if untouched < 9 || untouched > 11 || r.HeldOut != untouched*rows || r.HoldoutLoss != r.StartHoldoutLoss {
		t.Errorf("%d games were left alone, and %d positions held out", untouched, r.HeldOut)
	}
}

func TestFitStopsWhenTheHeldOutLossRises(t *testing.T) {
	// Three hundred weights that mean nothing can only learn the games by heart.
	const weights = 300
	set := testkit.Must(NewModelSet(&Model{Terms: []Term{{Name: "noise", Shape: []int{weights}}}}, Selection{}, 1))
	rng := rand.New(rand.NewPCG(7, 7))
	for game := range 2400 {
		row := Row{Counts: []Count{{rng.IntN(weights), 1}}, Label: Label{Result: float64(rng.IntN(2)), Group: int64(game)}}
		testkit.Must(0, set.Add(row))
	}
	if _, r := fitModel(t, set, Options{Holdout: 0.5}); r.HoldoutLoss != 0.25 || r.Stop != "held-out loss rose" {
		t.Errorf("the fit ended as %q, at a held-out loss of %g", r.Stop, r.HoldoutLoss)
	}
	if _, r := fitModel(t, set, Options{Holdout: 0.5, Ridge: 0.01}); r.Stop != "held-out loss rose" {
		t.Errorf("with a weak ridge, the fit ended as %q", r.Stop)
	}
	if _, r := fitModel(t, set, Options{Holdout: 0.5, Ridge: 0.01, Blend: 0.5}); r.Stop != "converged" || r.TrainLoss >= r.StartLoss {
		t.Errorf("with a ridge and a blend, the fit ended as %q, at a training loss of %g", r.Stop, r.TrainLoss)
	}
}

// coinGames returns games of ten like positions, whose results follow a and b
// by chance. Term copy_of_b repeats b if asked, and noise means nothing.
func coinGames(seed uint64, games int, copyB bool) *ModelSet {
	set, rng := testkit.Must(NewModelSet(flat("a", "b", "noise", "copy_of_b"), Selection{}, 1)), rand.New(rand.NewPCG(seed, 0))
	for game := range games {
		a, b := rng.NormFloat64(), rng.NormFloat64()
		row := Row{Counts: []Count{{0, a}, {1, b}, {2, rng.NormFloat64()}}, Label: Label{Group: int64(game)}}
		if copyB {
			row.Counts = append(row.Counts, Count{3, -2 * b})
		}
		if rng.Float64() < expected(150*a+80*b, 2.5) {
			row.Result = 1
		}
		for range 10 {
			testkit.Must(0, set.Add(row))
		}
	}
	return set
}

func TestStandardErrorsMatchTheSpreadOfRepeatedFits(t *testing.T) {
	const fits, studied = 80, 10
	var spread, reported float64
	for seed := range uint64(fits) {
		m, r := fitModel(t, coinGames(seed, 600, false), Options{})
		spread += math.Pow(float64(m.Terms[1].MG[0]-80), 2) / fits
		if seed < studied {
			estimates := testkit.Must(r.Estimates(t.Context()))
			reported += estimates[1].MGError / studied
			if b, unused := estimates[1], estimates[3]; b.Occurrences != 6000 || unused.Occurrences != 0 || unused.MGError != 0 {
				t.Fatalf("the estimates are %+v", estimates)
			}
		}
	}
	// Errors that took each position for an observation would be three times too small.
	if ratio := reported / math.Sqrt(spread); ratio < 0.8 || ratio > 1.25 {
		t.Errorf("the standard error is %.1f, and repeated fits vary by %.1f", reported, math.Sqrt(spread))
	}
	if _, r := fitModel(t, coinGames(0, 5, false), Options{Ridge: 1}); r != nil {
		if _, err := r.Estimates(t.Context()); err == nil {
			t.Error("five games gave standard errors")
		}
	}
}

func TestConfusionsAndAblationsFindACopiedTerm(t *testing.T) {
	_, r := fitModel(t, coinGames(1, 2000, true), Options{Ridge: 0.01})
	if got := testkit.Must(r.Confusions(t.Context())); len(got) != 1 || !slices.Equal(got[0].Terms, []string{"b", "copy_of_b"}) {
		t.Errorf("the confusions are %v", got)
	}
	ablations := testkit.Must(r.Ablate(t.Context()))
	if len(ablations) != 4 {
		t.Fatalf("the ablations are %v", ablations)
	}
	for _, a := range ablations { // b and its copy stand in for each other
		if needed := a.Group == "a"; needed && a.TrainRise < 0.02 || !needed && math.Abs(a.TrainRise) > 0.001 {
			t.Errorf("without %s the loss rises by %g", a.Group, a.TrainRise)
		}
	}
}
