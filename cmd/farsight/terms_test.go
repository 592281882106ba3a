package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/tuning/terms"
)

func TestVersion2WeightsAndTheirTermsFileOpen(t *testing.T) {
	w := testkit.Must(eval.Load("testdata/v2/weights.json"))
	if !reflect.DeepEqual(w.Formulas(), testkit.Must(eval.LoadFormulas("testdata/v2/terms.toml"))) {
		t.Errorf("the formulas are %+v", w.Formulas())
	}
	// White has the move, the rook and a knight with eight moves; Black's knight has two.
	if got := eval.Explain(w, new(testkit.Must(parsePosition([]string{"n3k3/4p3/8/8/3N4/8/8/4R2K w - -"})))).Score; got != 1000+100+30-1 {
		t.Errorf("the score is %d", got)
	}
}

const threeTerms = `
[[term]]
name = "facing"
count = "our.rooks & files(their.king)"
[[term]]
name = "idle"
count = "our.knights & ranks(their.king)"
[[term]]
name = "unborn"
count = "our.pawns & rank1"
`

// plantedData writes mine.toml, and positions whose labels follow the default weights and one of its terms.
func plantedData(t *testing.T) {
	t.Chdir(t.TempDir())
	mustWork(t, os.WriteFile("mine.toml", []byte(threeTerms), 0o600))
	truth := testkit.Must(eval.Default().With(testkit.Must(eval.LoadFormulas("mine.toml"))...))
	truth.Term("facing")[0] = eval.Weight{MG: 50, EG: 50}
	var text strings.Builder
	evaluator, random := eval.NewEvaluator(truth), rand.New(rand.NewPCG(1, 2))
	for _, p := range testkit.Played(50) {
		score := evaluator.Evaluate(&p).ForWhite(p.Turn()) + eval.Score(20*random.NormFloat64())
		fmt.Fprintf(&text, "%s [%.4f]\n", p.FEN(), score.Expected(eval.DefaultK))
	}
	mustWork(t, os.WriteFile("data.book", []byte(text.String()), 0o600))
}

func TestTuneWithGivesATermsWeightErrorAndGain(t *testing.T) {
	plantedData(t)
	r := runJSON[tuneResult](t, "tune", "data.book", "--pov", "white", "--with", "mine.toml", "--step", "1", "--filter=false", "--holdout", "0.3", "--db", "fits.db", "--errors", "--out", "new.json")
	facing, idle := r.Terms[0], r.Terms[1]
	if e := facing.Weights[0]; math.Abs(float64(e.MG-50)) > 4*e.MGError+1 || e.MGError > 6 || *facing.Gain < 2**facing.GainError {
		t.Errorf("%+v, with a gain of %g ± %g", e, *facing.Gain, *facing.GainError)
	}
	if e := idle.Weights[0]; math.Abs(float64(e.MG)) > 4*e.MGError+1 || *idle.Gain > *facing.Gain/20 || !strings.Contains(fmt.Sprint(r.Warnings), "unborn never differs") {
		t.Errorf("%+v, with a gain of %g; %q", e, *idle.Gain, r.Warnings)
	}
	// The file is all that any command needs, and so is the database.
	compared := mustRun(t, "weights", "compare", "default", fmt.Sprint(r.WeightsID), "--db", "fits.db")
	if !regexp.MustCompile(`\nfacing +mg +0 +\d\d`).MatchString(compared) || strings.Contains(compared, "psqt[") {
		t.Error(compared)
	}
	for _, args := range [][]string{
		{"eval", "4k3/4p3/8/8/8/8/8/4RK2 w - -", "--weights", "new.json"}, {"weights", "show", "new.json"}, {"export", "--weights", "new.json", "--target", "c"},
	} {
		if got := mustRun(t, args...); !strings.Contains(got, "facing ") && !strings.Contains(got, "facing[") {
			t.Errorf("%q does not show the term", args)
		}
	}
	mustRun(t, "train", "--from", "new.json", "--with", "mine.toml", "--generations", "1", "--games", "4", "--nodes", "1", "--seed", "1", "--out", "trained.json")
	if w := testkit.Must(eval.Load("trained.json")); len(w.Formulas()) != 3 || w.Term("facing")[0].MG < 40 {
		t.Errorf("trained: %v", w.Values[eval.Size():])
	}
}

func TestTermsCheckSaysWhatATermRepeats(t *testing.T) {
	plantedData(t)
	more := "[[term]]\nname = 'alone'\ncount = 'our.pawns &^ beside(files(our.pawns))'\n[[term]]\nname = 'again'\ncount = 'files(our.king) & their.rooks'"
	more += "\n[[term]]\nname = 'novel'\ncount = 'our.knights & files(their.bishops)'"
	mustWork(t, os.WriteFile("mine.toml", []byte(threeTerms+more), 0o600))
	r := runJSON[terms.Checked](t, "terms", "check", "mine.toml", "data.book", "--pov", "white", "--fen", "4k2r/4p2p/8/8/8/8/4R3/4R2K b - -")
	var repeats []string
	for _, term := range r.Terms {
		repeats = append(repeats, term.Repeats)
	}
	if got := strings.Join(repeats, ","); got != "from_enemy_king,from_enemy_king,,isolated,facing," || r.Terms[2].Occurs != 0 || r.Terms[0].Occurs < r.Terms[0].Differs || r.Counts["facing"] != [2]int{2, 1} {
		t.Errorf("%s; %+v", got, r)
	}
	mustWork(t, os.WriteFile("mine.toml", []byte(strings.Replace(threeTerms, "their.king", "thier.king", 1)), 0o600))
	for _, command := range []string{"terms check", "terms emit", "tune data.book --with", "train --with", "terms suggest --with"} {
		mustFail(t, exitFailed, "mine.toml:4:28: count: nothing is called thier.king; did you mean their.king?", append(strings.Fields(command), "mine.toml")...)
	}
}
