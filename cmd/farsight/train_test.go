package main

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/tuning/train"
)

// storedGames returns each game of a database as text, in the order of their indexes.
func storedGames(t *testing.T, path string) (games []string) {
	t.Helper()
	db, err := store.Open(t.Context(), path, store.ReadOnly)
	if err != nil {
		return nil // not made yet
	}
	defer db.Close()
	for g, err := range db.Games(t.Context(), store.Filter{ByIndex: true}) {
		if err != nil {
			t.Fatal(err)
		}
		games = append(games, g.Start.LineSAN(g.Moves)+" "+g.Result.String())
	}
	return games
}

// trainArgs is a small run of two generations in a folder.
func trainArgs(folder string, more ...string) []string {
	return append([]string{"train", "--db", filepath.Join(folder, "t.db"), "--out", filepath.Join(folder, "w.json"),
		"--generations", "2", "--games", "60", "--nodes", "30"}, more...)
}

// interruptOnceStored runs a command line until its database has a game, as Ctrl-C would.
func interruptOnceStored(t *testing.T, db string, args ...string) (stderr string) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var errs strings.Builder
	status := make(chan int)
	go func() { status <- execute(ctx, args, nil, io.Discard, &errs) }()
	for len(storedGames(t, db)) == 0 {
		select {
		case got := <-status:
			t.Fatalf("ended with status %d: %s", got, &errs)
		case <-time.After(20 * time.Millisecond):
		}
	}
	cancel()
	if <-status != exitFailed || !strings.Contains(errs.String(), "resumes") {
		t.Errorf("an interruption said: %s", &errs)
	}
	return errs.String()
}

func TestInterruptedRunsResume(t *testing.T) {
	folder := t.TempDir()
	db := filepath.Join(folder, "t.db")
	args := trainArgs(folder, "--games", "1000000")
	interruptOnceStored(t, db, args...)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	stderr := &cancelOn{phrase: "with seed", cancel: cancel}
	execute(ctx, args, nil, io.Discard, stderr)
	if !strings.Contains(stderr.String(), "Resuming run 1") {
		t.Errorf("train did not resume: %s", stderr)
	}
}

// cancelOn is a standard error that presses Ctrl-C when a phrase is written to it.
type cancelOn struct {
	strings.Builder
	phrase string
	cancel context.CancelFunc
}

func (c *cancelOn) Write(text []byte) (int, error) {
	if strings.Contains(string(text), c.phrase) {
		c.cancel()
	}
	return c.Builder.Write(text)
}

// interruptAfterPromotion stops a run, whose output is its start, once its first
// generation is promoted. After four games that takes luck, so it tries seeds.
func interruptAfterPromotion(t *testing.T) (file string, args []string) {
	t.Helper()
	for seed := range 20 {
		folder := t.TempDir()
		file = filepath.Join(folder, "w.json")
		mustRun(t, "weights", "show", "material", "--terms", "material", "--out", file)
		args = trainArgs(folder, "--from", file, "--games", "4", "--nodes", "10", "--seed", strconv.Itoa(seed))
		ctx, cancel := context.WithCancel(t.Context())
		stderr := &cancelOn{phrase: " Elo, ", cancel: cancel}
		status := execute(ctx, args, nil, io.Discard, stderr)
		cancel()
		if status != exitFailed {
			t.Fatalf("want an interruption, got status %d: %s", status, stderr)
		}
		if strings.Contains(stderr.String(), "Elo, promoted") {
			return file, args
		}
	}
	t.Fatal("no seed led to a promotion")
	return "", nil
}

func TestARunKnowsItsBookByContent(t *testing.T) {
	for _, command := range [][]string{{"selfplay"}, {"train", "--generations", "1"}} {
		t.Chdir(t.TempDir())
		for _, step := range []struct{ path, book, want string }{
			{"book.txt", "e4 e5\n", "un 1, "}, {"book.txt", "d4 d5\n", "Run 2, "}, {"moved.txt", "e4 e5\n", "un 1, "},
		} {
			mustWork(t, os.WriteFile(step.path, []byte(step.book), 0o644))
			ctx, cancel := context.WithCancel(t.Context())
			stderr := &cancelOn{phrase: "with seed", cancel: cancel}
			execute(ctx, append(command, "--openings", step.path, "--seed", "1"), nil, io.Discard, stderr)
			cancel()
			if !strings.Contains(stderr.String(), step.want) {
				t.Errorf("%s with %+v: %s", command[0], step, stderr)
			}
		}
	}
}

func TestTrainResumesWhenItsOutputIsItsStart(t *testing.T) {
	file, args := interruptAfterPromotion(t)
	got := runJSON[train.Summary](t, args...)
	if final, err := eval.Load(file); got.Run != 1 || got.Generations != 2 || err != nil || (final.Hash() != eval.Material().Hash()) != got.Proof.Kept {
		t.Errorf("the same command did not finish the run and write what its gate chose: %+v, %v", got, err)
	}
	if loss := got.History[0].HoldoutLoss; loss != nil {
		t.Errorf("none of four games is held out, yet their loss is %v", *loss)
	}
}

func TestOutputsSpareTheDatabase(t *testing.T) {
	folder := t.TempDir()
	db, link := filepath.Join(folder, "t.db"), filepath.Join(folder, "link")
	mustFail(t, exitUsage, "would overwrite", trainArgs(folder, "--out", db)...)
	mustFail(t, exitUsage, "would overwrite", "match", "zero", "zero", "--games", "2", "--depth", "1", "--pgn", db, "--db", db)
	wantPhrases(t, mustRun(t, "selfplay", "--db", db, "--games", "1", "--depth", "1"), "Added 1 game in")
	if err := os.Symlink(db, link); err != nil {
		t.Fatal(err)
	}
	mustFail(t, exitUsage, "would overwrite", "weights", "show", "1", "--db", db, "--out", link)
	if len(storedGames(t, db)) != 1 {
		t.Error("the database lost its game")
	}
}

func TestASeedUsedTwiceStoresNoGameTwice(t *testing.T) {
	db := filepath.Join(t.TempDir(), "s.db")
	for range 2 {
		mustRun(t, "selfplay", "--db", db, "--games", "2", "--depth", "1", "--seed", "1")
	}
	if games := slices.Compact(slices.Sorted(slices.Values(storedGames(t, db)))); len(games) != 4 {
		t.Errorf("%d games differ", len(games))
	}
}

func TestSelfplayAddsGames(t *testing.T) {
	type result struct {
		Games, Plies, Nodes int
		Seed                string
	}
	db := filepath.Join(t.TempDir(), "s.db")
	first := runJSON[result](t, "selfplay", "--db", db, "--games", "3", "--nodes", "30")
	second := runJSON[result](t, "selfplay", "--db", db, "--games", "2", "--depth", "1", "--weights", "material")
	if first.Games != 3 || first.Nodes < first.Plies || first.Seed == second.Seed || len(storedGames(t, db)) != 5 {
		t.Errorf("%+v, then %+v", first, second)
	}
	again := filepath.Join(t.TempDir(), "s.db")
	mustRun(t, "selfplay", "--db", again, "--games", "3", "--nodes", "30", "--threads", "1", "--seed", first.Seed)
	if !slices.Equal(storedGames(t, again), storedGames(t, db)[:3]) {
		t.Error("the recorded seed does not give the same games")
	}
}

func TestTrainRefusesBadInputBeforeItStarts(t *testing.T) {
	folder := t.TempDir()
	mustFail(t, exitUsage, "--blend", trainArgs(folder, "--blend", "NaN")...)
	mustFail(t, exitUsage, "--time", trainArgs(folder, "--time", "-1s")...)
	mustFail(t, exitUsage, "--threads", trainArgs(folder, "--threads", "0")...)
	mustFail(t, exitFailed, "nosuch.json", trainArgs(folder, "--from", "nosuch.json")...)
	mustFail(t, exitFailed, "cannot write", trainArgs(folder, "--out", filepath.Join(folder, "no", "w.json"))...)
	if left, _ := os.ReadDir(folder); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}
