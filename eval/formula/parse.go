package formula

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// The limits of a formula. Its depth and its parts count with every name written out.
const (
	MaxLength = 1000
	MaxDepth  = 40
	MaxParts  = 400
	MaxNumber = 1_000_000
)

// Error says what is wrong in a definition, and where.
type Error struct {
	// Key is that of the faulty value, such as "count" or "let.passers".
	Key     string
	Offset  int // in bytes, within that value
	Message string
}

func (e *Error) Error() string { return e.Key + ": " + e.Message }

// scope is what the formulas of one term can name.
type scope struct {
	names map[string]*Node
	let   map[string]string
	// read holds the lets that were used: nil while one is being read.
	read  map[string]*Node
	hasIt bool
	open  int // formulas being read, one within the other
}

// reader turns the syntax of one formula into nodes.
type reader struct {
	*scope
	key string
}

// ParseExpression reads a formula that stands alone.
func ParseExpression(text string) (*Node, error) {
	return (&scope{names: names()}).parse("formula", text)
}

func (s *scope) parse(key, text string) (*Node, error) {
	r := reader{s, key}
	if len(text) > MaxLength {
		return nil, &Error{key, 0, fmt.Sprintf("the formula has %d characters, and the limit is %d", len(text), MaxLength)}
	}
	if strings.TrimSpace(text) == "" {
		return nil, &Error{key, 0, "the formula is empty"}
	}
	// This keeps Go's strings and comments out, which would hide a part of the formula.
	for i, c := range text {
		if c > unicode.MaxASCII || !unicode.IsLetter(c) && !unicode.IsDigit(c) && !strings.ContainsRune("_.,()&|^~!<>=+-* \t\r\n", c) {
			return nil, &Error{key, i, fmt.Sprintf("a formula has no %q", c)}
		}
	}
	// Go would end the expression with its line.
	syntax, err := parser.ParseExpr(strings.ReplaceAll(text, "\n", " "))
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		message := strings.NewReplacer("'EOF'", "the end", "newline", "the end", "operand", "a name", "selector or type assertion", "a name").Replace(list[0].Msg)
		if strings.Count(text, "(") > strings.Count(text, ")") {
			message = "a bracket is not closed"
		}
		return nil, &Error{key, min(list[0].Pos.Offset, len(text)), message}
	} else if err != nil {
		return nil, err
	}
	s.open++
	defer func() { s.open-- }()
	return r.node(syntax, 1)
}

func (r reader) errorf(at token.Pos, format string, args ...any) error {
	return &Error{r.key, int(at) - 1, fmt.Sprintf(format, args...)}
}

// node reads a part that lies at some depth, and holds it to the limits.
func (r reader) node(syntax ast.Expr, depth int) (n *Node, err error) {
	if max(depth, r.open) <= MaxDepth {
		if n, err = r.unlimited(syntax, depth+1); err != nil {
			return nil, err
		}
	}
	switch {
	case n == nil || n.depth > MaxDepth:
		return nil, r.errorf(syntax.Pos(), "the formula nests deeper than the limit of %d", MaxDepth)
	case n.size > MaxParts:
		return nil, r.errorf(syntax.Pos(), "with its names written out, the formula has more than the limit of %d parts", MaxParts)
	case n.magnitude() > MaxNumber:
		return nil, r.errorf(syntax.Pos(), "this number could pass the limit of %d", MaxNumber)
	}
	return n, nil
}

func (r reader) unlimited(syntax ast.Expr, depth int) (*Node, error) {
	switch e := syntax.(type) {
	case *ast.ParenExpr:
		return r.node(e.X, depth)
	case *ast.Ident:
		return r.named(e.Name, e.Pos())
	case *ast.SelectorExpr:
		if side, ok := e.X.(*ast.Ident); ok {
			return r.named(side.Name+"."+e.Sel.Name, e.Pos())
		}
	case *ast.BasicLit:
		value, err := strconv.Atoi(e.Value)
		if err != nil {
			return nil, r.errorf(e.Pos(), "%s is no whole number up to %d", e.Value, MaxNumber)
		}
		return Constant(value), nil
	case *ast.UnaryExpr:
		return r.operator(unary, e.Op, e.OpPos, depth, e.X)
	case *ast.BinaryExpr:
		// Go's grammar would compare the 0 or 1 of the first comparison.
		if first, ok := e.X.(*ast.BinaryExpr); ok && isComparison(e.Op) && isComparison(first.Op) {
			return nil, r.errorf(e.OpPos, "comparisons do not chain; join them with &&, as in 4 < phase && phase < 8")
		}
		return r.operator(binary, e.Op, e.OpPos, depth, e.X, e.Y)
	case *ast.CallExpr:
		if name, ok := e.Fun.(*ast.Ident); ok && !e.Ellipsis.IsValid() {
			return r.call(name, e.Args, depth)
		}
	}
	return nil, r.errorf(syntax.Pos(), "a formula is made of names, operators and calls such as files(our.king), and this is none")
}

func isComparison(sign token.Token) bool { return sign.Precedence() == token.EQL.Precedence() }

func (r reader) named(name string, at token.Pos) (*Node, error) {
	if n, ok := r.names[name]; ok {
		return n, nil
	}
	if _, ok := r.let[name]; ok {
		return r.expand(name, at)
	}
	switch _, isFunction := functions[name]; {
	case name == string(It) && r.hasIt:
		return NewNode(It, Set), nil
	case name == string(It):
		return nil, r.errorf(at, `"it" is one square of the set that "each" names, and there is none here`)
	case isFunction:
		return nil, r.errorf(at, "%s is a function, and wants its argument in brackets", name)
	}
	return nil, r.errorf(at, "nothing is called %s%s", name, Hint(name, append(slices.Sorted(maps.Keys(r.let)), slices.Sorted(maps.Keys(r.names))...)))
}

// expand reads a let, once for a term.
func (r reader) expand(name string, at token.Pos) (*Node, error) {
	n, begun := r.read[name]
	if begun && n == nil {
		return nil, r.errorf(at, "%s is defined by itself", name)
	} else if begun {
		return n, nil
	}
	r.read[name] = nil
	n, err := r.parse("let."+name, r.let[name])
	if err != nil {
		return nil, err
	}
	if len(n.Args) > 0 { // a leaf is as clear under its own name
		named := *n
		named.Name, n = name, &named
	}
	r.read[name] = n
	return n, nil
}

var (
	unary = map[token.Token]function{
		token.XOR: {op: Complement}, token.TILDE: {op: Complement},
		token.NOT: {op: Not, takes: Condition, yields: Condition}, token.SUB: {op: Negative, takes: Number, yields: Number},
	}
	binary = func() map[token.Token]function {
		all := map[token.Token]function{}
		add := func(takes, yields Type, signs ...token.Token) {
			for _, sign := range signs {
				all[sign] = function{op: Op(sign.String()), takes: takes, yields: yields}
			}
		}
		add(Set, Set, token.AND, token.OR, token.XOR, token.AND_NOT)
		add(Condition, Condition, token.LAND, token.LOR)
		add(Number, Number, token.ADD, token.SUB, token.MUL)
		add(Number, Condition, token.EQL, token.NEQ, token.LSS, token.GTR, token.LEQ, token.GEQ)
		return all
	}()
)

func (r reader) operator(known map[token.Token]function, sign token.Token, at token.Pos, depth int, args ...ast.Expr) (*Node, error) {
	f, ok := known[sign]
	if !ok {
		return nil, r.errorf(at, "%s is no operator here; forward, backward, west and east move a set", sign)
	}
	return r.apply(sign.String(), f, args, depth)
}

func (r reader) call(name *ast.Ident, args []ast.Expr, depth int) (*Node, error) {
	f, ok := functions[name.Name]
	switch {
	case !ok:
		return nil, r.errorf(name.Pos(), "no function is called %s%s", name, Hint(name.Name, slices.Sorted(maps.Keys(functions))))
	case len(args) < f.fewest || len(args) > f.most:
		wanted := []string{2: "one argument", 3: "one or two arguments", 4: "two arguments"}[f.fewest+f.most]
		return nil, r.errorf(name.Pos(), "%s takes %s, and has %d", name, wanted, len(args))
	case name.Name != mirror:
		return r.apply(name.Name, f, args, depth)
	}
	n, err := r.node(args[0], depth)
	if err != nil {
		return nil, err
	}
	return n.Mirror(), nil
}

func (r reader) apply(name string, f function, args []ast.Expr, depth int) (*Node, error) {
	var nodes []*Node
	for _, arg := range args {
		n, err := r.node(arg, depth)
		if err != nil {
			return nil, err
		}
		if n.as(f.takes) == nil {
			return nil, r.errorf(arg.Pos(), "%s takes %v, and this is %v%s", name, f.takes, n.Type, advice(n.Type, f.takes))
		}
		nodes = append(nodes, n.as(f.takes))
	}
	n := NewNode(f.op, f.yields, nodes...)
	n.Theirs = f.theirs
	return n, nil
}

// advice says what the author of a value of the wrong type may have meant.
func advice(have, want Type) string {
	switch {
	case have == Set:
		return "; count(S) is a set's size, and A &^ B is A without B"
	case have == Condition:
		return `; ^S is all other squares, && joins conditions, and "when" takes one`
	case want == Condition:
		return "; compare it, as in count(S) >= 2"
	}
	return ""
}
