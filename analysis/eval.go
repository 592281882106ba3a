package analysis

import (
	"fmt"
	"io"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/report"

	"github.com/farsight/farsight/tuning/sheet"
)

// Explanation is a static score, by group and by term.
type Explanation struct {
	Score  eval.Score     `json:"score"`
	Phase  int            `json:"phase"`
	Groups map[string]int `json:"groups"`
	Terms  []eval.Part    `json:"terms"`

	position board.Position
	order    []string // of the groups
}

// Explain takes a position's score apart.
func Explain(weights *eval.Weights, p board.Position) *Explanation {
	parts := eval.Explain(weights, &p)
	e := &Explanation{Score: parts.Score, Phase: parts.Phase, Groups: map[string]int{}, Terms: parts.Parts, position: p, order: sheet.Groups(weights)}
	for _, group := range e.order {
		e.Groups[group] = 0
	}
	for _, part := range e.Terms {
		e.Groups[part.Group] += part.Centipawns
	}
	return e
}

// Print writes the board and the table.
func (e *Explanation) Print(w io.Writer) {
	table := report.NewTable("<group and term", "group", "term", "<meaning")
	for _, group := range append(e.order, "rounding") {
		table.Add(group, fmt.Sprintf("%+d", e.Groups[group]))
		for _, part := range e.Terms {
			if part.Group == group && part.Term != group {
				table.Add("  "+part.Term, "", fmt.Sprintf("%+d", part.Centipawns), part.Meaning)
			}
		}
	}
	table.Add("score", fmt.Sprintf("%+d", int(e.Score)), "", fmt.Sprintf("Centipawns for White, at phase %d of %d", e.Phase, eval.MaxPhase))
	fmt.Fprintf(w, "%s%v to move\n\n", e.position.Diagram(), e.position.Turn())
	table.Write(w, "")
}
