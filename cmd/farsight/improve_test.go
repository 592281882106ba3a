package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/selfplay/match"
	"github.com/farsight/farsight/tuning/export"
	"github.com/farsight/farsight/tuning/improve"
)

const goodValues, badValues = "100, 300, 300, 500, 900", "100, 300, 300, 90, 120"

// smallEngine copies the example engine, with rooks and queens that are worth a pawn, and
// returns its folder and the text of its tables.
func smallEngine(t *testing.T) (folder, tables string) {
	testkit.Program(t, "make")
	folder = t.TempDir()
	for _, name := range []string{"Makefile", "small.c", "small.h", "eval.c", "small.toml", "tables.h"} {
		tables = strings.ReplaceAll(readPage(t, "../../examples/small-engine/"+name), goodValues, badValues)
		mustWork(t, os.WriteFile(filepath.Join(folder, name), []byte(tables), 0o644))
	}
	return folder, tables
}

const quickMake = "make -s CFLAGS='-O1 -Wall -Wextra -Werror'"

// improveArgs gives a run so little to do, and so much time, that the machine's speed does not matter.
func improveArgs(build, engine string, more ...string) []string {
	return append([]string{"improve", "--patch", "tables.h", "--build", build, "--engine", engine, "--positions", "400", "--games", "20",
		"--teacher", "default,depth=1", "--depth", "2", "--threads", "1", "--json"}, more...)
}

func wantUntouched(t *testing.T, folder, tables string) {
	t.Helper()
	if got := readPage(t, filepath.Join(folder, "tables.h")); got != tables {
		t.Fatalf("the tables have become %s", got)
	}
	for _, name := range []string{"small", "tables.h.old"} {
		if _, err := os.Stat(filepath.Join(folder, name)); err == nil {
			t.Fatalf("the engine's folder has got %s", name)
		}
	}
}

func improved(t *testing.T, p *childProcess) (r improve.Report) {
	t.Helper()
	mustWork(t, json.Unmarshal([]byte(p.stdout.String()), &r))
	return r
}

func TestImproveResumesAfterEachStopAndMakesTheEngineStronger(t *testing.T) {
	testkit.Long(t)
	t.Parallel()
	folder, tables := smallEngine(t)
	// The file "mode" says what a build does first, and "builds" has a line for each.
	control, temporary := t.TempDir(), t.TempDir()
	set := func(mode string) { mustWork(t, os.WriteFile(filepath.Join(control, "mode"), []byte(mode), 0o644)) }
	build := fmt.Sprintf(`echo >> '%s/builds'; . '%[1]s/mode'; : hunter2; %s`, control, quickMake)
	start := func(more ...string) *childProcess {
		p := newProcess(t, asUsual, folder, improveArgs(build, "./small", append(more, "--only", "value_??[1],value_??[2],value_??[3],value_??[4]")...)...)
		p.Env = append(p.Env, "TMPDIR="+temporary)
		return p.start()
	}
	whileBuilding := func(nth int, more ...string) *childProcess {
		waiting := filepath.Join(control, "waiting")
		set(fmt.Sprintf(`[ $(wc -l < '%s/builds') -lt %d ] || { touch '%s'; exec sleep 20; }`, control, nth, waiting))
		p := start(more...)
		testkit.Eventually(t, "the build", func() bool { return os.Remove(waiting) == nil })
		return p
	}

	p := whileBuilding(4, "--seed", "1")
	mustWork(t, p.Process.Signal(os.Interrupt))
	p.ends(exitFailed, "interrupted; your source is untouched, and the same command resumes")
	wantFolder(t, temporary)
	whileBuilding(6).kill()
	wantUntouched(t, folder, tables)

	// An edit that leaves the weights alone is kept.
	edited := "/* New words. */\n" + tables
	mustWork(t, os.WriteFile(filepath.Join(control, "edited"), []byte(edited), 0o644))
	set(fmt.Sprintf("cp '%s/edited' '%s/tables.h'", control, folder))
	r := improved(t, start().ends(exitDone, "Resuming run 1, with seed 1"))
	if !r.Kept || r.Elo <= 0 || r.Games != 20 || r.Rounds != 1 || r.After == nil || !strings.HasPrefix(r.Moved[0].Name, "value_") || r.Builds < 8 {
		t.Fatalf("%+v, after %d builds that moved %+v", r.Proof, r.Builds, r.Moved)
	}
	fresh := readPage(t, filepath.Join(folder, "tables.h"))
	if readPage(t, filepath.Join(folder, "tables.h.old")) != edited || fresh == edited || !strings.HasPrefix(fresh, "/* New words. */") {
		t.Errorf("the old tables are not kept, or the new ones are %s", fresh)
	}
	if _, after, _ := strings.Cut(tables, "table_mg"); !strings.HasSuffix(fresh, after) {
		t.Error("more than --only has changed")
	}
	wantFolder(t, temporary)
	for _, path := range testkit.Must(filepath.Glob(filepath.Join(folder, "farsight.db*"))) {
		if stored := testkit.Must(os.ReadFile(path)); bytes.Contains(stored, []byte("hunter2")) || bytes.Contains(stored, []byte("static const")) {
			t.Errorf("%s holds the build command or the source", path)
		}
	}

	// The written source wins a match that improve had no part in.
	old, _ := smallEngine(t)
	for _, dir := range []string{folder, old} {
		testkit.Must(exec.Command("make", "-C", dir, "CFLAGS=-O1").Output())
	}
	played := runJSON[match.Summary](t, "match", "uci:"+folder+"/small", "uci:"+old+"/small", "--depth", "2", "--games", "20", "--seed", "9")
	if played.EloLow <= 0 {
		t.Errorf("%+v", played)
	}
}

func TestImproveWritesNothingOverAnEditedWeight(t *testing.T) {
	testkit.Long(t)
	t.Parallel()
	folder, tables := smallEngine(t)
	edited := filepath.Join(t.TempDir(), "edited")
	mustWork(t, os.WriteFile(edited, []byte(strings.ReplaceAll(tables, ", 120,", ", 130,")), 0o644))
	mustWork(t, os.WriteFile(edited+".sh", fmt.Appendf(nil, "cp '%s' '%s/tables.h'", edited, folder), 0o644))
	build := fmt.Sprintf("sh '%s.sh'; %s", edited, quickMake)
	launch(t, folder, improveArgs(build, "./small", "--only", "value_??[3],value_??[4]", "--seed", "1")...).ends(exitFailed, "value_mg[4] is now 130, and was 120")
	wantUntouched(t, folder, readPage(t, edited))
}

// The engine gives no scores, so all that is known of its numbers is what the profile and the terms say.
func TestImproveFitsWhatAProfileNamesInAnEngineThatCannotBeAsked(t *testing.T) {
	testkit.Long(t)
	t.Parallel()
	folder, _ := smallEngine(t)
	replace := func(name, old, fresh string) {
		path := filepath.Join(folder, name)
		mustWork(t, os.WriteFile(path, []byte(strings.Replace(readPage(t, path), old, fresh, 1)), 0o600))
	}
	replace("small.c", "score cp %d", "time %d")
	replace("small.toml", "array = [", `array = [{ name = "BISHOP_PAIR", holds = "two_bishops" },`)
	mustWork(t, os.WriteFile(filepath.Join(folder, "own.toml"), []byte("[[term]]\nname = 'two_bishops'\ncount = 'count(our.bishops) > 1'"), 0o600))
	args := improveArgs(quickMake, "./small", "--patch", "eval.c", "--seed", "1")
	launch(t, folder, args...).ends(exitFailed, "the engine cannot be measured")
	args = append(args, "--target", "small.toml", "--force")
	launch(t, folder, args...).ends(exitFailed, "there is no such term")
	r := improved(t, launch(t, folder, append(args, "--with", "own.toml")...).ends(exitDone, "only what the profile names"))
	named := regexp.MustCompile(`^(value_|table_|BISHOP_PAIR)`)
	for _, n := range r.Numbers {
		if n.Name == "BISHOP_PAIR" && n.Role != improve.Weight || n.New != n.Old && !named.MatchString(n.Name) {
			t.Errorf("%+v", n)
		}
	}
	if !r.Kept || r.Builds != 2 {
		t.Errorf("kept: %v, after %d builds", r.Kept, r.Builds)
	}
}

func TestImproveGoesOnFromTheBestTablesOfTheReleaseBefore(t *testing.T) {
	testkit.Long(t)
	t.Parallel()
	folder, tables := smallEngine(t)
	db := testkit.Must(store.Open(t.Context(), filepath.Join(folder, "farsight.db"), store.Create))
	// The source is the digest that the release gives to small.toml and these tables.
	stored := testkit.Must(db.AddRun(t.Context(), store.ImproveRun, 5, map[string]any{
		"source": "2c3965c89e798112", "patch": []string{"tables.h"}, "build": quickMake, "engine": "uci:./small,depth=2", "teacher": "x", "time_ns": 1,
	}))
	best := []export.File{{Path: "tables.h", Content: []byte(strings.ReplaceAll(tables, badValues, goodValues))}}
	mustWork(t, db.SaveState(t.Context(), stored.ID, map[string]any{"rounds": []any{map[string]any{"round": 1, "promoted": true}}, "best": best, "elapsed_ns": 1}))
	mustWork(t, db.Close())
	args := improveArgs(quickMake, "./small", "--target", "small.toml", "--force", "--only", "value_mg[0]")
	r := improved(t, launch(t, folder, args...).ends(exitDone, "Resuming run 1, with seed 5"))
	if fresh := readPage(t, filepath.Join(folder, "tables.h")); r.Rounds != 2 || !strings.Contains(fresh, "value_eg[6] = {"+goodValues) {
		t.Errorf("after %d rounds the tables are %.300s", r.Rounds, fresh)
	}
}

func TestImproveNamesWhatKeepsItFromStarting(t *testing.T) {
	t.Parallel()
	folder, tables := smallEngine(t)
	dying := testkit.NewFakeEngine(t, "go*) echo out of cheese >&2; exit 3 ;;")
	outside := filepath.Join(t.TempDir(), "more.h")
	mustWork(t, os.WriteFile(outside, []byte(tables), 0o644))
	for message, args := range map[string][]string{
		"it made no program ./small": improveArgs("true", "./small"),
		"out of cheese":              improveArgs("true", fmt.Sprintf("sh %q", dying)),
		"lies outside":               improveArgs("true", "./small", "--patch", outside),
	} {
		launch(t, folder, args...).ends(exitFailed, message)
		wantUntouched(t, folder, tables)
	}
	mustFail(t, exitUsage, "improve needs --patch and --engine", "improve")
}

// lopsidedEngine is the small one with tables that mislead a guess: its pawns lose by advancing.
func lopsidedEngine(t *testing.T) (folder, tables string) {
	folder, tables = smallEngine(t)
	tables = strings.NewReplacer(badValues, goodValues, "10,  10,  10,  10,", "-90, -90, -90, -90,", "8,   8,   8,   8,", "-70, -70, -70, -70,").Replace(tables)
	mustWork(t, os.WriteFile(filepath.Join(folder, "tables.h"), []byte(tables), 0o644))
	return folder, tables
}

func TestAProfileIsMeasuredOnItsEngineAndCheckedAgainstIt(t *testing.T) {
	testkit.Long(t)
	t.Parallel()
	folder, _ := lopsidedEngine(t)
	read := func(more ...string) *childProcess {
		return launch(t, folder, append([]string{"weights", "read", "tables.h", "--build", quickMake, "--engine", "./small"}, more...)...)
	}
	read("--out", "measured.toml").ends(exitDone, "")
	measured := readPage(t, filepath.Join(folder, "measured.toml"))
	if !strings.Contains(measured, `first = "a8"  # MEASURED`) || strings.Contains(measured, "MEND") {
		t.Error(measured)
	}
	checks := func(profile string) string {
		var r export.Report
		out := launch(t, folder, "weights", "read", "tables.h", "--target", profile, "--force", "--json").ends(exitDone, "").stdout.String()
		mustWork(t, json.Unmarshal([]byte(out), &r))
		return fmt.Sprint(r.Checks)
	}
	if got, want := checks("measured.toml"), checks("small.toml"); got != want {
		t.Errorf("it scores %s, want %s, by\n%s", got, want, measured)
	}
	upsideDown := strings.Replace(readPage(t, filepath.Join(folder, "small.toml")), "a8", "a1", 1)
	mustWork(t, os.WriteFile(filepath.Join(folder, "wrong.toml"), []byte(upsideDown), 0o644))
	if said := read("--target", "wrong.toml").ends(exitFailed, "does not use table_mg as the profile says").stderr.String(); strings.Contains(said, "value_mg") {
		t.Error(said)
	}
}

func TestAPatchIsWrittenOnlyIfItWins(t *testing.T) {
	testkit.Long(t)
	t.Parallel()
	folder, tables := smallEngine(t)
	patch := func(weights string) (r export.Report) {
		p := launch(t, folder, "export", "--target", "small.toml", "--weights", weights, "--patch", "tables.h",
			"--build", quickMake, "--engine", "./small,depth=2", "--prove-time", "1ns", "--threads", "1", "--json")
		mustWork(t, json.Unmarshal([]byte(p.ends(exitDone, "").stdout.String()), &r))
		return r
	}
	// With these weights a queen is a burden.
	worse := eval.Material()
	worse.Term("material")[board.Queen-board.Pawn] = eval.Weight{MG: -100, EG: -100}
	worse.Term("material")[board.Rook-board.Pawn] = eval.Weight{MG: -100, EG: -100}
	var text bytes.Buffer
	mustWork(t, worse.Write(&text))
	mustWork(t, os.WriteFile(filepath.Join(folder, "worse.json"), text.Bytes(), 0o644))
	if r := patch("worse.json"); r.Proof == nil || r.Proof.Kept {
		t.Errorf("%+v", r.Proof)
	}
	wantUntouched(t, folder, tables)
	if r := patch("default"); !r.Proof.Kept || readPage(t, filepath.Join(folder, "tables.h.old")) != tables {
		t.Errorf("%+v", r.Proof)
	}
}
