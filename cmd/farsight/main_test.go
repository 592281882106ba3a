package main

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

// farsight runs a command line in this process.
func farsight(t *testing.T, args ...string) (stdout, stderr string, status int) {
	t.Helper()
	var out, errs strings.Builder
	status = execute(t.Context(), args, strings.NewReader(""), &out, &errs)
	return out.String(), errs.String(), status
}

// mustRun runs a command line that has to succeed, and returns its output.
func mustRun(t *testing.T, args ...string) string {
	t.Helper()
	stdout, stderr, status := farsight(t, args...)
	if status != exitDone {
		t.Fatalf("farsight %q: status %d: %s", args, status, stderr)
	}
	return stdout
}

// runJSON runs a command line with --json and decodes what it prints.
func runJSON[T any](t *testing.T, args ...string) (result T) {
	t.Helper()
	stdout := mustRun(t, append(args, "--json")...)
	if err := json.Unmarshal([]byte(stdout), &result); err != nil {
		t.Fatalf("farsight %q: %v in %s", args, err, stdout)
	}
	return result
}

// mustFail runs a command line that has to end with a status and a message.
func mustFail(t *testing.T, wantStatus int, wantMessage string, args ...string) {
	t.Helper()
	if _, stderr, status := farsight(t, args...); status != wantStatus || !strings.Contains(stderr, wantMessage) {
		t.Errorf("farsight %q: status %d, %q; want status %d and %q", args, status, stderr, wantStatus, wantMessage)
	}
}

func TestEveryHelpEndsWithAnExample(t *testing.T) {
	var check func(path []string, cmd *cobra.Command)
	check = func(path []string, cmd *cobra.Command) {
		path = append(path, cmd.Name())
		help := mustRun(t, append(path, "--help")...)
		if cmd.Example == "" || !strings.HasSuffix(help, cmd.Example+"\n") {
			t.Errorf("the help of %v does not end with an example", path)
		}
		for _, child := range cmd.Commands() {
			check(path, child)
		}
	}
	for _, group := range groups {
		for _, newCommand := range group.commands {
			check(nil, newCommand())
		}
	}
}

func TestWrongUsage(t *testing.T) {
	mustFail(t, exitUsage, "unknown command", "tarin")
	mustFail(t, exitUsage, "the form is: farsight perft DEPTH", "perft")
	mustFail(t, exitUsage, "unknown flag", "perft", "1", "--fne", "x")
}
