package tables

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Entry is one place in a table.
type Entry struct {
	// Values holds a number or a pair, or nothing if the entry is some other expression.
	Values []float64
	Line   int
	Text   string // the start of it, for messages

	numbers []*number
}

// value returns the first or second number, or 0 if there is none.
func (e Entry) value(half int) float64 {
	if half < len(e.Values) {
		return e.Values[half]
	}
	return 0
}

// Form is what a table is expected to hold.
type Form struct {
	Count int // of entries; 0 takes them as they are written
	// Pairs makes two numbers in brackets of their own one entry. Pack names
	// the function that a pair is written with, if the table shows none.
	Pairs bool
	Pack  string
	// Keys give the order of the items that have keys, by axis, and PairKeys that within a pair.
	Keys     [][]string
	PairKeys []string
}

// Entries lists the table's entries, however they are nested. If they are not as
// many as the form wants, it tries them with the zeros that their declared
// length implies, and then the one argument of a call that has so many.
func (t *Table) Entries(form Form) ([]Entry, error) {
	err := t.read(t.root, nil, form)
	if form.Count == 0 || err == nil && len(t.entries) == form.Count {
		return t.entries, err
	}
	if err == nil && len(t.lengths) > 0 {
		err = t.read(t.root, t.lengths, form)
	}
	if !t.file.Is(t.root.open, "(") || len(t.root.items) < 2 {
		return t.entries, err
	}
	var fitting []Table
	for _, argument := range t.root.items {
		if alone := *t; argument.isList && alone.read(argument, nil, form) == nil && len(alone.entries) == form.Count {
			fitting = append(fitting, alone)
		}
	}
	if len(fitting) == 1 {
		*t, err = fitting[0], nil
	}
	return t.entries, err
}

// Decimals returns how many decimals the entries need, and whether any is written as a fraction.
func Decimals(entries []Entry) (decimals int, fractions bool) {
	const most = 6 // beyond which digits are the noise of a printed float
	for _, e := range entries {
		for _, n := range e.numbers {
			_, digits, _ := strings.Cut(strconv.FormatFloat(n.Value, 'f', -1, 64), ".")
			decimals, fractions = max(decimals, min(len(digits), most)), fractions || n.Fraction
		}
	}
	return decimals, fractions
}

// read sets the table's tree and entries.
func (t *Table) read(root node, lengths []int, form Form) (err error) {
	x := expander{File: t.file, Form: form, left: maxNodes}
	t.tree = x.copyOf(root)
	if lengths != nil {
		x.pair = lastPair(t.tree)
		x.pad(&t.tree, lengths)
	}
	t.entries = nil
	if x.left < 0 {
		return fmt.Errorf("has more than %d numbers and lists", maxNodes)
	}
	return t.flatten(t.tree, 0, form)
}

func (t *Table) flatten(n node, axis int, form Form) error {
	items := slices.Concat(n.items, n.missing)
	switch {
	case n.number != nil:
		t.entries = append(t.entries, t.entry(n, n.number))
		return nil
	case !n.isList:
		t.entries = append(t.entries, t.entry(n))
		return nil
	case form.Pairs && isPair(items):
		items, err := t.inPhaseOrder(items, form.PairKeys)
		if err == nil {
			t.entries = append(t.entries, t.entry(n, items[0].number, items[1].number))
		}
		return err
	case len(items) == 1 && items[0].isList && items[0].key == "":
		return t.flatten(items[0], axis, form) // brackets around brackets make no axis
	}
	var keys []string
	if axis < len(form.Keys) {
		keys = form.Keys[axis]
	}
	items, err := t.inOrder(items, keys)
	for i := 0; err == nil && i < len(items); i++ {
		err = t.flatten(items[i], axis+1, form)
	}
	return err
}

func isPair(items []node) bool {
	return len(items) == 2 && items[0].number != nil && items[1].number != nil
}

// inOrder sorts items that have keys as the given ones are.
func (t *Table) inOrder(items []node, keys []string) ([]node, error) {
	first := slices.IndexFunc(items, func(item node) bool { return item.key != "" })
	if first < 0 {
		return items, nil
	}
	if len(keys) == 0 {
		return nil, fmt.Errorf("has keys, such as %.40q on line %d; say what they mean with `keys`, or `inner_keys` within an item, or name one item as NAME.KEY",
			items[first].key, t.file.Token(items[first].first).Line)
	}
	var have []string
	for _, item := range items {
		have = append(have, item.key)
	}
	if !slices.Equal(slices.Sorted(slices.Values(have)), slices.Sorted(slices.Values(keys))) {
		return nil, fmt.Errorf("has the keys %.200s, and the profile has %s", strings.Join(have, " "), strings.Join(keys, " "))
	}
	ordered := make([]node, len(keys))
	for i, key := range keys {
		ordered[i] = items[slices.Index(have, key)]
	}
	return ordered, nil
}

// The keys that can mean only the middlegame, or only the endgame.
var (
	middlegameKey = regexp.MustCompile(`^(?i:0|(phase_?)?(m|mg|mid|middle|mid_?game|middle_?game|o|op|open|opening)(_?(score|value|val))?)$`)
	endgameKey    = regexp.MustCompile(`^(?i:1|(phase_?)?(e|eg|end|ending|end_?game)(_?(score|value|val))?)$`)
)

// inPhaseOrder puts the middlegame's number of a pair first.
func (t *Table) inPhaseOrder(pair []node, keys []string) ([]node, error) {
	switch a, b := pair[0].key, pair[1].key; {
	case len(keys) > 0:
		return t.inOrder(pair, keys)
	case a == "" && b == "", (a == "" || middlegameKey.MatchString(a)) && endgameKey.MatchString(b):
		return pair, nil
	case endgameKey.MatchString(a) && middlegameKey.MatchString(b):
		return []node{pair[1], pair[0]}, nil
	default:
		return nil, fmt.Errorf("has the keys %.40s and %.40s on line %d; give them as the last list of `inner_keys` (or as `keys`, for a lone pair), the middlegame's first",
			a, b, t.file.Token(pair[0].first).Line)
	}
}

func (t *Table) entry(n node, numbers ...*number) Entry {
	const shown = 40
	if n.isMade() {
		n.first, n.next = t.root.first, t.root.next
	}
	first := t.file.Token(n.first)
	end := min(max(first.Start, t.file.Token(n.next-1).End), first.Start+shown)
	e := Entry{Line: int(first.Line), numbers: numbers, Text: strings.Join(strings.Fields(string(t.file.Text[first.Start:end])), " ")}
	for _, number := range numbers {
		e.Values = append(e.Values, number.stands())
	}
	return e
}
