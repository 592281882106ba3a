package main

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/farsight/farsight/internal/sys/version"
	"github.com/farsight/farsight/internal/testkit"
)

func TestVersion(t *testing.T) {
	if got := mustRun(t, "--version"); !strings.HasPrefix(got, "farsight "+version.Number+" (") {
		t.Errorf("got %q", got)
	}
}

func TestCompletion(t *testing.T) {
	wantPhrases(t, mustRun(t, "__complete", "horizon", "sc"), "scan")
	wantPhrases(t, mustRun(t, "__complete", "train", "--gen"), "--generations")
	for shell, phrase := range map[string]string{"zsh": "#compdef farsight", "fish": "complete -c farsight", "powershell": "Register-ArgumentCompleter"} {
		wantPhrases(t, mustRun(t, "completion", shell), phrase)
	}
	mustFail(t, exitUsage, "csh", "completion", "csh")

	bash := exec.Command(testkit.Program(t, "bash"), "--norc")
	bash.Stdin = strings.NewReader(mustRun(t, "completion", "bash") + "\ncomplete -p farsight")
	if output, err := bash.CombinedOutput(); err != nil || !strings.Contains(string(output), "-F __start_farsight") {
		t.Errorf("bash says %q, %v", output, err)
	}
}
