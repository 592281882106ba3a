package spsa

import (
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/farsight/farsight/internal/report"
	"github.com/farsight/farsight/player"
)

// Print writes the result for a reader.
func (r *Result) Print(w io.Writer) {
	table := report.NewTable("<parameter", "start", "tuned", "final", "<path", "<best value (95%)", "<state")
	for i, path := range r.Paths {
		p := r.Parameters[i]
		text := func(value float64) string { return player.Parameter{Value: value}.Text() }
		table.Add(path.Name, text(path.Start), text(path.Tuned), p.Text(), sketch(path.Values, p.Step), text(path.Low)+" to "+text(path.High), path.State)
	}
	table.Write(w, "")
	fmt.Fprintf(w, "\nRun %d, seed %d: %s by %s in %.0f s.\n", r.Run, r.Seed, report.Counted(r.Steps, "step"), r.Objective, r.Seconds)
	if h := r.HeldOut; h != nil {
		fmt.Fprintf(w, "In %d held-out positions, the tuned values gain %+.1f ± %.1f points of expected score in 1,000 moves; blunders cured: %d, caused: %d.\n",
			h.Positions, h.Gain, h.GainError, h.Cured, h.Caused)
	}
	if p := r.Patch; p != nil {
		fmt.Fprintf(w, "The steps had %s. %s took %.0f%% of the time.\n", report.Counted(PairGames*p.Pairs, "game"), report.Counted(p.Builds, "build"), 100*p.BuildShare)
	}
	fmt.Fprintln(w, r.Verdict())
	if r.Patch != nil {
		r.Patch.print(w)
	}
	if r.Out != "" && r.Patch != nil {
		fmt.Fprintf(w, "The final values are in %s.\n", r.Out)
	} else if r.Out != "" {
		fmt.Fprintf(w, "The final values are in %s; a player takes them with params=FILE.\n", r.Out)
	}
	if r.WeightsOut != "" {
		fmt.Fprintf(w, "The weights are in %s.\n", r.WeightsOut)
	}
}

func (p *Patch) print(w io.Writer) {
	for i, file := range p.Written {
		fmt.Fprintf(w, "%s is patched, and its old text is in %s.\n", file, p.Backups[i])
	}
	if len(p.Written) == 0 && p.Diff != "" {
		fmt.Fprintf(w, "Your source is unchanged. These are the tuned values, for \"git apply\" or \"patch -p1\":\n\n%s", p.Diff)
	}
}

// Verdict says in a sentence what play has proved of the tuned values.
func (r *Result) Verdict() string {
	p := r.Proof
	switch {
	case p == nil && !r.interrupted && !slices.ContainsFunc(r.Paths, func(path Path) bool { return path.Tuned != path.Start }):
		return "No value has changed, so there is nothing to prove."
	case p == nil:
		return "The values are unproved: no match has compared them with the start."
	}
	return "By play, " + p.Verdict() + "."
}

// sketch draws a path in a few characters. Its height spans at least some steps,
// so that a parameter that has hardly moved looks so.
func sketch(values []float64, step float64) string {
	const width, leastSteps = 16, 4
	if len(values) == 0 {
		return ""
	}
	bars, least, most := []rune("▁▂▃▄▅▆▇█"), slices.Min(values), slices.Max(values)
	middle, span := (least+most)/2, max(most-least, leastSteps*step)
	drawn := make([]rune, min(width, len(values)))
	for i := range drawn {
		value := values[i*(len(values)-1)/max(len(drawn)-1, 1)]
		drawn[i] = bars[int(math.Round(((value-middle)/span+0.5)*float64(len(bars)-1)))]
	}
	return string(drawn)
}
