package main

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/farsight/farsight/internal/testkit"
)

// The third problem names a wrong move as best, so it is always missed. Only a
// search without quiescence takes the pawn in the first.
const smallSuite = `4k3/8/2p5/3p4/8/8/8/3QK3 w - - am Qxd5; id "bait";
r3k3/8/8/8/8/8/5PPP/6K1 b - - ; bm Kd7 Ra1 + ; id mate
6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra2;
6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Qa8;
6k1/5ppp/8/8/8/8/8/R3K3 w - - id "no moves";
`

func suiteFile(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "suite.epd")
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

// suiteOutput is suiteResult as another program reads it.
type suiteOutput struct {
	Solved, Total, Skipped int
	Positions              []struct {
		ID, Move    string
		Solved      bool
		Mate, Nodes int
	}
}

func TestSuiteJudgesBestAndAvoidedMoves(t *testing.T) {
	path := suiteFile(t, smallSuite)
	got := runJSON[suiteOutput](t, "suite", path, "--depth", "4", "--threads", "3")
	if got.Solved != 2 || got.Total != 3 || got.Skipped != 2 {
		t.Fatalf("got %+v, want 2 of 3 and 2 skipped", got)
	}
	if p := got.Positions[1]; p.ID != "mate" || p.Move != "a8a1" || p.Mate != -1 || !p.Solved {
		t.Errorf("the second position is %+v", p)
	}
	if alone := runJSON[suiteOutput](t, "suite", path, "--depth", "4", "--threads", "1"); !reflect.DeepEqual(alone, got) {
		t.Errorf("one thread gives %+v, three give %+v", alone, got)
	}

	stdout, stderr, _ := farsight(t, "suite", path, "--weights", "material", "--depth", "1", "--quiescence=false")
	for _, want := range []string{"bait not Qxd5 Qxd5", "line 3 Ra2", "suite.epd:4: bm \"Qa8\": no queen", "suite.epd:5: the position has neither"} {
		if !strings.Contains(strings.Join(strings.Fields(stdout+stderr), " "), want) {
			t.Errorf("%q is missing from:\n%s%s", want, stdout, stderr)
		}
	}
}

func TestSuiteRunsAnotherEngine(t *testing.T) {
	got := runJSON[suiteOutput](t, "suite", suiteFile(t, smallSuite), "--weights", "uci:"+testkit.Program(t, "stockfish"), "--depth", "4", "--threads", "1")
	if got.Solved != 2 || got.Total != 3 {
		t.Errorf("got %+v, want 2 of 3", got)
	}
}

func TestSuiteKeepsWhatCameBeforeAnEngineFailed(t *testing.T) {
	engine := testkit.NewFakeEngine(t, `go*) echo bestmove d1d2 ;;`) // legal in the first position only
	stdout, stderr, status := farsight(t, "suite", suiteFile(t, smallSuite), "--weights", "uci:sh '"+string(engine)+"'", "--threads", "1", "--time", "7s")
	if status != exitFailed || !strings.Contains(stdout, "Solved 1 of 1") || !strings.Contains(stderr, "farsight: mate: ") {
		t.Errorf("status %d:\n%s%s", status, stdout, stderr)
	}
	if !strings.Contains(engine.Heard(), "go movetime 7000\n") {
		t.Errorf("the engine heard:\n%s", engine.Heard())
	}
	engine.CheckGone(t)
}

func TestSuiteRefusals(t *testing.T) {
	mustFail(t, exitFailed, "holds no positions", "suite", suiteFile(t, "\n"))
	mustFail(t, exitFailed, "neither bm nor am; no line of the file is a test", "suite", suiteFile(t, "4k3/8/8/8/8/8/8/R3K3 w - -"))
	mustFail(t, exitFailed, "no-such.epd", "suite", "no-such.epd")
	mustFail(t, exitUsage, "positive time", "suite", "x", "--time", "0s")
	mustFail(t, exitUsage, "no clock", "suite", "x", "--weights", "default,tc=1+0")
}

func TestSuiteOfMates(t *testing.T) {
	got := runJSON[suiteOutput](t, "suite", "testdata/mate-suite.epd", "--nodes", "50000")
	if got.Total != 6 || got.Solved != 5 || got.Skipped != 0 || got.Positions[5].Solved {
		t.Errorf("got %+v", got)
	}
	const mateInTwo = "6k1/3Q4/b3p1pR/2P3B1/Pp3rP1/2P5/2P2PP1/R3K3 w Q - "
	path := suiteFile(t, mateInTwo+"dm 2;\n"+mateInTwo+"bm #1;\n"+mateInTwo+"bm #-2;\n")
	wantPhrases(t, runSqueezed(t, "suite", path, "--depth", "6"), "line 2 #1", "line 3 #-2", "Solved 1 of 3")
}

func TestATimeLeavesThePlayersOwnLimitInForce(t *testing.T) {
	engine := testkit.NewFakeEngine(t, "go*) echo bestmove e2e4 ;;")
	mustRun(t, "search", "startpos", "--weights", `uci:sh "`+string(engine)+`",nodes=1000`, "--time", "4s")
	wantPhrases(t, engine.Heard(), "go nodes 1000 movetime 4000")
	if got := runJSON[struct{ Nodes int }](t, "search", "startpos", "--weights", "default,nodes=1000", "--time", "1m"); got.Nodes > 2000 {
		t.Errorf("searched %d nodes", got.Nodes)
	}
}
