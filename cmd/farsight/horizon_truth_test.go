package main

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/horizon"
	"github.com/farsight/farsight/internal/sys/atomicfile"
	"github.com/farsight/farsight/internal/testkit"
)

type provedFinding struct {
	ID                               int
	FEN, Move, Motif, Cause, Subject string
	Loss                             float64
	Fooled, Stale                    bool
	InGame                           bool `json:"in_game"`
	StandIn                          bool `json:"stand_in"`
	Class, Reproduce                 *string
	Trials                           []struct{ Cure, Move, Command string }
}

func provedFindings(t *testing.T, db string, flags ...string) []provedFinding {
	return runJSON[struct{ Findings []provedFinding }](t, append([]string{"horizon", "list", "--db", db}, flags...)...).Findings
}

// moveOf runs a printed command as a shell splits it.
func moveOf(t *testing.T, command string) string {
	words, err := exec.Command(testkit.Program(t, "sh"), "-c", `farsight() { printf '%s\n' "$@"; }; `+command).Output()
	mustWork(t, err)
	return runJSON[struct{ Move string }](t, strings.Split(strings.TrimSuffix(string(words), "\n"), "\n")...).Move
}

// checkTruth runs the commands of every finding, and counts those that fool their subject.
func checkTruth(t *testing.T, findings []provedFinding) (fooled int) {
	for _, f := range findings {
		if f.Reproduce == nil || f.Stale || f.Motif == "" {
			t.Fatalf("%+v cannot be reproduced", f)
		}
		if plays := moveOf(t, *f.Reproduce) == f.Move; plays != f.Fooled || f.Fooled != (f.Class != nil) || f.Fooled != (f.Cause != "") || !f.Fooled && (len(f.Trials) > 0 || !f.InGame) {
			t.Errorf("%s plays the move: %t, but the finding is %+v", *f.Reproduce, plays, f)
		}
		for _, trial := range f.Trials {
			if move := moveOf(t, trial.Command); move != trial.Move {
				t.Errorf("%s plays %s, not %s", trial.Command, move, trial.Move)
			}
		}
		if f.Fooled {
			fooled++
		}
	}
	return fooled
}

func TestEveryFindingCanBeReproduced(t *testing.T) {
	folder := t.TempDir()
	db, weights := filepath.Join(folder, "it's $mine.db"), filepath.Join(folder, "own.json")
	own := eval.Material()
	own.Term("material")[1].MG = 200
	mustWork(t, atomicfile.Write(weights, own.Write))
	mustRun(t, "selfplay", "--db", db, "--weights", weights, "--nodes", "60", "--games", "4", "--seed", "5")
	scan := []string{"horizon", "scan", "--db", db, "--referee", "default,nodes=600", "--node-cap", "3000"}
	mustRun(t, scan...)
	played := provedFindings(t, db)
	if fooled := checkTruth(t, played); fooled < 3 || fooled == len(played) || !played[0].Fooled {
		t.Errorf("%d of %d findings fool their subject", fooled, len(played))
	}

	own.Term("material")[2].MG = 200
	mustWork(t, atomicfile.Write(weights, own.Write))
	mustRun(t, append(scan, "--weights", weights+",factor.material=50,futility_base=1", "--depth", "1", "--quiescence=false", "--last", "1", "--min-loss", "0.5")...)
	mustWork(t, os.Remove(weights))
	if asked := provedFindings(t, db, "--subject", "depth=1"); checkTruth(t, asked) != len(asked) || len(asked) == 0 {
		t.Errorf("not all of the subject's own %d moves fool it", len(asked))
	}

	// As another version might have left them: with other marks, and no way to reproduce them.
	before := provedFindings(t, db, "--sort", "id")
	connection, _ := sql.Open("sqlite3", "file:"+url.PathEscape(db))
	defer connection.Close()
	_, err := connection.Exec(`UPDATE findings SET engine = '', fooled = 1, class = 'horizon', cause = '', player = iif(subject LIKE '%depth=1', player, '')`)
	mustWork(t, err)
	if totals := runJSON[horizon.ScanTotals](t, scan...); totals.Updated != len(before) || totals.Findings != 0 {
		t.Errorf("of %d findings, the scan did %+v", len(before), totals)
	}
	if after := provedFindings(t, db, "--sort", "id"); !reflect.DeepEqual(before, after) {
		t.Errorf("the findings were\n%+v\nand are\n%+v", before, after)
	}
}

func TestAScanKeepsTheFindingsOfVersion1AndMarksThemAnew(t *testing.T) {
	db := version1Database(t)
	before := provedFindings(t, db, "--sort", "id")
	mustRun(t, cheaply("scan", "--db", db)...)
	after := provedFindings(t, db, "--sort", "id")
	for i, old := range before {
		if f := after[i]; !old.Stale || !f.InGame || !f.StandIn || f.ID != old.ID || f.FEN != old.FEN || f.Move != old.Move || f.Loss != old.Loss || old.Motif == "" {
			t.Errorf("%+v became %+v", old, f)
		}
	}
	checkTruth(t, after)
}

func TestARefereedSetServesAgainWithoutItsDatabase(t *testing.T) {
	t.Chdir(t.TempDir())
	mustRun(t, "selfplay", "--weights", "material", "--depth", "2", "--games", "4", "--seed", "1")
	rate := func(referee string, more ...string) []string {
		return append([]string{"horizon", "rate", "material,depth=1", "default,depth=2", "--sum-only", "--referee", referee, "--set", "set.json"}, more...)
	}
	const referee = "default,nodes=400"
	first := runJSON[horizon.RateReport](t, rate(referee, "--positions", "25")...)
	mustWork(t, os.Remove("farsight.db"))
	saved := testkit.Must(os.ReadFile("set.json"))
	again := runJSON[horizon.RateReport](t, rate(referee)...)
	if !reflect.DeepEqual(first.Rates, again.Rates) || first.Positions != 25 || !bytes.Equal(saved, testkit.Must(os.ReadFile("set.json"))) {
		t.Errorf("got %+v, and then %+v", first, again)
	}
	if a, b := first.Subjects[0].MeanLoss, first.Subjects[1].MeanLoss; a <= b || b <= 0 {
		t.Errorf("material loses %v a move, and default %v", a, b)
	}
	mustFail(t, exitFailed, `refereed by "default,nodes=400"`, rate("material,nodes=400")...)
	mustWork(t, os.WriteFile("set.json", saved[:len(saved)/2], 0o666))
	mustFail(t, exitFailed, "set.json: not a whole refereed set", rate(referee)...)
}

func TestAFindingWaitsForItsSubjectAndItsReferee(t *testing.T) {
	t.Chdir(t.TempDir())
	own := eval.Material()
	own.Term("material")[1].MG = 200
	mustWork(t, atomicfile.Write("own.json", own.Write))
	mustRun(t, "selfplay", "--weights", "material", "--depth", "1", "--games", "4", "--seed", "3")
	scan := func(referee string, more ...string) horizon.ScanTotals {
		return runJSON[horizon.ScanTotals](t, append([]string{"horizon", "scan", "--referee", referee, "--node-cap", "2000", "--min-loss", "0.5"}, more...)...)
	}
	const named = "default,nodes=300,name=Judge"
	found := scan(named, "--weights", "own.json,depth=1,quiescence=false").Findings
	connection, _ := sql.Open("sqlite3", "farsight.db")
	defer connection.Close()
	_, err := connection.Exec(`UPDATE findings SET engine = '', player = ''`)
	mustWork(t, errors.Join(err, os.Rename("own.json", "away.json")))
	if got := scan(named).Stale; found == 0 || got["the subject own.json,quiescence=false,depth=1"] != found {
		t.Fatalf("of %d findings, these wait: %v", found, got)
	}
	mustWork(t, os.Rename("away.json", "own.json"))
	if got := scan("material,nodes=20").Stale; got["the referee Judge"] != found {
		t.Errorf("of %d findings, these wait: %v", found, got)
	}
	if got := scan(named); got.Updated != found || checkTruth(t, provedFindings(t, "farsight.db", "--subject", "own.json")) != found {
		t.Errorf("of %d findings, the scan did %+v", found, got)
	}
}

func TestAScanOfAnEnginesSelfPlaySaysHowToStudyIt(t *testing.T) {
	t.Chdir(t.TempDir())
	script := "echo started >> starts\nexec " + testkit.Program(t, "glaurung") + "\n"
	mustWork(t, os.WriteFile("engine.sh", []byte(script), 0o666))
	mustRun(t, "selfplay", "--weights", "uci:sh engine.sh,hash=4,depth=2", "--games", "1", "--seed", "1", "--threads", "1")
	mustWork(t, os.Remove("starts"))
	scan := func(nodes string) horizon.PlayedEngine {
		return runJSON[horizon.ScanTotals](t, "horizon", "scan", "--referee", "material,nodes="+nodes, "--node-cap", "100", "--min-loss", "1").Engines[0]
	}
	if got := scan("20"); !strings.Contains(got.Command, "horizon scan --db farsight.db --run 1 --weights") || !strings.Contains(got.Command, "uci:sh engine.sh,hash=4,depth=2") {
		t.Errorf("got %+v", got)
	}
	mustWork(t, os.WriteFile("engine.sh", []byte("# rebuilt\n"+script), 0o666))
	if got := scan("21"); got.Command != "" {
		t.Errorf("a changed engine gave %+v", got)
	}
	if _, err := os.Stat("starts"); err == nil {
		t.Error("a scan started the stored command")
	}
}

func TestAListSaysWhoPlayedAMove(t *testing.T) {
	folder := t.TempDir()
	db, games := filepath.Join(folder, "club.db"), filepath.Join(folder, "club.pgn")
	const game = "[White \"Pupil, Ann\"]\n[Black \"Coach, Bo\"]\n\n1. e4 e5 2. Nf3 Nc6 3. Bc4 Nd4 4. Nxe5 Qg5 5. Nxf7 Qxg2 6. Rf1 Qxe4+ 7. Be2 Nf3# 0-1\n"
	// In this one nobody blunders, but a greedy subject would.
	const sound = "\n[White \"A\"]\n[Black \"B\"]\n\n1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7 6. Re1 b5 7. Bb3 d6 8. c3 O-O 9. h3 Nb8 10. d4 Nbd7 1/2-1/2\n"
	mustWork(t, os.WriteFile(games, []byte(game+sound), 0o600))
	mustRun(t, "import", games, "--db", db)
	scan := []string{"horizon", "scan", "--db", db, "--referee", "default,nodes=5000", "--node-cap", "3000"}
	mustRun(t, scan...)
	mustRun(t, append(scan, "--weights", "material", "--depth", "1", "--quiescence=false")...)

	byPupil := provedFindings(t, db, "--player", "ann pupil")
	if len(byPupil) == 0 || slices.ContainsFunc(byPupil, func(f provedFinding) bool { return !f.InGame || !strings.Contains(f.FEN, " w ") }) {
		t.Fatalf("the pupil's moves are %+v", byPupil)
	}
	if byCoach := provedFindings(t, db, "--player", "Coach"); len(byCoach) > 0 {
		t.Errorf("the coach's moves are %+v", byCoach)
	}
	wantPhrases(t, runSqueezed(t, "horizon", "list", "--db", db, "--in-game"), "move played", "5. Nxf7 yes")
	wantPhrases(t, runSqueezed(t, "horizon", "list", "--db", db, "--in-game=false"), "was not played")
	wantPhrases(t, mustRun(t, "horizon", "show", fmt.Sprint(byPupil[0].ID), "--db", db), "from game 1: Pupil, Ann - Coach, Bo")
}
