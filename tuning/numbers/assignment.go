package numbers

import (
	"slices"
	"strings"
	"unicode"
)

var assignmentUses = map[string]Use{"+=": Added, "-=": Subtracted, "*=": Factor, "/=": Divisor, "//=": Divisor}

func (w *walker) assignment(n *node, s setting) {
	left, right := n.parts[0], n.parts[1]
	t := w.target(left, s)
	t.defined = n.op == "=" || n.op == ":="
	t.constant = t.constant || n.declares
	if !t.defined {
		w.uses.changed[t.variable] = true
	}
	inner := s.block().because(s.reason).used(assignmentUses[n.op])
	inner.statement, inner.target, inner.whole = s.statement, t, right.shape == literal
	switch {
	case strings.HasPrefix(n.op, "<<") || strings.HasPrefix(n.op, ">>"):
		inner = inner.because(Shift)
	case !t.defined && inner.use == 0:
		inner = inner.because(Mask)
	case w.Language == "Go" && w.mentions(right, "iota"):
		inner = inner.because(Enum)
	case t.low < t.high:
	default: // [64]int16{
		_, inner.target.low, inner.target.high = w.NarrowType(right.first, w.typeEnd(right))
	}
	w.value(right, inner)
}

// typeEnd returns the last token of what comes before a phrase's last brackets.
func (w *walker) typeEnd(n *node) int {
	if n.shape != phrase || n.parts[len(n.parts)-1].shape != group {
		return n.first - 1
	}
	return n.parts[len(n.parts)-1].first - 1
}

func (w *walker) mentions(n *node, word string) bool {
	for i := n.first; i < min(n.next, n.first+maxTypeTokens); i++ {
		if w.Is(i, word) {
			return true
		}
	}
	return false
}

// target reads the left side of an assignment.
func (w *walker) target(left *node, s setting) (t target) {
	_, t.low, t.high = w.NarrowType(left.first, left.next-1)
	t.constant = w.mentions(left, "const") || w.mentions(left, "constexpr") || w.mentions(left, "final")
	t.floating = w.mentions(left, "double") || w.mentions(left, "float64") || w.mentions(left, "float") && w.Language != "Java" && w.Language != "C#"
	declared := false
	for left.shape == binary || left.shape == unary {
		named, other := left.parts[len(left.parts)-1], left.parts[0] // "int *p", "*p"
		if left.op == ":" {
			named, other = other, named
		}
		if left.shape == binary {
			declared = true
			w.value(other, s.declaration())
		}
		left = named
	}
	all := left.pieces()
	pieces := w.declaredName(all)
	declared = declared || len(pieces) < len(all) || w.Language == "C++" && len(pieces) > 1 && pieces[len(pieces)-1].is(group, "[") && s.function == ""
	reason := Index
	if declared {
		reason = Size
	}
	pieces = slices.DeleteFunc(slices.Clone(pieces), func(n *node) bool { return declared && n.shape == group || n.op == "*" || n.op == "{" })
	for _, piece := range all {
		if piece.shape == group {
			w.values(piece.parts, s.because(reason))
		}
	}
	t.text = w.spell(pieces)
	for _, piece := range pieces {
		if piece.isWord {
			t.variable, t.index = variable{name: piece.op}, nil
		} else if piece.is(group, "[") && len(piece.parts) == 1 && piece.parts[0].shape == literal {
			t.index = append(t.index, int(piece.parts[0].number.Value))
		}
	}
	if s.function != "" && len(pieces) == 1 && (declared || !strings.ContainsFunc(t.text[:min(1, len(t.text))], unicode.IsUpper)) {
		s.locals[t.variable.name] = true
	}
	t.local = len(pieces) > 0 && s.locals[pieces[0].op] && pieces[0].op != "self"
	if len(pieces) > 0 && pieces[0].op == t.variable.name {
		t.variable = w.variable(t.variable.name, s)
	}
	return t
}

// declaredName drops the type and the keywords from a declaration.
func (w *walker) declaredName(pieces []*node) []*node {
	startsName := func(i int) bool { return pieces[i].isWord && (i == 0 || !joints[pieces[i-1].op]) }
	if w.Language == "Go" { // where the type comes last
		if pieces[0].op == "var" || pieces[0].op == "const" {
			return pieces[min(1, len(pieces)-1):min(2, len(pieces))]
		}
		for i := 1; i < len(pieces); i++ {
			if startsName(i) {
				return pieces[:1]
			}
		}
	}
	for i := len(pieces) - 1; i > 0; i-- {
		if startsName(i) {
			return pieces[i:]
		}
	}
	return pieces
}

func (w *walker) variable(name string, s setting) variable {
	if s.locals[name] {
		return variable{name, w.Path, s.function}
	}
	return variable{name: name}
}
