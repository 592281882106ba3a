package export

import (
	"fmt"
	"io"
	"strings"

	"github.com/farsight/farsight/internal/sys/atomicfile"
	"github.com/farsight/farsight/selfplay/match"
	"github.com/farsight/farsight/tuning"
)

// Report is the outcome of a job.
type Report struct {
	Summary
	*Losses
	Source  string       `json:"source,omitempty"` // if it went to no file
	Diff    *string      `json:"diff,omitempty"`
	Written []string     `json:"written"`
	Backups []string     `json:"backups,omitempty"` // the files as they were before a patch
	Proof   *match.Proof `json:"proof,omitempty"`   // of a patch, if the engine was given

	dryRun, read bool
}

// Losses compares the start, which is the weights cut down to the target or the
// tables as they were read, with what was fitted.
type Losses struct {
	Positions        int      `json:"positions"`
	HeldOut          int      `json:"held_out"`
	Parameters       int      `json:"parameters"`
	CutLoss          float64  `json:"cut_loss"`
	RefitLoss        float64  `json:"refit_loss"`
	CutHoldoutLoss   *float64 `json:"cut_holdout_loss"`
	RefitHoldoutLoss *float64 `json:"refit_holdout_loss"`
	Unproved         string   `json:"unproved"`

	start string
}

const unproved = "The refit is unproved: a lower loss can play worse. 'farsight improve' fits, builds and plays your engine, and keeps only a proved gain."

func lossesOf(r *tuning.Result, wasRead bool) *Losses {
	l := &Losses{Positions: r.Positions, HeldOut: r.HeldOut, Parameters: r.Parameters, CutLoss: r.StartLoss, RefitLoss: r.TrainLoss}
	l.Unproved, l.start = unproved, "cut down"
	if wasRead {
		l.start = "as read"
	}
	if r.HeldOut > 0 {
		l.CutHoldoutLoss, l.RefitHoldoutLoss = &r.StartHoldoutLoss, &r.HoldoutLoss
	}
	return l
}

// Print writes all but the source. A patched file has no room
// for provenance and check positions, nor has one of weights, so they are printed.
func (r *Report) Print(w io.Writer) {
	if r.Diff != nil {
		fmt.Fprintln(w, *r.Diff)
	}
	if r.Diff != nil || r.read {
		fmt.Fprintln(w, strings.Join(r.Notes, "\n"))
		for _, c := range r.Checks {
			fmt.Fprintf(w, "%7d  %s\n", c.Score, c.FEN)
		}
		fmt.Fprintln(w)
	}
	if l := r.Losses; l != nil {
		fmt.Fprintf(w, "Fitted %d numbers to %d positions, with %d of them held out.\n", l.Parameters, l.Positions, l.HeldOut)
		fmt.Fprintf(w, "Training loss: %.6f %s, %.6f refitted\n", l.CutLoss, l.start, l.RefitLoss)
		if l.HeldOut > 0 {
			fmt.Fprintf(w, "Held-out loss: %.6f %s, %.6f refitted\n", *l.CutHoldoutLoss, l.start, *l.RefitHoldoutLoss)
		}
		if l.Unproved != "" {
			fmt.Fprintln(w, l.Unproved)
		}
	}
	if r.Proof != nil {
		fmt.Fprintf(w, "Against the original: %s in %d games at equal time.\n", r.Proof.Text(), r.Proof.Games)
	}
	switch {
	case r.Proof != nil && !r.Proof.Kept:
		fmt.Fprintln(w, "That proves no gain, so nothing was written.")
	case r.dryRun:
		fmt.Fprintln(w, "Dry run: nothing was written.")
	case len(r.Backups) > 0:
		fmt.Fprintf(w, "Wrote %s. The old tables are in %s.\n", strings.Join(r.Written, " and "), strings.Join(r.Backups, " and "))
	case len(r.Written) > 0:
		fmt.Fprintf(w, "Wrote %s.\n", strings.Join(r.Written, " and "))
	case r.Diff != nil:
		fmt.Fprintln(w, "Nothing to change: the tables hold these weights already.")
	}
}

// deliver saves new text, or leaves it in the report if there is no path.
func (r *Report) deliver(path, text string, write func(string, []byte) error) error {
	if path == "" {
		r.Source = text
		return nil
	}
	r.Written = append(r.Written, path)
	return write(path, []byte(text))
}

// replace keeps a copy of every old file before it replaces any.
func (r *Report) replace(files []File) error {
	for _, file := range files {
		backup, err := atomicfile.KeepOld(file.Path)
		if err != nil {
			return fmt.Errorf("%w; nothing was patched, since the old file could not be kept", err)
		}
		if backup != "" {
			r.Backups = append(r.Backups, backup)
		}
	}
	for _, file := range files {
		err := atomicfile.WriteBytes(file.Path, file.Content)
		if err != nil && len(r.Written) > 0 {
			return fmt.Errorf("%w; %s had been patched already, and the old files are %s", err, strings.Join(r.Written, " and "), strings.Join(r.Backups, " and "))
		}
		if err != nil {
			return err
		}
		r.Written = append(r.Written, file.Path)
	}
	return nil
}
