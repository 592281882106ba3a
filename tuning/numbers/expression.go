package numbers

import (
	"strings"

	"github.com/farsight/farsight/tuning/internal/source"
)

// shape is the class of a node.
type shape uint8

const (
	atom      shape = iota // a word, a string, or a joint such as "."
	literal                // a number with its sign
	group                  // brackets, whose items are its parts
	phrase                 // what stands together without an operator: "const int t[2]", "a.b(c)"
	unary                  // op parts[0]
	binary                 // parts[0] op parts[1]
	choice                 // parts[0] ? parts[1] : parts[2]
	control                // a keyword, with a header as its parts, and perhaps a body
	function               // op is its name, if it has one
	directive              // for the preprocessor, other than a #define
)

// node is a piece of syntax. It is not one language's, but what they have in common.
type node struct {
	shape       shape
	op          string // an operator, keyword or opening bracket, or an atom's spelling
	first, next int    // its first token, and the one after its last
	parts, body []*node
	number      *source.Literal
	// end is the separator that follows it, or "".
	end string
	// declares marks an assignment that is a #define, and isWord an atom that is a word.
	declares, isWord bool
}

func (n *node) is(s shape, op string) bool { return n != nil && n.shape == s && n.op == op }

// pieces returns the parts of a phrase, or else the node itself.
func (n *node) pieces() []*node {
	if n.shape == phrase {
		return n.parts
	}
	return []*node{n}
}

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// The precedence of operators, from the loosest.
const (
	assigning = iota + 1
	labelling
	choosing
	logical
	comparing
	ranging
	masking
	shifting
	adding
	multiplying
	raising
)

var precedence = func() map[string]int {
	table := map[string]int{}
	for level, operators := range map[int]string{
		assigning:   "= := => += -= *= /= //= %= &= |= ^= &^= <<= >>= >>>=",
		labelling:   ":",
		choosing:    "?",
		logical:     "&& || and or",
		comparing:   "== != === !== < > <= >= in notin",
		ranging:     ".. ..= ..< ...",
		masking:     "& | ^ &^ xor",
		shifting:    "<< >> >>> shl shr",
		adding:      "+ -",
		multiplying: "* / // % div mod",
		raising:     "**",
	} {
		for operator := range setOf(operators) {
			table[operator] = level
		}
	}
	return table
}()

var (
	prefixes = setOf("- + ! ~ ^ * & && ++ -- ... .. @ not")
	joints   = setOf(". -> ::")
	// nimWords are operators there, and common names elsewhere.
	nimWords = setOf("div mod shl shr notin")
)

// level returns the precedence of the operator at the next token, or 0.
func (p *parser) level() int {
	switch s := p.peek(); {
	case nimWords[s] && p.Language != "Nim":
		return 0
	case s == "if" && p.Language == "Python" && (p.Continues(p.at) || p.bracketed):
		return choosing
	case s == ":" && p.indented && !p.bracketed && !p.Continues(p.at+1): // it opens a block
		return 0
	case s == "*" && p.Language == "Go" && !p.Continues(p.at):
		return 0
	default:
		return precedence[s]
	}
}

// expression reads operators that bind at least as tightly as the given level.
// It returns an empty atom if no expression begins here.
func (p *parser) expression(least int) *node {
	depth := p.depth
	defer func() { p.depth = depth }()
	left := p.operand()
	if p.Is(p.at-1, ";") || p.Is(p.at-1, "}") && !p.Continues(p.at) || left.shape == control && (p.indented || left.body == nil) { // a statement has ended
		return left
	}
	for level := p.level(); level >= least && p.descend(); level = p.level() {
		n := &node{shape: binary, op: p.peek(), first: left.first}
		p.at++
		switch {
		case n.op == "?" && p.Language == "Rust":
			continue
		case n.op == "?":
			n.shape, n.parts = choice, []*node{left, p.expression(choosing)}
			p.accept(":")
			n.parts = append(n.parts, p.expression(choosing))
		case n.op == "if":
			n.shape, n.parts = choice, []*node{p.expression(logical), left}
			p.accept("else")
			n.parts = append(n.parts, p.expression(choosing))
		case level == assigning:
			n.parts = []*node{left, p.expression(level)}
		default:
			n.parts = []*node{left, p.expression(level + 1)}
		}
		n.next, left = p.at, n
	}
	return left
}

func (p *parser) operand() *node {
	s, first := p.peek(), p.at
	_, isLiteral := p.Literal(first)
	switch {
	case s == "" || !p.descend():
		return &node{first: first, next: first}
	case p.isKeyword():
		return p.keyword()
	case prefixes[s] && !isLiteral:
		p.at++
		operand := p.operand()
		return &node{shape: unary, op: s, first: first, next: p.at, parts: []*node{operand}}
	}
	n := &node{shape: phrase, first: first}
	for piece := p.piece(n.parts); piece != nil; piece = p.piece(n.parts) {
		n.parts = append(n.parts, piece)
	}
	n.next = p.at
	if s := p.peek(); p.Continues(p.at) && (s == "++" || s == "--") && len(n.parts) > 0 {
		p.at++
		return &node{shape: unary, op: s, first: first, next: p.at, parts: []*node{n}}
	}
	switch len(n.parts) {
	case 0:
		n.shape = atom
	case 1:
		return n.parts[0]
	}
	return n
}

// piece reads the next part of a phrase, or returns nil at its end.
func (p *parser) piece(before []*node) *node {
	s, t, first := p.peek(), p.Token(p.at), p.at
	if s == "" || len(before) > 0 && p.endsPhrase(before[len(before)-1]) {
		return nil
	}
	if l, ok := p.Literal(first); ok && (len(before) == 0 || t.Kind == source.Numeral) {
		p.at = l.Next
		return &node{shape: literal, first: first, next: p.at, number: &l}
	}
	if l, ok := p.Literal(first + 1); ok && len(before) == 0 && s == "(" && l.Next == int(t.Closer) && l.Next < p.limit {
		p.at = l.Next + 1 // "(-5)" is read as 5 was, before it became negative
		return &node{shape: literal, first: first, next: p.at, number: &l}
	}
	closer := int(t.Closer)
	if s == "<" && len(before) > 0 {
		closer = p.angleCloser()
	}
	switch {
	case closer > 0 && closer < p.limit:
		p.at++
		n := &node{shape: group, op: s, first: first, next: closer + 1, parts: p.items(closer, s != "{" || p.indented)}
		p.at = n.next
		return n
	case t.Kind != source.Symbol, joints[s], s == "!" && len(before) > 0 && p.Token(first+1).Closer > 0,
		s == "*" && p.Language == "Nim" && p.Is(first+1, "=", ":", ",", "{"): // it exports a name
		p.at++
		return &node{shape: atom, op: s, first: first, next: p.at, isWord: t.Kind == source.Word}
	}
	return nil
}

func (p *parser) endsPhrase(last *node) bool {
	switch s := p.peek(); {
	case last.shape == atom && joints[last.op]:
		return false
	case last.is(group, "{"):
		return !p.Continues(p.at) || s != "." && s != "(" && s != "["
	case p.Token(p.at).Kind == source.Word && (p.isKeyword() || p.level() > 0):
		return true
	case p.Continues(p.at) || s == ".":
		return false
	default:
		return p.indented || p.Language == "Go" || s != "{" && s != "("
	}
}

// maxTypeTokens is how long the arguments of a generic type may be.
const maxTypeTokens = 64

// angleCloser returns the ">" that closes the arguments of a generic type or function, or 0 for a comparison.
func (p *parser) angleCloser() int {
	if !p.Is(p.at-1, "template") && p.Token(p.at-1).End != p.Token(p.at).Start || p.indented || p.Language == "Go" {
		return 0
	}
	depth := 0
	for at := p.at; at < min(p.limit, p.at+maxTypeTokens); at = p.After(at) {
		switch {
		case p.Is(at, "<"):
			depth++
		case p.Is(at, ">", ">>", ">>>"):
			depth -= len(p.Spelling(at))
			if depth == 0 && p.Token(at+1).Kind != source.Numeral {
				return at
			}
		case p.Token(at).Kind == source.Symbol && !p.Is(at, ",", "::", ".", "*", "&", "[", "("):
			return 0
		}
	}
	return 0
}
