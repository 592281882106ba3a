//go:build unix

package main

import (
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/farsight/farsight/internal/testkit"
)

func TestAClosedTerminalActsAsCtrlC(t *testing.T) {
	t.Parallel()
	// If the tests run under nohup, the job would else inherit that the signal is ignored.
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)
	defer signal.Stop(hangups)
	folder := t.TempDir()
	p := launch(t, folder, quickGames(1e6, "--threads", "1")...)
	seen := waitForMore(t, folder, gameRows, nil)
	for range 20 { // from the system, and from each shell on the way
		_ = p.Process.Signal(syscall.SIGHUP)
	}
	p.ends(exitFailed, "farsight: interrupted")
	soundRows(t, folder, gameRows, seen)
}

func TestNohupKeepsAJobRunning(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	p := newProcess(t, asUsual, folder, quickGames(2, "--threads", "1", "--openings", "book")...)
	p.Path, p.Args = testkit.Program(t, "nohup"), append([]string{"nohup"}, p.Args...)
	book := filepath.Join(folder, "book")
	mustWork(t, exec.Command("mkfifo", book).Run())
	p.start()
	pipe := testkit.Must(os.OpenFile(book, os.O_WRONLY, 0)) // which waits until the job reads it
	mustWork(t, p.Process.Signal(syscall.SIGHUP))
	testkit.Must(pipe.WriteString("e2e4\nd2d4\n"))
	mustWork(t, pipe.Close())
	p.succeeds()
}

func TestNoEngineBehindAWrapperOutlivesUs(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGHUP, syscall.SIGKILL} {
		engine := testkit.NewFakeEngine(t, `uci) while :; do sleep 1; done ;;`) // it is deaf to the end of its input
		folder := t.TempDir()
		mustWork(t, os.WriteFile(filepath.Join(folder, "wrapper"), []byte("sh '"+string(engine)+"'\nexit\n"), 0o644))
		p := launch(t, folder, "match", "uci:sh wrapper", "material", "--depth", "1")
		testkit.Eventually(t, "the engine's start", func() bool { return engine.Heard() != "" })
		mustWork(t, p.Process.Signal(signal))
		_ = p.Wait()
		engine.CheckGone(t)
	}
}
