package main

import (
	"bytes"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/pgn"
	"github.com/farsight/farsight/data/positions"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/tuning"
	"github.com/farsight/farsight/tuning/tune"
)

// tuneOK fails the test on an error.
func tuneOK(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// gamesToTune returns random games that the side with more material mostly wins.
func gamesToTune() (games []data.Game) {
	rng, material := rand.New(rand.NewPCG(1, 1)), eval.NewEvaluator(eval.Material())
	for len(games) < 40 {
		g := board.NewGame(board.Start())
		for result := board.Unfinished; result == board.Unfinished && len(g.Moves()) < 80; result, _ = g.Outcome() {
			moves := g.Position().Moves()
			g.Play(moves[rng.IntN(len(moves))])
		}
		if result, _ := g.Outcome(); result == board.Unfinished {
			winner := g.Position().Turn()
			if rng.Float64() > material.Evaluate(g.Position()).Expected(eval.DefaultK) {
				winner = winner.Other()
			}
			games = append(games, data.Game{Start: g.Start(), Moves: g.Moves(), Result: board.WinFor(winner)})
		}
	}
	return games
}

// fileToTune writes the games as PGN, or their quiet positions in a labelled format.
func fileToTune(t *testing.T, format positions.Format) string {
	t.Helper()
	var text bytes.Buffer
	writer, _ := positions.NewWriter(&text, format)
	for _, g := range gamesToTune() {
		if format == "pgn" {
			tuneOK(t, pgn.Write(&text, &g))
			continue
		}
		for p, label := range tuning.QuietPositions(&g, 0) {
			tuneOK(t, writer.Write(positions.Example{Position: *p, Result: label.Result, Score: eval.Score(200*label.Result - 100)}))
		}
		tuneOK(t, writer.Flush())
	}
	return textToTune(t, text.String())
}

func textToTune(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "data")
	tuneOK(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// tunePieces fits a few terms quickly, and returns the report and the weights.
func tunePieces(t *testing.T, args ...string) (tuneResult, *eval.Weights) {
	t.Helper()
	out := filepath.Join(t.TempDir(), "w.json")
	r := runJSON[tuneResult](t, append([]string{"tune", "--from", "material", "--terms", "material,pieces", "--step", "1", "--filter=false", "--out", out}, args...)...)
	w, err := eval.Load(out)
	tuneOK(t, err)
	return r, w
}

func TestTuneGivesTheSameFitInEveryFormat(t *testing.T) {
	var want string
	for _, format := range positions.Formats() {
		if format.IsBinary() {
			continue
		}
		r, w := tunePieces(t, fileToTune(t, format))
		if want == "" {
			want = w.Hash()
		}
		if w.Hash() != want || r.TrainLoss >= r.StartLoss || r.HoldoutLoss == nil || r.Skipped != 0 {
			t.Errorf("%s gave weights %s, want %s: %+v", format, w.Hash(), want, r)
		}
	}
	// Games are grouped otherwise, which matters only to the holdout and the ridge.
	labelled, _ := tunePieces(t, fileToTune(t, positions.Brackets), "--holdout", "0", "--ridge", "0")
	games, _ := tunePieces(t, fileToTune(t, "pgn"), "--holdout", "0", "--ridge", "0")
	if games.TrainLoss != labelled.TrainLoss || games.Games != 40 || games.HoldoutLoss != nil {
		t.Errorf("PGN gave %+v, and its positions %+v", games, labelled)
	}
}

func TestTuneFitsStoredGamesAndRecordsTheFit(t *testing.T) {
	path, file := filepath.Join(t.TempDir(), "games.db"), fileToTune(t, "pgn")
	mustRun(t, "import", file, "--db", path)
	_, fromFile := tunePieces(t, file)
	r, w := tunePieces(t, "--db", path, "--errors", "--ablate")
	if w.Hash() != fromFile.Hash() || len(r.Ablations) != 2 || r.Confusions == nil || r.Estimates[0].Name != "material[pawn]" {
		t.Errorf("the stored games gave %s and the file %s: %+v", w.Hash(), fromFile.Hash(), r)
	}
	db, err := store.Open(t.Context(), path, store.ReadOnly)
	tuneOK(t, err)
	defer db.Close()
	fits, err := db.Fits(t.Context(), 0)
	tuneOK(t, err)
	stored, err := db.Weights(t.Context(), r.WeightsID)
	tuneOK(t, err)
	if len(fits) != 1 || fits[0].TrainLoss != r.TrainLoss || fits[0].Start != stored.Parent || stored.Hash != w.Hash() {
		t.Errorf("the database has %+v and %+v", fits, stored.WeightsInfo)
	}
	if got, want := stored.Errors[0][0], r.Estimates[0].MGError; want <= 0 || math.Abs(got/want-1) > 0.01 {
		t.Errorf("the pawn's standard error is stored as %g, want %g", got, want)
	}
	if last, _ := tunePieces(t, "--db", path, "--last", "7"); last.Games != 7 {
		t.Errorf("--last 7 took %d games", last.Games)
	}
}

func TestTuneKeepsRepeatsUnlessToldAndNeverLosesAResult(t *testing.T) {
	const line = "4k3/8/8/8/8/8/PP6/4K3 w - - 0 1 [1.0]\n"
	file := textToTune(t, line+line+"8/8/8/8/8/8/PP6/4K3 w - - 0 1 [0.5]\n4k3/pp6/8/8/8/8/8/4K3 b - - 0 1 [0.0]\n")
	t.Chdir(t.TempDir())
	all, unique := runJSON[tune.Report](t, "tune", file), runJSON[tune.Report](t, "tune", file, "--unique")
	if all.Positions != 3 || all.Skipped != 1 || unique.Positions != 2 || unique.Repeated != 1 {
		t.Errorf("got %+v, and with --unique %+v", all, unique)
	}
	if names, _ := filepath.Glob("*"); strings.Join(names, " ") != "tuned-2.json tuned.json" || unique.Out != "tuned-2.json" {
		t.Errorf("the folder holds %v", names)
	}
	stdout, stderr, _ := farsight(t, "tune", file, "--out", "-")
	if err := new(eval.Weights).UnmarshalJSON([]byte(stdout)); err != nil || !strings.Contains(stderr, file+":3:") {
		t.Errorf("--out - gave %v and %q", err, stderr)
	}
	mustFail(t, exitFailed, "at least 20 games", "tune", file, "--errors", "--out", "kept.json")
	mustRun(t, "tune", file, "--from", "kept.json", "--step", "1")
}

func TestTuneRefusals(t *testing.T) {
	book, trace := fileToTune(t, positions.Brackets), textToTune(t, "farsight-trace 1\nterm a\n1 0 a:1\n")
	t.Chdir(t.TempDir())
	mustFail(t, exitUsage, "choose from material, psqt", "tune", book, "--terms", "pst")
	mustFail(t, exitUsage, "holdout is 1", "tune", book, "--holdout", "1")
	mustFail(t, exitUsage, "--k", "tune", book, "--k", "steep")
	mustFail(t, exitUsage, "overwrite", "tune", book, "--out", book)
	mustFail(t, exitUsage, "together", "tune", book, trace)
	mustFail(t, exitUsage, "Farsight's terms", "tune", trace, "--from", "default")
	mustFail(t, exitUsage, "--step moves", "tune", trace, "--step", "0.5")
	mustFail(t, exitFailed, "no K fits", "tune", book, "--from", "zero", "--k", "fit")
	mustFail(t, exitFailed, "differ", "tune", trace, textToTune(t, "farsight-trace 1\nterm b\n"))
	mustFail(t, exitFailed, "no database", "tune")
	if names, _ := filepath.Glob("*"); names != nil {
		t.Errorf("the refusals left %v", names)
	}
}

func TestTuneReachesTheReferenceLoss(t *testing.T) {
	r := runJSON[tune.Report](t, "tune", testkit.Corpus(t, "lichess-test.book"), "--terms", "material,psqt", "--from", "zero",
		"--k", "2.5", "--ridge", "0", "--holdout", "0", "--filter=false", "--out", filepath.Join(t.TempDir(), "w.json"))
	// texel-tuner starts at 0.198289 and ends at 0.082875.
	if r.Positions != 64000 || math.Abs(r.StartLoss-0.198289) > 1e-6 || math.Abs(r.TrainLoss-0.082875) > 1e-5 {
		t.Errorf("got %+v", r)
	}
}

func TestTuneAndExportTheCExample(t *testing.T) {
	gcc, folder := testkit.Program(t, "gcc"), t.TempDir()
	book, err := os.ReadFile(fileToTune(t, positions.Brackets))
	tuneOK(t, err)
	tuneOK(t, os.CopyFS(folder, os.DirFS("../../examples/own-engine")))
	t.Chdir(folder)
	build := func() {
		if text, err := exec.Command(gcc, "-std=c99", "-Wall", "-Wextra", "-Werror", "engine.c", "-o", "engine", "-lm").CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, text)
		}
	}
	engine := func(mode string) string {
		cmd := exec.Command("./engine", mode)
		cmd.Stdin = bytes.NewReader(book)
		text, err := cmd.Output()
		tuneOK(t, err)
		return string(text)
	}
	wantLoss := func(want float64) {
		t.Helper()
		if got, err := strconv.ParseFloat(strings.TrimSpace(engine("loss")), 64); err != nil || math.Abs(got-want) > 1e-7 {
			t.Errorf("the engine's loss is %g (%v), and tune reported %g", got, err, want)
		}
	}
	build()
	trace := textToTune(t, engine("trace"))
	r := runJSON[tune.Report](t, "tune", trace, "--holdout", "0", "--out", "model.json")
	wantLoss(r.StartLoss)
	mustRun(t, "export", "--weights", "model.json", "--target", "c", "--out", "weights.h")
	build()
	wantLoss(r.TrainLoss)
	if again := runJSON[tune.Report](t, "tune", trace, "--holdout", "0", "--from", "model.json"); r.TrainLoss >= r.StartLoss || again.StartLoss != r.TrainLoss {
		t.Errorf("the loss went from %g to %g, and a second fit began at %g", r.StartLoss, r.TrainLoss, again.StartLoss)
	}
}

func TestTuneSaysWhatItCannotUse(t *testing.T) {
	path, db := pgnFile(t, "1. e4 e5 1-0\n1. d4 d5 *\n[Termination \"time forfeit\"]\n1. c4 c5 0-1\n")
	mustFail(t, exitDone, "2 of the 3 games gave no position", "tune", path, "--from", "material", "--terms", "material", "--out", path+".json")
	mustRun(t, "import", "--db", db, path)
	mustFail(t, exitFailed, "a database goes after --db", "tune", db, "--out", path+".json")
}

// tuneResult is what tune prints under --json.
type tuneResult struct {
	tune.Report
	Warnings []string
}

func TestTuneTakesAShareOfEachGameAndFile(t *testing.T) {
	games, book := fileToTune(t, "pgn"), fileToTune(t, positions.Brackets)
	trace := textToTune(t, "farsight-trace 1\nterm a\n"+strings.Repeat("1 0 a:1\n0 0 a:-1\n", 50))
	all, _ := tunePieces(t, book)
	for want, args := range map[int][]string{
		40 * 3:             {games, "--per-game", "3"},
		all.Positions:      {games, "--per-game", "1000"},
		2 * 70:             {games, book, "--per-file", "70"},
		all.Positions + 25: {book, games, "--per-file", "0,25"},
	} {
		if r, _ := tunePieces(t, args...); r.Positions != want {
			t.Errorf("%q took %d positions, want %d", args[1:], r.Positions, want)
		}
	}
	if r := runJSON[tuneResult](t, "tune", trace, trace, "--per-file", "30,5", "--out", trace+".json"); r.Positions != 35 || r.Skipped != 0 {
		t.Errorf("the traces gave %+v", r)
	}
	if balanced, _ := tunePieces(t, book, "--balance", "phase"); balanced.StartLoss == all.StartLoss || balanced.Positions != all.Positions {
		t.Errorf("--balance gave %+v", balanced)
	}
	t.Chdir(t.TempDir())
	mustFail(t, exitUsage, "--per-game needs games", "tune", book, "--per-game", "3")
	mustFail(t, exitUsage, "2 numbers for 1 file", "tune", book, "--per-file", "1,2")
	mustFail(t, exitUsage, "want phase", "tune", book, "--balance", "result")
}
