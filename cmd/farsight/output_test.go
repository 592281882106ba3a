package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/farsight/farsight/internal/testkit"
)

func TestWarningsAboutFlagsAndInputsReachTheJSON(t *testing.T) {
	db, book := filepath.Join(t.TempDir(), "games.db"), filepath.Join(t.TempDir(), "book.epd")
	testkit.Check(t, os.WriteFile(book, []byte("4k3/pp6/8/8/8/8/PP6/4K3 w - -\njunk\n"), 0o600))
	mustRun(t, "selfplay", "--db", db, "--weights", "material", "--depth", "1", "--games", "1", "--seed", "1")
	match := []string{"match", "material", "zero", "--depth", "1", "--max-plies", "12"}
	for want, args := range map[string][]string{
		"--no-causes":    cheaply("rate", "--db", db, "--depth", "1", "--positions", "2", "--no-kinds"),
		"come in pairs":  append(match, "--games", "1"),
		"book.epd:2: ":   append(match, "--games", "2", "--openings", book),
		"; line skipped": {"lab", book, "--depth", "1", "--rungs", "minimax", "--time", "0"},
	} {
		warnings := runJSON[struct{ Warnings []string }](t, args...).Warnings
		if !strings.Contains(strings.Join(warnings, "\n"), want) {
			t.Errorf("farsight %q warns %q, want %q", args, warnings, want)
		}
	}
}
