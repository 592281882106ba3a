package probe

import (
	"fmt"
	"io"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/view/texttable"
	"github.com/farsight/farsight/internal/view/weightsview"
)

// Explanation is a static score, by group and by term.
type Explanation struct {
	Score  eval.Score     `json:"score"`
	Phase  int            `json:"phase"`
	Groups map[string]int `json:"groups"`
	Terms  []eval.Part    `json:"terms"`

	position board.Position
}

// Explain takes a position's score apart.
func Explain(weights *eval.Weights, p board.Position) *Explanation {
	parts := eval.Explain(weights, &p)
	e := &Explanation{Score: parts.Score, Phase: parts.Phase, Groups: map[string]int{}, Terms: parts.Parts, position: p}
	for _, group := range weightsview.Groups() {
		e.Groups[group] = 0
	}
	for _, part := range e.Terms {
		e.Groups[part.Group] += part.Centipawns
	}
	return e
}

// Print writes the board and the table.
func (e *Explanation) Print(w io.Writer) {
	table := texttable.New("<group and term", "group", "term", "<meaning")
	for _, group := range append(weightsview.Groups(), "rounding") {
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
