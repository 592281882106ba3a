package numbers

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	// containers have a block for a body, though no brackets go before it.
	containers = setOf("class struct union interface impl trait namespace mod object extern static unsafe loop try finally get set")
	// incidentals are functions whose arguments have no part in a score.
	incidentals = regexp.MustCompile(`(?i)^(\w*assert\w*|[sfn]*print[fl]?n?|write(line|ln)?|format|echo|log(ger)?_\w+|panic|exit|mem(set|cpy|move|cmp)|[mc]alloc|sizeof|alignas)$`)
	sizers      = regexp.MustCompile(`^(make|newSeq|resize|reserve|with_capacity|fill|Array|(Int|Uint|Float)[0-9]+Array)$`)
	phaseKeys   = regexp.MustCompile(`(?i)^\W*([me]g?|o)\W*$|mg|eg|mid|end|open`)
	ranges      = setOf("range countup countdown")
	limiters    = regexp.MustCompile(`(?i)^_*f?(min|max|clamp)(i|f|int|[0-9]+)?$`)
)

// phrase walks a name with its indexes and arguments, a list, or a definition with a body in braces.
func (w *walker) phrase(pieces []*node, s setting) {
	last := pieces[len(pieces)-1]
	if last.is(group, "{") && w.isBody(pieces, s) {
		w.definition(pieces, s)
		return
	}
	if w.Language == "Go" && len(pieces) == 2 && (pieces[0].op == "var" || pieces[0].op == "const") && last.is(group, "(") {
		w.statements(last.parts, s.block())
		return
	}
	named := w.declaredName(pieces)
	declares := len(named) < len(pieces) && s.target.text == "" && s.reason == "" && !pieces[0].is(atom, "new") && pieces[0].isWord
	if declares && last.is(group, "(") && !holdsLiteral(last) { // a function without a body
		w.values(last.parts, setting{}.declaration())
		return
	}
	if declares && last.shape == group && last.op != "[" { // "Score bonus{5, 10}"
		s.target = w.target(&node{shape: phrase, first: pieces[0].first, next: last.first, parts: pieces[:len(pieces)-1]}, s)
		s.target.defined = true
		w.list(last, s, true)
		return
	}
	if declares && s.function != "" {
		s.locals[named[0].op] = true
	}
	switch {
	case s.declaring && s.function != "" && last.shape != group:
		s.locals[named[0].op] = true
	case !declares && !s.declaring:
		w.reference(pieces, s)
	}
	declaring := s.declaring
	for i, piece := range pieces {
		s.declaring = declaring && piece.op == "("
		switch {
		case piece.shape == literal:
			w.literal(piece, s)
		case piece.shape != group:
		case piece.op == "<":
			w.values(piece.parts, s.because(Size))
		case piece.op == "[" && (declares || isType(pieces[i:]) || pieces[0].op == "new"):
			w.values(piece.parts, s.because(Size))
		case piece.op == "[" && i > 0 && pieces[i-1].op != "!":
			w.values(piece.parts, s.because(Index))
		case piece.op == "(" && i > 0 && (pieces[i-1].shape == atom || pieces[i-1].op != "("):
			w.call(pieces[:i], piece, s)
		case piece.op == "(" && len(piece.parts) == 1 && piece.parts[0].end == "":
			w.value(piece.parts[0], s)
		default:
			w.list(piece, s, i > 0 && pieces[i-1].isWord && !pieces[0].is(group, "["))
		}
	}
}

// isType reports whether brackets are those of "[2][64]int".
func isType(pieces []*node) bool {
	i := slices.IndexFunc(pieces, func(n *node) bool { return !n.is(group, "[") })
	return i > 0 && pieces[i].isWord && pieces[i].op != "as"
}

// isBody tells the braces of a function or a class from those of a list.
func (w *walker) isBody(pieces []*node, s setting) bool {
	braces := pieces[len(pieces)-1]
	if slices.ContainsFunc(braces.parts, func(n *node) bool { return n.end == ";" }) {
		return true
	}
	if s.target.text != "" || s.list != 0 {
		return false
	}
	return slices.ContainsFunc(pieces, func(n *node) bool {
		return n.is(group, "(") && w.Language != "Go" || n.op == "enum" || containers[n.op] && (n.op != "static" || len(pieces) == 2)
	})
}

func (w *walker) definition(pieces []*node, s setting) {
	head, body := pieces[:len(pieces)-1], pieces[len(pieces)-1].parts
	parameters := slices.IndexFunc(head, func(n *node) bool { return n.is(group, "(") })
	if parameters > 0 && s.function == "" {
		s = s.inside(lastWord(head[:parameters]))
	} else if len(head) > 0 {
		s = s.block()
	}
	for _, piece := range head {
		w.values(piece.parts, s.declaration())
	}
	if slices.ContainsFunc(head, func(n *node) bool { return n.op == "enum" }) {
		w.enum(body, s)
	} else {
		w.statements(body, s)
	}
}

// enum leaves it to their uses whether members such as "PawnValue = 100" are weights.
func (w *walker) enum(members []*node, s setting) {
	for _, member := range members {
		first := len(w.sites)
		s.statement = w.blanked(member)
		w.value(member, s)
		for _, site := range w.sites[first:] {
			w.uses.members[site.variable] = true
		}
	}
}

func lastWord(pieces []*node) string {
	for _, piece := range slices.Backward(pieces) {
		if piece.isWord {
			return piece.op
		}
	}
	return ""
}

// reference records the use of the variable that a phrase reads. In "a.b[i].c", c is read, and a and b only hold it.
func (w *walker) reference(pieces []*node, s setting) {
	read := true
	for i, piece := range slices.Backward(pieces) {
		if !piece.isWord || i+1 < len(pieces) && pieces[i+1].is(group, "(") || i > 0 && pieces[i-1].op == "as" || piece.op == "as" {
			continue
		}
		v := variable{name: piece.op}
		if i == 0 || !joints[pieces[i-1].op] {
			v = w.variable(piece.op, s)
		}
		r := reference{use: s.use, reason: s.reason, into: s.target.variable, direct: read}
		w.uses.references[v] = append(w.uses.references[v], r)
		read = false
	}
}

func (w *walker) call(callee []*node, arguments *node, s setting) {
	name, items := lastWord(callee), arguments.parts
	switch {
	case incidentals.MatchString(name):
		w.values(items, s.because(Incidental))
	case ranges[name]:
		w.values(items, s.because(LoopBound))
	case sizers.MatchString(name) && !slices.ContainsFunc(items, func(n *node) bool { return n.is(group, "[") }):
		w.values(items, s.because(Size))
	case limiters.MatchString(name):
		for _, item := range items {
			if item.shape == literal {
				w.value(item, s.because(Threshold).used(Compared))
			} else {
				w.value(item, s)
			}
		}
	case len(items) > 1 && !slices.ContainsFunc(items, func(n *node) bool { return !holdsLiteral(n) }):
		if s.target.text == "" {
			s.partner = cmp.Or(s.partner, name)
		}
		w.list(arguments, s, true)
	case len(items) == 1 && (s.target.text != "" || items[0].shape != literal):
		w.value(items[0], s)
	default:
		// The other arguments tell this call from its like: "setTable.PAWN.OPENING".
		for _, item := range items {
			if word := lastWord(item.pieces()); word != "" && !holdsLiteral(item) && word != strings.ToLower(word) {
				name += "." + word
			}
		}
		s.partner = name
		if s.target.text == "" && slices.ContainsFunc(items, holdsList) {
			s.target = target{text: name, defined: true}
		}
		w.values(items, s)
	}
}

// holdsLiteral reports whether a node is a number, a list of some, or a sum or product with one.
func holdsLiteral(n *node) bool {
	if n.shape == phrase {
		last := n.parts[len(n.parts)-1]
		return n.parts[0].shape == literal || last.shape == group && last.op != "[" && len(last.parts) > 0 && holdsLiteral(last.parts[0])
	}
	return n.shape == literal || slices.ContainsFunc(n.parts, holdsLiteral)
}

func holdsList(n *node) bool {
	return n.shape == group && len(n.parts) > 2 && holdsLiteral(n) || slices.ContainsFunc(n.parts, holdsList)
}

// list walks the items of a table, a struct or a pair. With typed set, a name goes before its brackets.
func (w *walker) list(n *node, s setting, typed bool) {
	items := slices.DeleteFunc(slices.Clone(n.parts), func(item *node) bool {
		if item.shape == directive {
			w.value(item, s)
		}
		return item.shape == directive
	})
	if len(items) == 2 && items[0].end == ";" { // [0; 64]
		w.values(items, s.because(Size))
		return
	}
	s.list = cmp.Or(s.list, n.first)
	doubled := w.Language == "C++" && w.Token(n.first).End == w.Token(n.first+1).Start // as std::array needs
	if len(items) == 1 && items[0].shape == group && (n.op == "(" || doubled) {
		w.value(items[0], s)
		return
	}
	keys, values := make([]*node, len(items)), slices.Clone(items)
	for i, item := range items {
		if item.is(binary, ":") || item.is(binary, "=") || item.is(binary, "=>") {
			keys[i], values[i] = item.parts[0], item.parts[1]
		}
	}
	pair := len(items) == 2 && values[0].shape == literal && values[1].shape == literal && (keys[1] == nil || phaseKeys.MatchString(w.key(keys[1])))
	for i, value := range values {
		inner := s
		switch {
		case keys[i] != nil:
			if !keys[i].isWord && keys[i].pieces()[0].op != "." { // else it is a field's name
				w.value(keys[i], s.because(Index))
			}
			inner.path += w.key(keys[i])
		case typed && len(items) == 2 && !slices.ContainsFunc(values, holdsList):
			inner.path += [2]string{".mg", ".eg"}[i]
		case typed && len(items) == 1:
		default:
			inner.path += "[" + strconv.Itoa(i) + "]"
		}
		if pair {
			inner.half = First + Half(i)
		} else {
			inner.index = append(slices.Clip(s.index), i)
		}
		w.value(value, inner)
	}
}

// key returns an item's key as a part of its name: ".doubled" or "[PAWN]".
func (w *walker) key(n *node) string {
	pieces := n.pieces()
	text := w.spell(pieces)
	switch {
	case n.is(group, "[") || pieces[0].op == ".":
		return text
	case n.isWord && text != strings.ToUpper(text):
		return "." + text
	}
	return "[" + text + "]"
}
