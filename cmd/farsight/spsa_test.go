package main

import (
	"io"
	"os"
	"strings"
	"testing"

	"github.com/farsight/farsight/internal/testkit"
)

func TestADraftIsTunedInPlaceAndThenSetsAPlayer(t *testing.T) {
	t.Chdir(t.TempDir())
	mustRun(t, "spsa", "default,razor_depth=2,factor.material=20", "--draft", "--only", "razor_depth,factor.material", "--out", "p.txt")
	tune := strings.Fields("spsa default --params p.txt --only factor.* --nodes 30 --games 32 --proof-games 0 --seed 1 --threads 1 --out p.txt --weights-out w.json")
	testkit.Shows(t, func(w io.Writer) { io.WriteString(w, mustRun(t, tune...)) }, "factor.material 20", "16 steps by games", "unproved")
	lines := string(testkit.Must(os.ReadFile("p.txt")))
	if !strings.HasPrefix(lines, "razor_depth, int, 2, 0, 8, 1, 0.002\nfactor.material, int, ") || strings.Contains(lines, "int, 20,") {
		t.Errorf("the file holds:\n%s", lines)
	}
	score := func(who string) float64 {
		return runJSON[struct{ Score float64 }](t, "search", "4k3/8/8/8/8/8/8/3QK3 w - -", "--depth", "1", "--weights", who).Score
	}
	if tuned := score("default,params=p.txt"); tuned != score("w.json") || tuned == score("default") {
		t.Errorf("a queen up scores %v with the parameters, and %v with the weights", tuned, score("w.json"))
	}
	mustRun(t, "uci", "--params", "p.txt")
	mustFail(t, exitFailed, `no parameter's name matches "razer*"`, "spsa", "default", "--only", "razer*")
	mustFail(t, exitUsage, "names no parameter", "spsa", "default", "--only", "", "--draft")
	mustFail(t, exitUsage, "writes no weights", "spsa", "default", "--draft", "--weights-out", "w.json")
	mustFail(t, exitUsage, "limit of nodes or movetime", "spsa", "default", "--objective", "blunders", "--tc", "1+0.01")
}
