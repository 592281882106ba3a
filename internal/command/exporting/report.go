package exporting

import (
	"fmt"
	"io"
	"strings"

	"github.com/farsight/farsight/tuning"
	"github.com/farsight/farsight/tuning/export"
)

// Report is the outcome of a job.
type Report struct {
	export.Summary
	*Losses
	Source   string   `json:"source,omitempty"` // if it went to no file
	Diff     *string  `json:"diff,omitempty"`
	Written  []string `json:"written"`
	Warnings []string `json:"warnings"`

	dryRun bool
}

// Losses compares the weights merely cut down to the target with those fitted for it.
type Losses struct {
	Positions        int      `json:"positions"`
	HeldOut          int      `json:"held_out"`
	Parameters       int      `json:"parameters"`
	CutLoss          float64  `json:"cut_loss"`
	RefitLoss        float64  `json:"refit_loss"`
	CutHoldoutLoss   *float64 `json:"cut_holdout_loss"`
	RefitHoldoutLoss *float64 `json:"refit_holdout_loss"`
}

func lossesOf(r *tuning.Result) *Losses {
	l := &Losses{Positions: r.Positions, HeldOut: r.HeldOut, Parameters: r.Parameters, CutLoss: r.StartLoss, RefitLoss: r.TrainLoss}
	if r.HeldOut > 0 {
		l.CutHoldoutLoss, l.RefitHoldoutLoss = &r.StartHoldoutLoss, &r.HoldoutLoss
	}
	return l
}

// Print writes all but the source and the warnings. A patched file has no room
// for provenance and check positions, so they follow its difference.
func (r *Report) Print(w io.Writer) {
	if r.Diff != nil {
		fmt.Fprintf(w, "%s\n%s\n", *r.Diff, strings.Join(r.Notes, "\n"))
		for _, c := range r.Checks {
			fmt.Fprintf(w, "%7d  %s\n", c.Score, c.FEN)
		}
		fmt.Fprintln(w)
	}
	if l := r.Losses; l != nil {
		fmt.Fprintf(w, "Fitted %d numbers to %d positions, with %d of them held out.\n", l.Parameters, l.Positions, l.HeldOut)
		fmt.Fprintf(w, "Training loss: %.6f cut down, %.6f refitted\n", l.CutLoss, l.RefitLoss)
		if l.HeldOut > 0 {
			fmt.Fprintf(w, "Held-out loss: %.6f cut down, %.6f refitted\n", *l.CutHoldoutLoss, *l.RefitHoldoutLoss)
		}
	}
	switch {
	case r.dryRun:
		fmt.Fprintln(w, "Dry run: nothing was written.")
	case len(r.Written) > 0:
		fmt.Fprintf(w, "Wrote %s.\n", strings.Join(r.Written, " and "))
	case r.Diff != nil:
		fmt.Fprintln(w, "Nothing to change: the tables hold these weights already.")
	}
}
