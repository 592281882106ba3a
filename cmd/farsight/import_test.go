package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/internal/testkit"
)

const pgnSamples = "../../data/pgn/testdata/"

type importResult struct {
	Games, Duplicates, Skipped, Draws int
	WhiteWins                         int `json:"white_wins"`
	BlackWins                         int `json:"black_wins"`
}

// pgnFile saves a text, and returns its path and that of a database beside it.
func pgnFile(t *testing.T, text string) (path, db string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "games.pgn")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path, path + ".db"
}

func TestImportAgainAddsNothing(t *testing.T) {
	db := filepath.Join(t.TempDir(), "games.db")
	args := []string{"import", "--db", db, pgnSamples + "ambiguous.pgn", pgnSamples + "draw.pgn"}
	if got := runJSON[importResult](t, args...); got != (importResult{Games: 2, Skipped: 1, Draws: 1, BlackWins: 1}) {
		t.Errorf("first: %+v", got)
	}
	if got := runJSON[importResult](t, args...); got.Games != 0 || got.Duplicates != 2 {
		t.Errorf("second: %+v", got)
	}
	mustFail(t, exitDone, `ambiguous.pgn:6: move 3, "Nd2"`, args...)
	stored, err := store.Open(t.Context(), db, store.ReadWrite)
	if err != nil {
		t.Fatal(err)
	}
	defer stored.Close()
	if stored.DiscardRun(t.Context(), 1) == nil {
		t.Error("a run with games was discarded")
	}
	if runs, err := stored.Runs(t.Context()); len(runs) != 1 || runs[0].Finished.IsZero() {
		t.Errorf("runs %v, %v", runs, err)
	}
}

func TestImportOfCutArchiveKeepsItsGames(t *testing.T) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	for round := range 200 {
		fmt.Fprintf(w, "[Round \"%d\"]\n\n1. e4 e5 1-0\n\n", round)
	}
	w.Flush() // and never close
	db := filepath.Join(t.TempDir(), "games.db")
	var stderr strings.Builder
	status := execute(t.Context(), []string{"import", "--db", db, "-", pgnSamples + "draw.pgn"}, &packed, io.Discard, &stderr)
	if status != exitFailed || !strings.Contains(stderr.String(), "standard input:801: the gzip archive is cut off") {
		t.Errorf("status %d: %s", status, &stderr)
	}
	if n := strings.Count(mustRun(t, "dump", "--db", db), "[Event "); n != 201 {
		t.Errorf("%d games were kept", n)
	}
}

func TestImportSaysLittleAboutAWrongFile(t *testing.T) {
	bad := strings.Repeat("[Variant \"Atomic\"]\n1. e4 *\n", 500)
	for text, want := range map[string]string{
		strings.Repeat("8/8/8/8/8/8/8/K1k5 w - - [0.5]\n", 500): "not a PGN file",
		bad:  "none of the 500 games",
		"\n": "is empty",
	} {
		path, db := pgnFile(t, text)
		if _, stderr, status := farsight(t, "import", "--db", db, path); status != exitFailed || strings.Count(stderr, "\n") != 1 || !strings.Contains(stderr, want) {
			t.Errorf("status %d: %.300s; want %q", status, stderr, want)
		}
	}
	path, db := pgnFile(t, bad+"1. d4 *")
	if _, stderr, status := farsight(t, "import", "--db", db, "--warnings", "3", path); status != exitDone || strings.Count(stderr, "\n") != 4 {
		t.Errorf("status %d: %.500s", status, stderr)
	}
	mustFail(t, exitFailed, "missing.pgn: no such file", "import", "--db", db, path, "missing.pgn")
	mustFail(t, exitFailed, "is a folder", "import", "--db", db, filepath.Dir(path))
	mustFail(t, exitUsage, "name a PGN file", "import")
}

func TestImportStopsWhileInputIsSilent(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	stdin, feed := io.Pipe()
	defer feed.Close()
	go func() {
		io.WriteString(feed, "1. e4")
		cancel()
	}()
	var stderr strings.Builder
	status := execute(ctx, []string{"import", "--db", filepath.Join(t.TempDir(), "games.db"), "-"}, stdin, io.Discard, &stderr)
	if status != exitFailed || !strings.Contains(stderr.String(), "interrupted") {
		t.Errorf("status %d: %s", status, &stderr)
	}
}

func TestImportOfCarlsenAgreesWithPGNExtract(t *testing.T) {
	original, extract := testkit.Corpus(t, "Carlsen.pgn"), testkit.Program(t, "pgn-extract")
	dumped, db := pgnFile(t, "")
	if got := runJSON[importResult](t, "import", "--db", db, original); got != (importResult{Games: 2100, WhiteWins: 742, Draws: 825, BlackWins: 533}) {
		t.Errorf("got %+v", got)
	}
	mustRun(t, "dump", "--db", db, "--out", dumped)
	normalised := func(path string) string {
		out, err := exec.CommandContext(t.Context(), extract, "--quiet", "-s", "-Wuci", path).Output()
		if err != nil || bytes.Count(out, []byte("[Event ")) != 2100 {
			t.Fatalf("pgn-extract %s: %v", path, err)
		}
		return string(out)
	}
	if normalised(original) != normalised(dumped) {
		t.Error("pgn-extract finds other tags or moves in the dump")
	}
}

func TestImportAndTuneSayWhatTheyMadeOfTheScores(t *testing.T) {
	const games = pgnSamples + "scores/one-engine-white-view.pgn"
	level, db := pgnFile(t, "1. e4 {+0.30/9 1s} e5 {+0.20/9 1s} 1-0")
	for _, args := range [][]string{{"import", games, "--db", db}, {"tune", games, "--terms", "material", "--step", "1", "--out", db + ".json"}} {
		mustFail(t, exitDone, "51 of 63 moves have scores, in the style of cutechess", args...)
		mustFail(t, exitDone, `are White's, not the mover's: "Plover" in 1 of`, args...)
	}
	got := runJSON[struct {
		Scored   int `json:"scored_moves"`
		Dialects map[string]int
	}](t, "import", games, pgnSamples+"scores/tcec-ev.pgn", "--db", db)
	if got.Scored != 77 || got.Dialects["cutechess"] != 51 || got.Dialects["early TCEC"] != 26 {
		t.Errorf("got %+v", got)
	}

	doubts := runJSON[struct{ Warnings []string }](t, "import", level, "--db", db).Warnings
	wantPhrases(t, strings.Join(doubts, "\n"), "say which with --pov white or --pov mover")
	if _, warnings, _ := farsight(t, "import", level, "--db", db+"2", "--pov", "white"); strings.Contains(warnings, "--pov") {
		t.Errorf("still in doubt: %s", warnings)
	}
	wantPhrases(t, mustRun(t, "dump", "--db", db+"2"), "e5 {[%eval 0.20]}")
	mustFail(t, exitUsage, "want white or mover", "import", level, "--pov", "black")
}

func TestForfeitsInARunnersWordsAreNotTrainedOn(t *testing.T) {
	mustFail(t, exitDone, "3 of the 4 games gave no position",
		"tune", pgnSamples+"scores/forfeit-wording.pgn", "--terms", "material", "--step", "1", "--out", filepath.Join(t.TempDir(), "w.json"))
}

func TestAMatchFileThatWasCutOffInAGame(t *testing.T) {
	path, db := pgnFile(t, "")
	mustRun(t, "match", "material", "zero", "--games", "2", "--nodes", "30", "--seed", "1", "--pgn", path)
	text := string(testkit.Must(os.ReadFile(path)))
	last := strings.LastIndex(text, "[Event")
	path, _ = pgnFile(t, text[:last+strings.Index(text[last:], "4. ")]+"\n")
	mustFail(t, exitDone, "cut off after 6 of its", "import", path, "--db", db)
}
