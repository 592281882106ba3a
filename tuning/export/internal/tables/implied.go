package tables

import (
	"slices"

	"github.com/farsight/farsight/tuning/internal/source"
)

// maxNodes is how many numbers and lists a table may have, with all that it implies.
const maxNodes = 1 << 18

// length returns the value of token i, if it is a positive number or the name of one, and else 0.
func (f *File) length(i int) int {
	if n, _ := f.numberAt(i); n != nil {
		return int(min(max(n.Value, 0), float64(maxNodes+1)))
	}
	name := f.Spelling(i)
	if _, known := f.constants[name]; known || f.Token(i).Kind != source.Word {
		return f.constants[name]
	}
	f.constants[name] = 0
	for at := range f.Tokens {
		if !f.Is(at, name) {
			continue
		}
		start, ok := f.initialiser(at)
		if n, next := f.numberAt(start); ok && n != nil && (!f.Continues(next) || f.Is(next, ";", ",", "}", ")")) {
			f.constants[name] = f.length(start)
			break
		}
	}
	return f.constants[name]
}

// declaredLengths reads the lengths of a list in braces, which may have fewer
// entries: t[2][64] = {, t = [2][64]int{, or array<int, 64> t{. The declaration
// begins at token first, its name is token name, and its value begins at start.
func (f *File) declaredLengths(first, name, start int, list node) (lengths []int) {
	if !list.isList || !f.Is(list.open, "{") {
		return nil
	}
	at := name + 1
	if f.Is(start, "[") {
		at = start
	}
	for ; f.Is(at, "[") && len(lengths) < maxDepth; at = f.After(at) {
		lengths = append(lengths, 0)
		if f.After(at) == at+len("[n]") {
			lengths[len(lengths)-1] = f.length(at + 1)
		}
	}
	const typeTokens = 6 // array < int , 64 >
	if lengths == nil && name-typeTokens >= first && f.Is(name-typeTokens, "array") && f.Is(name-1, ">") {
		lengths = []int{f.length(name - 2)}
	}
	if !slices.ContainsFunc(lengths, func(n int) bool { return n > 0 }) {
		return nil
	}
	return lengths
}

// expander gives each entry that a table implies a node of its own.
type expander struct {
	*File
	Form
	left int   // of maxNodes
	pair *node // one that is written, as a pattern for those that are not
}

// copyOf returns a node with numbers of its own, and with an item for each repetition.
func (x *expander) copyOf(n node) node {
	x.left--
	if n.number != nil {
		own := *n.number
		n.number = &own
	}
	items := n.items
	n.items = nil
	for i := 0; i < max(n.times, len(items)) && x.left >= 0; i++ {
		n.items = append(n.items, x.copyOf(items[i%len(items)]))
	}
	return n
}

func lastPair(n node) *node {
	for _, item := range slices.Backward(n.items) {
		if isPair(item.items) {
			return &item
		} else if pair := lastPair(item); pair != nil {
			return pair
		}
	}
	return nil
}

// made marks a node that has no text in the file.
const made = -1

func (n node) isMade() bool { return n.first == made }

// pad adds the zeros that a list of the given lengths leaves out.
func (x *expander) pad(n *node, lengths []int) {
	if !n.isList || slices.ContainsFunc(n.items, func(item node) bool { return item.key != "" }) {
		return
	}
	braced := func(item node) bool { return item.isList && (item.isMade() || x.Is(item.open, "{")) }
	count := lengths[0]
	switch all := !slices.ContainsFunc(n.items, func(item node) bool { return !braced(item) }); {
	case len(lengths) > 1 && all:
		for len(n.items)+len(n.missing) < count && x.left >= 0 {
			n.missing, x.left = append(n.missing, node{first: made, isList: true}), x.left-1
		}
		for _, items := range [][]node{n.items, n.missing} {
			for i := range items {
				x.pad(&items[i], lengths[1:])
			}
		}
		return
	case all && len(n.items) == 1 && !(x.Pairs && isPair(n.items[0].items)): // the double braces of C++
		x.pad(&n.items[0], lengths)
		return
	case len(lengths) > 1 && slices.ContainsFunc(n.items, braced):
		return
	}
	for _, length := range lengths[1:] { // C lets the inner braces be left out
		count = min(count*length, maxNodes+1)
	}
	lists := slices.ContainsFunc(n.items, func(item node) bool { return item.isList })
	pairs := x.Pairs && (lists || count != 2 || x.Count == count && x.Pack != "")
	if pairs && x.Pack != "" && len(n.items) == 1 && n.items[0].number != nil && n.items[0].number.Value == 0 { // {0} clears a table of any type
		zero := &n.items[0]
		zero.number, zero.isList, zero.pack, zero.items = nil, true, x.Pack, []node{x.zero(false), x.zero(false)}
	}
	for len(n.items)+len(n.missing) < count && x.left >= 0 && (pairs || !lists) {
		n.missing = append(n.missing, x.zero(pairs))
	}
}

// zero returns a missing entry. A pair with no pattern to follow is left as an expression, which cannot be patched.
func (x *expander) zero(pair bool) node {
	x.left--
	switch {
	case !pair:
		return node{first: made, number: &number{}}
	case x.pair != nil:
		n := x.copyOf(*x.pair)
		for _, item := range n.items {
			item.number.now, item.number.implied = 0, true
		}
		return n
	case x.Pack != "":
		return node{first: made, isList: true, pack: x.Pack, items: []node{x.zero(false), x.zero(false)}}
	}
	return node{first: made}
}

// stands returns the value that a number has in the program.
func (n *number) stands() float64 {
	if n.implied {
		return 0
	}
	return n.Value
}

func (n node) changed() bool {
	return n.number != nil && n.number.now != n.number.stands() ||
		slices.ContainsFunc(n.items, node.changed) || slices.ContainsFunc(n.missing, node.changed)
}
