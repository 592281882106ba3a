package main

import (
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/testkit"
)

// madeUpTraining returns a database with seven games, one generation and one
// match. Weights 1 are material, and 2 differ in a knight and in a pawn on e7.
func madeUpTraining(t *testing.T) string {
	ctx, path := t.Context(), filepath.Join(t.TempDir(), "made up.db")
	db, err := store.Open(ctx, path, store.Create)
	if err != nil {
		t.Fatal(err)
	}
	run, runErr := db.AddRun(ctx, store.TrainRun, math.MaxUint64, nil)
	writer := db.NewWriter()
	for i, result := range []board.Result{1, 1, 1, 2, 2, 3, 0} {
		g := data.Game{Start: board.Start(), Result: result}
		g.Moves = g.Start.Moves()[:1]
		writer.Add(&store.Game{Game: g, Run: run.ID, Index: i})
	}
	const knight, pawnOnE7 = 1, 5 + 52
	child := store.Weights{WeightsInfo: store.WeightsInfo{Name: "child", Parent: 1}, Weights: eval.Material(), Errors: make([][2]float64, eval.Size())}
	child.Weights.Values[knight].MG, child.Weights.Values[pawnOnE7].EG = 330, -77
	child.Errors[knight] = [2]float64{4, math.NaN()}
	_, parentErr := db.SaveWeights(ctx, store.Weights{WeightsInfo: store.WeightsInfo{Name: "material"}, Weights: eval.Material()})
	_, childErr := db.SaveWeights(ctx, child)
	_, matchErr := db.SaveMatch(ctx, store.Match{A: "new.json", B: "old.json", Limit: "9 nodes", Wins: 4, Elo: math.Inf(1)})
	generation := store.Generation{Run: run.ID, Number: 1, Games: 7, Positions: 5, TrainLoss: 0.125, HoldoutLoss: math.NaN(), Elo: 41, EloError: 12, Weights: 2}
	if err := errors.Join(runErr, parentErr, childErr, matchErr, db.SaveGeneration(ctx, generation, nil), writer.Close(), db.Close()); err != nil {
		t.Fatal(err)
	}
	return path
}

// wantPhrases looks for phrases in a text, however wide its gaps are.
func wantPhrases(t *testing.T, text string, phrases ...string) {
	t.Helper()
	testkit.Shows(t, func(w io.Writer) { io.WriteString(w, text) }, phrases...)
}

func TestStatus(t *testing.T) {
	path := madeUpTraining(t)
	wantPhrases(t, mustRun(t, "status", "--db", path),
		"games 7, plies 7, weights 2, fits 0, matches 1", "White won 3, drew 2 and lost 1; 1 without a result",
		"7 unfinished 18446744073709551615", "1 7 5 0.12500 - +41 ± 12 no 2", "new.json old.json 9 nodes 4 0 0 -")
	got := runJSON[struct {
		Games, Draws int
		Runs         []struct {
			Seed        string
			Generations []map[string]any
		}
	}](t, "status", "--db", path)
	if run := got.Runs[0]; got.Games != 7 || got.Draws != 2 || run.Seed != "18446744073709551615" ||
		run.Generations[0]["elo"] != 41.0 || run.Generations[0]["weights_id"] != 2.0 || run.Generations[0]["holdout_loss"] != nil {
		t.Errorf("got %+v", got)
	}
}

func TestStatusMakesNoDatabase(t *testing.T) {
	t.Chdir(t.TempDir())
	mustFail(t, exitFailed, "farsight.db: no database here yet; 'farsight train'", "status")
	if files, _ := os.ReadDir("."); len(files) > 0 {
		t.Errorf("status left %v", files)
	}
}
