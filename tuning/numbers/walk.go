package numbers

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/farsight/farsight/tuning/internal/source"
)

// setting is what surrounds a node. It is handed down the tree.
type setting struct {
	function string
	locals   map[string]bool
	guard    string // what the nearest condition is about

	statement string
	target    target
	partner   string // what it is a factor of, or an argument to
	// path and index are its place in the lists around it, and list the first token of the outermost.
	path  string
	index []int
	list  int
	half  Half

	use    Use
	reason Reason
	// declaring says that names are being declared, as a function's parameters are, and not read.
	declaring bool
}

// target is what a value is assigned to.
type target struct {
	text     string
	variable variable
	// defined says that the value is all that the target holds, and is not added to it.
	defined, constant bool
	local             bool  // it is, or is part of, a variable of its function
	index             []int // as in "bonus[3] = 20"
	low, high         int   // of its type, if that is narrow
}

// because makes all that follows structure, unless it is so already.
func (s setting) because(reason Reason) setting {
	s.reason = cmp.Or(s.reason, reason)
	return s
}

func (s setting) used(use Use) setting {
	s.use = use
	return s
}

// declaration returns the setting of a type, or of parameters.
func (s setting) declaration() setting {
	s.declaring = true
	return s.because(Size)
}

// block returns the setting of a new statement.
func (s setting) block() setting {
	return setting{function: s.function, locals: s.locals, guard: s.guard}
}

// inside returns the setting of a function's body. One without a name takes that of its variable.
func (s setting) inside(name string) setting {
	if name == "" && s.function != "" {
		return s.block()
	}
	return setting{function: cmp.Or(name, s.target.variable.name, "function"), locals: map[string]bool{}}
}

type walker struct {
	*source.File
	uses  *uses
	sites []*site
}

// walk returns the literals of a file in their order, and records how it uses names.
func walk(f *source.File, statements []*node, uses *uses) []*site {
	w := &walker{File: f, uses: uses}
	w.statements(statements, setting{})
	slices.SortFunc(w.sites, func(a, b *site) int { return a.literal.First - b.literal.First })
	markBlankLists(w.sites)
	return w.sites
}

// markBlankLists finds the lists that hold nothing but zeros.
func markBlankLists(sites []*site) {
	filled := map[int]bool{}
	for _, s := range sites {
		filled[s.list] = filled[s.list] || s.Value != 0
	}
	for _, s := range sites {
		s.blank = s.Value == 0 && (s.list == 0 || !filled[s.list])
		if s.blank && s.list != 0 && s.Function != "" && (s.variable.name == "" || s.variable.function != "") {
			s.Structure = cmp.Or(s.Structure, Counter)
		}
	}
}

// statements walks a block. The value of the block, if it has one, goes where the setting says.
func (w *walker) statements(items []*node, s setting) {
	for i := 0; i < len(items); i++ {
		n, inner := items[i], s
		if n.end == ";" && s.reason == "" {
			inner = s.block()
		}
		if inner.statement == "" {
			inner.statement = w.blanked(n)
		}
		if (n.is(control, "case") || n.is(control, "of")) && n.body == nil {
			s.guard = w.subject(n.parts...)
		}
		if count := w.assignmentOfMany(items[i:], inner); count > 0 {
			i += count - 1
		} else if n.is(group, "{") && s.target.text == "" {
			w.statements(n.parts, s)
		} else if n.is(binary, "<<") && n.end == ";" { // it writes to a stream
			w.value(n, inner.because(Incidental))
		} else {
			w.value(n, inner)
		}
	}
}

// assignmentOfMany walks "a, b = 1, 2" if the items begin so, and returns how many it took.
func (w *walker) assignmentOfMany(items []*node, s setting) int {
	const most = 8
	middle := slices.IndexFunc(items[:min(most, len(items))], func(n *node) bool { return n.shape == binary || n.end != "," })
	if middle < 1 || 2*middle >= len(items) || !isAssignment(items[middle]) || items[2*middle-1].end != "," ||
		slices.ContainsFunc(items[middle+1:2*middle+1], isAssignment) || w.Language == "C++" {
		return 0
	}
	both := items[middle]
	targets := append(slices.Clone(items[:middle]), both.parts[0])
	values := append([]*node{both.parts[1]}, items[middle+1:2*middle+1]...)
	for i := range targets {
		w.assignment(&node{shape: binary, op: both.op, parts: []*node{targets[i], values[i]}}, s)
	}
	return 2*middle + 1
}

func isAssignment(n *node) bool {
	return n.shape == binary && precedence[n.op] == assigning && n.op != "=>"
}

func (w *walker) values(nodes []*node, s setting) {
	for _, n := range nodes {
		w.value(n, s)
	}
}

func (w *walker) value(n *node, s setting) {
	switch n.shape {
	case literal:
		w.literal(n, s)
	case atom, group, phrase:
		w.phrase(n.pieces(), s)
	case unary:
		if n.op == "++" || n.op == "--" {
			w.uses.changed[w.variable(lastWord(n.parts[0].pieces()), s)] = true
		}
		w.values(n.parts, s.because(unaryReasons[n.op]))
	case binary:
		w.binary(n, s)
	case choice:
		w.value(n.parts[0], s.because(Threshold))
		s.guard = w.subject(n.parts[0])
		w.value(n.parts[1], s)
		s.guard = negated(s.guard)
		w.value(n.parts[2], s)
	case control:
		w.control(n, s)
	case function:
		s = s.inside(n.op)
		w.values(n.parts, s.declaration())
		w.statements(n.body, s)
	case directive:
		w.values(n.parts, s.because(Directive))
	}
}

var unaryReasons = map[string]Reason{"~": Mask, "^": Mask, "!": Threshold, "not": Threshold, "..": LoopBound}

func (w *walker) control(n *node, s setting) {
	header := s.block()
	header.statement = s.statement
	switch {
	case n.op == "return":
		w.values(n.parts, header)
	case n.op == "assert":
		w.values(n.parts, header.because(Incidental))
	case n.op == "else":
		s.guard = negated(s.guard)
	case n.op == "for" || n.op == "foreach":
		w.values(n.parts, header.because(LoopBound))
	case n.op == "case" || n.op == "of":
		w.values(n.parts, header.because(CaseLabel))
		s.guard = w.subject(n.parts...)
	default:
		for _, part := range n.parts {
			if isAssignment(part) {
				w.value(part, header)
			} else {
				w.value(part, header.because(Threshold))
			}
		}
		if conditions[n.op] && len(n.parts) > 0 {
			s.guard = w.subject(n.parts[len(n.parts)-1])
		}
	}
	if s.target.text == "" {
		s.statement = ""
	}
	w.statements(n.body, s)
}

func (w *walker) binary(n *node, s setting) {
	left, right := n.parts[0], n.parts[1]
	switch level := precedence[n.op]; {
	case n.op == "=>":
		w.value(left, s.because(CaseLabel))
		s.guard = w.subject(left)
		w.statements(n.parts[1:], s)
	case level == assigning:
		w.assignment(n, s)
	case level == labelling:
		w.values(n.parts, s)
	case level == logical:
		w.values(n.parts, s.because(Threshold))
	case level == comparing:
		w.values(n.parts, s.because(Threshold).used(Compared))
	case level == ranging:
		w.values(n.parts, s.because(LoopBound))
	case n.op == "|" && w.Is(right.first, "0") && right.shape == literal: // it rounds, in JavaScript
		w.value(left, s)
		w.value(right, s.because(Mask))
	case level == masking || n.op == "%" || n.op == "mod":
		w.values(n.parts, s.because(Mask))
	case level == shifting:
		w.value(right, s.because(Shift))
		if right.shape != literal || left.shape == literal && w.Is(left.first, "1") { // but (20 << 16) packs a weight
			s = s.because(Mask)
		}
		w.value(left, s)
	case level == adding:
		s.use = cmp.Or(s.use, Added)
		w.value(left, s)
		if n.op == "-" && s.use&(Added|Subtracted) != 0 {
			s.use ^= Added | Subtracted
		}
		w.value(right, s)
	case n.op == "*" && left.is(group, "["): // [0] * 64
		w.values(n.parts, s.because(Size))
	default:
		w.product(n, s)
	}
}

func (w *walker) product(n *node, s setting) {
	for i, part := range n.parts {
		inner := s.used(Factor)
		if s.use == Divisor || i == 1 && n.op != "*" && n.op != "**" {
			inner.use = Divisor
		}
		inner.partner = cmp.Or(w.subject(n.parts[1-i]), s.partner)
		w.value(part, inner)
	}
}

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
	inner.statement, inner.target = s.statement, t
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
		pieces = slices.DeleteFunc(slices.Clone(pieces), func(n *node) bool { return n.shape == group || n.op == "*" })
	}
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
			l, _ := w.Literal(piece.parts[0].first)
			t.index = append(t.index, int(l.Value))
		}
	}
	if s.function != "" && len(pieces) == 1 && (declared || t.text == strings.ToLower(t.text[:min(1, len(t.text))])+t.text[min(1, len(t.text)):]) {
		s.locals[t.variable.name] = true
	}
	t.local = len(pieces) > 0 && s.locals[pieces[0].op]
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

// largestWeight is more than a packed pair of weights, and less than most hash keys and bitboards.
const largestWeight = 1 << 30

func (w *walker) literal(n *node, s setting) {
	l, _ := w.Literal(n.first)
	inline := s.function != "" && s.list == 0 && !s.target.constant && (!s.target.defined || s.use != 0 || s.target.local)
	if !l.Decimal || math.Abs(l.Value) > largestWeight || strings.Contains(strings.ToLower(l.Suffix), "ul") {
		s = s.because(Mask)
	}
	number := Number{
		Name: s.name(), File: w.Path, Line: l.Line, Function: s.function, Statement: s.statement,
		Value: l.Value, Min: -largestWeight, Max: largestWeight, Half: s.half, Use: s.use, Structure: s.reason,
	}
	if inline && (l.Value == 0 || l.Value == -1 || l.Value == 1 && s.use != Factor) {
		number.Structure = cmp.Or(s.reason, Counter)
	}
	if l.Fraction || strings.ContainsAny(l.Suffix, "fFdD") && w.Language != "Nim" {
		number.Decimals = decimalsFor(l)
	}
	switch t := s.target; {
	case t.low < t.high && s.use == 0 && s.half == Whole && float64(t.low) <= l.Value && l.Value <= float64(t.high):
		number.Min, number.Max = float64(t.low), float64(t.high)
	case strings.ContainsAny(l.Suffix, "uU"):
		number.Min = 0
	}
	if s.use == Divisor && l.Value > 0 {
		number.Min = number.Step()
	}
	switch {
	case s.index != nil && s.reason == "":
		number.Table, number.Index = s.tableName(), slices.Concat(s.target.index, s.index)
	case s.target.index != nil && s.reason == "" && s.target.defined:
		number.Table, number.Index = s.tableName(), s.target.index
	}
	w.sites = append(w.sites, &site{Number: number, literal: l, variable: s.target.variable, list: s.list, indexed: s.target.index != nil})
}

// decimalsFor gives a fraction at least three significant digits, so that 0.5 can become 0.525.
func decimalsFor(l source.Literal) int {
	decimals := 2
	if l.Value != 0 {
		decimals -= int(math.Floor(math.Log10(math.Abs(l.Value))))
	}
	const most = 12
	return min(max(decimals, l.Decimals, 1), most)
}
