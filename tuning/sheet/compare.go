package sheet

import (
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/report"
)

// Comparison is how weights B differ from weights A. It counts a middlegame
// and an endgame value as two.
type Comparison struct {
	A       Entry    `json:"a"`
	B       Entry    `json:"b"`
	Values  int      `json:"values"`
	Changed int      `json:"changed"`
	Groups  []group  `json:"groups"`
	Largest []change `json:"largest"`
}

type group struct {
	Name    string  `json:"name"`
	Values  int     `json:"values"`
	Changed int     `json:"changed"`
	RMS     float64 `json:"rms"` // the root mean square of the differences
}

type change struct {
	Weight string `json:"weight"`
	Phase  string `json:"phase"`
	A      int    `json:"a"`
	B      int    `json:"b"`
}

func (c change) size() int { return max(c.B-c.A, c.A-c.B) }

// Compare compares the given terms, and keeps the top largest changes. See [Align].
func (s Subject) Compare(b Subject, terms []eval.Term, top int) Comparison {
	result := Comparison{A: Entry(s.WeightsInfo), B: Entry(b.WeightsInfo), Largest: []change{}}
	squares := map[string]float64{}
	for _, t := range terms {
		at := slices.IndexFunc(result.Groups, func(g group) bool { return g.Name == t.Group })
		if at < 0 {
			at, result.Groups = len(result.Groups), append(result.Groups, group{Name: t.Group})
		}
		g := &result.Groups[at]
		for _, c := range s.pairValues(b, t) {
			result.Values++
			g.Values++
			if c.size() > 0 {
				g.Changed++
				squares[g.Name] += float64(c.size() * c.size())
				result.Largest = append(result.Largest, c)
			}
		}
		g.RMS = math.Sqrt(squares[g.Name] / float64(g.Values))
	}
	result.Changed = len(result.Largest)
	slices.SortStableFunc(result.Largest, func(x, y change) int { return y.size() - x.size() })
	result.Largest = result.Largest[:min(top, result.Changed)]
	return result
}

func (s Subject) pairValues(b Subject, t eval.Term) (pairs []change) {
	for i := range t.Size {
		before, after := s.Weights.Weights.Values[t.Offset+i], b.Weights.Weights.Values[t.Offset+i]
		if s.untapered[t.Name] {
			pairs = append(pairs, change{t.Label(i), "both", before.MG, after.MG})
			continue
		}
		if t.Kind != eval.Scale {
			pairs = append(pairs, change{t.Label(i), "mg", before.MG, after.MG})
		}
		pairs = append(pairs, change{t.Label(i), "eg", before.EG, after.EG})
	}
	return pairs
}

// Write prints the comparison.
func (c Comparison) Write(w io.Writer) {
	fmt.Fprintf(w, "A: %v\nB: %v\n%d of %d values differ.\n", c.A, c.B, c.Changed, c.Values)
	if c.Changed == 0 {
		return
	}
	groups := report.NewTable("<Group", "Values", "Changed", "RMS change")
	for _, g := range c.Groups {
		groups.Add(g.Name, g.Values, g.Changed, fmt.Sprintf("%.1f", g.RMS))
	}
	changes := report.NewTable("<Largest changes", "<Phase", "A", "B", "B - A")
	for _, ch := range c.Largest {
		changes.Add(ch.Weight, ch.Phase, ch.A, ch.B, fmt.Sprintf("%+d", ch.B-ch.A))
	}
	for _, table := range []*report.Table{groups, changes} {
		fmt.Fprintln(w)
		table.Write(w, "")
	}
}
