//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/farsight/farsight/internal/testkit"
)

// TestExamples makes a script of each page's examples, and runs it.
func TestExamples(t *testing.T) {
	long := os.Getenv("FARSIGHT_LONG") != ""
	scripts, bin := t.TempDir(), t.TempDir()
	for _, p := range manualPages(t) {
		script := scriptOf(t, p, long)
		if len(script.Comment) > 0 {
			name := strings.TrimSuffix(filepath.Base(p.path), ".md") + ".txtar"
			testkit.Check(t, os.WriteFile(filepath.Join(scripts, name), txtar.Format(script), 0o600))
		}
	}
	testkit.Check(t, os.Symlink(testkit.Must(os.Executable()), filepath.Join(bin, "self")))
	wrapper := fmt.Sprintf("#!/bin/sh\n%s=%s exec \"${0%%/*}/self\" \"$@\"\n", processVariable, asUsual)
	testkit.Check(t, os.WriteFile(filepath.Join(bin, "farsight"), []byte(wrapper), 0o700))

	root := testkit.Must(filepath.Abs(checkout))
	testscript.Run(t, testscript.Params{
		Dir:  scripts,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"shows": shows},
		Setup: func(env *testscript.Env) error {
			// The examples run go and a C compiler as the user has set them up.
			env.Vars = append(env.Vars, os.Environ()...)
			env.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
			env.Cd = filepath.Join(env.WorkDir, "checkout")
			if long {
				return copyCheckout(env.Cd, root)
			}
			return os.CopyFS(filepath.Join(env.Cd, "examples"), os.DirFS(filepath.Join(root, "examples")))
		},
	})
}

// copyCheckout makes what a fresh clone would be, if all changes were committed.
func copyCheckout(to, from string) error {
	const script = `mkdir "$1" && git ls-files -z --cached --others --exclude-standard | tar -c --null --ignore-failed-read -T - | tar -x -C "$1"`
	cmd := exec.Command("sh", "-c", script, "sh", to)
	cmd.Dir = from
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("copying the checkout: %w: %s", err, out)
	}
	return nil
}

var (
	shownFile  = regexp.MustCompile(`^cat (\S+)$`)
	assignment = regexp.MustCompile(`^(\w+)="([^"$]*)"$`)
)

// scriptOf translates the blocks that run. Each command gets a shell of its own, so the script
// itself keeps the folder and the variables.
func scriptOf(t *testing.T, p page, long bool) *txtar.Archive {
	script := &txtar.Archive{}
	add := func(format string, args ...any) { script.Comment = fmt.Appendf(script.Comment, format+"\n", args...) }
	quoted := func(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
	file := func(text string) string {
		name := fmt.Sprint("shown-", len(script.Files))
		script.Files = append(script.Files, txtar.File{Name: name, Data: []byte(text)})
		return "$WORK/" + name
	}
	for _, b := range p.blocks {
		for _, mark := range b.marks {
			if mark != "run" && mark != "long" && mark != "varies" {
				t.Errorf("%s: a block is marked %q", p.path, mark)
			}
		}
		compared := b.language == "console"
		if compared && !strings.HasPrefix(b.text, "$ ") {
			t.Errorf("%s: a transcript does not begin with a command:\n%s", p.path, b.text)
		}
		if !compared && len(b.marks) == 0 || b.has("long") && !long {
			continue
		}
		for _, s := range b.steps() {
			add("# %s: %s", p.path, s.command)
			shown, variable := shownFile.FindStringSubmatch(s.command), assignment.FindStringSubmatch(s.command)
			switch {
			case strings.HasPrefix(s.command, "make test"): // which would run these tests again
				add("exec make --dry-run test")
			case strings.HasPrefix(s.command, "cd "):
				add("%s", s.command)
			case variable != nil:
				add("env %s", quoted(variable[1]+"="+variable[2]))
			case shown != nil:
				add("cp %s %s", file(s.shown), shown[1])
			default:
				add("exec sh -c %s", quoted(s.command))
				if compared {
					add("shows %s %t", file(s.shown), b.has("varies"))
				}
			}
		}
	}
	return script
}

// shows is the script's command "shows FILE VARIES", which compares the last output with a file.
func shows(ts *testscript.TestScript, _ bool, args []string) {
	shown := ts.ReadFile(args[0])
	if !matchesShown(ts.ReadFile("stdout"), shown, args[1] == "true") {
		ts.Fatalf("the page shows other output:\n%s", shown)
	}
}

// matchesShown compares output with what a page shows, apart from the widths of columns. A line of
// "..." stands for any lines, and "..." within a line for any part of that line.
func matchesShown(output, shown string, numbersVary bool) bool {
	plain := func(text string) string {
		if numbersVary {
			text = regexp.MustCompile(`[-+]?\d+(\.\d+)?`).ReplaceAllString(text, "0")
		}
		return regexp.MustCompile(` +`).ReplaceAllString(text, " ")
	}
	var pattern strings.Builder
	for line := range strings.Lines(plain(shown)) {
		if line == "...\n" {
			pattern.WriteString(`(?:.*\n)*`)
		} else {
			pattern.WriteString(strings.ReplaceAll(regexp.QuoteMeta(line), `\.\.\.`, ".*"))
		}
	}
	return regexp.MustCompile(`\A` + pattern.String() + `\z`).MatchString(plain(output))
}

func TestMatchesShown(t *testing.T) {
	const output = "move   e4\nscore  +0.25\ndepth  8 in 3ms\n"
	for _, test := range []struct {
		shown             string
		numbersVary, want bool
	}{
		{"move e4\n...\ndepth 8 in ...\n", false, true},
		{"...\nscore +0.26\n...\n", false, false},
		{"...\nscore -1.26\n...\n", true, true},
		{"...\nmate +0.25\n...\n", true, false},
		{"move e4\n", false, false},
		{"move ...\ndepth 8 in 3ms\n", false, false},
	} {
		if got := matchesShown(output, test.shown, test.numbersVary); got != test.want {
			t.Errorf("%+v: got %t", test, got)
		}
	}
}
