package main

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/tuning/export"
)

func TestWeightsReadBackGiveTheSameChecks(t *testing.T) {
	dir := t.TempDir()
	source, back := filepath.Join(dir, "tables.h"), filepath.Join(dir, "back.json")
	for _, target := range export.Targets() {
		want := runJSON[export.Summary](t, "export", "--target", target, "--out", source)
		read := runJSON[export.Summary](t, "weights", "read", source, "--target", target, "--out", back)
		again := runJSON[export.Summary](t, "export", "--target", target, "--weights", back)
		for _, got := range []export.Summary{read, again} {
			if len(want.Checks) == 0 || !slices.Equal(got.Checks, want.Checks) {
				t.Errorf("%s: the checks are %v, want %v", target, got.Checks, want.Checks)
			}
		}
	}
}

func TestWeightsReadDraftsAProfileAndThenUsesIt(t *testing.T) {
	dir := t.TempDir()
	source := exportFile(t, dir, "eval.c", "int worth[] = {0, 90, 310, 320, 500, 950};\n")
	draft, out := filepath.Join(dir, "mine.toml"), filepath.Join(dir, "mine.json")
	mustFail(t, exitFailed, "farsight weights read", "export", "--weights", "default", "--patch", source)
	mustFail(t, exitUsage, "need a --target", "weights", "read", source, "--out", out)
	mustFail(t, exitUsage, "would overwrite", "weights", "read", source, "--out", source)
	mustRun(t, "weights", "read", source, "--out", draft)
	mustRun(t, "weights", "read", source, "--target", draft, "--out", out)
	if got := testkit.Must(eval.Load(out)).Term("material")[4]; got != (eval.Weight{MG: 950, EG: 950}) {
		t.Errorf("a queen is worth %v", got)
	}
	exportFile(t, dir, "eval.c", "int worth[] = {0, 90, 310, 320, 950, 500};\n")
	mustFail(t, exitFailed, "order of the pieces", "weights", "read", source, "--target", draft)
	mustFail(t, exitDone, "order of the pieces", "weights", "read", source, "--target", draft, "--force")
}

func TestWeightsShowAndCompareModels(t *testing.T) {
	dir := t.TempDir()
	const text = `{"format": "farsight-model", "version": 1, "terms": [{"name": "Tempo", "mg": [11]},
		{"name": "Passed", "shape": [2, 2], "tapered": true, "mg": [1, 2, 3, 4], "eg": [5, 6, 7, 8]}]}`
	a, b := exportFile(t, dir, "a.json", text), exportFile(t, dir, "b.json", strings.NewReplacer("11", "14", "7, 8", "27, 8").Replace(text))
	if got := runSqueezed(t, "weights", "show", a); !strings.HasSuffix(got, "Tempo value 11 Passed +0 +1 mg [0, 0] 1 2 mg [1, 0] 3 4 eg [0, 0] 5 6 eg [1, 0] 7 8") {
		t.Errorf("got %s", got)
	}
	if got := runSqueezed(t, "weights", "compare", a, b); !strings.Contains(got, "2 of 9 values differ") || !strings.HasSuffix(got, "Passed[1,0] eg 7 27 +20 Tempo both 11 14 +3") {
		t.Errorf("got %s", got)
	}
	mustFail(t, exitUsage, "the groups are Tempo, Passed", "weights", "show", a, "--terms", "psqt")
	mustFail(t, exitFailed, "another engine's terms", "weights", "compare", a, "default")
	mustFail(t, exitFailed, "term 2 differs", "weights", "compare", a, exportFile(t, dir, "c.json", strings.Replace(text, "2, 2", "4", 1)))
}

func TestARefitStartsFromTheTablesThatItPatches(t *testing.T) {
	dir := t.TempDir()
	db, profile := filepath.Join(dir, "games.db"), exportFile(t, dir, "p.toml", `array = [{name = "v", holds = "material"}]`)
	mustRun(t, "selfplay", "--db", db, "--games", "4", "--nodes", "100", "--seed", "1")
	source := exportFile(t, dir, "a.c", "int v[] = {1000, 4100, 4200, 6000, 12000};\n")
	args := []string{"export", "--target", profile, "--refit", "--db", db, "--patch", source, "--dry-run", "--holdout", "0"}
	if r := runJSON[export.Report](t, append(args, "--ridge", "1e9")...); *r.Diff != "" || !strings.Contains(r.Unproved, "farsight improve") {
		t.Errorf("under a firm pull, got %q and\n%s", r.Unproved, *r.Diff)
	}
	if r := runJSON[export.Report](t, append(args, "--ridge", "1e9", "--weights", "material")...); !strings.Contains(*r.Diff, "{1000, 3000, 3000, 5000, 9000}") {
		t.Errorf("with --weights, got\n%s", *r.Diff)
	}
	if r := runJSON[export.Report](t, args...); *r.Diff == "" || !(r.RefitLoss < r.CutLoss) {
		t.Errorf("got %+v and\n%s", r.Losses, *r.Diff)
	}
}
