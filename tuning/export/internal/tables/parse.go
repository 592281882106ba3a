package tables

import (
	"strings"

	"github.com/farsight/farsight/tuning/internal/source"
)

// maxPrefix is how many tokens a type or a constructor's name may take.
const maxPrefix = 64

// node is a number, a list in brackets, or some other expression.
type node struct {
	key         string // in a dictionary, or as a designator
	first, next int    // its first token, and the one after its last
	number      *number
	isList      bool
	open        int // a list's opening bracket
	items       []node
	// times is the count of a list that is written as [item; count] or [item] * count.
	times int
	// missing are the zeros that a list leaves out, after its items.
	missing []node
	pack    string // the function that a pair is written with, if it is missing or a bare zero
}

// number is a decimal literal with the value that it is to have.
type number struct {
	source.Literal
	now         float64
	addedSuffix string
	implied     bool // it is a missing zero, and its text is that of another number
}

// parser reads one definition.
type parser struct {
	*File
	tooDeep bool
}

func (p *parser) value(i, depth int) node {
	if n, next := p.numberAt(i); n != nil {
		return node{first: i, next: next, number: n}
	}
	open, ok := p.opening(i)
	if !ok || depth == maxDepth {
		p.tooDeep = p.tooDeep || ok
		return node{first: i, next: i}
	}
	list := node{first: i, next: p.After(open), isList: true, open: open}
	for at, end := open+1, list.next-1; at < end; {
		key, start := p.key(at)
		item := p.value(start, depth+1)
		next := item.next
		if at == open+1 && p.Is(next, ";") && next+2 == end && p.length(next+1) > 0 {
			list.items, list.times = []node{item}, p.length(next+1)
			return list
		}
		for next < end && !p.Is(next, ",") {
			next = p.After(next)
		}
		if next != item.next {
			item = node{first: start, next: next}
		}
		item.key = key
		list.items, at = append(list.items, item), next+1
	}
	if len(list.items) == 1 && open == i && p.Is(list.next, "*") && (p.Is(open, "[") || p.Is(list.next-2, ",")) {
		if list.times = p.length(list.next + 1); list.times > 0 {
			list.next += 2
		}
	}
	return list
}

// numberAt reads a number, perhaps with a conversion after it, as in "5 as i16" or Nim's "5.Value".
func (f *File) numberAt(i int) (n *number, next int) {
	l, ok := f.Literal(i)
	if !ok || !l.Decimal {
		return nil, i
	}
	next = l.Next
	if (f.Is(next, "as") || f.Is(next, ".") && f.Language == "Nim") && f.Token(next+1).Kind == source.Word {
		next += 2
	}
	return &number{Literal: l, now: l.Value}, next
}

// opening finds the bracket of a list that begins at token i, perhaps after a
// type or a constructor: S(, vec![, new int[]{, [64]int{, std::to_array<int>(.
func (f *File) opening(i int) (int, bool) {
	for at, steps := i, 0; steps < maxPrefix; steps++ {
		t, next := f.Token(at), f.After(at)
		switch {
		case at > i && !f.Continues(at) && !f.Is(at, "{"):
			return 0, false
		case f.Is(at, "<") && at > i:
			for next < at+maxPrefix && !f.Is(next-1, ">", ">>") {
				next++
			}
		case t.Kind == source.Word || f.Is(at, ".", "::", "&", "!", "@"):
		case t.Closer == 0:
			return 0, false
		case !f.Is(at, "["):
			return at, true
		case at > i && !f.Is(at-1, "!", "&", "@"): // a length, or an index
		case f.Continues(next) && (f.Is(next, "[") || f.Token(next).Kind == source.Word && !f.Is(next, "as")): // a Go type
		default:
			return at, true
		}
		at = next
	}
	return 0, false
}

// key reads `P:`, `"P":`, `chess.PAWN:`, `[PAWN] =` or `.pawn =`, and returns
// the last name in it with the token that follows.
func (f *File) key(i int) (key string, next int) {
	at := i
	if f.Is(at, "[") {
		at++
	}
	for ; at < i+maxPrefix; at++ {
		switch k := f.Token(at).Kind; {
		case k == source.Word || k == source.Quoted || k == source.Numeral:
			key = strings.Trim(f.Spelling(at), `"'`)
		case f.Is(at, ":", "=", "=>") && key != "":
			return key, at + 1
		case f.Is(at, ".", "::") || f.Is(at, "]") && f.After(i) == at+1:
		default:
			return "", i
		}
	}
	return "", i
}

// initialiser finds where the value begins, if token i is a name that is being given one.
func (f *File) initialiser(i int) (int, bool) {
	at := i + 1
	switch {
	case f.Is(i-1, "define") && f.Is(i-2, "#"):
		return at, f.Continues(at) || f.Is(at, "{")
	case f.Token(i).Kind == source.Quoted:
		return at + 1, f.Is(at, ":")
	}
	if f.Language == "Nim" && f.Is(at, "*") && f.Is(at+1, ":", "=", "{") { // it exports the name
		at++
	}
	for steps := 0; f.Is(at, "[") && steps < maxPrefix; steps++ {
		at = f.After(at)
	}
	switch {
	case f.Is(at, "=>") && f.Language == "C#": // a property that is computed
		return at + 1, true
	case f.Is(at, "{") && f.Is(at+1, "get") && f.Is(at+2, "=>"):
		return at + 3, true
	case f.Is(at, "{") && (f.Is(f.After(at), "=") || f.Language == "Nim"): // a property's accessors, or a pragma
		at = f.After(at)
	case f.Is(at, "{"):
		return at, true
	}
	// A type can follow the name after a colon, or in Go without one.
	annotated := f.Is(at, ":")
	for steps := 0; steps < maxPrefix && !f.Is(at, "=", ":=") && f.Continues(at); steps++ {
		inName := f.Token(at).Kind == source.Word || steps > 0 && f.Is(at, ".")
		inAnnotation := annotated && (f.Token(at).Kind == source.Numeral || f.Is(at, ":", "::", "[", "(", "&", "'", "<", ">", ">>"))
		if !inName && !inAnnotation {
			break
		}
		at = f.After(at)
	}
	return at + 1, f.Is(at, "=", ":=")
}
