package terms

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/eval/formula"

	"github.com/farsight/farsight/tuning/dataset"

	"github.com/farsight/farsight/eval/formula/machine"
	"github.com/farsight/farsight/internal/report"
	"github.com/farsight/farsight/tuning"
)

const (
	// After this many positions only one in thinning is compared with the other terms, which is the slow part.
	fullyCompared, thinning = 50_000, 7
	// A term is compared with others only if it has this many positions for each of their
	// weights, and differs in a few; with less, they could explain it by chance.
	positionsPerWeight, fewestDiffering = 10, 30
)

// Use is what some data says of a term. Its figures are shares, from 0 to 1.
type Use struct {
	// Occurs is that of the positions in which a side has a count, and Differs that in
	// which the sides' counts differ. Only those teach a fit anything.
	Occurs  float64 `json:"occurs"`
	Differs float64 `json:"differs"`
	// Nearest is the existing or earlier term that explains most of this one, Overlap how
	// much, and Repeats its name again if that is nearly all.
	Nearest string  `json:"nearest"`
	Overlap float64 `json:"overlap"`
	Repeats string  `json:"repeats"`
	// Explained is how much all those terms explain together. It is nil if there is too little data.
	Explained *float64 `json:"explained"`
}

// census is the sums over the data.
type census struct {
	rules           []*formula.Rule
	machine         *machine.Machine
	known           *Columns
	products        Products // of the known columns, and then of the rules' cells
	row             []ColumnEntry
	seen, compared  int
	occurs, differs []int
}

func (r *Checked) survey(ctx context.Context, terms []formula.Term, rules []*formula.Rule) error {
	isInFile := func(t eval.Term) bool {
		return slices.ContainsFunc(terms, func(own formula.Term) bool { return own.Name == t.Name })
	}
	c := &census{rules: rules, machine: machine.New(rules, nil, nil), occurs: make([]int, len(rules)), differs: make([]int, len(rules))}
	c.known = NewColumns(r.job.From, slices.DeleteFunc(InUse(r.job.From), isInFile))
	spans, size := slices.Clone(c.known.Spans), c.known.Size
	for _, rule := range rules {
		spans, size = append(spans, Span{Name: rule.Name, First: size, Size: rule.Size()}), size+rule.Size()
	}
	c.products = NewProducts(size)
	if err := r.job.Data.Load(ctx, &dataset.Loader{Threads: 1, Add: c.add}); err != nil {
		return err
	}
	r.Positions = c.seen
	for i := 0; i < len(rules) && ctx.Err() == nil; i++ {
		r.Terms[i].Use = c.use(i, spans[:len(c.known.Spans)+i+1])
	}
	return ctx.Err()
}

func (c *census) add(p *board.Position, _ tuning.Label) error {
	isCompared := c.seen < fullyCompared || c.seen%thinning == 0
	c.seen, c.row = c.seen+1, c.row[:0]
	if isCompared {
		c.row = c.known.Row(c.row, p)
	}
	counts, column := c.machine.Counts(p), c.known.Size
	for i, rule := range c.rules {
		before, occurs := len(c.row), false
		for _, n := range counts[:rule.Size()] {
			occurs = occurs || n != [2]int{}
			if n[board.White] != n[board.Black] {
				c.row = append(c.row, ColumnEntry{Column: column, N: float64(n[board.White] - n[board.Black])})
			}
			column++
		}
		counts = counts[rule.Size():]
		if occurs {
			c.occurs[i]++
			c.differs[i] += min(len(c.row)-before, 1)
		}
	}
	if isCompared {
		c.products.Add(c.row, 1, 0)
		c.compared++
	}
	return nil
}

// use describes a rule, whose span is the last of those given.
func (c *census) use(rule int, spans []Span) *Use {
	u := &Use{Occurs: float64(c.occurs[rule]) / float64(c.seen), Differs: float64(c.differs[rule]) / float64(c.seen)}
	if c.differs[rule] < fewestDiffering {
		return u
	}
	isTooLarge := func(s Span) bool { return s.Size*positionsPerWeight > c.compared }
	own, others := spans[len(spans)-1], slices.DeleteFunc(slices.Clone(spans[:len(spans)-1]), isTooLarge)
	if u.Nearest, u.Overlap = c.products.Nearest(own, others); u.Overlap >= Repeats {
		u.Repeats = u.Nearest
	}
	if all := (Span{Size: own.First}); !isTooLarge(all) {
		u.Explained = new(c.products.Explained(own, all))
	}
	return u
}

func (r *Checked) printUses(w io.Writer) {
	percent := func(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }
	table := report.NewTable("<Term", "Occurs", "Differs", "<Nearest term", "It explains", "All explain", "<")
	for _, t := range r.Terms {
		nearest, together, verdict := "", "", ""
		if t.Nearest != "" {
			nearest = percent(t.Overlap)
		}
		if t.Explained != nil {
			together = percent(*t.Explained)
		}
		switch {
		case t.Differs == 0:
			verdict = "it never tells the sides apart"
		case t.Repeats != "":
			verdict = "it repeats " + t.Repeats
		}
		table.Add(t.Name, percent(t.Occurs), percent(t.Differs), t.Nearest, nearest, together, verdict)
	}
	table.Write(w, "")
	fmt.Fprintf(w, "Of %s, those in which a side has a count, and those in which the sides differ.\n\n", report.Counted(r.Positions, "position"))
}
