package tables

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/farsight/farsight/tuning/internal/source"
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
func Survey(files []*File) (sightings []Sighting) {
	for _, f := range files {
		sightings = append(sightings, f.survey()...)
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

// readings lists the ways in which files read a table, such as "[sq^56]" or "flipped()".
func readings(files []*File, name string) (ways []string) {
	name, _, _ = strings.Cut(name, ".")
	for _, f := range files {
		ways = append(ways, f.readings(name)...)
	}
	slices.Sort(ways)
	return slices.Compact(ways)
}

func (f *File) survey() (sightings []Sighting) {
	for i := 0; i < len(f.Tokens); i++ {
		if !f.isDeclared(i) {
			continue
		}
		name := []string{f.Spelling(i)}
		t, _ := f.tableAt(i, name, false) // what nests too deep is no table
		if t == nil {
			if t, _ = f.tableAt(i, name, true); t == nil {
				continue
			}
		}
		if f.Is(t.root.open, "(") && t.root.open == i+1 {
			t.nameByArguments()
		}
		sightings, i = t.split(sightings, nil), max(i, t.root.next-1)
	}
	return sightings
}

// isDeclared tells a name from the keywords and the type that go before it.
func (f *File) isDeclared(i int) bool {
	next := i + 1
	for f.Is(next, "[") {
		next = f.After(next)
	}
	if strings.HasSuffix(f.Path, ".go") { // where the type follows the name
		return f.Token(i).Kind == source.Word && !f.Is(i, "var", "const")
	}
	return f.Token(i).Kind == source.Word && (f.Token(next).Kind != source.Word || f.Is(i-1, "define"))
}

// nameByArguments tells a call from others of the same function.
func (t *Table) nameByArguments() {
	for _, item := range t.root.items {
		if !item.isList && t.file.Token(item.next-1).Kind == source.Word {
			t.Name += "." + t.file.Spelling(item.next-1)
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
			inner.Line = int(t.file.Token(item.first).Line)
			sightings = inner.split(sightings, append(slices.Clip(within), [2]int{i, len(items)}))
		}
		return sightings
	}
	if i := slices.IndexFunc(items, node.isLong); i >= 0 && t.file.Is(t.root.open, "(") {
		t.root = items[i]
	}
	s := Sighting{Name: t.Name, Place: t.Place(), Within: within}
	for _, item := range t.root.items {
		if item.key != "" && !isPair(t.root.items) {
			s.Keys = append(s.Keys, item.key)
		}
	}
	lengths := t.lengths
	if len(lengths) == 0 || slices.Max(lengths) < leastTable || t.isHalfBoard() {
		lengths = nil
	}
	if t.read(t.root, lengths, Form{Pairs: true, Keys: [][]string{s.Keys}}) != nil {
		t.entries = nil // it is listed all the same
	}
	s.Entries, s.Pairs = t.entries, slices.ContainsFunc(t.entries, func(e Entry) bool { return len(e.Values) == 2 })
	return append(sightings, s)
}

// isHalfBoard reports whether a table has eight rows of four, whatever length it is declared with.
func (t Table) isHalfBoard() bool {
	const half = squares / 2
	items := t.root.items
	return len(items) == half && t.file.Token(items[half-1].first).Line-t.file.Token(items[0].first).Line == ranks-1
}
