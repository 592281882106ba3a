package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/farsight/farsight/internal/testkit"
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
	mustFail(t, exitFailed, "Give one with --target", "export", "--weights", "default", "--patch", out)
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

func TestAPatchKeepsTheOldFileAndMustBeAskedFor(t *testing.T) {
	dir := t.TempDir()
	const own = "int v[] = {100, 410, 420, 600, 1200};\n"
	profile, source := exportFile(t, dir, "p.toml", `array = [{name = "v", holds = "material"}]`), exportFile(t, dir, "a.c", own)
	args := []string{"export", "--target", profile, "--patch", source}
	mustFail(t, exitUsage, "say with what", args...)
	mustRun(t, append(args, "--weights", "material", "--dry-run")...)
	if files, _ := filepath.Glob(source + "*"); len(files) != 1 || exportedText(t, source) != own {
		t.Fatalf("there are %v already", files)
	}
	if err := os.Chmod(source, 0o600); err != nil {
		t.Fatal(err)
	}
	got := runJSON[struct{ Backups []string }](t, append(args, "--weights", "material")...)
	first := exportedText(t, source)
	mustRun(t, append(args, "--weights", "material")...) // which changes nothing, and keeps nothing
	mustRun(t, append(args, "--weights", "default", "--out", source)...)
	if len(got.Backups) != 1 || exportedText(t, got.Backups[0]) != own || exportedText(t, source+".old-2") != first || first == own {
		t.Errorf("the backups are %v", got.Backups)
	}
	if kept, _ := os.Stat(source + ".old"); kept.Mode() != testkit.Must(os.Stat(source)).Mode() {
		t.Errorf("the copy has the mode %v", kept.Mode())
	}
}

func TestADraftReplacesNoFile(t *testing.T) {
	dir := t.TempDir()
	source, draft := exportFile(t, dir, "a.c", "int v[] = {100, 410, 420, 600, 1200};\n"), filepath.Join(dir, "mine.toml")
	mustRun(t, "weights", "read", source, "--out", draft)
	mustRun(t, "weights", "read", source, "--out", draft) // the same again
	edited := exportedText(t, draft) + "# mine\n"
	exportFile(t, dir, "mine.toml", edited)
	mustFail(t, exitFailed, "a draft replaces no file", "weights", "read", source, "--out", draft)
	mustFail(t, exitFailed, "a draft replaces no file", "export", "--target", "pesto", "--show-profile", "--out", draft)
	if exportedText(t, draft) != edited {
		t.Error("the edited profile is gone")
	}
	ready := filepath.Join(dir, "pesto.toml")
	if got := runJSON[struct{ Profile string }](t, "export", "--target", "pesto", "--show-profile", "--out", ready); got.Profile != exportedText(t, ready) {
		t.Errorf("the JSON has %q, which is not the file's text", got.Profile)
	}
}
