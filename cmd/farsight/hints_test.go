package main

import (
	"database/sql"
	"fmt"
	"html"
	"maps"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/internal/web"
)

// hintLimits end each command that the page prints within a moment.
var hintLimits = map[string]string{
	"train":         "--generations 1 --games 30 --nodes 30 --seed 1 --threads 1",
	"selfplay":      "--depth 1 --games 4 --seed 1",
	"horizon scan":  "--last 2 --referee default,nodes=300 --node-cap 300",
	"horizon rate":  "--positions 5 --nodes 50 --referee default,nodes=100 --sum-only",
	"horizon blame": "--threads 1",
	"spsa":          "--only tempo.mg --games 4 --proof-games 0 --nodes 30 --seed 1 --threads 1",
	"match":         "--games 2 --seed 1 --threads 1",
	"tune --errors": "--last 30 --threads 1",
	"tune --db":     "--last 30 --threads 1 --prove-time 200ms --prove-nodes 30 --seed 1",
	"export":        "--last 30 --holdout 0 --threads 1",
}

// TestEveryCommandOnThePageRuns follows the page's advice from an empty folder, through a shell.
func TestEveryCommandOnThePageRuns(t *testing.T) {
	testkit.Long(t)
	const db = "Ann's $games.db"
	t.Chdir(t.TempDir())
	mustWork(t, os.WriteFile("games.pgn", []byte("1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0\n"), 0o644))
	server := testkit.Must(web.New(t.Context(), web.Config{Database: db}))
	defer server.Close()
	printed, seen := regexp.MustCompile(`(?m)(?:<pre[^>]*>|<code>|^)(farsight [^<\n]+)`), map[string]bool{}
	fetch := func(method, address string) string {
		page := httptest.NewRecorder()
		server.ServeHTTP(page, httptest.NewRequest(method, "http://localhost"+address, nil))
		if page.Code >= 400 {
			t.Fatalf("%s: %s", address, page.Body)
		}
		return page.Body.String()
	}
	follow := func(addresses ...string) {
		var lines []string
		for _, address := range addresses {
			for _, match := range printed.FindAllStringSubmatch(fetch("GET", address), -1) {
				if line := html.UnescapeString(match[1]); !seen[line] {
					seen[line], lines = true, append(lines, line)
				}
			}
		}
		for _, line := range lines {
			runHint(t, line)
		}
	}
	follow("/horizon", "/players", "/training", "/games", "/blame", "/tuning")
	mustRun(t, "horizon", "scan", "--db", db, "--weights", "3,depth=1,quiescence=false", "--run", "1", "--last", "2", "--referee", "default,nodes=300", "--node-cap", "2000")
	findings := runJSON[struct{ Findings []struct{ ID int } }](t, "horizon", "list", "--db", db, "--subject", "quiescence", "--fooled", "--sort", "id", "--reverse", "--limit", "1").Findings
	if len(findings) == 0 {
		t.Fatal("the scan found nothing")
	}
	follow(fmt.Sprint("/horizon/", findings[0].ID), "/games/1", "/players?name=nobody", "/weights", "/weights?weights=1")
	for fetch("POST", "/blame?weights=1&seconds=1&positions=400"); strings.Contains(fetch("GET", "/blame"), "data-live"); {
		time.Sleep(20 * time.Millisecond)
	}
	raw := testkit.Must(sql.Open("sqlite3", db))
	defer raw.Close()
	testkit.Must(raw.Exec(`UPDATE generations SET blunder_rate = NULL`)) // as in a run that was stopped
	follow("/blame", "/training")

	all := strings.Join(slices.Sorted(maps.Keys(seen)), "\n")
	for _, part := range []string{
		"train", "selfplay", "import", "horizon scan", "tune --errors", "export .*--weights 1 ", `search .*--weights \d+,`,
		"spsa", "horizon rate", "horizon blame --weights 1 ", "tune .*--from 1 .*--prove",
	} {
		if !regexp.MustCompile("farsight " + part).MatchString(all) {
			t.Errorf("no %s among\n%s", part, all)
		}
	}
}

func runHint(t *testing.T, line string) {
	t.Helper()
	for command, limits := range hintLimits {
		if strings.HasPrefix(line, "farsight "+command) {
			line += " " + limits
		}
	}
	words := testkit.Must(exec.Command(testkit.Program(t, "sh"), "-c", `farsight() { printf '%s\n' "$@"; }; `+line).Output())
	mustRun(t, strings.Split(strings.TrimSuffix(string(words), "\n"), "\n")...)
}
