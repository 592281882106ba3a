package blame

import (
	"fmt"
	"io"
	"slices"

	"github.com/farsight/farsight/internal/report"
)

const shownGroups, shownTerms, shownTechniques = 6, 8, 5

// Verdict says in a sentence whether anything is at fault.
func (r *Report) Verdict() string {
	worst := r.Groups[0]
	if !worst.Fault {
		return fmt.Sprintf("No group is at fault: none surely costs %d centipawns and accounts for %.0f%% of the disagreement.", faultSize, 100*faultShare)
	}
	term := r.Terms[slices.IndexFunc(r.Terms, func(t Suspect) bool { return t.Group == worst.Name })]
	if term.Name != worst.Name && term.Share >= worst.Share*mostOfGroup {
		return fmt.Sprintf("The worst fault is in %s, mostly in %s: %s.", worst.Name, term.Name, term.Wrong())
	}
	return fmt.Sprintf("The worst fault is in %s: %s.", worst.Name, worst.Wrong())
}

// mostOfGroup is how much of its group's cost a term must have to be named for it.
const mostOfGroup = 0.7

// Wrong gives the direction with its factor.
func (s Suspect) Wrong() string {
	if s.Factor == nil || s.Direction == Uneven || s.Direction == Right {
		return string(s.Direction)
	}
	return fmt.Sprintf("%s, × %.2f", s.Direction, *s.Factor)
}

func suspects(title string, list []Suspect, most int) *report.Table {
	table := report.NewTable("<"+title, "cost", "share", "<fault", "<direction", "<the weight that moves most")
	for _, s := range list[:min(len(list), most)] {
		var change string
		if c := s.Weight; c != nil && s.Direction != Right {
			change = fmt.Sprintf("%s from %d/%d to %d/%d", c.Name, c.Now[0], c.Now[1], c.Better[0], c.Better[1])
		}
		table.Add(s.Name, fmt.Sprintf("%.0f (%.0f-%.0f)", s.Cost, s.CostLow, s.CostHigh), fmt.Sprintf("%.1f%%", 100*s.Share), report.YesNo(s.Fault), s.Wrong(), change)
	}
	return table
}

// Print writes the report for a terminal.
func (r *Report) Print(w io.Writer) {
	fmt.Fprintf(w, "%s and its referee, %s, differ by %.0f centipawns in %d quiet positions.\n",
		report.Printable(r.Subject), report.Printable(r.Referee), r.Disagreement, r.Positions)
	fmt.Fprint(w, "A cost is the centipawns of error that a fit of that part alone removes, with its 95% interval.\n\n")
	suspects("group", r.Groups, shownGroups).Write(w, "")
	fmt.Fprintln(w)
	suspects("term", r.Terms, shownTerms).Write(w, "")
	if worst := r.Groups[0]; len(worst.Examples) > 0 {
		fmt.Fprintf(w, "\nWhere %s misleads it most, in pawns for White:\n\n", worst.Name)
		table := report.NewTable("subject", "mended", "referee", "<position")
		for _, e := range worst.Examples {
			table.Add(e.Subject, e.Mended, e.Referee, e.FEN)
		}
		table.Write(w, "")
	}
	r.printPruning(w)
	lead := "This fits"
	if !r.Groups[0].Fault {
		lead = "Expect little, but this fits"
	}
	fmt.Fprintf(w, "\n%s\n%s %s to the stored games, and keeps the result only if it plays better:\n  %s\n", r.Verdict(), lead, r.Groups[0].Name, report.Printable(r.Mend))
}

func (r *Report) printPruning(w io.Writer) {
	if r.Try == "" {
		if len(r.Techniques) > 0 {
			fmt.Fprintf(w, "\nNo one way of pruning hid a blunder in %s.\n", report.Counted(r.Moves, "move"))
		}
		return
	}
	fmt.Fprintf(w, "\nThe blunders of %s that it sees at the same depth with one technique off:\n\n", report.Counted(r.Moves, "move"))
	table := report.NewTable("<prunes too much", "blunders", "score lost in 1,000 moves")
	for _, t := range r.Techniques[:min(len(r.Techniques), shownTechniques)] {
		table.Add(t.Name, t.Blunders, fmt.Sprintf("%.1f ± %.1f", 1000*t.Loss, 1000*t.Error))
	}
	table.Write(w, "")
	fmt.Fprintln(w)
	for _, e := range r.Techniques[0].Examples {
		fmt.Fprintf(w, "%s\n  %s\n", e.FEN, e.Reason)
	}
	fmt.Fprintf(w, "\nPruning also buys depth. This shows whether %s pays:\n  %s\n", r.Techniques[0].Name, report.Printable(r.Try))
}
