package horizon

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/uci"
)

func TestAnEngineIsKnownByItsContent(t *testing.T) {
	identity := func(program, network string) string {
		folder := t.TempDir()
		testkit.Check(t, os.WriteFile(filepath.Join(folder, "engine"), []byte(program), 0o777))
		testkit.Check(t, os.WriteFile(filepath.Join(folder, "net"), []byte(network), 0o666))
		config := uci.Config{Command: []string{filepath.Join(folder, "engine")}, Options: []uci.Option{{Name: "EvalFile", Value: "net"}}, Dir: folder}
		return NewPlayer(player.Player{Engine: config}).build()
	}
	if first := identity("a", "b"); first != identity("a", "b") || first == identity("rebuilt", "b") || first == identity("a", "trained") {
		t.Error("an engine's place counts, or its content does not")
	}
}
