//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/farsight/farsight/internal/testkit"
)

// TestAPlantedRegressionIsFoundAndNamed has a repository of a script that starts Farsight's own engine.
func TestAPlantedRegressionIsFoundAndNamed(t *testing.T) {
	t.Parallel()
	testkit.Program(t, "git")
	folder, home := t.TempDir(), t.TempDir()
	environment := []string{"HOME=" + home, "XDG_CACHE_HOME=" + home, "XDG_CONFIG_HOME=" + home, "TMPDIR=" + home, "SELF=" + testkit.Must(os.Executable())}
	shell := func(script string) string {
		cmd := exec.Command("sh", "-ec", script)
		cmd.Dir, cmd.Env = folder, append(environment, "PATH="+os.Getenv("PATH"))
		return strings.TrimSpace(string(testkit.Must(cmd.Output())))
	}
	culprit := shell(`git init -q; git config user.name A; git config user.email a@example.org
		commit() { printf '#!/bin/sh\nexec "$SELF" uci --weights %s # %s\n' $1 "$2" > mine.sh; git add -A; git commit -qm "$2"; }
		commit default Begin; commit default Tidy; commit zero Simplify; git rev-parse --short=7 HEAD; commit zero Reword
		git show HEAD~2:mine.sh > mine.sh; touch new`)
	const state = "git --no-optional-locks status --porcelain --ignored; cksum .git/index mine.sh"
	before := shell(state)
	start := func(build string, args ...string) *childProcess {
		p := newProcess(t, asUsual, folder, append(args, "--build", build, "--engine", "./mine,hash=1", "--depth", "1", "--seed", "1", "--threads", "1")...)
		p.Env = append(p.Env, environment...)
		return p.start()
	}
	const build = "test -e $HOME/hung || { touch $HOME/hung; sleep 1000; }; cp mine.sh mine; chmod +x mine"

	killed := start(build, "match", "git:", "git:HEAD")
	testkit.Eventually(t, "the build", func() bool { return len(testkit.Must(filepath.Glob(home+"/hung"))) > 0 })
	killed.kill()

	output := start(build, "match", "git:", "git:HEAD", "--sprt", "0,100").succeeds().stdout.String()
	lines := `For the commit message:\n\nElo: \+\d+\.\d ± \S+ \(95%\) against [0-9a-f]{7}\nSPRT: H1 accepted.*\[0, 100\] in logistic Elo\n` +
		`Games: \d+ \(.*\)\nPentanomial: \[.*\]\nLimit: depth=1\n$`
	if !regexp.MustCompile(lines).MatchString(output) {
		t.Error(output)
	}

	if os.Getenv("FARSIGHT_LONG") != "" {
		output = start(build, "tournament", "git:HEAD", "git:HEAD~2", "git:HEAD~1", "git:HEAD~3", "--games", "20").succeeds().stdout.String()
		if strings.Count(output, "Strength was lost") != 1 || !strings.Contains(output, "Strength was lost with git:HEAD~1 ("+culprit+")") {
			t.Error(output)
		}
	}
	if after := shell(state); after != before {
		t.Errorf("before:\n%s\nafter:\n%s", before, after)
	}
	if left := testkit.Must(filepath.Glob(home + "/farsight-*")); len(left) > 0 {
		t.Errorf("%q stay", left)
	}
}

func TestRevisionsNeedTheirFlags(t *testing.T) {
	t.Parallel()
	launch(t, t.TempDir(), "match", "git:", "git:HEAD").ends(exitUsage, "git: needs --engine")
	launch(t, t.TempDir(), "match", "default", "material", "--build", "make").ends(exitUsage, "are for players such as git:")
}

func TestSPSAOnASourceNeedsItsFlags(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	mustWork(t, os.WriteFile(filepath.Join(folder, "s.c"), []byte("int NullMargin = 90;\n"), 0o644))
	for command, want := range map[string]string{
		"spsa --patch s.c --only NullMargin":                             "--patch needs --engine",
		"spsa --patch s.c --engine ./mine":                               "needs the names of the constants",
		"spsa default --patch s.c":                                       "name it with --engine",
		"spsa default --build make":                                      "need --patch",
		"spsa --patch s.c:1 --only NullMargin --engine ./mine --out s.c": "would overwrite s.c",
	} {
		launch(t, folder, strings.Fields(command)...).ends(exitUsage, want)
	}
	wantPhrases(t, launch(t, folder, "spsa", "--patch", "s.c", "--draft").succeeds().stdout.String(), "NullMargin, int, 90, 0, 900,")
}
