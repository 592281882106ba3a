package tuning

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/tuning/internal/solver"
)

// randomPositions returns positions from random games, in order.
func randomPositions(n int) []board.Position {
	rng := rand.New(rand.NewPCG(1, 2))
	var list []board.Position
	for p, ply := board.Start(), 0; len(list) < n; ply++ {
		moves := p.Moves()
		if len(moves) == 0 || ply > 250 {
			p, ply = board.Start(), 0
			continue
		}
		p = p.Play(moves[rng.IntN(len(moves))])
		if ply%4 == len(list)%2 {
			list = append(list, p)
		}
	}
	return list
}

// randomWeights adds noise to the material weights in the given groups, or in all.
func randomWeights(groups ...string) *eval.Weights {
	rng, w := rand.New(rand.NewPCG(3, 4)), eval.Material()
	for _, t := range eval.Terms() {
		for i := t.Offset; i < t.Offset+t.Size && (groups == nil || slices.Contains(groups, t.Group)); i++ {
			w.Values[i].EG += rng.IntN(41) - 20
			if t.Kind != eval.Scale {
				w.Values[i].MG += rng.IntN(41) - 16
			}
		}
	}
	return w
}

func whiteScore(e *eval.Evaluator, p *board.Position) float64 {
	return float64(int(e.Evaluate(p)) * p.Turn().Sign())
}

// labelledBy returns a set whose labels are the scores under some weights.
func labelledBy(truth, start *eval.Weights, list []board.Position, threads int, terms ...string) *Set {
	set, e := testkit.Must(NewSet(start, Selection{Terms: terms}, threads)), eval.NewEvaluator(truth)
	for i := range list {
		testkit.Must(0, set.Add(&list[i], Label{Result: math.NaN(), Score: whiteScore(e, &list[i]), HasScore: true, Group: int64(i / 50)}))
	}
	return set
}

func fit(t *testing.T, set *Set, options Options) (*eval.Weights, *Result) {
	t.Helper()
	w, result, err := set.Fit(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return w, result
}

func TestModelOfATraceEqualsTheEvaluation(t *testing.T) {
	w, list := randomWeights(), randomPositions(5000)
	e := eval.NewEvaluator(w)
	for _, terms := range [][]string{nil, {"psqt"}, {"king"}} { // frozen terms are stored another way
		set := labelledBy(w, w, list, 2, terms...)
		scores := solver.Scores(set.flush(), set.start)
		for i := range list {
			if want := whiteScore(e, &list[i]); math.Abs(scores[i]-want) > 3 {
				t.Fatalf("fitting %v: %s scores %.2f, and evaluates to %g", terms, list[i].FEN(), scores[i], want)
			}
		}
	}
}

func TestFitRecoversPlantedWeights(t *testing.T) {
	truth := randomWeights("material", "pieces")
	got, _ := fit(t, labelledBy(truth, eval.Zero(), randomPositions(6000), 0, "material", "pieces"), Options{})
	for _, term := range eval.Terms() {
		for i := term.Offset; i < term.Offset+term.Size && term.Name != "trapped_bishop"; i++ { // which is too rare
			if g, w := got.Values[i], truth.Values[i]; max(g.MG-w.MG, w.MG-g.MG, g.EG-w.EG, w.EG-g.EG) > 3 {
				t.Errorf("%s is %v, want %v", term.Label(i-term.Offset), g, w)
			}
		}
	}
}

func TestFitLearnsDangerAndScaleFromZero(t *testing.T) {
	var terms []string
	truth := eval.Material()
	for _, term := range eval.Terms() {
		if term.Kind != eval.Linear {
			terms = append(terms, term.Name)
			copy(truth.Values[term.Offset:][:term.Size], randomWeights().Values[term.Offset:])
		}
	}
	_, r := fit(t, labelledBy(truth, eval.Material(), randomPositions(12000), 0, terms...), Options{Holdout: 0.2})
	if r.HoldoutLoss > r.StartHoldoutLoss/100 {
		t.Errorf("the held-out loss fell only from %g to %g", r.StartHoldoutLoss, r.HoldoutLoss)
	}
}

func TestFitIsTheSameOnAnyNumberOfThreads(t *testing.T) {
	list, options := randomPositions(2*solver.BlockRows+100), Options{Ridge: DefaultRidge, Holdout: 0.2}
	one, first := fit(t, labelledBy(randomWeights(), eval.Material(), list, 1, "material", "king"), options)
	many, second := fit(t, labelledBy(randomWeights(), eval.Material(), list, 5, "material", "king"), options)
	if one.Hash() != many.Hash() || first.TrainLoss != second.TrainLoss || first.TrainLoss >= first.StartLoss {
		t.Errorf("the loss went from %v to %v on one thread, and to %v on five", first.StartLoss, first.TrainLoss, second.TrainLoss)
	}
}

func TestReportedLossIsThatOfTheWeightsHandedOut(t *testing.T) {
	list, start, truth := randomPositions(4000), randomWeights("pawns"), randomWeights()
	w, r := fit(t, labelledBy(truth, start, list, 0, "material", "mobility"), Options{Ridge: DefaultRidge, K: 2})
	var loss float64
	fitted, labels := eval.NewEvaluator(w), eval.NewEvaluator(truth)
	for i := range list {
		miss := fitted.Evaluate(&list[i]).Expected(2) - labels.Evaluate(&list[i]).Expected(2)
		loss += miss * miss / float64(len(list))
	}
	if math.Abs(loss/r.TrainLoss-1) > 0.005 || w.K != 2 {
		t.Errorf("the loss is %g at K = %g, and was reported as %g", loss, w.K, r.TrainLoss)
	}
	for _, term := range eval.Terms() {
		same := slices.Equal(w.Values[term.Offset:][:term.Size], start.Values[term.Offset:][:term.Size])
		if same == (term.Group == "material" || term.Group == "mobility") {
			t.Errorf("%s: unchanged is %v", term.Name, same)
		}
	}
}

func TestCentringChangesNoScore(t *testing.T) {
	w, list := randomWeights(), randomPositions(1000)
	for i := 5; i < 5+6*squares; i++ {
		w.Values[i].MG += 200
	}
	set := labelledBy(w, w, list, 1)
	centred := slices.Clone(set.start)
	set.centre(centred, set.fitted, slices.Repeat([]solver.Vec{{1, 1}}, len(centred)), math.Round)
	if !slices.Equal(solver.Scores(set.flush(), centred), solver.Scores(set.flush(), set.start)) {
		t.Error("the scores changed")
	}
	if moved := centred[1][solver.MG] - set.start[1][solver.MG]; math.Abs(moved-200) > 20 {
		t.Errorf("the knight's value rose by %g, want about 200", moved)
	}
}

func TestRidgeKeepsAFitOfLittleDataSane(t *testing.T) {
	set := testkit.Must(NewSet(eval.Material(), Selection{Terms: []string{"material", "pawns", "threats"}}, 0))
	for i, p := range randomPositions(300) {
		testkit.Must(0, set.Add(&p, Label{Result: float64(i / 50 % 2), Group: int64(i / 50)}))
	}
	largestChange := func(options Options) (largest int) {
		w, _ := fit(t, set, options)
		for i, start := range eval.Material().Values {
			largest = max(largest, w.Values[i].MG-start.MG, start.MG-w.Values[i].MG)
		}
		return largest
	}
	if held, free := largestChange(Options{Ridge: DefaultRidge}), largestChange(Options{}); held > 100 || free < 1000 {
		t.Errorf("weights moved by up to %d with the ridge, and %d without", held, free)
	}
	if w, _ := fit(t, set, Options{Ridge: 1e8, Prior: randomWeights("material")}); w.Hash() != randomWeights("material").Hash() {
		t.Errorf("a strong pull did not reach the prior: %v", w.Values[:5])
	}
}

func TestQuietPositions(t *testing.T) {
	g := data.Game{Start: board.Start(), Opening: 1, Result: board.BlackWins}
	p := g.Start
	for i, text := range strings.Fields("e4 d5 exd5 e6 Bb5+ c6 Nf3") {
		m := testkit.Must(p.ParseMove(text))
		g.Moves, g.Scores, p = append(g.Moves, m), append(g.Scores, eval.Score(i)), p.Play(m)
	}
	g.Scores[6] = eval.NoScore
	var got []Label
	for _, label := range QuietPositions(&g, 9) {
		got = append(got, label)
	}
	scored := func(score float64) Label { return Label{Score: score, HasScore: true, Group: 9} }
	if want := []Label{scored(1), scored(3), scored(4), {Group: 9}}; !slices.Equal(got, want) {
		t.Errorf("the labels are %v, want %v", got, want)
	}
	set := testkit.Must(NewSet(eval.Zero(), Selection{}, 1))
	forfeited, unfinished := g, g
	forfeited.Ending, unfinished.Result = data.TimeForfeit, board.Unfinished
	if got := []int{set.AddGame(&g, 0), set.AddGame(&forfeited, 1), set.AddGame(&unfinished, 2)}; !slices.Equal(got, []int{4, 0, 0}) {
		t.Errorf("the games gave %v positions", got)
	}
}

func TestFitRefusals(t *testing.T) {
	set, start := testkit.Must(NewSet(eval.Zero(), Selection{}, 1)), board.Start()
	wantError := func(want string, err error) {
		t.Helper()
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	fitError := func(ctx context.Context, options Options) error {
		_, _, err := set.Fit(ctx, options)
		return err
	}
	wantError("no positions", fitError(t.Context(), Options{}))
	wantError("result is 2", set.Add(&start, Label{Result: 2}))
	wantError("neither", set.Add(&start, Label{Result: math.NaN()}))
	testkit.Must(0, set.Add(&start, Label{}))
	wantError("every position is held out", fitError(t.Context(), Options{Holdout: 0.99}))
	wantError("blend", fitError(t.Context(), Options{Blend: math.NaN()}))
	_, err := set.BestK(t.Context())
	wantError("no K fits", err)
	_, err = NewSet(eval.Zero(), Selection{Terms: []string{"pins"}, Freeze: []string{"pins"}}, 1)
	wantError("nothing to fit", err)

	ctx, cancel := context.WithCancel(t.Context())
	if err := fitError(ctx, Options{Progress: func(int, float64, float64) { cancel() }}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled fit gave %v", err)
	}
}
