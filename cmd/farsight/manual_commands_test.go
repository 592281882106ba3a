package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"github.com/spf13/cobra"

	"github.com/farsight/farsight/internal/testkit"
)

var update = flag.Bool("update", false, "write "+commandsPage+" again")

const renewCommands = "go test ./cmd/farsight -run TestCommandsPage -update"

func TestCommandsPage(t *testing.T) {
	path, want := filepath.Join(checkout, commandsPage), commandsText(t)
	if *update {
		testkit.Check(t, os.WriteFile(path, []byte(want), 0o644))
		return
	}
	if diff := udiff.Unified(commandsPage, "the help", readPage(t, path), want); diff != "" {
		t.Errorf("%s is stale. Renew it with\n\t%s\n%s", commandsPage, renewCommands, diff)
	}
}

// commandsText lists the commands by job, and then gives the help of each.
func commandsText(t *testing.T) string {
	var index, helps strings.Builder
	root := newRoot(new(bool))
	for _, group := range root.Groups() {
		fmt.Fprintf(&index, "\n| %s | |\n|---|---|\n", group.Title)
		for _, top := range root.Commands() {
			if top.GroupID != group.ID {
				continue
			}
			for _, cmd := range allCommands(top) {
				name := cmd.CommandPath()
				fmt.Fprintf(&index, "| [`%s`](#%s) | %s |\n", strings.TrimPrefix(name, "farsight "), strings.ReplaceAll(name, " ", "-"), cmd.Short)
				fmt.Fprintf(&helps, "\n## %s\n\n```text\n%s```\n", name, portableHelp(t, cmd))
			}
		}
	}
	return "# Commands\n\n<!-- Made from the help texts by: " + renewCommands + " -->\n\n" +
		"This is the help of every command, as `--help` prints it. [Players and matches](matches.md#players) says how to write a PLAYER.\n" +
		index.String() + helps.String()
}

// portableHelp returns a command's help, without this machine's number of cores.
func portableHelp(t *testing.T, cmd *cobra.Command) string {
	if threads := cmd.Flag("threads"); threads != nil && threads.DefValue == strconv.Itoa(runtime.GOMAXPROCS(0)) {
		threads.DefValue = "all cores"
	}
	var help strings.Builder
	cmd.InitDefaultHelpFlag()
	cmd.SetOut(&help)
	testkit.Check(t, cmd.Help())
	return help.String()
}
