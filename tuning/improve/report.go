package improve

import (
	"fmt"
	"io"
	"strings"

	"github.com/farsight/farsight/internal/report"
	"github.com/farsight/farsight/selfplay/match"
	"github.com/farsight/farsight/tuning/export"
	"github.com/farsight/farsight/tuning/train"
)

// Report is what a run achieved. Unless it is Kept, its figures are those of tables that were not written.
type Report struct {
	match.Proof
	Limit   string  `json:"limit"` // of the matches
	Rounds  int     `json:"rounds"`
	History []Round `json:"history"`
	// Changed counts the numbers that differ, and Moved has those that differ most.
	Changed int             `json:"changed"`
	Moved   []export.Change `json:"moved"`
	train.Blunders

	Written []string `json:"written"`
	Backups []string `json:"backups"`
	Diff    string   `json:"diff"`
	Run     int64    `json:"run"`
	Seed    uint64   `json:"seed,string"`
	Seconds float64  `json:"seconds"`

	dryRun bool
}

// Print writes the report for a reader.
func (r *Report) Print(w io.Writer) {
	if r.dryRun && r.Kept {
		fmt.Fprintln(w, r.Diff)
	}
	rounds := report.NewTable("round", "games", "positions", "share of the fit", "Elo gain", "in games", "<promoted")
	for _, round := range r.History {
		rounds.Add(round.Round, round.Games, round.Positions, round.Share, fmt.Sprintf("%+.0f ± %3.0f", round.Elo, round.EloError),
			round.MatchGames, report.YesNo(round.Promoted))
	}
	moved := report.NewTable(fmt.Sprintf("<moved most, of %d", r.Changed), "old", "new")
	for _, c := range r.Moved {
		moved.Add(c.Name, c.Old, c.New)
	}
	for _, table := range []*report.Table{rounds, moved} {
		table.Write(w, "")
		fmt.Fprintln(w)
	}
	fmt.Fprintf(w, "Against the original: %+.0f ± %.0f Elo in %d fresh games, at %s.\n", r.Elo, r.EloError, r.Games, r.Limit)
	train.WriteBlunders(w, r.Blunders)
	switch {
	case !r.Kept:
		fmt.Fprintln(w, "That proves no gain, so your source is unchanged. A longer --time can prove a smaller one.")
	case r.dryRun:
		fmt.Fprintln(w, "The gain is proved. Dry run: nothing was written.")
	default:
		fmt.Fprintf(w, "The gain is proved. Wrote %s, and kept the old text as %s. Build the engine again.\n",
			strings.Join(r.Written, " and "), strings.Join(r.Backups, " and "))
	}
}
