// This file is the work of the train and selfplay commands.

package train

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/report"
	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/internal/stats"
	"github.com/farsight/farsight/internal/sys/atomicfile"
	"github.com/farsight/farsight/tuning/sheet"
)

// Report is what a run achieved, and where its weights went.
type Report struct {
	*Summary
	Out string `json:"out,omitempty"`
}

// Job runs the loop and writes its weights to a file. An interrupted run gives
// a report beside its error.
func Job(ctx context.Context, config Config, out string, meter *run.Reporter) (*Report, error) {
	r := new(Report)
	config.Progress = func(share float64, status string) { meter.Progress(share, "%s", status) }
	config.Log = func(line string) { meter.Notef("%s", line) }
	config.Save = func(weights *eval.Weights) error {
		r.Out = out
		return atomicfile.Write(out, weights.Write)
	}
	var err error
	if r.Summary, err = Run(ctx, config); err == nil {
		return r, nil
	} else if r.Summary == nil || !errors.Is(err, context.Canceled) {
		return nil, err
	}
	// A run is known by its starting weights, so their file must stay until it ends.
	if r.Generations > 0 && !atomicfile.Same(config.StartName, out) {
		if err := config.Save(r.Weights); err != nil {
			return nil, err
		}
	}
	return r, errors.New("interrupted; everything is saved, and the same command resumes")
}

func lossText(loss *float64) string {
	if loss == nil {
		return "none"
	}
	return fmt.Sprintf("%.5f", *loss)
}

// Print writes the report for a reader.
func (s *Report) Print(w io.Writer) {
	if len(s.History) > 0 {
		history := report.NewTable("generation", "games", "positions", "loss", "held out", "Elo gain", "<promoted", "blunders/1000", "seconds")
		for _, g := range s.History {
			blunders := ""
			if g.BlunderRate != nil {
				blunders = fmt.Sprintf("%.0f", *g.BlunderRate)
			}
			history.Add(g.Generation, g.Games, g.Positions, lossText(&g.TrainLoss), lossText(g.HoldoutLoss),
				fmt.Sprintf("%+.0f ± %3.0f", g.Elo, g.EloError), report.YesNo(g.Promoted),
				blunders, fmt.Sprintf("%.0f", g.Seconds))
		}
		history.Write(w, "")
		fmt.Fprintln(w)
		sheet.WritePieceValues(w, s.Weights)
	}
	fmt.Fprintf(w, "%d games in %.0f s.\n", s.Games, s.Seconds)
	if p := s.Polish; p != nil && p.Proof == nil {
		fmt.Fprintf(w, "Polishing, in run %d, changed nothing.\n", p.Run)
	} else if p != nil {
		fmt.Fprintf(w, "Polishing, in run %d: %+.0f ± %.0f Elo over %d games; kept: %s.\n", p.Run, p.Proof.Elo, p.Proof.EloError, p.Proof.Games, report.YesNo(p.Proof.Kept))
	}
	if s.Elo != nil {
		fmt.Fprintf(w, "Against %s: %+.0f ± %.0f Elo over %d games.\n", s.From, *s.Elo, *s.EloError, s.EloGames)
	}
	if s.Proof != nil && !s.Proof.Kept {
		fmt.Fprintf(w, "That proves no gain, so %s stays. 'farsight weights list' has each generation's weights.\n", s.From)
	}
	WriteBlunders(w, s.Blunders)
	if s.Out != "" {
		fmt.Fprintf(w, "The weights are in %s, and in the database as number %d.\n", s.Out, s.WeightsID)
	} else if s.Generations > 0 {
		fmt.Fprintf(w, "The best weights so far are in the database as number %d.\n", s.WeightsID)
	}
}

// WriteBlunders prints the rates, if they were measured.
func WriteBlunders(w io.Writer, s Blunders) {
	if s.After != nil {
		fmt.Fprintf(w, "Blunders per 1,000 positions: %s before, %s after, on %d positions of fresh games.\n",
			stats.FormatRate(*s.Before, *s.BeforeError), stats.FormatRate(*s.After, *s.AfterError), s.BlunderPositions)
	}
}
