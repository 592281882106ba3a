package eval_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/testkit"
)

func parse(t testing.TB, fen string) *board.Position {
	t.Helper()
	p, err := board.ParseFEN(fen)
	if err != nil {
		t.Fatal(err)
	}
	return &p
}

// randomWeights leaves no weight at zero, so that every term shows.
func randomWeights() *eval.Weights {
	random, w := rand.New(rand.NewPCG(2, 2)), eval.Material()
	for _, term := range eval.Terms() {
		for i := term.Offset; i < term.Offset+term.Size; i++ {
			w.Values[i].EG += 2*random.IntN(30) - 25
			if term.Kind != eval.Scale {
				w.Values[i].MG += 2*random.IntN(30) - 25
			}
		}
	}
	return w
}

func TestFlippedPositionScoresTheOpposite(t *testing.T) {
	e := eval.NewEvaluator(randomWeights())
	for _, p := range testkit.Played(60) {
		// Scores are the mover's, so the same score is the opposite for White.
		if flipped := p.Flip(); e.Evaluate(&p) != e.Evaluate(&flipped) {
			t.Fatalf("%s: %d, flipped %d", p.FEN(), e.Evaluate(&p), e.Evaluate(&flipped))
		}
	}
}

// model is the formula of the package comment, in floating point.
func model(w *eval.Weights, trace *eval.Trace) float64 {
	sum := func(counts []eval.Count) (mg, eg float64) {
		for _, c := range counts {
			mg, eg = mg+float64(c.N*w.Values[c.Index].MG), eg+float64(c.N*w.Values[c.Index].EG)
		}
		return mg, eg
	}
	mg, eg := sum(trace.Linear)
	for side, sign := range []float64{1, -1} {
		dangerMG, dangerEG := sum(trace.Danger[side])
		mg, eg = mg+sign*math.Pow(max(dangerMG, 0), 2)/256, eg+sign*max(dangerEG, 0)/16
	}
	_, stretch := sum(trace.Scale[board.Black])
	if eg > 0 {
		_, stretch = sum(trace.Scale[board.White])
	}
	return (mg*float64(trace.Phase) + eg*min(max(1+stretch/128, 0), 2)*float64(24-trace.Phase)) / 24
}

func TestTraceAndExplanationAgreeWithTheCachedScore(t *testing.T) {
	w := randomWeights()
	cached, tracer := eval.NewEvaluator(w), eval.NewEvaluator(eval.Zero())
	var trace eval.Trace
	for i, p := range testkit.Played(40) {
		score := int(cached.Evaluate(&p)) * p.Turn().Sign()
		tracer.Trace(&p, &trace)
		if want := model(w, &trace); math.Abs(want-float64(score)) > 3 {
			t.Fatalf("%s: %d, but its trace gives %.1f", p.FEN(), score, want)
		}
		if i%10 != 0 {
			continue
		}
		explanation, sum := cached.Explain(&p), 0
		for _, part := range explanation.Parts {
			sum += part.Centipawns
		}
		rounding := explanation.Parts[len(explanation.Parts)-1].Centipawns
		if sum != score || int(explanation.Score) != score || max(rounding, -rounding) > len(explanation.Parts)/2 {
			t.Fatalf("%s scores %d: %+v", p.FEN(), score, explanation)
		}
	}
}

func TestMaterialCountsAndNothingElse(t *testing.T) {
	e := eval.NewEvaluator(eval.Material())
	for _, p := range testkit.Played(5) {
		want := 0
		for k, value := range map[board.Kind]int{board.Pawn: 100, board.Knight: 300, board.Bishop: 300, board.Rook: 500, board.Queen: 900} {
			want += value * (p.Pieces(p.Turn(), k).Count() - p.Pieces(p.Turn().Other(), k).Count())
		}
		if got := e.Evaluate(&p); int(got) != want {
			t.Fatalf("%s: %d, want %d", p.FEN(), got, want)
		}
	}
}

func TestExtremeWeightsNeitherOverflowNorLookLikeMate(t *testing.T) {
	w := eval.Zero()
	for i := range w.Values {
		w.Values[i] = eval.Weight{MG: math.MaxInt32, EG: math.MaxInt32}
	}
	p := parse(t, "QQQQQQQQ/QQQQQQQ1/8/8/8/8/pp6/kb2K3 b - -")
	if got := eval.NewEvaluator(w).Evaluate(p); got >= 0 || got.IsMate() {
		t.Errorf("fifteen queens down scores %d", got)
	}
}

// counts returns the trace by label: net for White if linear, and else for the side given.
func counts(p *board.Position, side board.Color) map[string]int {
	var trace eval.Trace
	eval.NewEvaluator(eval.Zero()).Trace(p, &trace)
	found := map[string]int{}
	for _, term := range eval.Terms() {
		for _, c := range slices.Concat(trace.Linear, trace.Danger[side], trace.Scale[side]) {
			if i := c.Index - term.Offset; i >= 0 && i < term.Size {
				found[term.Label(i)] = c.N
			}
		}
	}
	return found
}

func TestTermGivesEachWeightOnceAndSharesIt(t *testing.T) {
	w := eval.Zero()
	for _, term := range eval.Terms() {
		weights := w.Term(term.Name)
		for i := range weights {
			weights[i].MG += 1 + term.Offset + i
		}
		_ = append(weights, eval.Weight{EG: 1}) // must not reach the next term
	}
	for i, weight := range w.Values {
		if weight != (eval.Weight{MG: 1 + i}) {
			t.Fatalf("weight %d is %v", i, weight)
		}
	}
	if got := w.Term("pawns"); got != nil {
		t.Errorf("a group's name gives %v", got)
	}
}

func TestPhaseCountsThePiecesOfTheFEN(t *testing.T) {
	for _, p := range append(testkit.Played(5), *parse(t, "QQQQQQQQ/8/8/8/8/8/pp6/kb2K3 b - -")) {
		men, want := strings.ToLower(strings.Fields(p.FEN())[0]), 0
		for letter, worth := range map[string]int{"n": 1, "b": 1, "r": 2, "q": 4} {
			want += worth * strings.Count(men, letter)
		}
		if got := eval.Phase(&p); got != min(want, 24) {
			t.Fatalf("%s: phase %d, with pieces that count %d", p.FEN(), got, want)
		}
	}
}

func TestForWhiteTurnsOnlyBlacksScores(t *testing.T) {
	for score, turned := range map[eval.Score]eval.Score{0: 0, 31: -31, 3 - eval.Mate: eval.Mate - 3, eval.NoScore: eval.NoScore} {
		if score.ForWhite(board.White) != score || score.ForWhite(board.Black) != turned || turned.ForWhite(board.Black) != score {
			t.Errorf("%v is %v if White moves, and %v if Black does", score, score.ForWhite(board.White), score.ForWhite(board.Black))
		}
	}
}

func BenchmarkEvaluate(b *testing.B) {
	positions, e := testkit.Played(20), eval.NewEvaluator(eval.Default())
	for i := 0; b.Loop(); i++ {
		e.Evaluate(&positions[i%len(positions)])
	}
}

func BenchmarkTrace(b *testing.B) {
	positions, e := testkit.Played(20), eval.NewEvaluator(eval.Default())
	var trace eval.Trace
	for i := 0; b.Loop(); i++ {
		e.Trace(&positions[i%len(positions)], &trace)
	}
}
