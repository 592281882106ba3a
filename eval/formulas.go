package eval

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval/formula"

	"github.com/farsight/farsight/eval/formula/machine"
)

// formulaGroup is the group of a formula that names none.
const formulaGroup = "formulas"

// Terms returns the terms of these weights, in the order of their values: the built-in
// ones, and then any formulas. The caller must not change their axes.
func (w *Weights) Terms() []Term {
	terms, offset := Terms(), Size()
	for _, r := range w.rules {
		t := Term{Name: r.Name, Group: cmp.Or(r.Group, formulaGroup), Meaning: r.Meaning, Offset: offset, Size: r.Size()}
		if t.Meaning == "" {
			t.Meaning = cmp.Or(r.Definition.Count, r.Definition.Each, r.Definition.By)
		}
		if r.Labels != nil {
			t.Axes = []Axis{{r.Axis, r.Labels}}
		}
		terms, offset = append(terms, t), offset+t.Size
	}
	return terms
}

// Size returns the number of values that these weights must have.
func (w *Weights) Size() int {
	size := Size()
	for _, r := range w.rules {
		size += r.Size()
	}
	return size
}

// Formulas returns the definitions of the terms that are not built in.
func (w *Weights) Formulas() (terms []formula.Term) {
	for _, r := range w.rules {
		t := formula.Term(r.Definition)
		t.Range, t.Let = slices.Clone(t.Range), maps.Clone(t.Let)
		terms = append(terms, t)
	}
	return terms
}

// With returns a copy of the weights that has these terms too, at zero. One that they
// have already keeps its values, unless its formulas have changed.
func (w *Weights) With(terms ...formula.Term) (*Weights, error) {
	var added, all []*formula.Rule
	for _, t := range terms {
		r, err := formula.Compile(formula.Definition(t))
		if err == nil && slices.Contains(takenNames(), t.Name) {
			err = fmt.Errorf("a built-in term or group has that name; choose another, such as my_%s", t.Name)
		}
		if err == nil {
			err = r.CheckAmong(added)
		}
		if err != nil {
			return nil, fmt.Errorf("term %.50q: %w", t.Name, err)
		}
		added = append(added, r)
	}
	for _, r := range w.rules {
		if i := slices.IndexFunc(added, func(a *formula.Rule) bool { return a.Name == r.Name }); i >= 0 {
			r, added = added[i], slices.Concat(added[:i], added[i+1:])
		}
		all = append(all, r)
	}
	all = append(all, added...)
	for i, r := range all {
		if err := r.CheckAmong(all[:i]); err != nil {
			return nil, fmt.Errorf("term %q: %w", r.Name, err)
		}
	}
	return w.withRules(all), nil
}

// withRules returns a copy of the weights with exactly these formulas.
func (w *Weights) withRules(rules []*formula.Rule) *Weights {
	next := &Weights{K: w.K, Provenance: w.Provenance, rules: rules}
	next.Values = make([]Weight, next.Size())
	copy(next.Values[:Size()], w.Values)
	for _, r := range rules {
		if slices.ContainsFunc(w.rules, func(own *formula.Rule) bool { return own.Name == r.Name && own.Identity() == r.Identity() }) {
			copy(next.Term(r.Name), w.Term(r.Name))
		}
	}
	return next
}

// LoadFormulas reads a terms file, and refuses the names that [Weights.With] would.
func LoadFormulas(path string) ([]formula.Term, error) { return formula.Load(path, takenNames()...) }

// takenNames returns those by which a selection or an explanation knows something built in.
func takenNames() []string {
	names := []string{formulaGroup, dangerPart, scalePart, roundingPart}
	for _, t := range table.terms {
		names = append(names, t.Name, t.Group)
	}
	return names
}

// formulas is what an evaluator has for the terms that are not built in.
type formulas struct {
	*machine.Machine
	terms   []Term
	weights []int64 // pairs, from the index Size()
}

func (e *Evaluator) newFormulas(w *Weights) *formulas {
	f := &formulas{terms: w.Terms()[len(table.terms):]}
	for _, v := range w.Values[Size():] {
		f.weights = append(f.weights, int64(v.packed()))
	}
	var surveys [2]machine.Survey
	for side := range surveys {
		surveys[side] = machine.Survey{Attacks: &e.bySide[side].attacks, Shields: &e.bySide[side].kingBlockers}
	}
	f.Machine = machine.New(w.rules, f.weights, &surveys)
	return f
}

// trace adds the counts of the position that was evaluated last.
func (f *formulas) trace(p *board.Position, t *Trace) {
	first := Size()
	for i, n := range f.Counts(p) {
		if n[board.White] != n[board.Black] {
			t.Linear = append(t.Linear, Count{first + i, n[board.White] - n[board.Black]})
		}
	}
}
