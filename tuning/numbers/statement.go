package numbers

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/farsight/farsight/tuning/internal/source"
)

// maxDepth limits how deep brackets and operators may nest.
const maxDepth = 2000

// parser makes a tree of any text. What it does not understand, it steps over.
type parser struct {
	*source.File
	at, limit int // the next token, and the first that is out of reach
	depth     int
	tooDeep   int  // the line where it gave up
	bracketed bool // within brackets that are no block

	indented bool // blocks are shown by indentation
	bare     bool // conditions need no brackets
}

func parse(f *source.File) ([]*node, error) {
	p := &parser{File: f, limit: len(f.Tokens)}
	p.indented = slices.Contains([]string{"Python", "Cython", "Nim", "GDScript"}, f.Language)
	p.bare = p.indented || slices.Contains([]string{"Go", "Rust", "Swift", "V", "Odin", "Lua", "Ruby", "Julia", "Crystal"}, f.Language)
	statements := p.items(p.limit, false)
	if p.tooDeep > 0 {
		return nil, fmt.Errorf("%s:%d: brackets and operators nest deeper than the limit of %d", f.Path, p.tooDeep, maxDepth)
	}
	return statements, nil
}

func (p *parser) peek() string {
	if p.at >= p.limit || p.tooDeep > 0 {
		return ""
	}
	return p.Spelling(p.at)
}

func (p *parser) accept(s string) bool {
	found := p.peek() == s
	if found {
		p.at++
	}
	return found
}

func (p *parser) descend() bool {
	p.depth++
	if p.depth > maxDepth && p.tooDeep == 0 {
		p.tooDeep = int(p.Token(p.at - 1).Line)
	}
	return p.tooDeep == 0
}

// items reads statements, or the items of a list, up to a token.
func (p *parser) items(end int, bracketed bool) (items []*node) {
	limit, wasBracketed := p.limit, p.bracketed
	p.limit, p.bracketed = min(end, limit), bracketed
	for p.peek() != "" {
		if n := p.item(); n != nil {
			items = append(items, n)
		}
	}
	p.limit, p.bracketed = limit, wasBracketed
	return items
}

func (p *parser) item() *node {
	first := p.at
	if p.peek() == "#" {
		return p.directive()
	}
	if p.peek() == "[" && p.Language == "C#" && !p.bracketed && p.Token(p.After(first)).Kind == source.Word { // an attribute
		n := &node{shape: directive, first: first, next: p.After(first)}
		p.at++
		n.parts = p.items(n.next, true)
		return n
	}
	n := p.expression(assigning)
	if s := p.peek(); s == "," || s == ";" {
		n.end = s
		p.at++
	} else if p.at == first {
		p.at++
		return nil
	}
	return n
}

// lineEnd returns the first token beyond the line of token i, and beyond the lines that a backslash joins to it.
func (p *parser) lineEnd(i int) int {
	for i++; i < p.limit; i++ {
		gap := p.Text[p.Token(i-1).End:p.Token(i).Start]
		if int(p.Token(i).Line-p.Token(i-1).Line) > bytes.Count(gap, []byte("\\\n"))+bytes.Count(gap, []byte("\\\r")) {
			break
		}
	}
	return i
}

// directive reads a #define as an assignment.
func (p *parser) directive() *node {
	n := &node{shape: directive, first: p.at, next: p.lineEnd(p.at)}
	if p.Is(p.at+1, "[") { // an attribute
		n.next = p.After(p.at + 1)
	}
	p.at++
	name := p.at + 1
	if !p.Is(p.at, "define") || name >= n.next {
		n.parts = p.items(n.next, false)
		return n
	}
	p.at = name + 1
	if p.Is(p.at, "(") && p.Token(p.at).Start == p.Token(name).End {
		p.at = min(p.After(p.at), n.next)
		n.shape, n.op, n.body = function, p.Spelling(name), p.items(n.next, false)
		return n
	}
	value := &node{shape: group, op: "(", first: p.at, next: n.next}
	value.parts = p.items(n.next, true)
	n.shape, n.op, n.declares = binary, "=", true
	n.parts = []*node{{shape: atom, op: p.Spelling(name), first: name, next: name + 1, isWord: true}, value}
	return n
}

var (
	conditions = setOf("if elif elseif elsif unless when")
	loops      = setOf("for foreach while until")
	selectors  = setOf("switch match")
	// definers begin a function, by language.
	definers = map[string]map[string]bool{
		"Go": setOf("func"), "Swift": setOf("func"), "GDScript": setOf("func"), "Rust": setOf("fn"), "Zig": setOf("fn"), "V": setOf("fn"),
		"Python": setOf("def"), "Cython": setOf("def"), "Kotlin": setOf("fun"), "Nim": setOf("proc func template iterator method"),
		"JavaScript": setOf("function"), "TypeScript": setOf("function"), "PHP": setOf("function"),
	}
	otherKeywords = setOf("return else case do then")
)

func (p *parser) isKeyword() bool {
	switch s := p.peek(); {
	case p.Token(p.at).Kind != source.Word || p.Is(p.at+1, "=", ":=", ",", ")", "."):
		return false
	case s == "of":
		return p.Language == "Nim"
	case s == "default" || s == "public" || s == "private" || s == "protected" || s == "try":
		return p.Is(p.at+1, ":")
	case s == "for":
		return p.Language != "Rust" || !p.Continues(p.at) || p.Token(p.at-1).Kind == source.Symbol // not "impl T for U"
	case s == "assert":
		return !p.Is(p.at+1, "(", "!")
	default:
		return conditions[s] || loops[s] || selectors[s] || otherKeywords[s] || definers[p.Language][s]
	}
}

// keyword reads a keyword with its header and its body.
func (p *parser) keyword() *node {
	n := &node{shape: control, op: p.peek(), first: p.at}
	p.at++
	switch {
	case definers[p.Language][n.op]:
		p.function(n)
	case n.op == "return" || n.op == "assert":
		for more := p.Continues(p.at); more; more = !p.bracketed && p.bare && p.Language != "Rust" && p.accept(",") {
			n.parts = append(n.parts, p.expression(assigning))
		}
	case n.op == "case" || n.op == "of":
		n.parts = p.items(p.headerEnd(":", "->"), true)
		if p.accept(":") && p.indented {
			n.body = p.body(n.first)
		}
	case conditions[n.op] || loops[n.op] || selectors[n.op]:
		p.header(n)
		n.body = p.body(n.first)
		p.otherwise(n)
	case n.op == "else" && p.indented:
		p.accept(":")
		n.body = p.body(n.first)
	default:
		p.accept(":")
	}
	n.next = p.at
	return n
}

// otherwise adds an "else" to the body of a condition. Its header is empty.
func (p *parser) otherwise(n *node) {
	aligned := !p.indented || p.Continues(p.at) || p.indent(p.at) == p.indent(n.first)
	if p.peek() != "else" || !conditions[n.op] || !aligned {
		return
	}
	other := &node{shape: control, op: "else", first: p.at}
	p.at++
	p.accept(":")
	other.body = p.body(other.first)
	other.next, n.body = p.at, append(n.body, other)
}

// headerEnd returns the first of the given tokens outside brackets, or the end of the statement.
func (p *parser) headerEnd(stops ...string) int {
	at := p.at
	for at < p.limit && !p.Is(at, stops...) {
		if !p.Continues(at) && p.Token(at).Kind == source.Word && p.Token(at-1).Kind != source.Symbol && p.lineEnd(at-1) == at {
			break
		}
		at = p.After(at)
	}
	return at
}

func (p *parser) header(n *node) {
	p.accept("constexpr")
	switch {
	case p.indented:
		n.parts = p.items(p.headerEnd(":"), false)
		p.accept(":")
	case p.bare || p.peek() != "(":
		n.parts = p.items(p.headerEnd("{", "then", "do"), false)
	default:
		end := p.After(p.at)
		p.at++
		n.parts = p.items(end-1, false)
		p.at = end
	}
}

func (p *parser) indent(i int) int {
	for i > 0 && p.Continues(i) {
		i--
	}
	start := int(p.Token(i).Start)
	return start - p.LineStart(start)
}

// body reads what the keyword at a token governs.
func (p *parser) body(keyword int) []*node {
	switch {
	case p.indented && p.Continues(p.at):
		end := p.at
		for end < p.limit && p.Continues(end) && !p.Is(end, "else", "elif") {
			end = p.After(end)
		}
		return p.items(end, false)
	case p.indented:
		end, indent := p.at, p.indent(keyword)
		for end < p.limit && (p.Continues(end) || p.indent(end) > indent) {
			end = p.After(end)
		}
		return p.items(end, false)
	case p.peek() == "{" && p.Token(p.at).Closer > 0:
		end := p.After(p.at)
		p.at++
		items := p.items(end-1, false)
		p.at = end
		return items
	case p.peek() != "":
		if n := p.item(); n != nil {
			return []*node{n}
		}
	}
	return nil
}

// function reads a function that begins with a keyword.
func (p *parser) function(n *node) {
	n.shape, n.op = function, ""
	name := p.at
	if p.Language == "Go" && p.Is(name, "(") && p.Is(p.After(name)+1, "(") { // a receiver
		name = p.After(name)
	}
	if p.Token(name).Kind == source.Word {
		n.op = p.Spelling(name)
	}
	stops := []string{"{", ";", "="}
	if p.Language == "Nim" {
		stops = []string{"="}
	} else if p.indented {
		stops = []string{":"}
	}
	end := p.at
	for end < p.limit && !p.Is(end, stops...) && (p.Language != "Go" || p.Continues(end)) {
		end = p.After(end)
	}
	n.parts = p.items(end, false)
	if p.peek() == "{" || p.indented && p.accept(stops[0]) {
		n.body = p.body(n.first)
	}
}
