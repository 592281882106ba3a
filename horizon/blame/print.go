package blame

import (
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/farsight/farsight/internal/report"
)

const shownGroups, shownTerms, shownTechniques = 6, 8, 5

// Verdict says in a sentence whether anything is at fault.
func (r *Report) Verdict() string {
	worst := r.Groups[0]
	if !worst.Fault && r.Needed != nil {
		return "There is too little evidence to tell whether any group is at fault. " + r.Shortfall()
	}
	if !worst.Fault {
		return fmt.Sprintf("No group is at fault: none surely costs %d centipawns and accounts for %.0f%% of the disagreement.", faultSize, 100*faultShare)
	}
	term := r.Terms[slices.IndexFunc(r.Terms, func(t Suspect) bool { return t.Group == worst.Name })]
	if term.Name != worst.Name && term.Share >= worst.Share*mostOfGroup {
		return fmt.Sprintf("The worst fault is in %s, mostly in %s: %s.", worst.Name, term.Name, term.Wrong())
	}
	return fmt.Sprintf("The worst fault is in %s: %s.", worst.Name, worst.Wrong())
}

// Shortfall says how much evidence would do, or is "" if there was enough.
func (r *Report) Shortfall() string {
	if r.Needed == nil {
		return ""
	}
	if r.Positions >= enoughPositions {
		return fmt.Sprintf("It takes positions from %d games or more to call a group right; 'farsight selfplay' adds games.", r.Needed.Games)
	}
	return fmt.Sprintf("It takes %d quiet positions from %d games or more to call a group right, and there were %d: give --time %v and --positions %d at the least.",
		enoughPositions, r.Needed.Games, r.Positions, time.Duration(r.Needed.Seconds)*time.Second, r.Needed.Positions)
}

// IsOff reports whether the weights surely differ from what the referee would have.
func (s Suspect) IsOff() bool { return s.Direction != Right && s.Direction != Unsure }

// mostOfGroup is how much of its group's cost a term must have to be named for it.
const mostOfGroup = 0.7

// Wrong gives the direction with its factor.
func (s Suspect) Wrong() string {
	if s.Factor == nil || s.Direction == Uneven || !s.IsOff() {
		return string(s.Direction)
	}
	return fmt.Sprintf("%s, × %.2f", s.Direction, *s.Factor)
}

func suspects(title string, list []Suspect, most int) *report.Table {
	table := report.NewTable("<"+title, "cost", "share", "<fault", "<direction", "<the weight that moves most")
	for _, s := range list[:min(len(list), most)] {
		var change string
		if c := s.Weight; c != nil && s.IsOff() {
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
	if r.Needed != nil && !r.Groups[0].Fault {
		fmt.Fprintf(w, "\n%s\n", r.Verdict())
		return
	}
	if r.Needed != nil {
		fmt.Fprintf(w, "\n%s\n", r.Shortfall())
	}
	lead := "This fits"
	if !r.Groups[0].Fault {
		lead = "Expect little, but this fits"
	}
	fmt.Fprintf(w, "\n%s\n%s %s to the stored games, and keeps the result only if it plays better:\n  %s\n", r.Verdict(), lead, r.Groups[0].Name, report.Printable(r.Mend))
}

// NetEffect says in a sentence what turning the technique off does at equal nodes, or is "" if that was not measured.
func (t Technique) NetEffect() string {
	n := t.Net
	if n == nil {
		return ""
	}
	start := fmt.Sprintf("At %d nodes either way, in %s,", n.Nodes, report.Counted(n.Moves, "other move"))
	if n.Ratio == 0 {
		return fmt.Sprintf("%s there were too few blunders to weigh %s.", start, t.Name)
	}
	return fmt.Sprintf("%s turning %s off gives %.2f (%.2f-%.2f) times the blunders, and loses %.2f (%.2f-%.2f) times the score.",
		start, t.Name, n.Ratio, n.RatioLow, n.RatioHigh, n.LossRatio, n.LossRatioLow, n.LossRatioHigh)
}

func (r *Report) printPruning(w io.Writer) {
	if r.Try == "" {
		if len(r.Techniques) > 0 {
			fmt.Fprintf(w, "\nNo one way of pruning hid a blunder in %s.\n", report.Counted(r.Moves, "move"))
		}
		return
	}
	fmt.Fprintf(w, "\nThe blunders of %s that it sees at the same depth with one technique off:\n\n", report.Counted(r.Moves, "move"))
	table := report.NewTable("<prunes too much", "blunders", "score lost in 1,000 moves", "nodes without it")
	for _, t := range r.Techniques[:min(len(r.Techniques), shownTechniques)] {
		table.Add(t.Name, t.Blunders, fmt.Sprintf("%.1f ± %.1f", 1000*t.Loss, 1000*t.Error), fmt.Sprintf("× %.2f", t.NodeCost))
	}
	table.Write(w, "")
	fmt.Fprintln(w)
	for _, e := range r.Techniques[0].Examples {
		fmt.Fprintf(w, "%s\n  %s\n", e.FEN, e.Reason)
	}
	fmt.Fprintln(w, "\nPruning also buys depth.")
	for _, t := range r.Techniques {
		if t.Net != nil {
			fmt.Fprintln(w, t.NetEffect())
		}
	}
	fmt.Fprintf(w, "This shows whether %s pays in games:\n  %s\n", r.Techniques[0].Name, report.Printable(r.Try))
}
