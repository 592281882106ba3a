package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/farsight/farsight/analysis"
	"github.com/farsight/farsight/internal/testkit"
)

// The engine shuffles a knight, and dies at its third search of a game. No position alone shows that.
const tiringEngine = `ucinewgame) searches=0 ;;
	position*) set -- $line; move=$(echo g1f3 g8f6 f3g1 f6g8 | cut -d' ' -f$(($# < 4 ? 1 : ($# - 3) % 4 + 1))) ;;
	go*) searches=$((searches + 1)); [ $searches = 3 ] && exit 7; echo bestmove $move ;;`

func TestABrokenGameIsLoggedAndThePrintedCommandReplaysIt(t *testing.T) {
	side := `uci:sh "` + string(testkit.NewFakeEngine(t, tiringEngine)) + `",depth=1`
	book := suiteFile(t, "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -")
	log := filepath.Join(t.TempDir(), "uci.log")
	mustWork(t, os.WriteFile(log, []byte("earlier\n"), 0o644))
	_, stderr, _ := farsight(t, "match", side+",name=one", side+",name=two", "--games", "2", "--threads", "1", "--openings", book, "--log", log)
	wantPhrases(t, string(testkit.Must(os.ReadFile(log))), "earlier", " one [1] > position startpos moves g1f3 g8f6",
		" two [2] < bestmove g8f6", " one [1] ! died during a search (exit status 7)", " # game 1: crash by one")

	printed := regexp.MustCompile(`To replay it: (.*)`).FindStringSubmatch(stderr)
	if printed == nil {
		t.Fatalf("no command in %s", stderr)
	}
	words := testkit.Must(exec.Command("sh", "-c", `farsight() { printf '%s\0' "$@" --json; }; `+printed[1]).Output())
	stdout, _, status := farsight(t, strings.Split(strings.TrimSuffix(string(words), "\x00"), "\x00")...)
	var got analysis.CheckResult
	mustWork(t, json.Unmarshal([]byte(stdout), &got))
	if status != exitFailed || len(got.Faults) != 1 || got.Faults[0].Kind != analysis.Crash || len(got.Faults[0].Transcript) != 6 {
		t.Errorf("status %d: %s", status, stdout)
	}
	mustRun(t, "check", side, "--replay", "startpos moves g1f3 g8f6")
	mustRun(t, "check", side, "--replay", "startpos moves g1f3 g8f6 f3g1 f6g8", "--opening-plies", "2")
}

func TestCheckMistakes(t *testing.T) {
	mustFail(t, exitUsage, `move 2, "e2e4"`, "check", "default,depth=1", "--replay", "startpos moves e2e4 e2e4")
	mustFail(t, exitUsage, "needs --replay", "check", "default", "--opening-plies", "2")
	mustFail(t, exitFailed, "needs the player's limit", "check", "default", "--replay", "startpos")
	mustFail(t, exitFailed, "ended by checkmate", "check", "default,depth=1", "--replay", "startpos moves f3 e5 g4 Qh4")
	mustFail(t, exitFailed, "cannot be started", "check", "uci:no-such-chess-engine")
}
