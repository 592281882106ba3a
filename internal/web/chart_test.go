package web

import (
	"math"
	"strings"
	"testing"
)

func TestDraw(t *testing.T) {
	if drawn, err := drawChart("none", true, chartSeries{{1, math.NaN(), 0, 0}}); drawn != "" || err != nil {
		t.Errorf("a chart of nothing is %q, %v", drawn, err)
	}
	// The axis reaches the end of an error bar, and an unbounded one is left out.
	drawn, err := drawChart("Elo", true, chartSeries{{1, 100, 420, 420}, {2, 50, math.Inf(1), math.Inf(1)}, {3, math.Inf(1), 0, 0}})
	for _, part := range []string{">400<", ">-200<", ">2<", "var(--accent)"} {
		if err != nil || !strings.Contains(string(drawn), part) {
			t.Errorf("%v; the chart lacks %s", err, part)
		}
	}
}
