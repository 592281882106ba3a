package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func exportFile(t *testing.T, dir, name, content string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func exportedText(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestExportChoosesItsLanguage(t *testing.T) {
	dir := t.TempDir()
	out := filepath.Join(dir, "tables.rs")
	mustRun(t, "export", "--weights", "material", "--target", "pesto", "--out", out)
	if text := exportedText(t, out); !strings.Contains(text, "pub const mg_value: [i32; 6] = [100, 300, 300, 500, 900, 0];") {
		t.Errorf("got %.600s", text)
	}
	edited := strings.Replace(mustRun(t, "export", "--target", "sunfish", "--show-profile"), "pawn = 100", "pawn = 10", 1)
	text := mustRun(t, "export", "--weights", "material", "--target", exportFile(t, dir, "mine.toml", edited))
	if !strings.Contains(text, `piece = {"P": 10, "N": 30, "B": 30, "R": 50, "Q": 90, "K": 60000}`) {
		t.Errorf("got %.600s", text)
	}
	model := exportFile(t, dir, "model.json", `{"format": "farsight-model", "version": 1, "terms": [{"name": "Tempo", "tapered": true, "mg": [1], "eg": [2]}]}`)
	if text := mustRun(t, "export", "--weights", model, "--target", "c++", "--pack", "S"); !strings.Contains(text, "constexpr int Tempo = S(1, 2);") {
		t.Errorf("got %s", text)
	}
	mustFail(t, exitUsage, "would overwrite", "export", "--weights", model, "--out", model)
	mustFail(t, exitUsage, "pesto, sunfish", "export", "--target", "pseto")
	mustFail(t, exitFailed, "Give one with --target", "export", "--patch", out)
	mustFail(t, exitDone, "so the file is in json", "export", "--out", filepath.Join(dir, "Tables.cs"))
	mustRun(t, "export", "--target", "PeSTO")
	mustFail(t, exitUsage, "go with --patch", "export", "--dry-run")
}

func TestExportPatchesAllFilesOrNone(t *testing.T) {
	dir := t.TempDir()
	const values, tempo = "int v[] = {10, 31, 32, 50, 8};\r\n", "#define TEMPO 4\r\n"
	profile := exportFile(t, dir, "p.toml", `array = [{name = "v", holds = "material"}, {name = "TEMPO", holds = "tempo"}]`)
	first, second := exportFile(t, dir, "a.c", values), exportFile(t, dir, "b.h", tempo)
	args := []string{"export", "--weights", "material", "--target", profile, "--patch", first}
	mustFail(t, exitFailed, "no numbers are assigned to TEMPO", args...)
	args = append(args, "--patch", second)
	mustFail(t, exitFailed, "order of the pieces", args...)
	args = append(args, "--force")
	if diff := mustRun(t, append(args, "--dry-run")...); !strings.Contains(diff, "-#define TEMPO 4\r\n+#define TEMPO 0\r\n") {
		t.Errorf("got %s", diff)
	}
	if exportedText(t, first)+exportedText(t, second) != values+tempo {
		t.Fatal("a file was changed")
	}
	mustRun(t, args...)
	if got := exportedText(t, first) + exportedText(t, second); got != "int v[] = {10, 30, 30, 50, 90};\r\n#define TEMPO 0\r\n" {
		t.Errorf("got %q", got)
	}
}

func TestPatchingAnEarlierExportWarnsOfItsChecks(t *testing.T) {
	dir := t.TempDir()
	profile := exportFile(t, dir, "p.toml", `array = [{name = "v", holds = "material"}]`)
	ours, theirs := filepath.Join(dir, "ours.h"), exportFile(t, dir, "theirs.h", "int v[] = {90, 310, 320, 500, 950};\n")
	mustRun(t, "export", "--weights", "material", "--target", profile, "--out", ours)
	warns := func(path string) bool {
		got := runJSON[struct{ Warnings []string }](t, "export", "--weights", "material", "--target", profile, "--patch", path)
		return strings.Contains(strings.Join(got.Warnings, " "), "earlier export")
	}
	older := exportFile(t, dir, "older.h", strings.Replace(exportedText(t, ours), "500, 900", "500, 950", 1))
	if same, foreign, changed := warns(ours), warns(theirs), warns(older); same || foreign || !changed {
		t.Errorf("warned of an unchanged file: %v, of another's: %v, of a changed export: %v", same, foreign, changed)
	}
}
