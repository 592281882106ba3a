//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/search"
)

// standIn is a program that is built as Farsight is, with C code, shipped weights and
// tunableBuild, but in a moment. Like eval, it fails on weights that it cannot read.
var standIn = map[string]string{
	"go.mod":            "module standin\n\ngo 1.26\n",
	"eval/default.json": "shipped",
	"eval/eval.go":      "package eval\n\nimport _ \"embed\"\n\n//go:embed default.json\nvar Default string\n",
	"cmd/farsight/main.go": `package main

// int one() { return 1; }
import "C"
import "standin/eval"

var tunableBuild string

func main() {
	if eval.Default == "damaged" {
		panic("no weights file")
	}
	print(C.one(), " ", eval.Default, " ", tunableBuild)
}`,
	"my nets/0A1B2C3D": "trained",
	"my nets/bad":      "damaged",
}

func TestOpenBenchBuilds(t *testing.T) {
	t.Parallel()
	folder, makeProgram := t.TempDir(), testkit.Program(t, "make")
	testkit.Program(t, "gcc")
	for name, text := range standIn {
		mustWork(t, os.MkdirAll(filepath.Join(folder, filepath.Dir(name)), 0o700))
		mustWork(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
	}
	mustWork(t, os.WriteFile(filepath.Join(folder, "Makefile"), testkit.Must(os.ReadFile(ownMakefile)), 0o600))
	for _, c := range []struct {
		args         []string
		binary, want string // nothing is wanted of a build that must fail
	}{
		{nil, "farsight", "1 shipped "},
		{[]string{"-j", "EXE=Farsight-ABCDEF01", "CC=go"}, "Farsight-ABCDEF01", "1 shipped true"},
		{[]string{"-j", "EXE=Net", "CC=gcc", "EVALFILE=" + folder + "/my nets/0A1B2C3D"}, "Net", "1 trained true"},
		{[]string{"-j", "EXE=BadNet", "CC=go", "EVALFILE=" + folder + "/my nets/bad"}, "BadNet", ""},
		{[]string{"-j", "EXE=BadCompiler", "CC=false"}, "BadCompiler", ""},
	} {
		build := exec.Command(makeProgram, append(c.args, "GOAMD64=v1")...) // for which Go's own packages are compiled already
		build.Dir = folder
		log, err := build.CombinedOutput()
		got, _ := exec.Command(filepath.Join(folder, c.binary)).CombinedOutput()
		if (err != nil) != (c.want == "") || string(got) != c.want {
			t.Errorf("make %q: %v, and the program says %q\n%s", c.args, err, got, log)
		}
	}
}

// ownMakefile is found before any test changes the folder.
var ownMakefile = testkit.Must(filepath.Abs("../../Makefile"))

// OpenBench reads both outputs as one, from the last line up, and takes a number on either side of each word.
func TestOpenBenchReadsTheBench(t *testing.T) {
	var counts []string
	for range 2 {
		stdout, stderr, _ := farsight(t, "bench", "--depth", "3")
		figures := regexp.MustCompile(`^([1-9]\d*) nodes [1-9]\d* nps\n$`).FindStringSubmatch(stdout + stderr)
		if figures == nil {
			t.Fatalf("bench printed %q and %q", stdout, stderr)
		}
		counts = append(counts, figures[1])
	}
	if counts[0] != counts[1] {
		t.Errorf("OpenBench refuses counts that differ: %v", counts)
	}
}

func TestOpenBenchGetsItsOpenings(t *testing.T) {
	t.Chdir(t.TempDir())
	mustWork(t, os.Mkdir("Books", 0o700))
	mustWork(t, os.WriteFile("Books/endings.epd", []byte("4k3/pppp4/8/8/8/8/4PPPP/4K3 w - - hmvc 0; fmvn 40;\n"), 0o600))
	ask := func(request string) (fens []string) {
		for line := range strings.Lines(mustRun(t, request, "quit")) {
			fen, marked := strings.CutPrefix(strings.TrimSpace(line), "info string genfens ")
			if _, err := board.ParseFEN(fen); err != nil || !marked || len(strings.Fields(fen)) != 6 {
				t.Fatalf("%s: got %q, %v", request, line, err)
			}
			fens = append(fens, fen)
		}
		return fens
	}
	first := ask("genfens 3 seed 2147483647 book None ")
	if other := ask("genfens 3 seed 0 book None "); len(first) != 3 || slices.Contains(other, first[0]) || !slices.Equal(ask("genfens 3 seed 2147483647 book None "), first) {
		t.Errorf("one seed gave %q and another %q", first, other)
	}
	if got := ask("genfens 2 seed 1 book Books/endings.epd plies 2"); len(got) != 2 || strings.ContainsAny(strings.Fields(got[0])[0], "Qq") {
		t.Errorf("from a book of pawn endings: %q", got)
	}
	mustFail(t, exitFailed, "Books/none.epd", "genfens 2 seed 1 book Books/none.epd ", "quit")
}

// A tuning game starts the engine without arguments, and sets each parameter that it announces.
func TestOpenBenchTunesABuildOfItsOwn(t *testing.T) {
	defer func(usual string) { tunableBuild = usual }(tunableBuild)
	tunableBuild = "true"
	talk := func(options string) string {
		var out strings.Builder
		script := "uci\nisready\nsetoption name Threads value 1\nsetoption name Hash value 8\n" + options + "ucinewgame\nisready\nposition startpos\ngo depth 5\n"
		if status := execute(t.Context(), nil, strings.NewReader(script), &out, &out); status != exitDone || strings.Contains(out.String(), "error") {
			t.Fatalf("status %d: %s", status, &out)
		}
		return regexp.MustCompile(`nps \d+ time \d+`).ReplaceAllString(out.String(), "")
	}
	usual, options := talk(""), ""
	for _, row := range search.ParameterTable() {
		if !strings.Contains(usual, "option name "+row.Name+" type spin") {
			t.Errorf("%s is not announced", row.Name)
		}
		options += fmt.Sprintf("setoption name %s value %d\n", row.Name, (row.Min+row.Max)/2)
	}
	if talk(options) == usual {
		t.Error("the parameters change nothing")
	}
}
