//go:build !race

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/farsight/farsight/internal/sys/sysmem"
	"github.com/farsight/farsight/internal/testkit"
)

// withLittleMemory prepares farsight under a limit that leaves it about 130 MiB.
func withLittleMemory(t *testing.T, folder string, args ...string) *childProcess {
	p := newProcess(t, asUsual, folder, args...)
	p.Path = testkit.Program(t, "sh")
	p.Args = append([]string{"sh", "-c", `ulimit -s 1024 && ulimit -d 340000 && exec "$@"`, "sh"}, p.Args...)
	p.Env = append(p.Env, "GOMAXPROCS=2")
	return p
}

func TestWhatDoesNotFitInMemoryIsRefused(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	write := func(name, text string, size int64) {
		mustWork(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644))
		mustWork(t, os.Truncate(filepath.Join(folder, name), max(size, int64(len(text)))))
	}
	write("huge.epd", strings.Repeat("7k/8/8/8/8/8/8/K7 w - - bm Kb1;\n", 400_000), 0)
	write("past.bin", "", 1<<30+16)
	write("large.bin", "", 1<<29)
	write("wide.trace", "farsight-trace 1\nphase 24\nterm t[8000]\nterm u[100]\n"+traceOfAll(8000), 0)
	many := testkit.NewFakeEngine(t, `uci) seq 8000 | sed 's/.*/option name p& type spin default 5 min 0 max 9/'; echo uciok ;; go*) exit ;;`)
	mustWork(t, os.Symlink(string(many), filepath.Join(folder, "many")))
	withLittleMemory(t, folder, "spsa", "uci:sh many").start().ends(exitFailed, "not enough memory for tuning 8000 parameters")
	for command, want := range map[string]string{
		"tune wide.trace --errors --terms u":                                 "not enough memory for the standard errors of",
		"tune wide.trace --errors":                                           "not enough memory for a fit of",
		"match default,hash=100 material,hash=100 --threads 2 --nodes 20000": "not enough memory for the tables of",
		"match default,threads=1000 material":                                "take a smaller hash or fewer threads",
		"selfplay --weights default,hash=700":                                "not enough memory for the tables of",
		"suite huge.epd":                                                     "problems: that takes",
		"match default material --openings past.bin":                         "past.bin: the book is larger than the limit of 1 GiB",
		"match default material --openings large.bin":                        "large.bin: the data does not fit in memory",
	} {
		withLittleMemory(t, folder, strings.Fields(command)...).start().ends(exitFailed, want)
	}
	withLittleMemory(t, folder, "match", "default", "material", "--games", "2", "--nodes", "50", "--threads", "1").start().succeeds()

	engine := withLittleMemory(t, folder, "uci")
	engine.Stdin = strings.NewReader("setoption name Hash value 700\nsetoption name Threads value 1000\nisready\n")
	wantPhrases(t, engine.start().succeeds().stdout.String(), "not enough memory for Hash 700", "and Threads 1000", "readyok")
}

func TestTheTablesOfAllEnginesCountTogether(t *testing.T) {
	t.Parallel()
	engine := testkit.NewFakeEngine(t, `uci) echo "option name Hash type spin default 1 min 1 max 99999999"; echo uciok ;; go*) exit ;;`)
	side := fmt.Sprintf(`uci:sh "%s",option.Hash=%d`, engine, sysmem.Total()>>20*2/3)
	launch(t, t.TempDir(), "match", side, side, "--depth", "1").ends(exitFailed, "not enough memory for the hash table of sh")
}

// traceOfAll returns lines of a trace in which each of so many weights occurs.
func traceOfAll(weights int) string {
	var lines strings.Builder
	for i := range 2 * weights {
		fmt.Fprintf(&lines, "%d.0 %d t[%d]:1 u[%d]:1\n", i%2, i%25, i/2, i%100)
	}
	return lines.String()
}
