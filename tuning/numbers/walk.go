package numbers

import (
	"cmp"
	"math"
	"slices"
	"unicode"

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
	// whole says that the node is all of the right side of an assignment.
	whole bool
	// declaring says that names are being declared, as a function's parameters are, and not read.
	declaring bool
}

// target is what a value is assigned to.
type target struct {
	text     string
	variable variable
	// defined says that the value is all that the target holds, and is not added to it.
	defined, constant bool
	floating          bool  // its type takes any fraction as it is written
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
	// literalEnds gives the token after each literal by its first, which may be a sign or a bracket.
	literalEnds map[int]int
}

// walk returns the literals of a file in their order, and records how it uses names.
func walk(f *source.File, statements []*node, uses *uses) []*site {
	w := &walker{File: f, uses: uses, literalEnds: map[int]int{}}
	w.findLiterals(statements)
	w.statements(statements, setting{})
	slices.SortFunc(w.sites, func(a, b *site) int { return a.literal.First - b.literal.First })
	judgeLists(w.sites)
	return w.sites
}

func (w *walker) findLiterals(nodes []*node) {
	for _, n := range nodes {
		if n.shape == literal {
			w.literalEnds[n.first] = n.next
		}
		w.findLiterals(n.parts)
		w.findLiterals(n.body)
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
			s.guard = w.caseName(n.parts...)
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
		if a, b := n.parts[1].number, n.parts[2].number; a != nil && b != nil && max(math.Abs(a.Value), math.Abs(b.Value)) <= 1 {
			s = s.because(Counter)
		}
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
		s.guard = w.caseName(n.parts...)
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
		w.arrow(left, right, s)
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
	case n.op == "|" && right.shape == literal && right.number.Value == 0: // it rounds, in JavaScript
		w.value(left, s)
		w.value(right, s.because(Mask))
	case level == masking || n.op == "%" || n.op == "mod":
		w.values(n.parts, s.because(Mask))
	case level == shifting:
		w.value(right, s.because(Shift))
		if right.shape != literal || left.shape == literal && left.number.Value == 1 { // but (20 << 16) packs a weight
			s = s.because(Mask)
		}
		w.value(left, s)
	case level == adding:
		w.sum(n, s)
	case n.op == "*" && left.is(group, "["): // [0] * 64
		w.values(n.parts, s.because(Size))
	default:
		w.product(n, s)
	}
}

// arrow walks an arm of a match, or a function or property that is written with "=>".
func (w *walker) arrow(left, right *node, s setting) {
	pieces := left.pieces()
	switch last := pieces[len(pieces)-1]; {
	case w.Language == "JavaScript" || w.Language == "TypeScript":
		s = s.inside("")
		w.value(left, s.declaration())
	case w.Language == "C#" && s.function == "" && last.is(group, "("):
		s = s.inside(lastWord(pieces))
		w.values(last.parts, s.declaration())
	case w.Language == "C#" && s.function == "":
		s.target = w.target(left, s)
		s.target.defined = true
	default:
		w.value(left, s.because(CaseLabel))
		s.guard = w.caseName(left)
	}
	w.statements([]*node{right}, s)
}

func (w *walker) sum(n *node, s setting) {
	inProduct := s.use&(Factor|Divisor) != 0
	if s.use&(Added|Subtracted) == 0 {
		s.use |= Added
	}
	for i, part := range n.parts {
		inner := s
		if i == 1 && n.op == "-" {
			inner.use ^= Added | Subtracted
		}
		if other := w.subject(n.parts[1-i]); inProduct && part.shape == literal && other != "" {
			inner.partner = other + " term"
			if i == 1 && n.op == "-" && unicode.IsLower(rune(other[0])) { // a constant's name has a capital
				inner = inner.because(Offset)
				inner.partner = other
			}
		}
		w.value(part, inner)
	}
}

func (w *walker) product(n *node, s setting) {
	for i, part := range n.parts {
		inner := s.used(Factor)
		if s.use&Divisor != 0 || i == 1 && n.op != "*" && n.op != "**" {
			inner.use = Divisor
		}
		inner.partner = cmp.Or(w.subject(n.parts[1-i]), s.partner)
		w.value(part, inner)
	}
}
