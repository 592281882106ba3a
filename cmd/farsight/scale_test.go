//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/farsight/farsight/internal/testkit"
)

// cost is what a process took.
type cost struct{ seconds, cpuSeconds, peakMB float64 }

func (p *childProcess) cpuSeconds() float64 {
	return (p.ProcessState.UserTime() + p.ProcessState.SystemTime()).Seconds()
}

// measureProcess watches the peak while the process runs, since the one in its
// resource usage is never below that of the process that started it.
func measureProcess(b *testing.B, folder string, args ...string) cost {
	began, p, peak := time.Now(), launch(b, folder, args...), 0
	for now := 1; now > 0; peak = max(peak, now) {
		time.Sleep(5 * time.Millisecond)
		now = p.peakMB()
	}
	p.succeeds()
	return cost{time.Since(began).Seconds(), p.cpuSeconds(), float64(peak)}
}

// BenchmarkTenTimesTheData runs each command on some games and on ten times as
// many. Run it with -benchtime 1x.
func BenchmarkTenTimesTheData(b *testing.B) {
	const games, copies, scanned = 100, 50, 15
	source := folderWithGames(b, games)
	costs := map[string][]cost{}
	for _, times := range []int{1, 10} {
		// Copies would flatter a fit and a scan, so those get games that all differ.
		copied, played := b.TempDir(), folderWithGames(b, games*times)
		costs["import"] = append(costs["import"], measureProcess(b, copied, "import", copiedGames(b, source, copies*times)))
		costs["dump"] = append(costs["dump"], measureProcess(b, copied, "dump", "--out", "games.pgn"))
		costs["tune"] = append(costs["tune"], measureProcess(b, played, "tune"))
		costs["scan"] = append(costs["scan"], measureProcess(b, played, quickScan("--last", strconv.Itoa(scanned*times))...))
	}
	for _, name := range []string{"import", "tune", "scan", "dump"} {
		once, tenfold := costs[name][0], costs[name][1]
		b.Logf("%-6s %.2f s to %.2f s (x%.1f); CPU %.2f s to %.2f s (x%.1f); peak memory %.0f MB to %.0f MB", name,
			once.seconds, tenfold.seconds, tenfold.seconds/once.seconds,
			once.cpuSeconds, tenfold.cpuSeconds, tenfold.cpuSeconds/once.cpuSeconds, once.peakMB, tenfold.peakMB)
	}
}

// BenchmarkScanPlateau shows a scan's peak memory after each tenth of its games,
// as its caches fill. An operation is a game: run it with -benchtime 1000x.
func BenchmarkScanPlateau(b *testing.B) {
	const parts = 10
	folder := folderWithGames(b, b.N)
	p := launch(b, folder, quickScan()...)
	var peaks []string
	for part, scanned := 1, 0; part < parts; part++ {
		for ; scanned < b.N*part/parts; scanned = len(committed(folder, `SELECT game FROM scanned_games`)) {
			time.Sleep(100 * time.Millisecond)
			if p.peakMB() == 0 {
				break
			}
		}
		peaks = append(peaks, fmt.Sprintf("%d games: %d MB", scanned, p.peakMB()))
	}
	p.succeeds()
	b.Log(strings.Join(peaks, "; "))
}

// peakMB returns the most memory that a process has had so far, or 0 if it has ended.
func (p *childProcess) peakMB() int {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.Process.Pid))
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kilobytes int
	_, _ = fmt.Sscan(rest, &kilobytes)
	return (kilobytes + 1023) / 1024
}

// BenchmarkTwoWorkers has one worker play some games, and then two play the
// same. It needs two idle cores. Run it with -benchtime 1x.
func BenchmarkTwoWorkers(b *testing.B) {
	server := testkit.StartNATS(b, "-js")
	var seconds [2]float64
	for i := range seconds {
		var workers []*childProcess
		for range i + 1 {
			workers = append(workers, launchWorker(b, server.Address).says("takes games"))
		}
		coordinator := launch(b, b.TempDir(), "selfplay", "--games", "100", "--nodes", "1000", "--seed", "1", "--nats", server.Address, "--json").succeeds()
		var result struct{ Games, Seconds float64 }
		mustWork(b, json.Unmarshal([]byte(coordinator.stdout.String()), &result))
		cpu := 0.0
		for _, worker := range workers {
			cpu += worker.terminate().succeeds().cpuSeconds()
		}
		seconds[i] = result.Seconds
		b.Logf("workers: %d; %.1f games a second; CPU %.1f s in the workers and %.2f s in the coordinator, within %.1f s",
			len(workers), result.Games/result.Seconds, cpu, coordinator.cpuSeconds(), result.Seconds)
	}
	b.ReportMetric(seconds[0]/seconds[1], "speedup")
}
