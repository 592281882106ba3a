package main

import (
	"fmt"
	"math"
	"path/filepath"
	"testing"

	"github.com/farsight/farsight/eval"
)

func TestWeightsList(t *testing.T) {
	path := madeUpTraining(t)
	wantPhrases(t, mustRun(t, "weights", "list", "--db", path), "1 material "+eval.Material().Hash()+" - - 0", "2 child")
	t.Chdir(t.TempDir())
	if list := runJSON[struct{ Weights []struct{ Name string } }](t, "weights", "list"); fmt.Sprint(list.Weights) != "[{default} {material} {zero}]" {
		t.Errorf("without a database the list is %v", list.Weights)
	}
	mustFail(t, exitFailed, "no database", "weights", "list", "--db", "misspelt.db")
}

func TestWeightsShow(t *testing.T) {
	path, file := madeUpTraining(t), filepath.Join(t.TempDir(), "out.json")
	wantPhrases(t, mustRun(t, "weights", "show", "2", "--db", path, "--out", file),
		"child (id 2", "piece pawn knight bishop rook queen mg 100±0 330±4 300±0", "eg 100±0 300 300±0", "7 0 0 0 0 -77 0 0 0 6")
	sheet := runJSON[struct{ Terms []struct{ MG []int } }](t, "weights", "show", file, "--terms", "material")
	if fmt.Sprint(sheet.Terms) != "[{[100 330 300 500 900]}]" {
		t.Errorf("the file holds %v", sheet.Terms)
	}
	mustFail(t, exitFailed, "weights 3: not in the database", "weights", "show", "3", "--db", path)
	mustFail(t, exitFailed, "defualt", "weights", "show", "defualt")
	mustFail(t, exitUsage, "the groups are material, psqt", "weights", "show", "--terms", "pin")
}

func TestWeightsShowPrintsEveryValue(t *testing.T) {
	const first = 1000
	w, file := eval.Zero(), filepath.Join(t.TempDir(), "all.json")
	var want []string
	for i := range w.Values {
		w.Values[i].EG = first + i
		want = append(want, fmt.Sprint(" ", first+i))
	}
	if err := writeOutput(nil, file, w.Write); err != nil {
		t.Fatal(err)
	}
	wantPhrases(t, mustRun(t, "weights", "show", file), want...)
}

func TestWeightsCompare(t *testing.T) {
	path := madeUpTraining(t)
	wantPhrases(t, mustRun(t, "weights", "compare", "material", "2", "--db", path),
		"psqt[pawn,e7] eg 0 -77 -77 material[knight] mg 300 330 +30")
	wantPhrases(t, mustRun(t, "weights", "compare", "1", "material", "--db", path, "--terms", "material"), "0 of 10 values differ")
	got := runJSON[struct {
		Changed int
		Groups  []struct{ RMS float64 }
		Largest []any
	}](t, "weights", "compare", "1", "2", "--db", path, "--top", "1")
	if got.Changed != 2 || len(got.Largest) != 1 || got.Groups[0].RMS != math.Sqrt(30*30/10) {
		t.Errorf("got %+v", got)
	}
}

func TestAStoredIDNamesWeightsEverywhere(t *testing.T) {
	const knightUp = "4k3/8/8/8/8/8/8/1N2K2R w - -"
	path := madeUpTraining(t)
	t.Chdir(t.TempDir())
	mustRun(t, "weights", "show", "2", "--db", path, "--out", "saved.json")
	score := func(args ...string) any { return runJSON[map[string]any](t, args...)["score"] }
	for _, command := range [][]string{{"eval", knightUp}, {"search", knightUp, "--depth", "1"}} {
		byID := score(append(command, "--weights", "2", "--db", path)...)
		if byFile := score(append(command, "--weights", "saved.json")...); byID != byFile || byID == score(append(command, "--weights", "material")...) {
			t.Errorf("%s: %v by id, %v by file", command[0], byID, byFile)
		}
	}
	wantPhrases(t, mustRun(t, "export", "--weights", "2", "--db", path, "--target", "c"), "330,")
	mustRun(t, "lab", "--weights", "2", "--db", path, "--fen", knightUp, "--depth", "1", "--rungs", "minimax", "--time", "0s")
	mustRun(t, "uci", "--weights", "2", "--db", path)
	mustFail(t, exitUsage, `"2,depth=x"`, "search", knightUp, "--weights", "2,depth=x", "--db", path)
	mustFail(t, exitFailed, "weights 9: not in the database", "tune", "--from", "9", "--db", path)
	mustFail(t, exitFailed, "stored weights 2", "eval", knightUp, "--weights", "2")
	mustRun(t, "export", "--weights", "zero", "--out", "2")
	if got := score("eval", knightUp, "--weights", "2", "--db", path); got != 0.0 {
		t.Errorf("a file called 2 gives %v", got)
	}
}
