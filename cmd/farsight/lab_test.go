package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestTree(t *testing.T) {
	type study struct {
		Value           float64
		Move            int
		Visited, Pruned []float64
	}
	file := filepath.Join(t.TempDir(), "tree.txt")
	if err := os.WriteFile(file, []byte("\ufeff[[2, 7],\r\n [5, 6]]\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		args []string
		want study
	}{
		{[]string{"[[5,6],[2,7]]"}, study{5, 1, []float64{5, 6, 2}, []float64{7}}},
		{[]string{"[[5,6],[7,2]]"}, study{5, 1, []float64{5, 6, 7, 2}, nil}},
		{[]string{"[[5,6],", "[2,7]]", "--algo", "negamax", "--min"}, study{6, 1, []float64{5, 6, 2, 7}, nil}},
		{[]string{"--file", file, "--order", "best"}, study{5, 2, []float64{5, 6, 2}, []float64{7}}},
	} {
		got := runJSON[study](t, append([]string{"tree"}, c.args...)...)
		if got.Value != c.want.Value || got.Move != c.want.Move || got.Pruned == nil ||
			!slices.Equal(got.Visited, c.want.Visited) || !slices.Equal(got.Pruned, c.want.Pruned) {
			t.Errorf("%q: %+v, want %+v", c.args, got, c.want)
		}
	}
	if dot := mustRun(t, "tree", "[[5,6],[2,7]]", "--draw", "dot"); !strings.Contains(dot, `"2" -> "2.2" [style=dashed`) || !strings.HasSuffix(dot, "}\n") {
		t.Error(dot)
	}
	mustFail(t, exitFailed, "the tree is empty", "tree", "")
	mustFail(t, exitFailed, "character 7", "tree", "[[5,6]")
	mustFail(t, exitFailed, "deeper than the limit", "tree", strings.Repeat("[", 5000)+"1"+strings.Repeat("]", 5000))
	mustFail(t, exitUsage, "more than the limit", "tree", "--branching", "35", "--depth", "32")
	mustFail(t, exitUsage, "drawings and steps", "tree", "--branching", "10", "--depth", "4", "--draw", "svg")
	mustFail(t, exitUsage, "give one of", "tree", "--depth", "3")
	mustFail(t, exitUsage, "give one of", "tree", "[1]", "--file", file)
	mustFail(t, exitUsage, "would overwrite", "tree", "--file", file, "--out", file)
	mustFail(t, exitUsage, "would overwrite", "lab", file, "--csv", file)
	mustFail(t, exitUsage, `not "random"`, "tree", "[1]", "--algo", "random")
	mustFail(t, exitUsage, "no order", "tree", "[1]", "--order", "sorted")
	mustFail(t, exitUsage, "add --out", "tree", "[1]", "--draw", "svg", "--json")
}

func TestReach(t *testing.T) {
	type route struct {
		Reachable bool
		Moves     *int
		Path      []string
	}
	if got := runJSON[route](t, "reach", "startpos", "--from", "g1", "--to", "e5"); !got.Reachable || *got.Moves != 2 ||
		!slices.Equal(got.Path, []string{"g1", "f3", "e5"}) {
		t.Errorf("%+v", got)
	}
	blocked := []string{"reach", "startpos", "--from", "c1", "--to", "e3"}
	if got := runJSON[route](t, blocked...); got.Reachable || got.Moves != nil || !strings.Contains(mustRun(t, blocked...), "e3 is unreachable") {
		t.Errorf("%+v", got)
	}
	mustFail(t, exitFailed, "no piece stands on e4", "reach", "startpos", "--from", "e4", "--to", "e5")
	mustFail(t, exitUsage, "--to", "reach", "startpos", "--from", "b1", "--to", "j9")
}

func TestLab(t *testing.T) {
	type result struct {
		Rungs []struct {
			Name     string
			BestMove int `json:"best_move"`
			Loss     float64
		}
	}
	got := runJSON[result](t, "lab", "--fen", "8/8/8/3k4/2p5/K1P5/8/8 w - -", "--weights", "material", "--time", "0", "--rungs", "null-2*")
	if len(got.Rungs) != 4 {
		t.Fatalf("%+v", got)
	}
	for _, rung := range got.Rungs {
		if guarded := strings.HasSuffix(rung.Name, "guarded"); guarded != (rung.BestMove == 1) || !guarded && rung.Loss != 100 {
			t.Errorf("in zugzwang: %+v", rung)
		}
	}
	mustFail(t, exitFailed, "add --force", "lab", "--fen", "startpos", "--depth", "10", "--rungs", "minimax")
	mustFail(t, exitFailed, "no legal move", "lab", "--fen", "k7/1Q6/1K6/8/8/8/8/8 b - -")
	mustFail(t, exitFailed, "holds no position", "lab", "-")
	mustFail(t, exitUsage, "no rung is called", "lab", "--rungs", "null-4")
	mustFail(t, exitUsage, ".svg or .png", "lab", "--plot", "lab.gif")
}
