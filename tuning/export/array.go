package export

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
)

// part says which of a weight's values an entry holds.
type part uint8

const (
	mg    part = 1 << iota
	eg         // mg and eg together make a pair
	whole      // one value for the whole game

	pair = mg | eg
)

// cell is an entry of an array: a weight, or else a constant.
type cell struct {
	part     part // 0 for a constant
	index    int
	sign     int
	constant int
	unused   bool // a pawn on its first or last rank
	label    string
	square   board.Square // in a piece's table, seen from the piece's own side
	id       int          // its place among the entries of all arrays
	more     int          // how many of the following weights it stands for too
}

// array is one of the target's variables.
type array struct {
	name, comment string
	shape         []int
	keys          [][]string // by axis
	headings      []string
	columns       int // of a board
	cells         []cell
	occurrence    int
}

func (a *array) holdsPairs() bool {
	return slices.ContainsFunc(a.cells, func(c cell) bool { return c.part == pair })
}

// bind finds the weights that an array of the profile holds.
func (e *Export) bind(s arraySettings) (array, error) {
	items, isList := s.Holds.([]any)
	if !isList {
		items = []any{s.Holds}
	}
	a := array{name: s.Name, keys: append([][]string{s.Keys}, s.InnerKeys...), occurrence: s.Occurrence}
	for _, item := range items {
		switch item := item.(type) {
		case int64:
			a.cells = append(a.cells, cell{constant: int(item), label: "constant"})
		case string:
			selected, err := e.selectCells(item)
			if err != nil {
				return a, fmt.Errorf("%.60q: %w", item, err)
			}
			a.cells, a.columns = append(a.cells, selected.cells...), max(a.columns, selected.columns)
			a.shape, a.headings = selected.shape, selected.headings
		default:
			return a, errors.New(`holds wants a selector such as "psqt[knight].mg", or a list of selectors and whole numbers`)
		}
		if len(a.cells) > maxCells {
			return a, fmt.Errorf("it has more than %d entries", maxCells)
		}
	}
	if isList {
		a.shape, a.headings = []int{len(a.cells)}, nil
	}
	if s.Shape != nil {
		a.shape, a.headings = s.Shape, nil
	}
	return a, a.check()
}

func (a *array) check() error {
	size := 1
	for _, length := range a.shape {
		size = min(size*min(max(length, 0), maxCells+1), maxCells+1)
	}
	switch {
	case !slices.ContainsFunc(a.cells, func(c cell) bool { return c.part != 0 }):
		return errors.New("it holds no weights")
	case size != len(a.cells) || len(a.shape) > maxAxes:
		return fmt.Errorf("it holds %d entries, which do not make the shape %v", len(a.cells), a.shape)
	case a.holdsPairs() && slices.ContainsFunc(a.cells, func(c cell) bool { return c.part != pair && c.part != 0 }):
		return errors.New("it mixes pairs with single values")
	case a.occurrence < 0:
		return errors.New("occurrence counts from 1")
	}
	return a.checkKeys()
}

func (a *array) checkKeys() error {
	lengths := a.shape
	if a.holdsPairs() {
		lengths = append(slices.Clip(lengths), halves)
	}
	for axis, keys := range a.keys {
		if len(keys) > 0 && (axis >= len(lengths) || len(keys) != lengths[axis]) {
			return fmt.Errorf("it has %d keys for the shape %v, and wants one for each item of axis %d", len(keys), lengths, axis+1)
		}
		for i, key := range keys {
			if !keyName.MatchString(key) || slices.Contains(keys[:i], key) {
				return fmt.Errorf("the key %.60q is repeated, or has more than letters, digits and _", key)
			}
		}
	}
	if keys := a.outerKeys(); keys != nil {
		a.headings = keys
	}
	return nil
}

// outerKeys returns the keys of the first axis, which new source has too.
func (a *array) outerKeys() []string {
	if len(a.keys) == 0 || len(a.keys[0]) == 0 || len(a.shape) == 0 {
		return nil
	}
	return a.keys[0]
}

var selector = regexp.MustCompile(`^(-?)(\w+)((?:\[[^\[\]]+\])*)(\.mg|\.eg|\.pair)?(\.black)?$`)

// selectCells reads a selector such as "-psqt[knight].mg.black".
func (e *Export) selectCells(text string) (a array, err error) {
	match := selector.FindStringSubmatch(text)
	if match == nil {
		return a, errors.New("a selector is a term, perhaps with [labels], then perhaps .mg, .eg or .pair, and .black")
	}
	template := cell{sign: 1, part: map[string]part{"": whole, ".mg": mg, ".eg": eg, ".pair": pair}[match[4]]}
	if match[1] == "-" {
		template.sign = -1
	}
	t, err := e.term(match[2])
	if err != nil {
		return a, err
	}
	first, size, axes := t.Offset, t.Size, t.Axes
	for label := range strings.FieldsFuncSeq(match[3], func(r rune) bool { return strings.ContainsRune("[],", r) }) {
		if strings.TrimSpace(label) == "*" && strings.HasSuffix(match[3], label+"]") && len(axes) > 0 && !e.isTable(first) {
			template.more, size, axes = size-1, 1, nil
			continue
		}
		if len(axes) == 0 || axes[0].Name == "square" {
			return a, fmt.Errorf("it has too many labels for %s", t.Name)
		}
		i := slices.Index(axes[0].Labels, strings.TrimSpace(label))
		if i < 0 {
			return a, fmt.Errorf("%s has no such label; choose from %s", t.Name, strings.Join(axes[0].Labels, ", "))
		}
		size /= len(axes[0].Labels)
		first, axes = first+i*size, axes[1:]
	}
	switch black := match[5] != ""; {
	case e.isTable(first) && e.profile.First == "":
		return a, errors.New(`say which square comes first in White's tables, such as first = "a8"`)
	case e.isTable(first):
		return e.tableCells(first, size/squares, template, black)
	case black:
		return a, errors.New("only psqt has a table for Black")
	}
	a = termCells(t, first, size, axes, template)
	if template.more > 0 {
		a.cells[0].label = match[2] + match[3]
	}
	return a, nil
}

func (e *Export) term(name string) (eval.Term, error) {
	var names []string
	for _, t := range e.terms {
		if t.Name == name && t.Kind != eval.Linear {
			return t, fmt.Errorf("%s is a %v term, and a profile takes only those that add up", name, t.Kind)
		} else if t.Name == name {
			return t, nil
		} else if t.Kind == eval.Linear {
			names = append(names, t.Name)
		}
	}
	return eval.Term{}, fmt.Errorf("there is no such term; describe it in a file that the setting `terms` names, or choose from %s", strings.Join(names, ", "))
}

// termCells lays out a run of a term's weights as they are.
func termCells(t eval.Term, first, size int, axes []eval.Axis, template cell) (a array) {
	for _, axis := range axes {
		a.shape = append(a.shape, len(axis.Labels))
	}
	if len(axes) > 1 && axes[0].Name != "" {
		a.headings = axes[0].Labels
	}
	for i := first; i < first+size; i++ {
		template.index, template.label = i, t.Label(i-t.Offset)
		a.cells = append(a.cells, template)
	}
	return a
}

// tableCells lays out the tables of one piece or of all, on the profile's board.
func (e *Export) tableCells(first, count int, template cell, black bool) (a array, err error) {
	if count > 1 && e.profile.PawnRanks < ranks {
		return a, errors.New("the pawn's table is shorter than the others, so name each piece")
	}
	from, _ := e.placeOf(first)
	for kind := from; kind < from+board.Kind(count); kind++ {
		rows := e.profile.grid(kind)
		for _, entry := range slices.Concat(rows...) {
			c, s := cell{label: "padding"}, board.Square(entry)
			if entry != offBoard {
				c = template
				if black {
					s = s.Relative(board.Black)
				}
				c.index, c.square, c.label = e.tableIndex(kind, s), s, fmt.Sprintf("psqt[%v,%v]", kind, s)
				if !canStand(kind, s) {
					c = cell{unused: true, label: c.label}
				}
			}
			a.cells = append(a.cells, c)
		}
		a.columns, a.shape = len(rows[0]), []int{len(rows) * len(rows[0])}
		a.headings = append(a.headings, kind.String())
	}
	if count == 1 {
		a.headings = nil
	} else {
		a.shape = []int{count, a.shape[0]}
	}
	return a, nil
}

// holderOf names the array that holds a weight.
func (e *Export) holderOf(index int) string {
	if e.isTable(index) {
		index = e.tableIndex(e.placeOf(index))
	}
	for _, a := range e.arrays {
		if slices.ContainsFunc(a.cells, func(c cell) bool { return c.part != 0 && c.index <= index && index <= c.index+c.more }) {
			return "the array " + a.name
		}
	}
	return "no array"
}
