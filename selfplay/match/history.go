package match

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/farsight/farsight/internal/report"
	"github.com/farsight/farsight/player"
)

// commitLines returns the result of a match with a revision of git, as a commit message gives it.
func (s Summary) commitLines(a, b player.Player) string {
	if a.Revision == nil && b.Revision == nil || s.Estimate == nil {
		return ""
	}
	name := func(p player.Player) string {
		if p.Revision == nil || p.Revision.Commit == "" {
			return p.Label()
		}
		return p.Revision.Short()
	}
	var lines strings.Builder
	fmt.Fprintf(&lines, "Elo: %+.1f ± %.1f (95%%)", s.Elo, s.EloError)
	if a.Revision == nil || a.Revision.Commit != "" {
		fmt.Fprintf(&lines, " for %s", name(a))
	}
	fmt.Fprintf(&lines, " against %s\n", name(b))
	if s.SPRT != nil {
		fmt.Fprintf(&lines, "SPRT: %s\n", s.testText())
	}
	fmt.Fprintf(&lines, "Games: %d (+%d =%d -%d)\nPentanomial: %v\n", s.Games, s.Wins, s.Draws, s.Losses, s.Pentanomial)
	fmt.Fprintf(&lines, "Limit: %s\n", strings.Join(slices.Compact([]string{a.LimitText(), b.LimitText()}), " against "))
	return lines.String()
}

// Change is what a revision of git gained over the one before it in a tournament.
type Change struct {
	Name    string `json:"name"`
	Commit  string `json:"commit"` // empty for the files as they stand
	Subject string `json:"subject"`
	Over    string `json:"over"` // the name of the one before
	Estimate
}

// history compares each revision with the one before it, oldest first.
func history(players []player.Player, ratings *Ratings) (changes []Change) {
	var revisions []int
	for i, p := range players {
		if p.Revision != nil {
			revisions = append(revisions, i)
		}
	}
	slices.SortStableFunc(revisions, func(a, b int) int { return cmp.Compare(players[a].Revision.Order, players[b].Revision.Order) })
	for i := 1; i < len(revisions); i++ {
		old, now := players[revisions[i-1]], players[revisions[i]]
		changes = append(changes, Change{now.Label(), now.Revision.Commit, now.Revision.Subject, old.Label(), ratings.Over(revisions[i], revisions[i-1])})
	}
	return changes
}

// printHistory lists the changes, and names those that lost strength. Of many changes that
// do nothing, one would seem to lose at 95%, so the more there are, the clearer a loss must be.
func printHistory(w io.Writer, changes []Change) {
	if len(changes) == 0 {
		return
	}
	const chance = 0.025
	errorsNeeded := distuv.UnitNormal.Quantile(chance/float64(len(changes))) / distuv.UnitNormal.Quantile(chance)
	table := report.NewTable("<Revision", "Change", "±", "<Subject")
	var losses []string
	for _, c := range changes {
		table.Add(c.Name, fmt.Sprintf("%+d", whole(c.Elo)), whole(c.EloError), fmt.Sprintf("%.60s", c.Subject))
		if c.Elo < -errorsNeeded*c.EloError {
			losses = append(losses, fmt.Sprintf("Strength was lost with %s: %d ± %d Elo against %s.", c.Name, whole(c.Elo), whole(c.EloError), c.Over))
		}
	}
	fmt.Fprintln(w, "\nEach revision against the one before it:")
	table.Write(w, "")
	if len(losses) == 0 {
		losses = []string{"No revision is clearly weaker than the one before it."}
	}
	for _, line := range losses {
		fmt.Fprintln(w, report.Printable(line))
	}
}
