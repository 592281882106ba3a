package suggest

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval/formula"
	"github.com/farsight/farsight/eval/formula/machine"
	"github.com/farsight/farsight/internal/sys/pool"
)

// How many ideas of two and of three words go on to be weighed against the known terms, in all
// and from one shorter idea. The second limit keeps one strong idea's variants from filling the list.
const (
	mostShort, shortPerParent = 140, 12
	mostLong, longPerParent   = 90, 2
	// The ideas of two words that are given a third.
	mostParents, parentsPerSubject = 80, 5

	blockSize = 512
)

// A sweeper tries each filter on some ideas. It estimates what each would gain if all other
// weights stayed as they are, which is cheap, but too low for an idea that overlaps a known term.
type sweeper struct {
	words    []word // the subjects, and then the filters
	subjects int
	threads  int
	benches  []*bench
}

// bench is one thread's view of a block of examples.
type bench struct {
	run    func(*board.Position)
	values []*[2]board.Bitboard
	sets   [][blockSize][2]board.Bitboard // by word
	active []activeRow
}

// activeRow is an example in which a shorter idea has squares.
type activeRow struct {
	sets         [2]board.Bitboard
	at           int
	pull, weight float64 // the slope times the residual, and the slope squared
	count        float64
}

// moments are an idea's sums for a regression on its middlegame and endgame weights.
type moments [5]float64

func (m *moments) add(pull, weight, mg float64) {
	eg := 1 - mg
	floats.Add(m[:], []float64{pull * mg, pull * eg, weight * mg * mg, weight * mg * eg, weight * eg * eg})
}

// gain returns by how much the best two weights lower the sum of squares.
func (m *moments) gain(ridge float64) float64 {
	a, b, c := m[2]+ridge, m[3], m[4]+ridge
	return (m[0]*m[0]*c - 2*m[0]*m[1]*b + m[1]*m[1]*a) / (a*c - b*b)
}

func newSweeper(threads int) (*sweeper, error) {
	s := &sweeper{words: slices.Concat(subjects(), filters()), subjects: len(subjects()), threads: pool.Size(threads)}
	var formulas []*formula.Node
	for _, w := range s.words {
		n, err := formula.ParseExpression(w.formula)
		if err != nil {
			return nil, err
		}
		if w.isCondition && n.Type == formula.Set {
			n = formula.NewNode(formula.Any, formula.Condition, n)
		}
		formulas = append(formulas, n)
	}
	for range s.threads {
		b := &bench{sets: make([][blockSize][2]board.Bitboard, len(formulas))}
		b.run, b.values = machine.NewSets(formulas)
		s.benches = append(s.benches, b)
	}
	return s, nil
}

// shortlist returns the ideas that seem to explain the residuals best, but for those that were tried.
func (s *sweeper) shortlist(ctx context.Context, examples []example, ridge float64, tried map[string]bool) ([]idea, error) {
	var single []idea
	for i := range s.subjects {
		single = append(single, idea{parts: []part{{word: &s.words[i], index: i}}})
	}
	short, err := s.extend(ctx, examples, single, ridge)
	if err != nil {
		return nil, err
	}
	long, err := s.extend(ctx, examples, best(short, mostParents, parentsPerSubject, nil), ridge)
	for _, w := range pairs() {
		single = append(single, idea{parts: []part{{word: &w}}})
	}
	single = slices.DeleteFunc(single, func(d idea) bool { return tried[d.key()] })
	return slices.Concat(single, best(short, mostShort, shortPerParent, tried), best(long, mostLong, longPerParent, tried)), err
}

// best returns the best of the children of some parents. Of those with the very same gain, which
// count the same in other words, it keeps the simplest.
func best(children [][]idea, most, perParent int, tried map[string]bool) (all []idea) {
	isRepeated := func(d idea, among []idea) bool {
		const rounding = 1e-9
		return slices.ContainsFunc(among, func(other idea) bool { return math.Abs(other.gain-d.gain) <= rounding*d.gain })
	}
	distinct := func(ideas []idea, most int) (kept []idea) {
		for _, d := range slices.SortedStableFunc(slices.Values(ideas), byMerit) {
			if len(kept) < most && !isRepeated(d, kept) && !tried[d.key()] {
				kept = append(kept, d)
			}
		}
		return kept
	}
	for _, family := range children {
		all = append(all, distinct(family, perParent)...)
	}
	return distinct(all, most)
}

// extend returns, for each parent, the ideas that have one filter more and a higher merit.
func (s *sweeper) extend(ctx context.Context, examples []example, parents []idea, ridge float64) ([][]idea, error) {
	perParent := 2 * (len(s.words) - s.subjects) // each filter, and its opposite
	sums := make([]moments, len(parents)*perParent)
	err := pool.InOrder(ctx, s.threads, blocks(examples, blockSize), func(_ context.Context, thread int, block []example) (tally, error) {
		return s.benches[thread].tally(block, parents, s.subjects), nil
	}, func(t tally) error {
		for i, sum := range t.sums {
			sums[i].add(sum[0], sum[1], t.middlegame)
		}
		return nil
	})
	children := make([][]idea, len(parents))
	for i := range sums {
		parent, index := parents[i/perParent], s.subjects+i%perParent/2
		child := idea{append(slices.Clip(parent.parts), part{&s.words[index], index, i%2 == 1}), sums[i].gain(ridge)}
		if child.merit() > parent.merit() {
			children[i/perParent] = append(children[i/perParent], child)
		}
	}
	return children, err
}

// tally is a block's sums of pull times count and of weight times count squared, for each child in turn.
type tally struct {
	sums       [][2]float64
	middlegame float64
}

func (b *bench) tally(block []example, parents []idea, firstFilter int) tally {
	for i := range block {
		b.run(&block[i].position)
		for w, value := range b.values {
			b.sets[w][i] = *value
		}
	}
	t := tally{make([][2]float64, 0, 2*len(parents)*(len(b.sets)-firstFilter)), block[0].middlegame()}
	for _, parent := range parents {
		allPull, allWeight := b.activate(block, parent)
		for w := firstFilter; w < len(b.sets); w++ {
			pull, weight, shared := narrow(b.active, &b.sets[w])
			// The opposite counts what is left of the parent.
			t.sums = append(t.sums, [2]float64{pull, weight}, [2]float64{allPull - pull, max(allWeight-2*shared+weight, 0)})
		}
	}
	return t
}

// activate lists the examples in which an idea has squares, and returns its own sums.
func (b *bench) activate(block []example, d idea) (pull, weight float64) {
	b.active = b.active[:0]
	for i := range block {
		sets := b.sets[d.parts[0].index][i]
		for _, p := range d.parts[1:] {
			filter := b.sets[p.index][i]
			if p.isNegated {
				filter = [2]board.Bitboard{^filter[0], ^filter[1]}
			}
			sets = [2]board.Bitboard{sets[0] & filter[0], sets[1] & filter[1]}
		}
		e := &block[i]
		if sets[0]|sets[1] != 0 {
			row := activeRow{sets, i, e.slope * e.left, e.slope * e.slope, float64(sets[0].Count() - sets[1].Count())}
			b.active, pull, weight = append(b.active, row), pull+row.pull*row.count, weight+row.weight*row.count*row.count
		}
	}
	return pull, weight
}

// narrow is the inner loop of the search.
func narrow(rows []activeRow, filter *[blockSize][2]board.Bitboard) (pull, weight, shared float64) {
	for i := range rows {
		row := &rows[i]
		sets := &filter[row.at&(blockSize-1)]
		n := float64((row.sets[0] & sets[0]).Count() - (row.sets[1] & sets[1]).Count())
		weighted := row.weight * n
		pull, weight, shared = pull+row.pull*n, weight+weighted*n, shared+weighted*row.count
	}
	return pull, weight, shared
}
