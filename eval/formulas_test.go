package eval_test

import (
	"bytes"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/eval/formula"
	"github.com/farsight/farsight/internal/testkit"
)

func restated() []formula.Term { return testkit.Must(eval.LoadFormulas("testdata/restated.toml")) }

// withRandom returns weights with some terms added, none of them zero.
func withRandom(w *eval.Weights, terms ...formula.Term) *eval.Weights {
	random, with := rand.New(rand.NewPCG(3, 3)), testkit.Must(w.With(terms...))
	for i := w.Size(); i < with.Size(); i++ {
		with.Values[i] = eval.Weight{MG: 2*random.IntN(20) - 19, EG: 2*random.IntN(20) - 19}
	}
	return with
}

func TestRestatedTermsCountAsTheBuiltInOnes(t *testing.T) {
	w := testkit.Must(eval.Zero().With(restated()...))
	// Each weight is paired with that of the same label. One without a twin must never count.
	never, index, labels := w.Size(), map[string]int{}, []string{}
	for _, term := range w.Terms() {
		for i := range term.Size {
			index[term.Label(i)], labels = term.Offset+i, append(labels, term.Label(i))
		}
	}
	twins := slices.Repeat([]int{-1}, never)
	for i, label := range labels {
		name, _, _ := strings.Cut(label, "[")
		twin, isFormula := strings.CutPrefix(label, "my_")
		if !isFormula && w.Term("my_"+name) == nil {
			continue
		} else if !isFormula {
			twin = "my_" + label
		}
		twins[i] = never
		if index[twin] != 0 || twin == labels[0] {
			twins[i] = index[twin]
		}
	}

	e, positions := eval.NewEvaluator(w), testkit.Played(310)
	var trace eval.Trace
	counts, seen := make([]int, never+1), make([]bool, never)
	for _, original := range positions {
		for _, p := range []board.Position{original, original.Flip()} {
			e.Trace(&p, &trace)
			clear(counts)
			for _, c := range trace.Linear {
				counts[c.Index] = c.N
			}
			for _, c := range trace.Linear {
				if twin := twins[c.Index]; twin >= 0 && counts[twin] != c.N {
					t.Fatalf("%s: %s counts %d, and its twin %d", p.FEN(), labels[c.Index], c.N, counts[twin])
				}
				seen[c.Index] = true
			}
		}
	}
	for _, term := range w.Terms()[len(eval.Terms()):] {
		if len(positions) < 100_000 || !slices.Contains(seen[term.Offset:][:term.Size], true) {
			t.Errorf("there are %d positions, and %s should occur in some of 100,000", len(positions), term.Name)
		}
	}
}

func TestFormulasAreScoredTracedAndExplainedAlike(t *testing.T) {
	w := withRandom(randomWeights(), restated()...)
	e := eval.NewEvaluator(w)
	var trace eval.Trace
	explained := map[string]string{}
	for _, p := range testkit.Played(8) {
		score := float64(e.Evaluate(&p).ForWhite(p.Turn()))
		e.Trace(&p, &trace)
		if max(model(w, &trace)-score, score-model(w, &trace)) > 3 {
			t.Fatalf("%s: %v, but its trace gives %.1f", p.FEN(), score, model(w, &trace))
		}
		for _, part := range e.Explain(&p).Parts {
			explained[part.Term] = part.Group
			if part.Term == "rounding" && max(part.Centipawns, -part.Centipawns) > 12 {
				t.Fatalf("%s: %d centipawns are not explained", p.FEN(), part.Centipawns)
			}
		}
	}
	if explained["my_passed"] != "formulas" {
		t.Errorf("explained: %v", explained)
	}
	p := board.Start()
	if n := testing.AllocsPerRun(10, func() { e.Evaluate(&p); e.Trace(&p, &trace) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

// The evaluation's own maps are cut by pins and pass through queens; attacks(S) is neither.
func TestAttacksFromTheEvaluationArePlainAttacks(t *testing.T) {
	var terms []formula.Term
	for _, men := range []string{"pawns", "knights", "bishops", "rooks", "queens", "king", "minors", "men"} {
		terms = append(terms, formula.Term{Name: "by_" + men, Count: "attacks(their." + men + ") ^ attacks(their." + men + " & occupied)"})
	}
	terms = append(terms, formula.Term{Name: "control", Count: "attacks(our.men)"})
	w := testkit.Must(eval.Zero().With(terms...))
	e, control := eval.NewEvaluator(w), 0
	var trace eval.Trace
	for _, p := range testkit.Played(20) {
		e.Trace(&p, &trace)
		for _, c := range trace.Linear {
			if c.Index == w.Size()-1 {
				control++
			} else if c.Index >= eval.Size() {
				t.Fatalf("%s: %s counts %d", p.FEN(), terms[c.Index-eval.Size()].Count, c.N)
			}
		}
	}
	if control == 0 {
		t.Error("no formula counted at all")
	}
}

func TestFormulasSurviveTheWeightsFile(t *testing.T) {
	odd := formula.Term{Name: "odd", Meaning: `"Quoted" <b>é</b> \`, Group: "mine", Count: "our.rooks & rank7"}
	want := testkit.Must(withRandom(eval.Default(), restated()...).With(odd))
	var text, plain bytes.Buffer
	testkit.Check(t, want.Write(&text))
	got, err := load(t, text.String())
	if err != nil || !reflect.DeepEqual(got, want) || !strings.Contains(text.String(), `"version": 2,`) || !strings.Contains(text.String(), odd.Count) {
		t.Errorf("read back differently: %v", err)
	}
	testkit.Check(t, testkit.Must(eval.Default().With()).Write(&plain))
	if shipped := testkit.Must(os.ReadFile("default.json")); !bytes.Equal(plain.Bytes(), shipped) {
		t.Error("weights without formulas are no longer written as they were")
	}
}

func TestAFormulaKeepsItsMeaningIfABuiltInTermTakesItsName(t *testing.T) {
	w, err := load(t, `{"format": "farsight-weights", "version": 2,
		"formulas": [{"name": "tempo", "count": "our.rooks"}], "terms": {"tempo": {"mg": 7, "eg": 7}}}`)
	testkit.Check(t, err)
	if got := eval.NewEvaluator(w).Evaluate(parse(t, "4k3/8/8/8/8/8/8/R3K2R w - -")); got != 14 {
		t.Errorf("two rooks score %d", got)
	}
}

func TestWithKeepsTheValuesOfWhatHasNotChanged(t *testing.T) {
	a, b := formula.Term{Name: "a", Count: "our.rooks & rank7"}, formula.Term{Name: "b", Count: "our.pawns", By: "rank"}
	w := withRandom(eval.Material(), a, b)
	respelt, changed := formula.Term{Name: "a", Count: "our.rooks&rank7", Meaning: "New"}, formula.Term{Name: "b", Count: "our.passed", By: "rank"}
	next := testkit.Must(w.With(changed, formula.Term{Name: "c", Count: "our.king"}, respelt))
	if next.Term("a")[0] != w.Term("a")[0] || next.Term("b")[3] != (eval.Weight{}) || next.Size() != w.Size()+1 || next.Term("material")[0].MG != 100 {
		t.Errorf("%v from %v", next.Values[eval.Size():], w.Values[eval.Size():])
	}
	if testkit.Must(w.With(respelt)).Hash() != w.Hash() || testkit.Must(eval.Material().With(a)).Hash() == eval.Material().Hash() {
		t.Error("the hash should follow the formulas, and not their spaces or meaning")
	}
	w.Term("a")[0] = eval.Weight{MG: 10, EG: -20}
	if half := eval.Material().Toward(w, 0.5); half.Term("a")[0] != (eval.Weight{MG: 5, EG: -10}) {
		t.Errorf("half the way is %v", half.Term("a"))
	}
	for _, name := range []string{"passed", "king", "rounding"} {
		if _, err := w.With(formula.Term{Name: name, Count: "our.king"}); err == nil || !strings.Contains(err.Error(), "built-in") {
			t.Errorf("%s: %v", name, err)
		}
	}
}
