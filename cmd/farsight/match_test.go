package main

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data/pgn"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/selfplay/match"
)

// winsInPGN counts the games in a file, and those that the named side won.
func winsInPGN(t *testing.T, path, name string) (games, wins int) {
	t.Helper()
	text, err := os.ReadFile(path)
	reader := pgn.NewReader(strings.NewReader(string(text)), path)
	for err == nil {
		game, readErr := reader.Read()
		if err = readErr; err == nil {
			games++
		}
		if game.White == name && game.Result == board.WhiteWins || game.Black == name && game.Result == board.BlackWins {
			wins++
		}
	}
	if err != io.EOF {
		t.Fatal(err)
	}
	return games, wins
}

func TestMatchKeepsItsGames(t *testing.T) {
	games, database := filepath.Join(t.TempDir(), "games.pgn"), filepath.Join(t.TempDir(), "match.db")
	args := []string{"match", "material,name=deep,depth=3,hash=1", "material,quiescence=false,hash=1", "--depth", "1",
		"--sprt", "-20,150", "--seed", "1", "--pgn", games, "--db", database}
	s := runJSON[match.Summary](t, append(args, "--threads", "3")...)
	if s.SPRT.Verdict != "H1" || *s.LLR < s.SPRT.Upper || s.EloLow < 0 || !s.Complete || s.A.Nodes < 2*s.B.Nodes {
		t.Errorf("got %+v", s)
	}
	if text := mustRun(t, append(args, "--threads", "1")...); !strings.Contains(text, "H1 accepted") || !strings.Contains(text, "logistic Elo") {
		t.Errorf("got %s", text)
	}
	if played, wins := winsInPGN(t, games, "deep"); played != s.Games || wins != s.Wins {
		t.Errorf("the same match twice, %+v left %d games and %d wins", s, played, wins)
	}
	db, err := store.Open(t.Context(), database, store.ReadOnly)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if rows, err := db.Matches(t.Context(), 0); err != nil || len(rows) != 1 || rows[0].Pairs != s.Pentanomial || rows[0].Limit != "depth=3 against depth=1" {
		t.Errorf("stored %+v, %v", rows, err)
	}
}

func TestMatchRestartsACrashingEngine(t *testing.T) {
	engine := testkit.NewFakeEngine(t, `go*) exit 1 ;;`)
	s := runJSON[match.Summary](t, "match", "material", `uci:sh "`+string(engine)+`"`, "--games", "4", "--tc", "600+1", "--depth", "1", "--allow-faults")
	if s.Wins != 4 || s.B.Crashes != 4 || s.LLR != nil || strings.Count(engine.Heard(), "go wtime") != 4 {
		t.Errorf("got %+v from %d processes", s, len(engine.Processes()))
	}
	engine.CheckGone(t)
}

func TestAMatchOfCrashesHasNoVerdict(t *testing.T) {
	engine := testkit.NewFakeEngine(t, `go*) exit 1 ;;`)
	for _, command := range []string{"match", "tournament"} {
		stdout, stderr, status := farsight(t, command, "material", `uci:sh "`+string(engine)+`"`, "--sprt", "0,5", "--depth", "1")
		if status != exitFailed || strings.Contains(stdout, "accepted") || strings.Contains(stdout, "±") || !strings.Contains(stderr, "had crashes 4") {
			t.Errorf("%s: status %d, %s%s", command, status, stdout, stderr)
		}
	}
	engine.CheckGone(t)
}

// cancelOnWrite ends a context when anything is written to it.
type cancelOnWrite context.CancelFunc

func (c cancelOnWrite) Write(text []byte) (int, error) {
	c()
	return len(text), nil
}

func TestInterruptedMatchReportsWhatWasPlayed(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	engine := testkit.NewFakeEngine(t, `go*) echo bestmove a1a1 ;;`) // its first fault is noted, and interrupts
	games := filepath.Join(t.TempDir(), "games.pgn")
	var out strings.Builder
	status := execute(ctx, []string{"match", "zero,name=z", `uci:sh "` + string(engine) + `"`, "--games", "9000", "--allow-faults", "--json", "--pgn", games},
		nil, &out, cancelOnWrite(cancel))
	var s match.Summary
	if err := json.Unmarshal([]byte(out.String()), &s); err != nil || status != exitFailed || s.Complete || s.B.IllegalMoves != s.Games {
		t.Fatalf("status %d, %v: %s", status, err, out.String())
	}
	if played, wins := winsInPGN(t, games, "z"); played != s.Games || wins != played {
		t.Errorf("the file has %d games and %d wins, of %d", played, wins, s.Games)
	}
	engine.CheckGone(t)
}

func TestMatchMistakes(t *testing.T) {
	for flags, says := range map[string]string{
		"--sprt 5":                      "two numbers",
		"--sprt 5,0":                    "lower first",
		"--sprt 0,5 --sprt-model bayes": "logistic or normalised",
		"--alpha 0.1":                   "need --sprt",
		"--tc fast":                     "--tc",
	} {
		mustFail(t, exitUsage, says, append([]string{"match", "zero", "zero"}, strings.Fields(flags)...)...)
	}
	mustFail(t, exitUsage, "nodez", "match", "zero,nodez=1", "zero")
	mustFail(t, exitFailed, "nil.json", "match", "zero", "nil.json")
	mustFail(t, exitFailed, "side B: engine no-such-engine cannot be started", "match", "zero", "uci:no-such-engine", "--nodes", "1")
	mustFail(t, exitFailed, "engine no-such-engine cannot be started", "match", "zero", "uci:no-such-engine")
	notes := filepath.Join(t.TempDir(), "notes.txt")
	if err := os.WriteFile(notes, []byte("mine"), 0o644); err != nil {
		t.Fatal(err)
	}
	mustFail(t, exitFailed, "other than plain PGN", "match", "zero", "zero", "--pgn", notes)
}

func TestPlayerFlags(t *testing.T) {
	for flags, want := range map[string]string{
		"":          "default,nodes=500",
		"--depth 3": "default,depth=3",
		"--weights zero,depth=2 --quiescence=false --off pruning,pvs": "zero,quiescence=false,off=pruning,off=pvs,depth=2",
		"--weights uci:sf,nodes=7 --nodes 9":                          "uci:sf,nodes=9",
	} {
		cmd := &cobra.Command{}
		read := playerFlags(cmd, search.Limit{Nodes: 500})
		if err := cmd.ParseFlags(strings.Fields(flags)); err != nil {
			t.Fatal(err)
		}
		if spec, err := read(); err != nil || spec.String() != want {
			t.Errorf("%q: got %s, %v; want %s", flags, spec, err, want)
		}
	}
}

func TestNoCommandIsAnEngine(t *testing.T) {
	var out strings.Builder
	status := execute(t.Context(), nil, strings.NewReader("uci\ngo nodes 100"), &out, &out)
	if text := out.String(); status != exitDone || !strings.HasPrefix(text, "id name") || !strings.Contains(text, "\nbestmove ") {
		t.Errorf("status %d: %s", status, text)
	}
	mustFail(t, exitFailed, "nil.json", "uci", "--weights", "nil.json")
}
