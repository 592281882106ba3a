//go:build unix

package main

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/farsight/farsight/internal/testkit"
)

// processVariable turns the test binary into farsight, under one of these conditions.
const processVariable = "FARSIGHT_TEST_PROCESS"

const (
	asUsual      = "usual"
	withFullDisk = "full disk"
	asNobody     = "nobody" // since permissions do not bind root

	fullDiskBytes = 1000
)

func TestMain(m *testing.M) {
	var err error
	switch condition := os.Getenv(processVariable); {
	case condition == "":
		os.Exit(m.Run())
	case condition == withFullDisk:
		err = syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: fullDiskBytes, Max: fullDiskBytes})
	case condition == asNobody && os.Geteuid() == 0:
		const nobody = 65534
		err = syscall.Setuid(nobody)
	}
	if err != nil {
		panic(err)
	}
	main()
}

// transcript is output that can be read while it is written.
type transcript struct {
	mutex sync.Mutex
	text  bytes.Buffer
}

func (s *transcript) Write(p []byte) (int, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.text.Write(p)
}

func (s *transcript) String() string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.text.String()
}

// childProcess is farsight by itself, with real signals and pipes.
type childProcess struct {
	*exec.Cmd
	t              testing.TB
	stdout, stderr transcript
}

func newProcess(t testing.TB, condition, folder string, args ...string) *childProcess {
	self, err := os.Executable()
	mustWork(t, err)
	p := &childProcess{Cmd: exec.CommandContext(t.Context(), self, args...), t: t}
	p.Dir, p.Env, p.Stdout, p.Stderr = folder, append(os.Environ(), processVariable+"="+condition), &p.stdout, &p.stderr
	return p
}

func (p *childProcess) start() *childProcess {
	p.t.Helper()
	mustWork(p.t, p.Start())
	p.t.Cleanup(func() { _ = p.Wait() }) // the end of the test has killed it
	return p
}

// launch starts farsight in a folder.
func launch(t testing.TB, folder string, args ...string) *childProcess {
	t.Helper()
	return newProcess(t, asUsual, folder, args...).start()
}

// ends waits for the process to end with a status and a message.
func (p *childProcess) ends(wantStatus int, wantMessage string) *childProcess {
	p.t.Helper()
	err := p.Wait()
	if p.ProcessState.ExitCode() != wantStatus || !strings.Contains(p.stderr.String(), wantMessage) {
		p.t.Fatalf("farsight %q: %v, %q; want status %d and %q\n%.500s", p.Args[1:], err, &p.stderr, wantStatus, wantMessage, &p.stdout)
	}
	return p
}

func (p *childProcess) succeeds() *childProcess {
	p.t.Helper()
	return p.ends(exitDone, "")
}

func (p *childProcess) says(phrase string) *childProcess {
	p.t.Helper()
	testkit.Eventually(p.t, fmt.Sprintf("farsight %q to say %q", p.Args[1:], phrase), func() bool {
		return strings.Contains(p.stderr.String(), phrase)
	})
	return p
}

// kill is kill -9. It reports whether the process was still running.
func (p *childProcess) kill() bool {
	_ = p.Process.Kill()
	_ = p.Wait()
	return !p.ProcessState.Exited()
}

func (p *childProcess) terminate() *childProcess {
	p.t.Helper()
	mustWork(p.t, p.Process.Signal(syscall.SIGTERM))
	return p
}

// queryFolder returns the first column of a query on a folder's farsight.db,
// sorted. It reads with SQL, so as not to rely on the code under test.
func queryFolder(folder, mode, query string) (texts []string, err error) {
	db, err := sql.Open("sqlite3", "file:"+filepath.Join(folder, "farsight.db")+"?mode="+mode)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	rows, err := db.Query(query)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() && err == nil {
		var text string
		err = rows.Scan(&text)
		texts = append(texts, text)
	}
	slices.Sort(texts)
	return texts, errors.Join(err, rows.Err())
}

const gameRows = `SELECT concat_ws(' ', generation, iif(digest IS NULL, number, hex(digest)), result, ending, opening_plies,
	start_fen, hex(moves), hex(scores), (SELECT name FROM players WHERE id = white)) FROM games`

// committed returns rows that another process may be adding to, and none if it
// has not yet made the database.
func committed(folder, query string) []string {
	rows, _ := queryFolder(folder, "ro", query)
	return rows
}

// waitForMore returns the rows once there are more than the given ones.
func waitForMore(t testing.TB, folder, query string, before []string) (rows []string) {
	t.Helper()
	testkit.Eventually(t, "a commit", func() bool {
		rows = committed(folder, query)
		return len(rows) > len(before)
	})
	return rows
}

// soundRows checks a database that no process has open, and that it still has
// the earlier rows, each once. It works on a copy, to leave any recovery to farsight.
func soundRows(t testing.TB, folder, query string, earlier []string) []string {
	t.Helper()
	spare := t.TempDir()
	mustWork(t, os.CopyFS(spare, os.DirFS(folder)))
	ask := func(query string) []string {
		rows, err := queryFolder(spare, "rwc", query)
		mustWork(t, err)
		return rows
	}
	if verdict := ask(`PRAGMA integrity_check`); verdict[0] != "ok" {
		t.Fatalf("the database is damaged: %q", verdict)
	}
	var rows []string
	if len(ask(`SELECT name FROM sqlite_schema`)) > 0 {
		if faults := ask(`SELECT "table" FROM pragma_foreign_key_check UNION ALL
			SELECT 'game_totals' WHERE (SELECT total(games) FROM game_totals) != (SELECT count(*) FROM games)`); len(faults) > 0 {
			t.Fatalf("these tables disagree with the others: %q", faults)
		}
		rows = ask(query)
	}
	for _, row := range earlier {
		if _, found := slices.BinarySearch(rows, row); !found {
			t.Fatalf("a committed row was lost: %.80s", row)
		}
	}
	if len(slices.Compact(slices.Clone(rows))) != len(rows) {
		t.Fatal("a row was doubled")
	}
	return rows
}

func wantSameRows(t testing.TB, got, want []string) {
	t.Helper()
	if len(want) == 0 || !slices.Equal(got, want) {
		t.Fatalf("the %d stored rows are not the %d of an undisturbed run", len(got), len(want))
	}
}

// quickGames is the command line for games that cost next to nothing.
func quickGames(games int, more ...string) []string {
	return append([]string{"selfplay", "--games", fmt.Sprint(games), "--nodes", "30", "--seed", "1"}, more...)
}

// quickScan is the command line for a scan with a hasty referee.
func quickScan(more ...string) []string {
	return append([]string{"horizon", "scan", "--referee", "default,nodes=300", "--node-cap", "1000", "--threads", "1"}, more...)
}

// folderWithGames returns a new folder whose farsight.db has some games.
func folderWithGames(t testing.TB, games int) string {
	t.Helper()
	folder := t.TempDir()
	launch(t, folder, quickGames(games, "--threads", "1")...).succeeds()
	return folder
}

// copiedGames writes a PGN file with many copies of a folder's games, which
// differ in a tag, and returns its path.
func copiedGames(t testing.TB, folder string, copies int) string {
	t.Helper()
	games := launch(t, folder, "dump").succeeds().stdout.String()
	file, err := os.Create(filepath.Join(t.TempDir(), "games.pgn"))
	mustWork(t, err)
	for i := range copies {
		_, err := file.WriteString(strings.ReplaceAll(games, "[White ", fmt.Sprintf("[Copy \"%d\"]\n[White ", i)))
		mustWork(t, err)
	}
	mustWork(t, file.Close())
	return file.Name()
}
