package main

import (
	"fmt"
	"io"
	"slices"

	"github.com/farsight/farsight/internal/report"
)

// sample holds a figure from each round.
type sample []float64

func (s sample) median() float64 {
	sorted := slices.Sorted(slices.Values(s))
	return (sorted[(len(s)-1)/2] + sorted[len(s)/2]) / 2
}

// format gives the median, and the range if it shows at this precision.
func (s sample) format(decimals int) string {
	if len(s) == 0 {
		return "-"
	}
	text := func(x float64) string { return fmt.Sprintf("%.*f", decimals, x) }
	if low, high := text(slices.Min(s)), text(slices.Max(s)); low != high {
		return fmt.Sprintf("%s (%s-%s)", text(s.median()), low, high)
	}
	return text(s.median())
}

// over divides round by round, so that a drift of the machine's speed cancels.
// A side that ran once stands for every round.
func (s sample) over(other sample) (ratios sample) {
	if len(s) == 0 || len(other) == 0 {
		return nil
	}
	for i := range max(len(s), len(other)) {
		ratios = append(ratios, s[i%len(s)]/other[i%len(other)])
	}
	return ratios
}

// line is a line of the table. Either side can be empty.
type line struct {
	measure, peerName string
	own, peer         sample
	decimals          int
	sooner            bool // the figures are times, so the ratio is the peer's over ours
}

type table struct {
	lines []line
	notes []string
}

func (t *table) add(l line) { t.lines = append(t.lines, l) }

func (t *table) notef(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(t.notes, note) {
		t.notes = append(t.notes, note)
	}
}

func (t *table) write(w io.Writer) {
	const ratioDecimals = 2
	text := report.NewTable("<Measure", "Farsight", "<Beside", "Its figure", "Ratio", "<")
	for _, l := range t.lines {
		ratio, word := l.own.over(l.peer), ""
		if l.sooner {
			ratio, word = l.peer.over(l.own), "times sooner"
		}
		cells := []any{l.measure, l.own.format(l.decimals)}
		if len(l.peer) > 0 {
			cells = append(cells, l.peerName, l.peer.format(l.decimals), ratio.format(ratioDecimals), word)
		}
		text.Add(cells...)
	}
	text.Write(w, "")
	fmt.Fprintln(w, "\nA figure is the median of its rounds, with their range in brackets.")
	for _, note := range t.notes {
		fmt.Fprintln(w, note)
	}
}
