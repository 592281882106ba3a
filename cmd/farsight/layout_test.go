package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/farsight/farsight/internal/testkit"
)

// The table of docs/architecture.md is the rule: a package imports only from its own
// row and those above. A package without a row belongs to that of the folder around it.
func TestImportsFollowTheTableOfPackages(t *testing.T) {
	const module = "github.com/farsight/farsight/"
	_, table, _ := strings.Cut(readPage(t, "../../docs/architecture.md"), "| Package | Job |")
	table, _, _ = strings.Cut(table, "\n\n")
	rows := map[string]int{}
	for i, line := range strings.Split(table, "\n")[2:] {
		for name := range strings.SplitSeq(strings.Split(line, "|")[1], ",") {
			name = strings.Trim(name, " `")
			rows[name] = i + 1
			if _, err := os.Stat("../../" + name); err != nil {
				t.Errorf("the table names %s: %v", name, err)
			}
		}
	}
	rowOf := func(name string) int {
		for name != "." && rows[name] == 0 {
			name = filepath.ToSlash(filepath.Dir(name))
		}
		return rows[name]
	}
	listing := testkit.Must(exec.Command("go", "list", "-pgo=off", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...").Output())
	for line := range strings.Lines(string(listing)) {
		names := strings.Fields(line)
		name := strings.TrimPrefix(names[0], module)
		if rowOf(name) == 0 {
			t.Errorf("%s has no row", name)
		}
		for _, imported := range names[1:] {
			if imported, ours := strings.CutPrefix(imported, module); ours && rowOf(imported) > rowOf(name) {
				t.Errorf("%s imports %s, which stands below it", name, imported)
			}
		}
	}
}
