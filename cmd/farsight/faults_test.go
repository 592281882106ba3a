//go:build unix

package main

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/farsight/farsight/internal/testkit"
)

// The faults of the database itself are tested in data/store. These tests are
// of what a user of the commands sees.

func wantFolder(t *testing.T, folder string, want ...string) {
	t.Helper()
	entries, err := os.ReadDir(folder)
	mustWork(t, err)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	slices.Sort(want)
	if !slices.Equal(names, want) {
		t.Errorf("the folder holds %q, want %q", names, want)
	}
}

func TestAClosedPipe(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	reader, closed, err := os.Pipe()
	mustWork(t, err)
	defer closed.Close()
	mustWork(t, reader.Close())
	for _, args := range [][]string{quickGames(2), {"dump"}, {"status", "--json"}, {"export"}, {"horizon", "list"}} {
		p := newProcess(t, asUsual, folder, args...)
		p.Stdout = closed
		if said := p.start().succeeds().stderr.String(); strings.Contains(said, "farsight:") {
			t.Errorf("%s said %q", args[0], said)
		}
	}

	// Nobody reading the progress is no reason to stop.
	p := newProcess(t, asUsual, folder, quickGames(3)...)
	p.Stderr = closed
	p.start().succeeds()
	if len(committed(folder, gameRows)) != 5 {
		t.Error("games were lost")
	}
}

func TestSIGTERM(t *testing.T) {
	t.Parallel()
	source := folderWithGames(t, 3)
	games, err := os.Open(copiedGames(t, source, 400))
	mustWork(t, err)
	defer games.Close()
	silent, neverWritten, err := os.Pipe()
	mustWork(t, err)
	defer silent.Close()
	defer neverWritten.Close()

	for _, job := range []struct {
		folder, rows string
		args         []string
	}{
		{t.TempDir(), gameRows, quickGames(1e6, "--threads", "1")},
		{t.TempDir(), gameRows, []string{"train", "--generations", "1", "--games", "1000000", "--nodes", "30", "--threads", "1"}},
		{t.TempDir(), gameRows, []string{"import", games.Name(), "-"}},
		{source, `SELECT searcher || position FROM search_cache`, []string{"horizon", "scan", "--unfiltered", "--threads", "1"}},
	} {
		p := newProcess(t, asUsual, job.folder, job.args...)
		p.Stdin = silent
		p.start()
		seen := waitForMore(t, job.folder, job.rows, nil)
		p.terminate().ends(exitFailed, "farsight: interrupted")
		soundRows(t, job.folder, job.rows, seen)
		if job.folder != source {
			wantPhrases(t, launch(t, job.folder, "status", "--json").succeeds().stdout.String(), `"finished": false`)
		}
	}
}

// outputCommands each end with the flag that names their output.
func outputCommands(db string) [][]string {
	return [][]string{
		{"dump", "--db", db, "--format", "pgn", "--out"},
		{"export", "--target", "pesto", "--language", "c", "--out"},
		{"tree", "--branching", "3", "--depth", "3", "--draw", "svg", "--out"},
		{"lab", "--depth", "1", "--time", "0", "--fen", "4k3/8/8/8/8/8/4P3/4K3 w - -", "--plot"},
		{"tune", "../positions.epd", "--terms", "material", "--step", "1", "--out"},
	}
}

func TestAnOutputThatCannotBeWrittenLeavesTheOldFile(t *testing.T) {
	t.Parallel()
	top, err := os.MkdirTemp("/tmp", "farsight") // where another user can reach it
	mustWork(t, err)
	defer os.RemoveAll(top)
	mustWork(t, os.Chmod(top, 0o755))
	launch(t, top, quickGames(4)...).succeeds()
	launch(t, top, "dump", "--out", "positions.epd").succeeds()
	folder := filepath.Join(top, "out")
	old := filepath.Join(folder, "out.svg")
	mustWork(t, os.Mkdir(folder, 0o755))
	mustWork(t, os.WriteFile(old, []byte("old"), 0o644))
	defer os.Chmod(folder, 0o755)

	for _, args := range outputCommands("../farsight.db") {
		args = append(args, "out.svg")
		mustWork(t, os.Chmod(folder, 0o755))
		newProcess(t, withFullDisk, folder, args...).start().ends(exitFailed, "cannot write out.svg: file too large")
		mustWork(t, os.Chmod(folder, 0o555))
		newProcess(t, asNobody, folder, args...).start().ends(exitFailed, "cannot write out.svg: permission denied")
		if content, _ := os.ReadFile(old); string(content) != "old" {
			t.Errorf("%s left %.20q", args[0], content)
		}
		wantFolder(t, folder, "out.svg")
	}
}

func TestAFullDevice(t *testing.T) {
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	if err != nil {
		t.Skip("this system has no /dev/full")
	}
	defer full.Close()
	var message strings.Builder
	if status := execute(t.Context(), []string{"export"}, nil, full, &message); status != exitFailed || !strings.Contains(message.String(), "no space left") {
		t.Errorf("status %d, %q", status, &message)
	}
}

func TestEveryCommandRefusesABadDatabaseAndLeavesIt(t *testing.T) {
	folder := folderWithGames(t, 2)
	games := copiedGames(t, folder, 1)
	t.Chdir(folder)
	sound, err := os.ReadFile("farsight.db")
	mustWork(t, err)
	const versionByte, applicationByte = 63, 71 // of SQLite's header
	with := func(offset int, value byte) []byte {
		return slices.Concat(sound[:offset], []byte{value}, sound[offset+1:])
	}
	for phrase, content := range map[string][]byte{
		"use a newer Farsight":    with(versionByte, 99),
		"not a Farsight database": with(applicationByte, 0),
		"damaged":                 sound[:len(sound)/2],
	} {
		mustWork(t, os.WriteFile("bad.db", content, 0o644))
		for _, args := range [][]string{quickGames(1), {"train"}, {"import", games}, quickScan(), {"horizon", "list"}, {"tune"}, {"dump"}, {"status"}} {
			mustFail(t, exitFailed, phrase, append(args, "--db", "bad.db")...)
		}
		if after, _ := os.ReadFile("bad.db"); !slices.Equal(after, content) {
			t.Errorf("the file that is %q was changed", phrase)
		}
		wantFolder(t, folder, "farsight.db", "bad.db")
	}
}

func TestOddPathsThroughEveryCommand(t *testing.T) {
	const odd = "a b?c=d#e%20f%s é,ß"
	t.Chdir(t.TempDir())
	mustWork(t, os.Mkdir(odd, 0o755))
	var made []string
	file := func(ending string) string {
		if !slices.Contains(made, odd+ending) {
			made = append(made, odd+ending)
		}
		return filepath.Join(odd, odd+ending)
	}
	db, weights := file(".db"), file(".json")
	for _, args := range [][]string{
		quickGames(4, "--db", db),
		{"dump", "--db", db, "--out", file(".pgn.zst")},
		{"dump", "--db", db, "--out", file(".epd")},
		{"import", file(".pgn.zst"), "--db", file("2.db")},
		{"tune", file(".epd"), "--terms", "material", "--step", "1", "--out", weights},
		{"train", "--db", db, "--from", weights, "--openings", file(".epd"), "--out", file("2.json"), "--generations", "1", "--games", "4", "--nodes", "10"},
		{"match", weights, file("2.json") + ",nodes=20", "--games", "2", "--nodes", "10", "--pgn", file(".pgn"), "--db", db},
		quickScan("--db", db, "--last", "1", "--weights", weights, "--depth", "1"),
		{"export", "--weights", weights, "--target", "pesto", "--out", file(".h")},
		{"export", "--weights", file("2.json"), "--target", "pesto", "--patch", file(".h")},
		{"weights", "compare", weights, file("2.json")},
		{"status", "--db", file("2.db")},
	} {
		var message strings.Builder
		if status := execute(t.Context(), args, nil, io.Discard, &message); status != exitDone || strings.Contains(message.String(), "%!") {
			t.Fatalf("farsight %q: status %d: %s", args, status, &message)
		}
	}
	wantFolder(t, ".", odd)
	wantFolder(t, odd, made...)
}

func TestTwoWritersAtOnce(t *testing.T) {
	t.Parallel()
	folder, endless := t.TempDir(), quickGames(1e6, "--threads", "1", "--seed", "2")
	first, second := launch(t, folder, endless...), launch(t, folder, quickGames(10)...) // both find no database
	second.succeeds()
	first.says("with seed 2")
	launch(t, folder, endless...).ends(exitFailed, "in use by another process")

	const ofSeed = gameRows + ` WHERE run = (SELECT id FROM runs WHERE seed = `
	seen := waitForMore(t, folder, ofSeed+`'2')`, nil)
	first.terminate().ends(exitFailed, "interrupted")
	soundRows(t, folder, ofSeed+`'2')`, seen)
	wantSameRows(t, committed(folder, ofSeed+`'1')`), committed(folderWithGames(t, 10), gameRows))
}

func TestAMatchOnAFullDiskWritesNoPartOfAGame(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	newProcess(t, withFullDisk, folder, "match", "zero", "zero", "--games", "20", "--nodes", "30", "--seed", "1", "--pgn", "games.pgn").
		start().ends(exitFailed, "file too large")
	text, err := os.ReadFile(filepath.Join(folder, "games.pgn"))
	if err != nil || len(text) > 0 && !strings.HasSuffix(string(text), "\n\n") {
		t.Errorf("the file holds %q, %v", text, err)
	}
}

func TestReadingOnAFullDisk(t *testing.T) {
	t.Parallel()
	closed, killed := folderWithGames(t, 2), t.TempDir()
	writer := launch(t, killed, quickGames(1e6, "--threads", "1")...)
	waitForMore(t, killed, gameRows, nil)
	writer.kill() // its games are in the log alone
	for _, folder := range []string{closed, killed} {
		got := newProcess(t, withFullDisk, folder, "dump").start().succeeds().stdout.String()
		if want := launch(t, folder, "dump").succeeds().stdout.String(); got != want || want == "" {
			t.Errorf("read %d bytes of %d", len(got), len(want))
		}
	}
}

func TestASuspendedMatchForfeitsNoGame(t *testing.T) {
	t.Parallel()
	// The engines shuffle a knight to a draw. At its first cue each stops the match,
	// and stays silent until the test has continued it, after the time is up.
	for cue, limit := range map[string]string{"isready": "nodes=1,timeout=2", "go*": "tc=2+0"} {
		engine := testkit.NewFakeEngine(t, cue+`)
			if mkdir "$0.once" 2>/dev/null; then kill -STOP $PPID; echo stopped >> "$0.log"; until [ -e "$0.go" ]; do sleep 0.05; done; fi
			case "$line" in isready) echo readyok ;; *) echo bestmove $move ;; esac ;;
			position*) set -- $line; move=$(echo g1f3 g8f6 f3g1 f6g8 | cut -d' ' -f$(($# < 4 ? 1 : ($# - 3) % 4 + 1))) ;;
			go*) echo bestmove $move ;;`)
		folder, side := t.TempDir(), `uci:sh "`+string(engine)+`",`+limit
		mustWork(t, os.WriteFile(filepath.Join(folder, "start.epd"), []byte("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -"), 0o644))
		t.Run(limit, func(t *testing.T) {
			t.Parallel()
			p := launch(t, folder, "match", side, side, "--games", "2", "--threads", "1", "--openings", "start.epd")
			testkit.Eventually(t, "the match to be stopped", func() bool { return strings.Contains(engine.Heard(), "stopped") })
			time.Sleep(2500 * time.Millisecond)
			mustWork(t, p.Process.Signal(syscall.SIGCONT))
			time.Sleep(200 * time.Millisecond)
			mustWork(t, os.WriteFile(string(engine)+".go", nil, 0o644))
			wantPhrases(t, p.succeeds().stdout.String(), "0 won, 2 drawn, 0 lost")
		})
	}
}
