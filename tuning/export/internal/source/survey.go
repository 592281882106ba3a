package source

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// Sighting is a table or a lone number in a file, under the name by which [File.Find] finds it.
type Sighting struct {
	Name, Place string
	Entries     []Entry
	Pairs       bool
	Keys        []string // of its entries, if they have any
	// Within gives, for an item of a list of tables, its index and the list's length at each level.
	Within [][2]int
	// Occurrence counts from 1 among the file's definitions of the name, and is 0 for an only one.
	Occurrence int
}

// leastTable is the fewest numbers that make an item of a list a table of its own.
const leastTable = 32

// Survey lists all that has a name and holds numbers. A list of tables is split into them.
func (f *File) Survey() (sightings []Sighting) {
	for i := 0; i < len(f.tokens); i++ {
		if !f.isDeclared(i) {
			continue
		}
		name := []string{f.spelling(i)}
		t, _ := f.tableAt(i, name, false) // what nests too deep is no table
		if t == nil {
			if t, _ = f.tableAt(i, name, true); t == nil {
				continue
			}
		}
		if f.is(t.root.open, "(") && t.root.open == i+1 {
			t.nameByArguments()
		}
		sightings, i = t.split(sightings, nil), max(i, t.root.next-1)
	}
	count := map[string]int{}
	for i, s := range sightings {
		count[s.Name]++
		sightings[i].Occurrence = count[s.Name]
	}
	for i, s := range sightings {
		if count[s.Name] == 1 {
			sightings[i].Occurrence = 0
		}
	}
	return sightings
}

// isDeclared tells a name from the keywords and the type that go before it.
func (f *File) isDeclared(i int) bool {
	next := i + 1
	for f.is(next, "[") {
		next = f.after(next)
	}
	if strings.HasSuffix(f.Path, ".go") { // where the type follows the name
		return f.token(i).kind == word && !f.is(i, "var", "const")
	}
	return f.token(i).kind == word && (f.token(next).kind != word || f.is(i-1, "define"))
}

// nameByArguments tells a call from others of the same function.
func (t *Table) nameByArguments() {
	for _, item := range t.root.items {
		if !item.isList && t.file.token(item.next-1).kind == word {
			t.Name += "." + t.file.spelling(item.next-1)
		}
	}
}

func (n node) isLong() bool {
	numbers, _ := n.census(true)
	return n.isList && numbers >= leastTable
}

func (t Table) split(sightings []Sighting, within [][2]int) []Sighting {
	items := t.root.items
	isTable := func(n node) bool { return n.isLong() || n.key != "" && len(n.items) > 2 }
	if len(items) > 1 && !slices.ContainsFunc(items, func(n node) bool { return !isTable(n) }) {
		for i, item := range items {
			inner := t
			inner.Name, inner.root, inner.lengths = t.Name+"."+cmp.Or(item.key, strconv.Itoa(i)), item, t.lengths[min(1, len(t.lengths)):]
			inner.Line = int(t.file.token(item.first).line)
			sightings = inner.split(sightings, append(slices.Clip(within), [2]int{i, len(items)}))
		}
		return sightings
	}
	if i := slices.IndexFunc(items, node.isLong); i >= 0 && t.file.is(t.root.open, "(") {
		t.root = items[i]
	}
	s := Sighting{Name: t.Name, Place: t.Place(), Within: within}
	for _, item := range t.root.items {
		if item.key != "" && !isPair(t.root.items) {
			s.Keys = append(s.Keys, item.key)
		}
	}
	lengths := t.lengths
	if len(lengths) == 0 || slices.Max(lengths) < leastTable {
		lengths = nil
	}
	if t.read(t.root, lengths, Form{Pairs: true, Keys: [][]string{s.Keys}}) != nil {
		t.entries = nil // it is listed all the same
	}
	s.Entries, s.Pairs = t.entries, slices.ContainsFunc(t.entries, func(e Entry) bool { return len(e.Values) == 2 })
	return append(sightings, s)
}
