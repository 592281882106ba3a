package lab

import (
	"fmt"
	"io"
	"strings"

	"github.com/farsight/farsight/internal/report"
	"github.com/farsight/farsight/search/classic"
)

// longestList is the number of leaves that the summary spells out.
const longestList = 32

// WriteSummary prints the value, the move and the leaves visited and pruned.
func (s *Study) WriteSummary(w io.Writer) {
	leaves := len(s.Visited) + len(s.Pruned)
	fmt.Fprintf(w, "value    %s\n", plain(s.Value))
	if s.Move > 0 {
		fmt.Fprintf(w, "move     %d\n", s.Move)
	}
	fmt.Fprintf(w, "visited  %d of %d%s\n", len(s.Visited), leaves, list(s.Visited))
	fmt.Fprintf(w, "pruned   %d of %d%s\n", len(s.Pruned), leaves, list(s.Pruned))
	if s.Minimum > 0 && s.Algorithm == classic.AlphaBeta {
		fmt.Fprintf(w, "minimum  %d, with the best move always first\n", s.Minimum)
	}
}

func list(values []float64) string {
	if len(values) == 0 {
		return ""
	}
	text := ":"
	for _, value := range values[:min(len(values), longestList)] {
		text += " " + plain(value)
	}
	if len(values) > longestList {
		text += " ..."
	}
	return text
}

// WriteSteps prints the steps as a table, with the window where there is one.
func (s *Study) WriteSteps(w io.Writer) {
	hasWindow := s.Algorithm == classic.AlphaBeta
	table := report.NewTable("step", "<node", "<event")
	if hasWindow {
		table = report.NewTable("step", "<node", "α", "β", "<event")
	}
	orElse := func(value *float64, infinite string) string {
		if value == nil {
			return infinite
		}
		return plain(*value)
	}
	for i, step := range s.Steps {
		if hasWindow {
			table.Add(i+1, step.Node, orElse(step.Alpha, "-∞"), orElse(step.Beta, "+∞"), step.Text)
		} else {
			table.Add(i+1, step.Node, step.Text)
		}
	}
	table.Write(w, "")
}

// label is the number that a drawing shows in a node, if any.
func (n *Node) label() string {
	if n.Pruned && !n.IsLeaf() {
		return ""
	}
	return n.Bound + plain(n.Value)
}

// WriteText draws the tree sideways, with a star on the best line.
func (s *Study) WriteText(w io.Writer) { s.Root.writeText(w, "", "") }

func (n *Node) writeText(w io.Writer, branch, indent string) {
	text := n.label()
	if !n.IsLeaf() {
		text = strings.TrimSpace(n.player() + " " + text)
	}
	if n.Pruned {
		text += " (pruned)"
	} else if n.OnLine && n.parent != nil {
		text += " *"
	}
	fmt.Fprintln(w, branch+text)
	for i, child := range n.Children {
		if i < len(n.Children)-1 {
			child.writeText(w, indent+"├─ ", indent+"│  ")
		} else {
			child.writeText(w, indent+"└─ ", indent+"   ")
		}
	}
}
