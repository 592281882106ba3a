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

// These are filled by the declarations in terms.go, and only read afterwards.
var (
	table      []Term
	kindOfSlot [maxSlots]Kind
)

// Terms returns every built-in term, in the order of their weights. The caller must not
// change their axes. [Weights.Terms] has the formulas of some weights too.
func Terms() []Term { return slices.Clone(table) }

func (w *Weights) termNamed(name string) (Term, bool) {
	terms := table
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
func Size() int {
	if len(table) == 0 {
		return 0
	}
	last := table[len(table)-1]
	return last.Offset + last.Size
}

// A slot is the index of one weight.
type slot uint32

// maxSlots is a power of two, so that a mask replaces the bounds check.
const maxSlots = 2048

// declare adds a term of one weight to the table.
func declare(kind Kind, group, name, meaning string) slot { return addTerm(kind, group, name, meaning) }

func declareList(kind Kind, group, name, meaning string, a axis) list {
	return list{addTerm(kind, group, name, meaning, a)}
}

func declareGrid(kind Kind, group, name, meaning string, a, b axis) grid {
	return grid{addTerm(kind, group, name, meaning, a, b), slot(len(b.Labels))}
}

func declareCube(kind Kind, group, name, meaning string, a, b, c axis) cube {
	return cube{addTerm(kind, group, name, meaning, a, b, c), slot(len(c.Labels)), slot(len(b.Labels) * len(c.Labels))}
}

// addTerm returns the slot at which all of the new term's indexes would be 0.
// That may lie before the table: slots wrap round, and an index brings them back.
func addTerm(kind Kind, group, name, meaning string, axes ...axis) slot {
	t := Term{Name: name, Group: group, Meaning: meaning, Kind: kind, Offset: Size(), Size: 1}
	skipped := 0
	for _, a := range axes {
		t.Axes = append(t.Axes, a.Axis)
		t.Size *= len(a.Labels)
		skipped = skipped*len(a.Labels) + a.first
	}
	if t.Offset+t.Size > maxSlots {
		panic("eval: the term table has outgrown maxSlots")
	}
	for i := range t.Size {
		kindOfSlot[t.Offset+i] = kind
	}
	table = append(table, t)
	return slot(t.Offset - skipped)
}
