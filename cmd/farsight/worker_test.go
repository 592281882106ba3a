//go:build unix

package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/farsight/farsight/internal/testkit"
)

func launchWorker(t testing.TB, url string) *childProcess {
	return launch(t, t.TempDir(), "worker", "--nats", url, "--threads", "1", "--json")
}

func TestADistributedRunSurvivesTheDeathOfEachPart(t *testing.T) {
	testkit.Long(t)
	t.Parallel()
	const games = 240 // enough to last through all three deaths
	server, folder := testkit.StartNATS(t, "-js"), t.TempDir()
	args := quickGames(games, "--nats", server.Address)

	worker := launchWorker(t, server.Address).says("takes games")
	coordinator := launch(t, folder, args...)
	waitForMore(t, folder, gameRows, nil)
	worker.kill()

	stored := committed(folder, gameRows)
	worker = launchWorker(t, server.Address)
	waitForMore(t, folder, gameRows, stored)
	server.Kill()
	coordinator.says("Lost nats://")
	stored = committed(folder, gameRows)
	server.Start()
	coordinator.says("again\n")

	stored = waitForMore(t, folder, gameRows, stored)
	if !coordinator.kill() {
		t.Fatal("the run ended before its coordinator could be killed")
	}
	stored = soundRows(t, folder, gameRows, stored)
	launch(t, folder, args...).succeeds()

	wantSameRows(t, soundRows(t, folder, gameRows, stored), committed(folderWithGames(t, games), gameRows))
	var result struct{ Games int }
	mustWork(t, json.Unmarshal([]byte(worker.terminate().succeeds().stdout.String()), &result))
	// What the killed coordinator had received but not committed is delivered twice.
	if uncommitted := games - len(stored); result.Games == 0 || result.Games > games+uncommitted {
		t.Errorf("the second worker delivered %d games, with %d uncommitted at the kill", result.Games, uncommitted)
	}
}

func TestTheBatchOfAKilledWorkerGoesToAnother(t *testing.T) {
	testkit.Long(t)
	t.Parallel()
	server, folder := testkit.StartNATS(t, "-js"), t.TempDir()
	worker := launchWorker(t, server.Address)
	coordinator := launch(t, folder, "selfplay", "--games", "1", "--nodes", "2000", "--seed", "1", "--nats", server.Address).says("joined")
	worker.kill()
	launchWorker(t, server.Address)
	coordinator.succeeds()
	if len(committed(folder, gameRows)) != 1 {
		t.Error("the game is missing")
	}
}

func TestTrainingOnWorkersLearnsTheSameAndKeepsNoSecret(t *testing.T) {
	t.Parallel()
	const secret = "s3cr3t"
	url := "nats://me:" + secret + "@" + testkit.StartNATS(t, "-js", "--user", "me", "--pass", secret).Address
	local, spread := t.TempDir(), t.TempDir()
	args := []string{"train", "--generations", "2", "--games", "20", "--nodes", "30", "--seed", "2", "--threads", "1"}
	worker := launchWorker(t, url)
	coordinator := launch(t, spread, append(args, "--nats", url)...).ends(exitDone, "joined")
	launch(t, local, args...).succeeds()
	for _, query := range []string{gameRows, `SELECT hash FROM weights`} {
		wantSameRows(t, committed(spread, query), committed(local, query))
	}

	worker.terminate().succeeds()
	written := []string{coordinator.stdout.String(), coordinator.stderr.String(), worker.stdout.String(), worker.stderr.String()}
	files, _ := filepath.Glob(filepath.Join(spread, "*"))
	for _, file := range files {
		content, err := os.ReadFile(file)
		mustWork(t, err)
		written = append(written, string(content))
	}
	if strings.Contains(strings.Join(written, ""), secret) {
		t.Error("the password was shown or stored")
	}
}

func TestWrongUseOfNATS(t *testing.T) {
	t.Chdir(t.TempDir())
	mustFail(t, exitUsage, "needs --nats", "worker")
	mustFail(t, exitUsage, "takes no arguments", "worker", "nats://127.0.0.1")
	mustFail(t, exitUsage, "written as %XX", "worker", "--nats", "nats://me:a/b@127.0.0.1")
	mustFail(t, exitUsage, "--nats needs the URL", "train", "--nats", "")
	mustFail(t, exitUsage, "--nats needs the URL", "train", "--nats-ca", "ca.pem")

	server := testkit.StartNATS(t, "-js")
	mustFail(t, exitUsage, "go together", "worker", "--nats", server.Address, "--nats-cert", "c.pem")
	mustFail(t, exitUsage, "start no programs", "selfplay", "--nats", server.Address, "--weights", "uci:engine")
	server.Kill()
	mustFail(t, exitFailed, "nothing answers there", "selfplay", "--nats", server.Address)
	if left, _ := os.ReadDir("."); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestAMisplacedAddressShowsNoSecret(t *testing.T) {
	for _, args := range [][]string{
		{"train", "nats://me:s3cr3t@127.0.0.1"}, {"worker", "-nats=s3cr3t@127.0.0.1"}, {"selfplay", "--games", "--nats=me:s3cr3t@127.0.0.1"},
	} {
		if _, stderr, status := farsight(t, args...); status != exitUsage || strings.Contains(stderr, "s3cr3t") || !strings.Contains(stderr, "@127.0.0.1") {
			t.Errorf("%q: status %d: %s", args, status, stderr)
		}
	}
}
