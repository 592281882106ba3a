package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/tuning/export"
)

func TestExportRefitsToStoredGames(t *testing.T) {
	db := filepath.Join(t.TempDir(), "games.db")
	args := []string{"export", "--weights", "material", "--target", "tscp", "--refit", "--db", db, "--holdout", "0"}
	mustFail(t, exitFailed, "games.db", args...)
	mustRun(t, "selfplay", "--db", db, "--games", "4", "--nodes", "100", "--seed", "1")
	if l := runJSON[export.Losses](t, args...); l.Positions == 0 || !(l.RefitLoss < l.CutLoss) {
		t.Errorf("got %+v", l)
	}
	mustFail(t, exitUsage, "needs a --target with a profile", "export", "--target", "c", "--refit")
	mustFail(t, exitUsage, "goes with --refit", "export", "--blend", "0")
}

func TestARefitWarns(t *testing.T) {
	dir := t.TempDir()
	profile := exportFile(t, dir, "p.toml", `array = [{name = "v", holds = "material"}]`)
	const knightDown = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/R1BQKBNR w KQkq - 0 1 [%.1f]\n"
	book := exportFile(t, dir, "odd.book", strings.Repeat(fmt.Sprintf(knightDown, 1.0), 20)+fmt.Sprintf(knightDown, 0.0))
	args := []string{"export", "--target", profile, "--refit", book, "--pov", "white", "--ridge", "0", "--holdout", "0"}
	for _, want := range []string{"too little data", "a piece value is negative"} {
		if got := runJSON[struct{ Warnings []string }](t, args...).Warnings; !strings.Contains(strings.Join(got, "\n"), want) {
			t.Errorf("the warnings are %q, want %q", got, want)
		}
		mustFail(t, exitDone, "Warning: "+want, args...)
	}
}

// The losses are those that texel-tuner reports for this model, before and after 5,000 epochs.
func TestExportRefitReachesTheReferenceLoss(t *testing.T) {
	book := testkit.Corpus(t, "lichess-test.book")
	l := runJSON[export.Losses](t, "export", "--weights", "zero", "--target", "pesto", "--refit", book, "--ridge", "0", "--holdout", "0", "--filter=false")
	if math.Abs(l.CutLoss-0.198289) > 2e-6 || math.Abs(l.RefitLoss-0.082875) > 1e-5 {
		t.Errorf("got %+v", l)
	}
}

// Each game is won by the side that a coin chooses, so a free fit can only learn noise.
func TestARefitThatRaisesTheHeldOutLossIsNotWritten(t *testing.T) {
	dir := t.TempDir()
	source := filepath.Join(dir, "t.h")
	mustRun(t, "export", "--weights", "material", "--target", "pesto", "--out", source)
	before := exportedText(t, source)
	rng := rand.New(rand.NewPCG(1, 2))
	var book strings.Builder
	for range 2000 {
		p := board.Start()
		for range 3 {
			moves := p.Moves()
			p = p.Play(moves[rng.IntN(len(moves))])
		}
		fmt.Fprintf(&book, "%s [%d.0]\n", p.FEN(), rng.IntN(2))
	}
	args := []string{"export", "--target", "pesto", "--patch", source, "--pov", "white", "--ridge", "0", "--refit"}
	mustFail(t, exitFailed, "raised the held-out loss", append(args, exportFile(t, dir, "noise.book", book.String()))...)
	line, _, _ := strings.Cut(book.String(), "\n")
	mustFail(t, exitFailed, "too few to hold any out", append(args, exportFile(t, dir, "one.book", line))...)
	if files, _ := filepath.Glob(source + "*"); len(files) != 1 || exportedText(t, source) != before {
		t.Errorf("%v were written", files)
	}
}
