package main

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"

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
	l := runJSON[export.Losses](t, "export", "--weights", "zero", "--target", "pesto", "--refit", book, "--ridge", "0", "--holdout", "0")
	if math.Abs(l.CutLoss-0.198289) > 2e-6 || math.Abs(l.RefitLoss-0.082875) > 1e-5 {
		t.Errorf("got %+v", l)
	}
}
