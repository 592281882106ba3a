package main

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/sys/atomicfile"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/tuning"
)

// labelledBy writes the quiet positions of random games, with a
// score that is some weights' own times a factor.
func labelledBy(t *testing.T, weights *eval.Weights, factor float64) string {
	text, evaluator := "fen,cp\n", eval.NewEvaluator(weights)
	for _, g := range gamesToTune() {
		for p := range tuning.QuietPositions(&g, 0) {
			text += fmt.Sprintf("%s,%.0f\n", p.FEN(), factor*float64(evaluator.Evaluate(p).ForWhite(p.Turn())))
		}
	}
	return textToTune(t, text)
}

func tuneTo(t *testing.T, args ...string) (tuneResult, *eval.Weights) {
	t.Helper()
	out := filepath.Join(t.TempDir(), "w.json")
	return runJSON[tuneResult](t, append([]string{"tune", "--out", out}, args...)...), testkit.Must(eval.Load(out))
}

func TestAFitKeepsTheScaleOfTrainedWeights(t *testing.T) {
	start := eval.Default()
	args := []string{labelledBy(t, start, 1.5), "--pov", "white", "--terms", "material", "--step", "1"}
	r, kept := tuneTo(t, args...)
	if math.Abs(r.K-1.5*start.K) > 0.02 || kept.K != start.K || math.Abs(float64(kept.Term("material")[1].MG-start.Term("material")[1].MG)) > 3 {
		t.Errorf("K is %v in the fit and %v in the file, and the pieces are %v", r.K, kept.K, kept.Term("material"))
	}
	if _, grown := tuneTo(t, append(args, "--k", "2.5")...); grown.Term("material")[1].MG < start.Term("material")[1].MG*9/8 {
		t.Errorf("with --k the pieces are %v", grown.Term("material"))
	}
}

func TestOnlyAFitThatMustBeatOrHoldWeightsStartsFromTheDefaultOnes(t *testing.T) {
	truth := eval.Material()
	truth.Term("bishop_pair")[0] = eval.Weight{MG: 90, EG: 90}
	data := []string{labelledBy(t, truth, 1), "--pov", "white", "--filter=false"}
	r, plain := tuneTo(t, data...)
	if r.From != "material" || r.TrainLoss > r.StartLoss/2 || r.Step != 1 || r.Proof != nil || plain.Term("bishop_pair")[0].MG <= 0 ||
		plain.Provenance.Parent != eval.Material().Hash() || !strings.Contains(r.Next, "farsight improve") {
		t.Errorf("%+v, with a bishop pair of %v", r, plain.Term("bishop_pair"))
	}
	changed := 0
	for i, w := range eval.Material().Values {
		changed += len(slices.DeleteFunc([]int{w.MG - plain.Values[i].MG, w.EG - plain.Values[i].EG}, func(d int) bool { return d == 0 }))
	}
	if r.Changed != changed || !strings.Contains(r.Result, fmt.Sprint(changed, " values changed")) {
		t.Errorf("%d values changed, and the report has %d: %s", changed, r.Changed, r.Result)
	}
	// Neither --k nor --ridge takes the choice of the step from the games.
	r, _ = tuneTo(t, append(data, "--terms", "bishop_pair", "--k", "2.5", "--ridge", "2", "--prove-time", "1ns", "--prove-nodes", "1", "--seed", "1")...)
	if r.From != "default" || r.Proof == nil || len(r.Proof.Trials) == 0 {
		t.Errorf("%+v", r)
	}
	mustFail(t, exitUsage, "--seed goes with --prove", append([]string{"tune", "--from", "default", "--step", "1", "--seed", "1"}, data...)...)
}

func TestATrainedStartLeavesTempoToPlayAndTakesTheGivenStep(t *testing.T) {
	start, truth := eval.Material(), eval.Material()
	start.Term("tempo")[0], start.Term("bishop_pair")[0] = eval.Weight{MG: 10, EG: 10}, eval.Weight{MG: 10, EG: 10}
	truth.Term("tempo")[0], truth.Term("bishop_pair")[0] = eval.Weight{MG: 60, EG: 60}, eval.Weight{MG: 90, EG: 90}
	start.Provenance.Positions = 9000
	from := filepath.Join(t.TempDir(), "from.json")
	mustWork(t, atomicfile.Write(from, start.Write))
	data := []string{labelledBy(t, truth, 1), "--pov", "white", "--from", from}
	r, half := tuneTo(t, append(data, "--step", "0.5", "--freeze", "psqt")...)
	if half.Provenance.Positions != r.Positions+9000 || !slices.Equal(r.Held, []string{"tempo"}) || half.Term("tempo")[0] != start.Term("tempo")[0] || r.Proof != nil {
		t.Errorf("%+v, with a tempo of %v", r, half.Term("tempo"))
	}
	few := append(data, "--terms", "tempo,bishop_pair", "--step")
	_, part := tuneTo(t, append(few, "0.25")...)
	_, whole := tuneTo(t, append(few, "1")...)
	if tempo := whole.Term("tempo")[0].MG; tempo < 40 || part.Hash() != start.Toward(whole, 0.25).Hash() {
		t.Errorf("tempo is %v part of the way, and %v at its end", part.Term("tempo"), whole.Term("tempo"))
	}
	if r, _ := tuneTo(t, append(few, "0.001")...); r.Changed != 0 || !strings.HasPrefix(r.Result, "no fit: a copy of") {
		t.Errorf("a copy of the start is reported as %q", r.Result)
	}
}

func TestAFitThatShowsItselfWrongIsNotWritten(t *testing.T) {
	upsideDown := eval.Material()
	upsideDown.Term("material")[0] = eval.Weight{MG: -200, EG: 400}
	// The side that is a pawn up wins, but the count is the mover's.
	trace := "farsight-trace 1\nterm pawn\nstart pawn 100\n" + strings.Repeat("1 0 pawn:1\n1 0 pawn:-1\n0 0 pawn:-1\n0 0 pawn:1\n", 100)
	out := filepath.Join(t.TempDir(), "w.json")
	for phrase, args := range map[string][]string{
		"negative or out of order":           {labelledBy(t, upsideDown, 1), "--pov", "white", "--from", "material", "--terms", "material"},
		"raised the held-out loss":           {fileToTune(t, "pgn"), "--from", "material", "--terms", "material,mobility,pawns", "--holdout", "0.2"},
		"predicts no better than a constant": {textToTune(t, trace)},
	} {
		mustFail(t, exitFailed, phrase, append([]string{"tune", "--ridge", "0", "--out", out}, args...)...)
		wantFolder(t, filepath.Dir(out))
	}
}

func TestTuneWarnsOfWhatSpeaksAgainstAFit(t *testing.T) {
	upsideDown := eval.Material()
	upsideDown.Term("material")[0] = eval.Weight{MG: -200, EG: 400}
	out := filepath.Join(t.TempDir(), "w.json")
	for phrase, args := range map[string][]string{
		"Warning: a piece value is negative in the middlegame": {labelledBy(t, upsideDown, 1), "--pov", "white", "--terms", "material"},
		"out of order in the endgame":                          {labelledBy(t, upsideDown, 1), "--pov", "white", "--terms", "material"},
		"Warning: the held-out loss got worse":                 {fileToTune(t, "pgn"), "--terms", "material,mobility,pawns", "--holdout", "0.2"},
		"Warning: too little data":                             {fileToTune(t, "pgn"), "--terms", "mobility"},
	} {
		stdout, stderr, _ := farsight(t, append([]string{"tune", "--from", "material", "--ridge", "0", "--step", "1", "--out", out, "--json"}, args...)...)
		if !strings.Contains(stderr, phrase) || !strings.Contains(stdout, strings.TrimPrefix(phrase, "Warning: ")) || !strings.Contains(stderr, "unproved") {
			t.Errorf("want %q in %s and %s", phrase, stderr, stdout)
		}
	}
	if r, _ := tuneTo(t, labelledBy(t, eval.Material(), 1.2), "--pov", "white", "--from", "material", "--terms", "material"); r.Warnings == nil || len(r.Warnings) > 0 {
		t.Errorf("a sound fit has the warnings %#v", r.Warnings)
	}
}

func TestProveKeepsAGainAndElseTheStart(t *testing.T) {
	// With no time, each match has its fewest games.
	prove := []string{"--pov", "white", "--terms", "material", "--prove", "--prove-time", "1ns", "--prove-nodes", "20", "--seed", "2"}
	r, weights := tuneTo(t, append(prove, labelledBy(t, eval.Material(), 1), "--from", "zero")...)
	if p := r.Proof; !p.Kept || p.Elo < 200 || p.Games != 20 || len(p.Trials) != 1 || weights.Term("material")[4].MG < 500 {
		t.Errorf("%+v, %v", p, weights.Term("material"))
	}
	r, weights = tuneTo(t, append(prove, labelledBy(t, eval.Material(), -4), "--from", "material", "--ridge", "0")...)
	if p := r.Proof; p.Kept || p.Elo > -200 || len(p.Trials) != 3 || weights.Hash() != eval.Material().Hash() || r.TrainLoss != r.StartLoss ||
		r.Changed != 0 || !strings.HasPrefix(r.Result, "no fit") {
		t.Errorf("%+v, %+v, %v", r, p, weights.Term("material"))
	}
	mustFail(t, exitUsage, "--prove-time goes with --prove", "tune", "--prove-time", "1s")
}

func TestAMethodForGamesKeepsTheResultsOfLabelledPositions(t *testing.T) {
	file := fileToTune(t, "epd")
	_, plain := tunePieces(t, file)
	_, horizon := tunePieces(t, file, "--method", "horizon")
	_, scores := tunePieces(t, file, "--method", "horizon", "--blend", "1")
	if horizon.Hash() != plain.Hash() || scores.Hash() == plain.Hash() {
		t.Errorf("plain %s, horizon %s, scores alone %s", plain.Hash(), horizon.Hash(), scores.Hash())
	}
}

func TestAFittedKServesTheLabelsTooAndErrorsAreStoredAgain(t *testing.T) {
	db := filepath.Join(t.TempDir(), "t.db")
	mustRun(t, "selfplay", "--db", db, "--games", "30", "--depth", "1", "--seed", "1")
	r, fitted := tunePieces(t, "--db", db, "--method", "horizon", "--k", "fit")
	again, given := tunePieces(t, "--db", db, "--method", "horizon", "--k", fmt.Sprint(r.K), "--errors")
	if r.K == eval.DefaultK || fitted.Hash() != given.Hash() {
		t.Errorf("with K fitted as %v the weights are %s, and with it given %s", r.K, fitted.Hash(), given.Hash())
	}
	_, plain := tunePieces(t, "--db", db, "--from", "default", "--step", "1")
	for method, same := range map[string]bool{"horizon": true, "texel": false} {
		if _, chosen := tunePieces(t, "--db", db, "--from", "default", "--step", "1", "--method", method); (chosen.Hash() == plain.Hash()) != same {
			t.Errorf("trained weights get the method %s by default: %v", method, !same)
		}
	}
	if shown := mustRun(t, "weights", "show", fmt.Sprint(again.WeightsID), "--db", db, "--terms", "material"); !strings.Contains(shown, "±") {
		t.Errorf("weights %d, first stored as %d, have no errors:\n%s", again.WeightsID, r.WeightsID, shown)
	}
}

func TestKIsFittedToGamesFromAPipe(t *testing.T) {
	db, games := filepath.Join(t.TempDir(), "t.db"), filepath.Join(t.TempDir(), "games.pgn")
	mustRun(t, "selfplay", "--db", db, "--games", "30", "--depth", "1", "--seed", "1")
	mustRun(t, "dump", "--db", db, "--out", games)
	text := readPage(t, games)
	pipe, feed, err := os.Pipe()
	mustWork(t, err)
	defer pipe.Close()
	path := fmt.Sprint("/dev/fd/", pipe.Fd())
	if _, err := os.Stat(path); err != nil {
		t.Skip("pipes have no paths here")
	}
	go func() {
		defer feed.Close()
		fmt.Fprint(feed, text)
	}()
	mustFail(t, exitUsage, "only one pipe", "tune", "-", path, "--method", "horizon", "--k", "fit")
	_, piped := tunePieces(t, path, "--method", "horizon", "--k", "fit")
	if _, saved := tunePieces(t, games, "--method", "horizon", "--k", "fit"); piped.Hash() != saved.Hash() {
		t.Errorf("the pipe gives %s, and the file %s", piped.Hash(), saved.Hash())
	}
}

func TestAProofOutlastsItsBook(t *testing.T) {
	book := filepath.Join(t.TempDir(), "book.epd")
	mustWork(t, os.WriteFile(book, []byte("4k3/pppp4/8/8/8/8/PPPP4/4K3 w - -\n"), 0o600))
	r, _ := tunePieces(t, fileToTune(t, "epd"), "--prove", "--prove-time", "1ns", "--prove-nodes", "1", "--openings", book)
	if r.Proof.Games != 20 {
		t.Errorf("the proof is %+v", r.Proof)
	}
}
