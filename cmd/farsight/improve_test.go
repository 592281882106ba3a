package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/selfplay/match"
	"github.com/farsight/farsight/tuning/improve"
)

// smallEngine copies the example engine, with pawns that are worth more than pieces, and
// returns its folder and the text of its tables.
func smallEngine(t *testing.T) (folder, tables string) {
	testkit.Program(t, "make")
	folder = t.TempDir()
	for _, name := range []string{"Makefile", "small.c", "small.toml", "tables.h"} {
		text := readPage(t, "../../examples/small-engine/"+name)
		tables = strings.ReplaceAll(text, "100, 300, 300, 500, 900", "200, 60, 60, 90, 130")
		mustWork(t, os.WriteFile(filepath.Join(folder, name), []byte(tables), 0o644))
	}
	return folder, tables
}

// improveArgs leaves a run no time, so it does the least that it can, whatever the machine's speed.
func improveArgs(build, engine string, more ...string) []string {
	return append([]string{"improve", "--target", "small.toml", "--patch", "tables.h", "--build", build, "--engine", engine,
		"--teacher", "default,depth=1", "--time", "1ns", "--depth", "1", "--threads", "1", "--force", "--json"}, more...)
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

func TestImproveOutlastsEachFailureAndMakesTheEngineStronger(t *testing.T) {
	t.Parallel()
	folder, tables := smallEngine(t)
	// The file "mode" says what the build does with tables other than the author's.
	control, temporary := t.TempDir(), t.TempDir()
	set := func(mode string) { mustWork(t, os.WriteFile(filepath.Join(control, "mode"), []byte(mode), 0o644)) }
	mustWork(t, os.WriteFile(filepath.Join(control, "tables.h"), []byte(tables), 0o644))
	build := fmt.Sprintf(`cmp -s tables.h '%s/tables.h' || . '%[1]s/mode'; make CFLAGS='-O1 -Wall -Wextra -Werror'`, control)
	start := func(more ...string) *childProcess {
		p := newProcess(t, asUsual, folder, improveArgs(build, "./small", more...)...)
		p.Env = append(p.Env, "TMPDIR="+temporary)
		return p.start()
	}
	whileBuilding := func() *childProcess {
		waiting := filepath.Join(control, "waiting")
		set(fmt.Sprintf("touch '%s'; exec sleep 20", waiting))
		p := start()
		testkit.Eventually(t, "the build", func() bool { return os.Remove(waiting) == nil })
		return p
	}

	set("exit 0")
	start("--seed", "1").ends(exitFailed, "the patch changes no move")
	wantUntouched(t, folder, tables)

	// The author edits a table during the run, and undoes that when told.
	set(fmt.Sprintf("sed 's/, 130,/, 140,/' '%s/tables.h' > '%s/tables.h'", control, folder))
	if said := start().ends(exitFailed, "the tables were edited during the run").stderr.String(); !strings.Contains(said, "once all edits to tables.h are undone") {
		t.Error(said)
	}
	mustWork(t, os.WriteFile(filepath.Join(folder, "tables.h"), []byte(tables), 0o644))

	set("echo no such thing; exit 7")
	start().ends(exitFailed, "failed (exit status 7):\nno such thing\nYour source is untouched")
	p := whileBuilding()
	mustWork(t, p.Process.Signal(os.Interrupt))
	p.ends(exitFailed, "interrupted\nYour source is untouched")
	wantFolder(t, temporary)
	whileBuilding().kill()
	wantUntouched(t, folder, tables)

	// An edit that leaves the tables alone is kept.
	edited := "/* New words. */\n" + tables
	mustWork(t, os.WriteFile(filepath.Join(control, "edited"), []byte(edited), 0o644))
	set(fmt.Sprintf("cp '%s/edited' '%s/tables.h'", control, folder))
	var r improve.Report
	mustWork(t, json.Unmarshal([]byte(start().ends(exitDone, "Resuming run 1, with seed 1, after 1 round").stdout.String()), &r))
	if !r.Kept || r.Elo <= 0 || r.Games != 20 || r.Rounds != 1 || r.After == nil || !strings.HasPrefix(r.Moved[0].Name, "material[") {
		t.Errorf("%+v", r)
	}
	improved := readPage(t, filepath.Join(folder, "tables.h"))
	if readPage(t, filepath.Join(folder, "tables.h.old")) != edited || improved == edited || !strings.HasPrefix(improved, "/* New words. */") {
		t.Errorf("the old tables are not kept, or the new ones are %s", improved)
	}
	wantFolder(t, temporary)

	// The written source wins a match that improve had no part in.
	old, _ := smallEngine(t)
	for _, dir := range []string{folder, old} {
		testkit.Must(exec.Command("make", "-C", dir).Output())
	}
	played := runJSON[match.Summary](t, "match", "uci:"+folder+"/small", "uci:"+old+"/small", "--depth", "1", "--games", "20", "--seed", "9")
	if played.EloLow <= 0 {
		t.Errorf("%+v", played)
	}
}

func TestImproveNamesWhatKeepsItFromStarting(t *testing.T) {
	t.Parallel()
	folder, tables := smallEngine(t)
	dying := testkit.NewFakeEngine(t, "go*) echo out of cheese >&2; exit 3 ;;")
	for message, args := range map[string][]string{
		`the original: the build, "false", failed`: improveArgs("false", "./small"),
		"./small cannot be started":                improveArgs("true", "./small"),
		"out of cheese":                            improveArgs("true", fmt.Sprintf("sh %q", dying)),
		"lies outside the current folder":          improveArgs("true", "./small", "--patch", string(dying)),
	} {
		launch(t, folder, args...).ends(exitFailed, message)
		wantUntouched(t, folder, tables)
	}
	mustFail(t, exitUsage, "improve needs --target", "improve")
}
