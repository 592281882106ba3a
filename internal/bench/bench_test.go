package bench_test

import (
	"context"
	"testing"
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/internal/bench"
	"github.com/farsight/farsight/search"
)

// benchNodes changes with any change to how the engine plays. Such a change needs
// a match, and its commit gives the result and the new count.
const benchNodes = 322840

func TestNodeCount(t *testing.T) {
	counts, err := bench.Run(t.Context(), search.Limit{Depth: bench.Depth}, search.New(search.Options{}))
	if err != nil || counts[0].Nodes != benchNodes {
		t.Errorf("bench gives %v, %v; want %d nodes", counts, err, benchNodes)
	}
}

// quiet reports 1,000 nodes after a second, and nothing of the second that follows.
type quiet struct{}

func (quiet) Reset() {}

func (quiet) Search(_ context.Context, _ *board.Game, request search.Request) (search.Result, error) {
	request.Progress(search.Result{Nodes: 1000, Time: time.Second})
	return search.Result{Nodes: 1000, Time: 2 * time.Second}, nil
}

func TestAPeerIsNotChargedForTimeThatItDidNotReport(t *testing.T) {
	if counts, err := bench.Run(t.Context(), search.Limit{Time: 2 * time.Second}, quiet{}); err != nil || counts[0].NPS != 1000 {
		t.Errorf("%v, %v", counts, err)
	}
}

func BenchmarkSearch(b *testing.B) {
	engine := search.New(search.Options{})
	for b.Loop() {
		counts, err := bench.Run(b.Context(), search.Limit{Depth: bench.Depth}, engine)
		if err != nil {
			b.Fatal(err)
		}
		b.ReportMetric(float64(counts[0].NPS), "nodes/s")
	}
}
