//go:build unix

package store

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"syscall"
	"testing"

	"github.com/farsight/farsight/internal/testkit"
)

func wantSound(t *testing.T, db *DB) {
	t.Helper()
	if verdict := testkit.Must(queryAll(t.Context(), db, scanValue[string], "PRAGMA integrity_check")); verdict[0] != "ok" {
		t.Errorf("the database is damaged: %q", verdict)
	}
}

// writeUntilKilled resumes the run, and prints how many games are durable after each flush.
func writeUntilKilled(t *testing.T, path string) {
	db := openAt(t, path, Create)
	run, w := testkit.Must(db.ClaimRun(t.Context(), anyRun(TrainRun))), db.NewWriter()
	for i := len(testkit.Must(db.Indexes(t.Context(), run.ID, 0))); ; i++ {
		check(t, w.Add(sampleGame(i)))
		if i%3 == 0 {
			check(t, w.Flush())
			fmt.Println(i + 1)
		}
	}
}

func TestKillFreesTheRunAndKeepsFlushedGames(t *testing.T) {
	if path := os.Getenv(testkit.ChildVariable); path != "" {
		writeUntilKilled(t, path)
	}
	path, durable := tempPath(t), 0
	for range 4 {
		cmd := testkit.Child(t, path)
		lines := bufio.NewReader(testkit.Must(cmd.StdoutPipe()))
		check(t, cmd.Start())
		testkit.Must(fmt.Fscanln(lines, &durable))
		db := openAt(t, path, ReadWrite)
		if _, err := db.ClaimRun(t.Context(), anyRun(TrainRun)); !errors.Is(err, ErrRunBusy) {
			t.Errorf("resuming a live run gave %v", err)
		}
		check(t, errors.Join(db.Close(), cmd.Process.Kill()))
		for err := error(nil); err == nil; {
			_, err = fmt.Fscanln(lines, &durable)
		}
		cmd.Wait()
	}
	db := openAt(t, path, ReadWrite)
	wantSound(t, db)
	run, games := testkit.Must(db.ClaimRun(t.Context(), anyRun(TrainRun))), readGames(t, db, Filter{})
	if run.ID != 1 || len(games) < durable || len(games) != testkit.Must(db.CountGames(t.Context(), Filter{})) {
		t.Errorf("resumed run %d with %d games, after %d were flushed", run.ID, len(games), durable)
	}
	for i, g := range games {
		if !reflect.DeepEqual(g.Game, sampleGame(i).Game) {
			t.Fatalf("game %d is not the one that was written", i)
		}
	}
}

func TestRunIsGuardedThroughALink(t *testing.T) {
	db, link := openWithRun(t), tempPath(t)
	check(t, os.Symlink(db.path, link))
	_, err := openAt(t, link, ReadWrite).ClaimRun(t.Context(), anyRun(SelfplayRun))
	wantError(t, err, "run 1: in use by another process")
}

func TestReadOnlyFolderAndFile(t *testing.T) {
	if !testkit.InChild(t) {
		return
	}
	if os.Geteuid() == 0 { // to whom permissions do not apply
		const nobody = 65534
		t.Setenv("TMPDIR", "/tmp")
		check(t, syscall.Setuid(nobody))
	}
	path := closedDatabase(t)
	folder := filepath.Dir(path)
	for target, message := range map[string]string{folder: "the folder is read-only", path: "the database is read-only"} {
		check(t, os.Chmod(target, 0o555))
		_, err := Open(t.Context(), path, Create)
		wantError(t, err, path, message)
		if games := readGames(t, openAt(t, path, ReadOnly), Filter{}); len(games) != 10 {
			t.Errorf("%s, and %d games were read", message, len(games))
		}
		wantFiles(t, folder, "test.db")
		check(t, os.Chmod(target, 0o755))
	}

	// A reader that began when nobody was writing follows an owner who then does.
	check(t, os.Chmod(folder, 0o555))
	early := openAt(t, path, ReadOnly)
	for i, stays := range []bool{false, true} {
		readGames(t, early, Filter{})
		check(t, os.Chmod(folder, 0o755))
		owner := openAt(t, path, ReadWrite)
		check(t, addGames(owner, sampleGame(11+i)))
		if !stays {
			check(t, owner.Close())
		}
		check(t, os.Chmod(folder, 0o555))
		if games := readGames(t, early, Filter{}); len(games) != 11+i {
			t.Errorf("it read %d games, want %d", len(games), 11+i)
		}
	}
	check(t, os.Chmod(folder, 0o755))

	// A reader without write access still sees what is only in the log.
	check(t, addGames(openAt(t, path, ReadWrite), sampleGame(10)))
	check(t, os.Chmod(folder, 0o555))
	defer os.Chmod(folder, 0o755)
	if games := readGames(t, openAt(t, path, ReadOnly), Filter{}); len(games) != 13 {
		t.Errorf("%d games were read beside a live writer", len(games))
	}
}

func TestFailedWriteLosesNothingCommitted(t *testing.T) {
	if !testkit.InChild(t) {
		return
	}
	path := closedDatabase(t)
	var roomy syscall.Rlimit
	check(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &roomy))
	check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 300_000, Max: roomy.Max}))
	db := openAt(t, path, ReadWrite)
	w := db.NewWriter()
	var err error
	for i := 10; err == nil; i++ {
		err = errors.Join(w.Add(sampleGame(i)), w.Flush())
	}
	wantError(t, w.Close(), path, "the disk is full")
	db.Close()

	check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &roomy))
	db = openAt(t, path, ReadWrite)
	wantSound(t, db)
	if added, _ := w.Counts(); added == 0 || len(readGames(t, db, Filter{})) != 10+added {
		t.Errorf("the games are not the 10 + %d that were committed", added)
	}
}
