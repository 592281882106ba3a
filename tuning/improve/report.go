package improve

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/farsight/farsight/internal/report"
	"github.com/farsight/farsight/selfplay/match"
	"github.com/farsight/farsight/tuning/train"
)

const shownChanges, shownNames = 12, 8

// Report is what a run achieved. Unless it is Kept, its figures are those of a candidate that was not written.
type Report struct {
	match.Proof
	Limit string `json:"limit"` // of the matches
	// TimeRatio is how long the candidate thought in the proof, over how long the original did.
	TimeRatio *float64 `json:"time_ratio"`
	Rounds    int      `json:"rounds"`
	History   []Round  `json:"history"`
	// Changed counts the numbers that differ, and Moved has those that differ most.
	Changed int      `json:"changed"`
	Moved   []Number `json:"moved"`
	Numbers []Number `json:"numbers"`
	Faults  []Fault  `json:"faults"`
	train.Blunders

	// Candidate is the path of a diff with the new numbers, whether or not they were kept.
	Candidate string   `json:"candidate"`
	Written   []string `json:"written"`
	Backups   []string `json:"backups"`
	Diff      string   `json:"diff"`
	Builds    int      `json:"builds"`
	Spent     Spent    `json:"spent"`
	Run       int64    `json:"run"`
	Seed      uint64   `json:"seed,string"`
	Seconds   float64  `json:"seconds"`

	dryRun bool
	unused []string
}

// Round is one fit with its first match. A run has another if it is resumed with a longer time.
type Round struct {
	Round int `json:"round"`
	Games int `json:"games"` // of all its matches
	// Positions were fitted. The first Probed of them had the slopes of all weights, and the rest those of square tables.
	Positions        int      `json:"positions"`
	Probed           int      `json:"probed"`
	StartLoss        float64  `json:"start_loss"`
	Loss             float64  `json:"loss"`
	StartHoldoutLoss float64  `json:"start_holdout_loss"`
	HoldoutLoss      *float64 `json:"holdout_loss"`
	// Share is how much of the fit's change was taken. The match is that one's.
	Share float64 `json:"share"`
	match.Estimate
	MatchGames int `json:"match_games"`
	// Promoted says that the proof held.
	Promoted bool `json:"promoted"`
}

// Spent says where the time went, in seconds summed over the threads.
type Spent struct {
	Labelling float64 `json:"labelling"`
	Building  float64 `json:"building"`
	Asking    float64 `json:"asking"`
	Fitting   float64 `json:"fitting"`
	Playing   float64 `json:"playing"`
}

func (r *improvement) fillIn(report *Report) {
	s := &r.run.State
	report.Rounds, report.History, report.Numbers, report.Faults = len(s.Rounds), s.Rounds, s.Candidate.Numbers, s.Candidate.Faults
	report.Candidate, report.Builds, report.Spent = r.candidatePath(), s.Builds, s.Spent
	report.Run, report.Seed, report.Seconds = r.run.ID, r.run.Seed, s.Elapsed.Seconds()
	moved := slices.DeleteFunc(slices.Clone(report.Numbers), func(n Number) bool { return n.New == n.Old })
	slices.SortStableFunc(moved, func(a, b Number) int { return cmp.Compare(math.Abs(b.New-b.Old), math.Abs(a.New-a.Old)) })
	report.Changed, report.Moved = len(moved), moved[:min(len(moved), shownChanges)]
	// A table is unused only as a whole, and a literal within code has no name worth telling.
	nameOf := func(i int) string { return cmp.Or(r.set.Numbers[i].Table, r.set.Numbers[i].Name) }
	for _, group := range groupBy(span(0, len(report.Numbers)), func(i int) any { return nameOf(i) }) {
		has := func(role Role) bool {
			return slices.ContainsFunc(group, func(i int) bool { return report.Numbers[i].Role == role })
		}
		if name := nameOf(group[0]); has(Unused) && !has(Weight) && !strings.ContainsAny(name, "#:") {
			report.unused = append(report.unused, name)
		}
	}
}

// Print writes the report for a reader.
func (r *Report) Print(w io.Writer) {
	if r.dryRun && r.Kept {
		fmt.Fprintln(w, r.Diff)
	}
	r.printFaults(w)
	var weights int
	var unmeasured []string
	for _, n := range r.Numbers {
		if n.Role == Weight {
			weights++
		}
		if n.Reason == notMeasured {
			unmeasured = append(unmeasured, n.Name)
		}
	}
	fmt.Fprintf(w, "Of %d numbers, %d are weights, and %d of those changed.\n", len(r.Numbers), weights, r.Changed)
	if len(unmeasured) > 0 {
		fmt.Fprintf(w, "These are not measured yet, and a further run goes on with them: %s.\n", firstNames(unmeasured))
	}
	if len(r.unused) > 0 {
		fmt.Fprintf(w, "These changed no score: %s.\n", firstNames(r.unused))
	}
	fmt.Fprintf(w, "It took %s. Seconds, summed over the threads: %.0f building, %.0f asking the engine for scores, %.0f labelling, %.0f fitting, %.0f playing.\n",
		report.Counted(r.Builds, "build"), r.Spent.Building, r.Spent.Asking, r.Spent.Labelling, r.Spent.Fitting, r.Spent.Playing)
	if r.Changed == 0 {
		fmt.Fprintln(w, "The fit found no better numbers, so your source is unchanged.")
		return
	}
	fmt.Fprintf(w, "Against the original: %+.0f ± %.0f Elo in %d fresh games, at %s.\n", r.Elo, r.EloError, r.Games, r.Limit)
	train.WriteBlunders(w, r.Blunders)
	switch {
	case !r.Kept:
		fmt.Fprintf(w, "That proves no gain, so your source is unchanged. The candidate is in %s, and a longer --time goes on from here.\n", r.Candidate)
	case r.dryRun:
		fmt.Fprintf(w, "The gain is proved. Dry run: your source is unchanged, and the diff is in %s.\n", r.Candidate)
	default:
		fmt.Fprintf(w, "The gain is proved. Wrote %s, and kept the old text as %s. Build the engine again.\n",
			strings.Join(r.Written, " and "), strings.Join(r.Backups, " and "))
	}
}

func firstNames(names []string) string {
	if len(names) <= shownNames {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:shownNames], ", "), len(names)-shownNames)
}

func (r *Report) printFaults(w io.Writer) {
	if len(r.Faults) == 0 {
		return
	}
	fmt.Fprint(w, "These cost the engine most. Each has its share of what the fit took off the loss, and a table has its worst entry.\n\n")
	table := report.NewTable("<name", "share", "<entry", "<was", "old", "fitted", "<a position that it misjudged")
	for _, f := range r.Faults {
		entry, fitted := strings.TrimPrefix(f.Number, f.Name), fmt.Sprintf("%g", f.New)
		if f.Error != nil {
			fitted += fmt.Sprintf(" ± %.*f", max(0, int(-math.Floor(math.Log10(*f.Error+1e-9)))), *f.Error)
		}
		table.Add(f.Name, fmt.Sprintf("%.0f%%", 100*f.Share), entry, f.Direction, fmt.Sprintf("%g", f.Old), fitted, f.FEN)
	}
	table.Write(w, "")
	fmt.Fprintln(w)
}
