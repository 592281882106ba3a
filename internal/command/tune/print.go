package tune

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/view/texttable"
	"github.com/farsight/farsight/tuning"
)

// Print writes the report for a reader. The long tables come first, so that the summary stays in view.
func (r *Report) Print(w io.Writer) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	defer table.Flush()
	r.printEstimates(table)
	r.printConfusions(table)
	r.printAblations(table)
	r.printPieceValues(table)

	fmt.Fprintf(table, "Positions\t%d", r.Positions)
	if r.Games > 0 {
		fmt.Fprintf(table, " from %s", texttable.Counted(r.Games, "game"))
	}
	fmt.Fprintf(table, ", %d held out, %d skipped as unreadable", r.HeldOut, r.Skipped)
	if r.job.Unique {
		fmt.Fprintf(table, ", %d repeats dropped", r.Repeated)
	}
	fmt.Fprintf(table, "\nTraining loss\t%.6f, from %.6f\n", r.TrainLoss, r.StartLoss)
	if r.HoldoutLoss != nil {
		fmt.Fprintf(table, "Held-out loss\t%.6f, from %.6f\n", *r.HoldoutLoss, *r.StartHoldoutLoss)
	}
	fmt.Fprintf(table, "Fit\t%d values at K = %g, %d passes; reason to stop: %s\n", r.Parameters, r.K, r.Passes, r.Stop)
	fmt.Fprintf(table, "Time\t%.2f s to load, %.2f s to fit\n", r.LoadSeconds, r.FitSeconds)
	fmt.Fprintf(table, "Written to\t%s", r.Out)
	if r.WeightsID != 0 {
		fmt.Fprintf(table, ", and to the database as weights %d", r.WeightsID)
	}
	fmt.Fprintln(table)
}

func (r *Report) printPieceValues(w io.Writer) {
	if r.weights == nil {
		return
	}
	terms := eval.Terms()
	material := terms[slices.IndexFunc(terms, func(t eval.Term) bool { return t.Name == "material" })]
	fmt.Fprintln(w, "Piece\tMiddlegame\tEndgame")
	for i, name := range material.Axes[0].Labels {
		value := r.weights.Values[material.Offset+i]
		fmt.Fprintf(w, "%s\t%10d\t%7d\n", name, value.MG, value.EG)
	}
	fmt.Fprintln(w)
}

func (r *Report) printEstimates(w io.Writer) {
	if r.Estimates == nil {
		return
	}
	cell := func(value int, standardError float64) string {
		if standardError == 0 {
			return fmt.Sprintf("%5d", value)
		}
		return fmt.Sprintf("%5d ± %.1f", value, standardError)
	}
	fmt.Fprintln(w, "Weight\tMiddlegame\tEndgame\tOccurrences")
	for _, e := range r.Estimates {
		fmt.Fprintf(w, "%s\t%s\t%s\t%11d\n", e.Name, cell(e.MG, e.MGError), cell(e.EG, e.EGError), e.Occurrences)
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
	fmt.Fprintln(w, "Without\tTraining loss\tHeld-out loss")
	for _, a := range slices.SortedStableFunc(slices.Values(r.Ablations), func(a, b tuning.Ablation) int {
		return cmp.Or(cmp.Compare(b.HoldoutRise, a.HoldoutRise), cmp.Compare(b.TrainRise, a.TrainRise))
	}) {
		held := "none held out"
		if r.HoldoutLoss != nil {
			held = fmt.Sprintf("%+13.6f", a.HoldoutRise)
		}
		fmt.Fprintf(w, "%s\t%+13.6f\t%s\n", a.Group, a.TrainRise, held)
	}
	fmt.Fprintln(w)
}
