package eval

import (
	"slices"
	"strings"
)

// Kind says how a term's weights enter the score.
type Kind uint8

const (
	// Linear terms add count times weight, for White less for Black.
	Linear Kind = iota
	// Danger terms add up to the attack on a king, which counts more than linearly.
	Danger
	// Scale terms stretch or shrink the endgame score of the side that leads,
	// in 128ths. They have no middlegame weight.
	Scale
)

// String returns "linear", "danger" or "scale".
func (k Kind) String() string { return [...]string{"linear", "danger", "scale"}[k] }

// Axis is one dimension of a term's table.
type Axis struct {
	Name   string
	Labels []string
}

// Term describes one named table of weights. A term without axes has one weight.
type Term struct {
	Name, Group, Meaning string
	Kind                 Kind
	Axes                 []Axis
	// The term's weights are Weights.Values[Offset : Offset+Size], with the last
	// axis running fastest. Offsets can change between versions; names do not.
	Offset, Size int
}

// Label names the term's i-th weight, such as "psqt[knight,e4]".
func (t Term) Label(i int) string {
	if len(t.Axes) == 0 {
		return t.Name
	}
	labels := make([]string, len(t.Axes))
	for n, axis := range slices.Backward(t.Axes) {
		labels[n] = axis.Labels[i%len(axis.Labels)]
		i /= len(axis.Labels)
	}
	return t.Name + "[" + strings.Join(labels, ",") + "]"
}

// Terms returns every built-in term, in the order of their weights. The caller must not
// change their axes. [Weights.Terms] has the formulas of some weights too.
func Terms() []Term { return slices.Clone(table.terms) }

func (w *Weights) termNamed(name string) (Term, bool) {
	terms := table.terms
	if len(w.rules) > 0 {
		terms = w.Terms()
	}
	for _, t := range terms {
		if t.Name == name {
			return t, true
		}
	}
	return Term{}, false
}

// Size returns the number of weights in all built-in terms together.
func Size() int { return table.size }

// A slot is the index of one weight.
type slot uint32

// maxSlots is a power of two, so that a mask replaces the bounds check.
const maxSlots = 4096

// A declaration is a row of the term table.
type declaration struct {
	Term
	// first is the place in the term's table of the cell whose indexes are all 0. That
	// may lie before the table: slots wrap round, and an index brings them back.
	first int
}

func declare(kind Kind, group, name, meaning string, axes ...axis) declaration {
	d := declaration{Term: Term{Name: name, Group: group, Meaning: meaning, Kind: kind, Size: 1}}
	for _, a := range axes {
		d.Axes = append(d.Axes, a.Axis)
		d.Size *= len(a.Labels)
		d.first = d.first*len(a.Labels) - a.first
	}
	return d
}

// A layout is the terms, each with its place among the weights.
type layout struct {
	terms   []Term
	origins []slot // of each term: where its indexes would all be 0
	kinds   [maxSlots]Kind
	size    int
}

func layOut(rows ...declaration) *layout {
	l := new(layout)
	for _, d := range rows {
		d.Offset = l.size
		l.size += d.Size
		if l.size > maxSlots {
			panic("eval: the term table has outgrown maxSlots")
		}
		for i := range d.Size {
			l.kinds[d.Offset+i] = d.Kind
		}
		l.terms, l.origins = append(l.terms, d.Term), append(l.origins, slot(d.Offset+d.first)%maxSlots)
	}
	return l
}
