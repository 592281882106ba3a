package improve

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/internal/sys/pool"
)

// groupSizes says how many claims one build checks, by how they have fared so far.
var groupSizes = [...]int{unchecked: 20, doubted: 6, unclear: 2}

// A claim says that scores follow one half of a probe in proportion.
//
// A weight that is lowered moves the same scores as when it was raised, the other way. A threshold moves those
// of other positions, and an index moves them by other amounts. So one build lowers many numbers, and a
// regression on what each was measured to do shows which of them did not do it.
type claim struct {
	*probe
	half int
}

func (e *experiment) unchecked() (claims []claim) {
	for half := range 2 {
		for _, p := range e.measured {
			if half < len(p.moves) && p.Checks[half] < proportional && p.moved() >= leastMoved && !p.isCoarse {
				claims = append(claims, claim{p, half})
			}
		}
	}
	return claims
}

// check settles the claims that are open, and returns how many there were.
func (e *experiment) check(ctx context.Context) (int, error) {
	forgotten, err := e.checkUnused(ctx)
	claims := e.unchecked()
	if err != nil || len(claims) == 0 {
		return forgotten, err
	}
	e.show("Telling weights from structure: %d to check", len(claims))
	shares := middlegameShares(e.samples[:e.size])
	err = pool.Each(ctx, e.threads, slices.Values(deal(claims)), func(ctx context.Context, _ int, group []claim) error {
		return e.checkGroup(ctx, group, shares)
	})
	if err != nil {
		return 0, err
	}
	for _, p := range slices.Clone(e.measured) {
		switch failed := slices.Contains(p.Checks[:], disproportional); {
		case p.Hearsay && (failed || slices.Contains(p.Checks[:], doubted) && e.get(p.key) != nil): // measuring costs no more than checking
			if e.get(p.key) == nil {
				run.ReporterOf(ctx).Warnf("the engine does not use %s as the profile says, so it is measured", e.nameOf(p))
			}
			e.misinformed[p.key] = true
			e.forget(p)
		case failed:
			e.unpair(p)
		}
	}
	return len(claims), e.saveIfDue()
}

// unpair lets the halves of a pair that has failed be measured apart.
func (e *experiment) unpair(p *probe) {
	if p.unpaired == nil || p.parent != nil {
		return
	}
	apart := p.unpaired()
	p.unpaired = nil
	e.enqueue(apart...)
}

// forget lets a probe be measured anew.
func (e *experiment) forget(p *probe) {
	isIt := func(other *probe) bool { return other == p }
	e.put(p.key, nil)
	e.measured, e.waiting = slices.DeleteFunc(e.measured, isIt), slices.DeleteFunc(e.waiting, isIt)
	p.measurement, p.priority = nil, max(p.priority, 2*highPriority)
	e.waiting = append(e.waiting, p)
}

// checkUnused makes sure, with one build, that what did nothing before an edit still does nothing.
func (e *experiment) checkUnused(ctx context.Context) (forgotten int, err error) {
	var unused []*probe
	var moves []move
	for _, p := range e.measured {
		if p.Hearsay && p.Broke == "" && p.moved() == 0 {
			unused, moves = append(unused, p), append(moves, p.all()...)
		}
	}
	if len(unused) == 0 {
		return 0, nil
	}
	m, err := e.try(ctx, moves, e.size)
	if err != nil {
		return 0, err
	}
	for _, p := range unused {
		p.Hearsay = false
		if m.Broke != "" || m.moved() >= leastMoved {
			e.forget(p)
			forgotten++
		}
	}
	return forgotten, nil
}

// deal makes groups in which no claim shares a table with another. Neighbours in the
// source, which are often multiplied together, go to different groups.
func deal(claims []claim) (groups [][]claim) {
	for _, kind := range groupBy(claims, func(c claim) any { return c.Checks[c.half] }) {
		most := groupSizes[kind[0].Checks[kind[0].half]]
		slices.SortStableFunc(kind, func(a, b claim) int { return a.cells[0][0] - b.cells[0][0] })
		dealt := make([][]claim, (len(kind)+most-1)/most)
		for i, c := range kind {
			at := -1
			for step := 0; step < len(dealt) && at < 0; step++ {
				if !slices.ContainsFunc(dealt[(i+step)%len(dealt)], c.clashes) {
					at = (i + step) % len(dealt)
				}
			}
			if at < 0 {
				at, dealt = len(dealt), append(dealt, nil)
			}
			dealt[at] = append(dealt[at], c)
		}
		groups = append(groups, dealt...)
	}
	return slices.DeleteFunc(groups, func(group []claim) bool { return len(group) == 0 })
}

// clashes reports whether a regression could not tell two claims apart.
func (c claim) clashes(other claim) bool {
	return c.isWithin(other.probe) || other.isWithin(c.probe)
}

func (p *probe) isWithin(whole *probe) bool {
	return p != nil && (p == whole || p.parent.isWithin(whole))
}

// backwards returns a part of a claim's moves the other way, and what share of the measured moves that is.
func (e *experiment) backwards(c claim) (moves []move, share float64) {
	parts := []float64{-0.5, -1, 0.5} // an unsigned zero can only go up
	// A single step has no half, and it may be the one that counts most, as the 4 does in {4*pawn + 18}.
	if slices.ContainsFunc(c.moves[c.half], func(m move) bool { return math.Abs(m.by) < 1.5*e.set.Numbers[m.number].Step() }) {
		parts = []float64{-1, -0.5, 0.5}
	}
	for _, part := range parts {
		var along, length float64
		moves = nil
		for _, m := range c.moves[c.half] {
			n := e.set.Numbers[m.number]
			by := n.Round(n.Value+part*m.by) - n.Value
			moves = append(moves, move{m.number, by})
			along, length = along+by*m.by, length+m.by*m.by
		}
		if along != 0 && math.Abs(along/length) >= 0.3 {
			return moves, along / length
		}
	}
	return nil, 0
}

func (e *experiment) checkGroup(ctx context.Context, group []claim, shares []float32) error {
	size := e.size
	var moves []move
	amounts := make([]float64, len(group))
	for i, c := range group {
		var own []move
		own, amounts[i] = e.backwards(c)
		moves, size = append(moves, own...), min(size, len(c.Change))
	}
	m, err := e.try(ctx, moves, size)
	if err != nil {
		return err
	}
	if half := len(group) / 2; m.Broke != "" && half > 0 {
		if err := e.checkGroup(ctx, group[:half], shares); err != nil {
			return err
		}
		return e.checkGroup(ctx, group[half:], shares)
	}
	verdicts := slices.Repeat([]verdict{disproportional}, len(group))
	if m.Broke == "" {
		verdicts = judge(group, amounts, m.Change, shares)
	}
	for i, c := range group {
		switch before := c.Checks[c.half]; {
		case verdicts[i] == proportional:
		case before == unclear || len(group) == 1:
			verdicts[i] = disproportional
		case before == unchecked: // a product of two that moved can fail in a large group
			verdicts[i] = doubted
		}
		c.Checks[c.half] = verdicts[i]
	}
	return nil
}

// shareOf returns how much of a probe's change is due to one half, at a share of the middlegame.
func shareOf(halves, half int, middlegame float32) float32 {
	switch {
	case halves == 1:
		return 1
	case half == 0:
		return middlegame
	}
	return 1 - middlegame
}

// judge says of each claim whether the change that came has what it predicts.
func judge(group []claim, amounts []float64, change []int16, shares []float32) []verdict {
	const (
		damping   = 0.02 // lets claims that predict the same share any blame
		tolerance = 0.5
		// A half that has less of its pair's effect than this cannot be judged, nor does it matter.
		negligible = 0.04
	)
	// Half of a pair has a second column, for the phase in which it should do nothing.
	var columns [][]float64
	var norms []float64
	first, residual := make([]int, len(group)), make([]float64, len(change))
	for i, d := range change {
		residual[i] = float64(d)
	}
	for k, c := range group {
		first[k] = len(columns)
		whole := 0.0
		for side := range c.moves {
			column := make([]float64, len(change))
			for i := range column {
				column[i] = amounts[k] * float64(c.Change[i]) * float64(shareOf(len(c.moves), c.half^side, shares[i]))
			}
			columns, whole = append(columns, column), whole+floats.Dot(column, column)
		}
		norms = append(norms, slices.Repeat([]float64{whole}, len(c.moves))...)
		floats.Sub(residual, columns[first[k]])
	}
	products, moments := make([][]float64, len(columns)), make([]float64, len(columns))
	for a, column := range columns {
		for _, other := range columns[:a+1] {
			products[a] = append(products[a], floats.Dot(column, other))
		}
		moments[a] = floats.Dot(column, residual)
	}
	verdicts := slices.Repeat([]verdict{unclear}, len(group))
	// The excess is the share by which a column came out larger than predicted.
	excess, ok := solveDamped(products, moments, func(a int) float64 { return damping*norms[a] + 1 })
	if !ok {
		return verdicts
	}
	for a, column := range columns {
		floats.AddScaled(residual, -excess[a], column)
	}
	for k, c := range group {
		a := first[k]
		own, noise := floats.Dot(columns[a], columns[a]), 0.0
		for i, x := range columns[a] {
			noise += x * x * residual[i] * residual[i]
		}
		standardError := math.Sqrt(noise) / own
		off := math.Abs(excess[a])
		if len(c.moves) == 2 {
			off = max(off, 0.75*(excess[a+1]-excess[a]))
		}
		switch {
		case own < negligible*norms[a], off <= tolerance && 1+excess[a] > 3*standardError:
			verdicts[k] = proportional
		case off > tolerance && off > 4*standardError:
			verdicts[k] = disproportional
		}
	}
	return verdicts
}
