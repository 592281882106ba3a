package tables

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/farsight/farsight/tuning/internal/source"
)

// Table is a place where a name is given a number or a list of numbers.
type Table struct {
	Name string
	Line int
	// Type is the declared integer type if it has 8 or 16 bits, and else "".
	// Low and High are its limits.
	Type      string
	Low, High int

	file    *File
	root    node
	lengths []int // as declared, by axis; 0 where it is not known
	// plain says that it is assigned, with its numbers spelt out. A call or a
	// blank of the same name is then more likely some other use of that name.
	plain bool

	// What Entries found: the part of root that holds them, with all that it implies.
	tree    node
	entries []Entry
}

// Place returns the file and line.
func (t *Table) Place() string { return fmt.Sprintf("%s:%d", t.file.Path, t.Line) }

// Likeliest returns the tables that are assigned and spelt out, or all if there is none.
func Likeliest(tables []*Table) []*Table {
	if !slices.ContainsFunc(tables, func(t *Table) bool { return t.plain }) {
		return tables
	}
	return slices.DeleteFunc(tables, func(t *Table) bool { return !t.plain })
}

// Find returns the definitions of a name that are mostly numbers: lists, or
// with single set, lone numbers and pairs. "a.b" is the item of a with the key
// b or at the index b, or the call of a that has the argument b.
func (f *File) Find(name string, single bool) ([]*Table, error) {
	path := strings.Split(name, ".")
	spellings := []string{path[0], `"` + path[0] + `"`, "'" + path[0] + "'"}
	var found []*Table
	for i := range f.Tokens {
		if !f.Is(i, spellings...) {
			continue
		}
		t, err := f.tableAt(i, path, single)
		if err != nil {
			return nil, err
		}
		if t != nil {
			found = append(found, t)
		}
	}
	return found, nil
}

// tableAt returns the table that the name at token i is given, or nil.
func (f *File) tableAt(i int, path []string, single bool) (*Table, error) {
	start, assigned := f.initialiser(i)
	if !assigned {
		if start = i + 1; !f.Is(start, "(") {
			return nil, nil
		}
	}
	p := parser{File: f}
	t := &Table{Name: strings.Join(path, "."), Line: int(f.Token(i).Line), file: f, root: p.value(start, 0)}
	if p.tooDeep {
		return nil, fmt.Errorf("%s: %s nests deeper than the limit of %d", t.Place(), t.Name, maxDepth)
	}
	if f.Continues(t.root.next) && f.Is(t.root.next, "+", "-", "*", "/", "<<", "|") {
		return nil, nil
	}
	first := i
	for first > max(i-maxPrefix, 0) && f.Continues(first) && !f.Is(first-1, ";") {
		first--
	}
	open, _ := f.opening(start)
	t.Type, t.Low, t.High = f.NarrowType(first, min(max(start, open), i+maxPrefix))
	t.lengths = f.declaredLengths(first, i, start, t.root)
	for _, key := range path[1:] {
		t.root, t.lengths = f.item(t.root, key), t.lengths[min(1, len(t.lengths)):]
	}
	t.plain = assigned && t.root.holdsNumbers(single, false)
	// A call's numbers are a table only in a list, or where a variable is declared with them.
	listed := assigned || slices.ContainsFunc(t.root.items, func(n node) bool { return n.isList }) || f.Token(i-1).Kind == source.Word && !f.Is(i-1, "return")
	_, others := t.root.census(true)
	blank := !single && t.root.isList && len(t.lengths) > 0 && others == 0
	if t.plain || listed && t.root.holdsNumbers(single, true) || blank {
		return t, nil
	}
	return nil, nil
}

func (f *File) item(n node, key string) node {
	if i := slices.IndexFunc(n.items, func(item node) bool { return item.key == key }); i >= 0 {
		return n.items[i]
	}
	if i := slices.IndexFunc(n.items, func(item node) bool {
		return !item.isList && item.number == nil && strings.Trim(f.Spelling(item.next-1), `"'`) == key
	}); i >= 0 && f.Is(n.open, "(") {
		n.items = slices.Concat(n.items[:i], n.items[i+1:])
		return n
	}
	keyed := slices.ContainsFunc(n.items, func(item node) bool { return item.key != "" })
	if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(n.items) && n.times == 0 && !keyed {
		return n.items[i]
	}
	return node{}
}

// holdsNumbers reports whether a node is mostly numbers, or with single set, one or two alone.
func (n node) holdsNumbers(single, repeats bool) bool {
	numbers, others := n.census(repeats)
	if single {
		return numbers > 0 && numbers <= 2 && others == 0
	}
	return n.isList && numbers+others >= 2 && numbers >= others
}

// census counts numbers and other expressions. A repeat is one of the latter unless repeats is set.
func (n node) census(repeats bool) (numbers, others int) {
	switch {
	case n.number != nil:
		return 1, 0
	case !n.isList || n.times > 0 && !repeats:
		return 0, 1
	}
	for _, item := range n.items {
		a, b := item.census(repeats)
		numbers, others = numbers+a, others+b
	}
	times := max(n.times, 1)
	return min(numbers*times, maxNodes), min(others*times, maxNodes)
}
