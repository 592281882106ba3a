package terms

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/eval/formula"
	"github.com/farsight/farsight/eval/formula/machine"
	"github.com/farsight/farsight/internal/report"
	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/internal/sys/pool"
	"github.com/farsight/farsight/tuning"
	"github.com/farsight/farsight/tuning/dataset"
)

const (
	// The figures come from a sample of so many positions, out of at most so many stored games.
	mostPositions, mostGames = 100_000, 10_000
	// Each thread has sums of its own, of about 20 MB.
	mostThreads = 8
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

// census is the sums over some positions. They are whole numbers, so their order does not matter.
type census struct {
	rules           []*formula.Rule
	machine         *machine.Machine
	known           *Columns
	products        Products // of the known columns, and then of the rules' cells
	row             []ColumnEntry
	seen            int
	occurs, differs []int
}

func newCensus(rules []*formula.Rule, known *Columns) *census {
	size := known.Size
	for _, rule := range rules {
		size += rule.Size()
	}
	return &census{
		rules: rules, machine: machine.New(rules, nil, nil), known: known, products: NewProducts(size),
		occurs: make([]int, len(rules)), differs: make([]int, len(rules)),
	}
}

// sample returns positions that are drawn evenly from the data, and counts those that it has read.
func (r *Checked) sample(ctx context.Context) (sample []board.Position, err error) {
	source, random := *r.job.Data, rand.New(rand.NewPCG(1, 1))
	source.MostGames = mostGames
	err = source.Load(ctx, &dataset.Loader{Threads: r.job.Threads, Add: func(p *board.Position, _ tuning.Label) error {
		r.Positions++
		if len(sample) < mostPositions {
			sample = append(sample, *p)
		} else if at := random.IntN(r.Positions); at < mostPositions {
			sample[at] = *p
		}
		return nil
	}})
	return sample, err
}

func (r *Checked) survey(ctx context.Context, terms []formula.Term, rules []*formula.Rule) error {
	sample, err := r.sample(ctx)
	if err != nil {
		return err
	}
	r.Sampled = len(sample)
	others := slices.DeleteFunc(InUse(r.job.From), func(t eval.Term) bool {
		return slices.ContainsFunc(terms, func(own formula.Term) bool { return own.Name == t.Name })
	})
	c, err := r.count(ctx, sample, func() *census { return newCensus(rules, NewColumns(r.job.From, others)) })
	if err != nil {
		return err
	}
	spans, size := slices.Clone(c.known.Spans), c.known.Size
	for _, rule := range rules {
		spans, size = append(spans, Span{Name: rule.Name, First: size, Size: rule.Size()}), size+rule.Size()
	}
	return pool.Each(ctx, min(pool.Size(r.job.Threads), mostThreads), pool.Numbers(len(rules)), func(_ context.Context, _, i int) error {
		r.Terms[i].Use = c.use(i, spans[:len(c.known.Spans)+i+1])
		return nil
	})
}

// count takes the census of some positions, of which each thread has a part.
func (r *Checked) count(ctx context.Context, sample []board.Position, empty func() *census) (*census, error) {
	const positionsATask = 1000
	parts, done := make([]*census, min(pool.Size(r.job.Threads), mostThreads)), 0
	err := pool.InOrder(ctx, len(parts), slices.Chunk(sample, positionsATask), func(_ context.Context, thread int, task []board.Position) (int, error) {
		if parts[thread] == nil {
			parts[thread] = empty()
		}
		for i := range task {
			parts[thread].add(&task[i])
		}
		return len(task), nil
	}, func(counted int) error {
		done += counted
		run.ReporterOf(ctx).Progress(float64(done)/float64(len(sample)), "Counted %d of %d positions", done, len(sample))
		return nil
	})
	if err != nil {
		return nil, err
	}
	parts = slices.DeleteFunc(parts, func(part *census) bool { return part == nil })
	for _, part := range parts[1:] {
		parts[0].merge(part)
	}
	return parts[0], nil
}

func (c *census) merge(other *census) {
	c.seen += other.seen
	for i := range c.rules {
		c.occurs[i] += other.occurs[i]
		c.differs[i] += other.differs[i]
	}
	for i, sums := range other.products {
		floats.Add(c.products[i], sums)
	}
}

func (c *census) add(p *board.Position) {
	c.seen, c.row = c.seen+1, c.known.Row(c.row[:0], p)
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
	c.products.Add(c.row, 1, 0)
}

// use describes a rule, whose span is the last of those given.
func (c *census) use(rule int, spans []Span) *Use {
	u := &Use{Occurs: float64(c.occurs[rule]) / float64(c.seen), Differs: float64(c.differs[rule]) / float64(c.seen)}
	if c.differs[rule] < fewestDiffering {
		return u
	}
	isTooLarge := func(s Span) bool { return s.Size*positionsPerWeight > c.seen }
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
	positions := report.Counted(r.Sampled, "position")
	if r.Sampled < r.Positions {
		positions += fmt.Sprintf(" drawn from %d", r.Positions)
	}
	fmt.Fprintf(w, "Of %s, those in which a side has a count, and those in which the sides differ.\n\n", positions)
}
