package terms

import (
	"context"
	"fmt"
	"io"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/eval/formula"
	"github.com/farsight/farsight/internal/report"
	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/tuning/dataset"
)

// Check says which terms file to check, and on what.
type Check struct {
	Path     string
	Position *board.Position // nil for none
	Data     *dataset.Source // likewise
	From     *eval.Weights   // whose terms a new one might repeat
	Threads  int
}

// Checked is the outcome for a file in which nothing is wrong.
type Checked struct {
	Terms     []Term                 `json:"terms"`
	Counts    map[string][2]int      `json:"counts,omitzero"`
	Entries   map[string][]Entry     `json:"entries,omitzero"`
	Squares   map[string][2][]string `json:"squares,omitzero"`
	Positions int                    `json:"positions,omitzero"` // that were read
	Sampled   int                    `json:"sampled,omitzero"`   // of those, and counted

	job    *Check
	sights []Sight
}

// Term describes one of the file's.
type Term struct {
	Name    string `json:"name"`
	Meaning string `json:"meaning"`
	Weights int    `json:"weights"`
	*Use           // nil without data
}

// Run reads the file, and tries it on the position and the data.
func (c *Check) Run(ctx context.Context) (*Checked, error) {
	terms, err := eval.LoadFormulas(c.Path)
	if err != nil {
		return nil, err
	}
	rules, err := compile(terms)
	if err != nil {
		return nil, err
	}
	r := &Checked{job: c}
	for _, rule := range rules {
		r.Terms = append(r.Terms, Term{Name: rule.Name, Meaning: rule.Meaning, Weights: rule.Size()})
		if rule.Has(func(n *formula.Node) bool { return n.Op == formula.Fixed && (n.Name == "light" || n.Name == "dark") }) {
			run.ReporterOf(ctx).Warnf("%s names light or dark, so it may treat White and Black differently; colour(f1) is seen from our side", rule.Name)
		}
	}
	if c.Position != nil {
		r.Counts, r.Entries, r.Squares = map[string][2]int{}, map[string][]Entry{}, map[string][2][]string{}
		for _, rule := range rules {
			s := Inspect(rule, c.Position)
			r.sights, r.Counts[rule.Name], r.Entries[rule.Name], r.Squares[rule.Name] = append(r.sights, s), s.Counts, s.Entries, s.Squares
		}
	}
	if c.Data != nil {
		return r, r.survey(ctx, terms, rules)
	}
	return r, nil
}

// Print writes the outcome for a reader.
func (r *Checked) Print(w io.Writer) {
	for i, s := range r.sights {
		fmt.Fprintf(w, "%s: White %d, Black %d\n", r.Terms[i].Name, s.Counts[board.White], s.Counts[board.Black])
		for _, e := range s.Entries {
			fmt.Fprintf(w, "  %s[%s]: White %d, Black %d\n", r.Terms[i].Name, e.Label, e.Counts[board.White], e.Counts[board.Black])
		}
		if s.marked != [2]board.Bitboard{} {
			s.draw(w, r.job.Position)
		}
		fmt.Fprintln(w)
	}
	if r.Positions > 0 {
		r.printUses(w)
	}
	weights := 0
	for _, t := range r.Terms {
		weights += t.Weights
	}
	fmt.Fprintf(w, "%s is in order: %s, with %s.\n", r.job.Path, report.Counted(len(r.Terms), "term"), report.Counted(weights, "weight"))
}
