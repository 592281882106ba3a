package tune

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/farsight/farsight/internal/report"
	"github.com/farsight/farsight/tuning"
	"github.com/farsight/farsight/tuning/sheet"
)

// Print writes the report for a reader. The long tables come first, so that the summary stays in view.
func (r *Report) Print(w io.Writer) {
	r.printEstimates(w)
	r.printConfusions(w)
	r.printAblations(w)
	r.printFormulas(w)
	if r.weights != nil && !r.onlyNew {
		sheet.WritePieceValues(w, r.weights)
	}
	positions, written := fmt.Sprint(r.Positions), r.Out
	if r.Games > 0 {
		positions += " from " + report.Counted(r.Games, "game")
	}
	positions += fmt.Sprintf(", %d held out, %d skipped as unreadable", r.HeldOut, r.Skipped)
	if r.Filtered > 0 {
		positions += fmt.Sprintf(", %d left out as not quiet", r.Filtered)
	}
	if r.config.Unique {
		positions += fmt.Sprintf(", %d repeats dropped", r.Repeated)
	}
	if r.WeightsID != 0 {
		written += fmt.Sprintf(", and to the database as weights %d", r.WeightsID)
	}
	table := report.NewTable("<Positions", "<"+positions)
	table.Add("Training loss", fmt.Sprintf("%.6f, from %.6f", r.TrainLoss, r.StartLoss))
	if r.HoldoutLoss != nil {
		table.Add("Held-out loss", fmt.Sprintf("%.6f, from %.6f", *r.HoldoutLoss, *r.StartHoldoutLoss))
	}
	table.Add("Fit", fmt.Sprintf("%d values at K = %g, %d passes; reason to stop: %s", r.Parameters, r.K, r.Passes, r.Stop))
	if r.Step < 1 && r.Step > 0 {
		table.Add("Step", fmt.Sprintf("%.2g of the way from the start to the fit", r.Step))
	}
	if len(r.Held) > 0 {
		table.Add("Left to play", fmt.Sprintf("%s that depend on whose move it is, such as %s", report.Counted(len(r.Held), "term"), r.Held[0]))
	}
	if r.Proof != nil {
		for _, t := range r.Proof.Trials {
			table.Add("Tried", fmt.Sprintf("%s: %s in %d games", t.Part(), t.Text(), t.Games))
		}
		table.Add("Proof", r.Proof.Verdict())
	}
	table.Add("Time", fmt.Sprintf("%.2f s to load, %.2f s to fit", r.LoadSeconds, r.FitSeconds))
	table.Add("Written to", written)
	table.Add("Result", r.Result)
	table.Add("Next", r.Next)
	table.Write(w, "")
}

func withError(value int, standardError float64) string {
	if standardError == 0 {
		return fmt.Sprintf("%5d", value)
	}
	return fmt.Sprintf("%5d ± %.1f", value, standardError)
}

func (r *Report) printEstimates(w io.Writer) {
	if r.Estimates == nil {
		return
	}
	table := report.NewTable("<Weight", "<Middlegame", "<Endgame", "Occurrences")
	for _, e := range r.Estimates {
		table.Add(e.Name, withError(e.MG, e.MGError), withError(e.EG, e.EGError), e.Occurrences)
	}
	table.Write(w, "")
	if r.Step < 1 {
		fmt.Fprint(w, "These are the whole fit's values, not those written. ")
	}
	fmt.Fprint(w, "± is one standard error.\n\n")
}

func (r *Report) printConfusions(w io.Writer) {
	if len(r.Confusions) == 0 {
		return
	}
	fmt.Fprintln(w, "Terms that the data cannot tell apart:")
	for _, c := range r.Confusions {
		names := strings.Join(c.Terms, ", ")
		if len(c.Terms) == 1 {
			names = "weights within " + names
		}
		fmt.Fprintf(w, "  %s (such as %s)\n", names, c.Example)
	}
	fmt.Fprintln(w)
}

func (r *Report) printAblations(w io.Writer) {
	if r.Ablations == nil {
		return
	}
	table := report.NewTable("<Without", "Training loss", "Held-out loss")
	for _, a := range slices.SortedStableFunc(slices.Values(r.Ablations), func(a, b tuning.Ablation) int {
		return cmp.Or(cmp.Compare(b.HoldoutRise, a.HoldoutRise), cmp.Compare(b.TrainRise, a.TrainRise))
	}) {
		held := "none held out"
		if r.HoldoutLoss != nil {
			held = fmt.Sprintf("%+.6f", a.HoldoutRise)
		}
		table.Add(a.Group, fmt.Sprintf("%+.6f", a.TrainRise), held)
	}
	table.Write(w, "")
	fmt.Fprintln(w)
}
