package train

import (
	"fmt"
	"io"

	"github.com/farsight/farsight/internal/report"
	"github.com/farsight/farsight/internal/stats"
	"github.com/farsight/farsight/tuning/sheet"
)

func lossText(loss *float64) string {
	if loss == nil {
		return "none"
	}
	return fmt.Sprintf("%.5f", *loss)
}

// Print writes the summary for a reader.
func (s *Summary) Print(w io.Writer) {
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
	if s.Proof != nil {
		fmt.Fprintf(w, "Against %s: %s over %d games.\n", s.From, s.Proof.Text(), s.EloGames)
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
