package lab

import (
	"context"
	"encoding/csv"
	"encoding/xml"
	"errors"
	"image/png"
	"io"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/run"
)

func startConfig(t *testing.T, depth int, patterns ...string) Config {
	t.Helper()
	rungs, err := Select("minimax", patterns)
	if err != nil {
		t.Fatal(err)
	}
	return Config{Positions: []Position{{"start", board.Start()}}, Rungs: rungs, Weights: eval.Default(), Depth: depth, Exact: true}
}

func TestFiguresFollowFromPerft(t *testing.T) {
	config := startConfig(t, 3, "minimax", "alphabeta", "full")
	config.EqualTime = time.Millisecond
	report, err := Run(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	near := func(got, want float64) bool { return math.Abs(got-want) < 1e-9 }
	minimax, alphaBeta, full := report.Rungs[0], report.Rungs[1], report.Rungs[2]
	if minimax.Nodes != 20+400+8902 || !near(minimax.Branching, math.Sqrt(9322.0/20)) || !near(report.B, math.Cbrt(8902)) {
		t.Errorf("b = %v, %+v", report.B, minimax)
	}
	if !near(*alphaBeta.Saving, 9322/float64(alphaBeta.Nodes)) || *alphaBeta.SameValue != 1 || *alphaBeta.BestMove != 1 || *alphaBeta.Loss != 0 {
		t.Errorf("%+v", alphaBeta)
	}
	if full.Saving != nil || *full.DepthInTime < 1 {
		t.Errorf("%+v", full)
	}

	var table, svg, image strings.Builder
	if err := errors.Join(report.WriteCSV(&table), report.WritePlot(&svg, "svg"), report.WritePlot(&image, "png")); err != nil {
		t.Fatal(err)
	}
	records, err := csv.NewReader(strings.NewReader(table.String())).ReadAll()
	if err != nil || len(records) != 4 || records[1][slices.Index(records[0], "nodes")] != "9322" {
		t.Errorf("%v in %s", err, &table)
	}
	if err := xml.Unmarshal([]byte(svg.String()), new(struct{})); err != nil || !strings.Contains(svg.String(), ">alphabeta<") {
		t.Errorf("the SVG is malformed or lacks a rung: %v", err)
	}
	if _, err := png.DecodeConfig(strings.NewReader(image.String())); err != nil {
		t.Error(err)
	}
}

// Minimax at depth 9 is over two million million nodes, by perft. No machine that
// could run this test is fast enough for that to pass, or slow enough for depth 2
// to be refused.
func TestForecastTellsSecondsFromDays(t *testing.T) {
	for depth, wantRefusal := range map[int]bool{2: false, 9: true, 100: true} {
		estimate, err := estimateTime(t.Context(), startConfig(t, depth, "minimax"))
		if err != nil || estimate.Seconds > longestRun != wantRefusal || strings.Contains(estimate.String(), "NaN") {
			t.Errorf("depth %d: %v, %v", depth, estimate, err)
		}
	}
}

func TestCancelledRunGivesNoFigures(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Run(ctx, startConfig(t, 9)); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestReadSkipsWhatCannotBeSearched(t *testing.T) {
	reporter := run.NewReporter(io.Discard)
	text := board.StartFEN + "\nnonsense\nk7/1Q6/1K6/8/8/8/8/8 b - -\n"
	set, err := Read(run.WithReporter(t.Context(), reporter), strings.NewReader(text), "x.epd")
	skipped := reporter.Warnings()
	if err != nil || len(set) != 1 || len(skipped) != 2 || !strings.HasPrefix(skipped[1], "x.epd:3: there is no legal move") {
		t.Errorf("%d positions, %q, %v", len(set), skipped, err)
	}
	if set, err := BuiltIn(t.Context()); err != nil || len(set) != strings.Count(builtIn, "\n") {
		t.Errorf("%d built-in positions, %v", len(set), err)
	}
}
