package export

import (
	"errors"
	"slices"
)

// slot is the middlegame or the endgame half of a weight. Slots are tied if the
// target has one number for them all.
type slot int

const halves = len(value{})

func slotOf(index, half int) slot { return slot(index*halves + half) }
func (s slot) index() int         { return int(s) / halves }
func (s slot) half() int          { return int(s) % halves }

func (e *Export) at(s slot) *float64 { return &e.values[s.index()][s.half()] }

// half returns 1 for the endgame, and else 0.
func (p part) half() int {
	if p == eg {
		return 1
	}
	return 0
}

// slots returns the halves of its weight that a cell holds.
func (c cell) slots() []slot {
	switch c.part {
	case 0:
		return nil
	case mg, eg:
		return []slot{slotOf(c.index, c.part.half())}
	}
	return []slot{slotOf(c.index, 0), slotOf(c.index, 1)}
}

// partOf returns which of a cell's numbers gives one of its slots.
func (c cell) partOf(s slot) part {
	if c.part == pair {
		return [halves]part{mg, eg}[s.half()]
	}
	return c.part
}

// members returns a cell for each weight that a cell stands for.
func (c cell) members() (cells []cell) {
	for i := 0; c.part != 0 && i <= c.more; i++ {
		one := c
		one.index, one.more = c.index+i, 0
		cells = append(cells, one)
	}
	return cells
}

// addArray takes an array of the profile. One that is named again is the same
// array, whose entries serve more weights.
func (e *Export) addArray(a array) error {
	for _, c := range a.cells {
		for _, one := range c.members() {
			e.parts[one.index] |= one.part
			if err := e.tieCells(c, one); err != nil {
				return err
			}
		}
	}
	i := slices.IndexFunc(e.arrays, func(b array) bool { return b.name == a.name && b.occurrence == a.occurrence })
	if i < 0 {
		e.arrays = append(e.arrays, a)
		return nil
	}
	first := e.arrays[i].cells
	if len(first) != len(a.cells) {
		return errors.New("it is named twice, with different numbers of entries")
	}
	for i, c := range a.cells {
		if first[i].part == 0 && c.part != 0 {
			first[i] = c
		} else if c.part != 0 {
			if err := e.tieCells(first[i], c); err != nil {
				return err
			}
		}
	}
	return nil
}

func (e *Export) tieCells(a, b cell) error {
	switch {
	case a.index == b.index && a.part == b.part && a.sign == b.sign:
		return nil
	case a.sign != b.sign || (a.part == pair) != (b.part == pair):
		return errors.New("it is named twice, but its entries are pairs, or are negated, only once")
	case !e.inOneTable(a, b) && (e.includesValue(a.index) || e.includesValue(b.index)):
		return errors.New("one entry cannot serve several weights if it includes a piece's value")
	}
	from := a.slots()
	for _, s := range b.slots() {
		if a.part == pair {
			e.tie(from[s.half()], s)
		} else {
			e.tie(from[0], s)
		}
	}
	return nil
}

// inOneTable reports whether two cells are squares of one piece in one phase, and so include the same value.
func (e *Export) inOneTable(a, b cell) bool {
	first, _ := e.placeOf(a.index)
	second, _ := e.placeOf(b.index)
	return e.isTable(a.index) && e.isTable(b.index) && first == second && a.part == b.part
}

func (e *Export) tie(a, b slot) {
	a, b = e.root(a), e.root(b)
	e.leader[max(a, b)] = min(a, b)
}

func (e *Export) root(s slot) slot {
	for e.leader[s] != s {
		s = e.leader[s]
	}
	return s
}

// evenOut gives tied slots their mean, and keeps them all if one is kept.
func (e *Export) evenOut() {
	sums, counts := make([]float64, len(e.leader)), make([]float64, len(e.leader))
	for s := range slot(len(e.leader)) {
		first := e.root(s)
		e.leader[s], e.kept[first] = first, e.kept[first] || e.kept[s]
		sums[first], counts[first] = sums[first]+*e.at(s), counts[first]+1
	}
	for s, first := range e.leader {
		*e.at(slot(s)), e.kept[s] = sums[first]/counts[first], e.kept[first]
	}
}

// bound reports, by slot, whether it is kept or is tied to another weight.
func (e *Export) bound() []bool {
	bound := slices.Clone(e.kept)
	for s, first := range e.leader {
		if first.index() != slot(s).index() {
			bound[first] = true
		}
	}
	for s, first := range e.leader {
		bound[s] = bound[first]
	}
	return bound
}
