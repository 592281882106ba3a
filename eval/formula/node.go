package formula

import (
	"fmt"
	"slices"
	"strings"

	"github.com/farsight/farsight/board"
)

// Type is what a formula yields.
type Type uint8

// The types.
const (
	Set Type = iota
	Number
	Condition
)

func (t Type) String() string { return [...]string{"a set of squares", "a number", "a condition"}[t] }

// Op is an operation. That of an operator is its sign, and that of a function its name.
type Op string

// The leaves of a tree.
const (
	Men      Op = "men"      // of a side; Value has a bit for each kind
	Occupied Op = "occupied" // by either side
	Pinned   Op = "pinned"
	Region   Op = "region" // Squares, seen from a side
	Fixed    Op = "fixed"  // Squares, the same for both sides
	It       Op = "it"     // the square that a term's "each" has come to
	Literal  Op = "literal"
	Phase    Op = "phase"
	ToMove   Op = "to_move"
	Short    Op = "castles_short"
	Long     Op = "castles_long"
)

// The operators. Comparisons have their signs too.
const (
	And, Or, Xor, AndNot, Complement Op = "&", "|", "^", "&^", "complement"
	Both, Either, Not                Op = "&&", "||", "!"
	Plus, Minus, Times, Negative     Op = "+", "-", "*", "negative"
	Equal, Unequal, Less, More       Op = "==", "!=", "<", ">"
	AtMost, AtLeast                  Op = "<=", ">="
)

// The functions.
const (
	Attacks, Twice, Attackers       Op = "attacks", "twice", "attackers"
	Forward, Ahead                  Op = "forward", "ahead" // as a side sees it
	West, East, Beside              Op = "west", "east", "beside"
	Files, Ranks, Colour            Op = "files", "ranks", "colour"
	Around, Leaps, Diagonals, Lines Op = "around", "leaps", "diagonals", "lines"
	Count, Distance, Rank, File     Op = "count", "distance", "rank", "file"
	Min, Max, Abs                   Op = "min", "max", "abs"

	// No formula calls these by name.
	Any    Op = "any"    // a set as a condition
	Flag   Op = "flag"   // a condition as a number
	Piece  Op = "piece"  // the board.Kind on It
	Square Op = "square" // the number of It, as a side sees it
)

// Node is a formula or a part of one. It never changes, so trees share nodes.
type Node struct {
	Op   Op
	Type Type
	Args []*Node
	// Theirs makes an operation that belongs to a side the enemy's.
	Theirs  bool
	Value   int
	Squares board.Bitboard
	// Name is what the formula called the node, if it is a named set or stands in a "let".
	Name string
	// Low and High bound a number, or the size of a set.
	Low, High int

	size, depth int // with all names written out
}

// HasSide reports whether the operation depends on whose it is.
func (op Op) HasSide() bool {
	return slices.Contains([]Op{Men, Pinned, Region, ToMove, Short, Long, Forward, Ahead, Rank, Square}, op)
}

// Has reports whether the node or any below it is of a kind.
func (n *Node) Has(is func(*Node) bool) bool {
	return n != nil && (is(n) || slices.ContainsFunc(n.Args, func(arg *Node) bool { return arg.Has(is) }))
}

// Uses reports whether the tree has one of the operations.
func (n *Node) Uses(ops ...Op) bool {
	return n.Has(func(n *Node) bool { return slices.Contains(ops, n.Op) })
}

// Mirror returns the same formula as the enemy would mean it.
func (n *Node) Mirror() *Node {
	m := *n
	m.Theirs, m.Args = n.Op.HasSide() && !n.Theirs, nil
	for _, arg := range n.Args {
		m.Args = append(m.Args, arg.Mirror())
	}
	if n.Name != "" && n.Op != Region && n.Op != Fixed {
		if rest, isTheirs := strings.CutPrefix(n.Name, "their_"); isTheirs {
			m.Name = "our_" + rest
		} else {
			m.Name = "their_" + strings.TrimPrefix(n.Name, "our_")
		}
	}
	return &m
}

// Key is the same for trees that are alike but for their names.
func (n *Node) Key() string {
	var text strings.Builder
	n.writeKey(&text)
	return text.String()
}

func (n *Node) writeKey(text *strings.Builder) {
	text.WriteString(string(n.Op))
	if n.Theirs {
		text.WriteByte('\'')
	}
	if len(n.Args) == 0 {
		fmt.Fprintf(text, " %d %x", n.Value, uint64(n.Squares))
	}
	for _, arg := range n.Args {
		text.WriteByte('(')
		arg.writeKey(text)
		text.WriteByte(')')
	}
}

// NewNode returns the node for an operation on arguments of the right types.
func NewNode(op Op, yields Type, args ...*Node) *Node {
	n := &Node{Op: op, Type: yields, Args: args, size: 1, depth: 1}
	for _, arg := range args {
		n.size, n.depth = n.size+arg.size, max(n.depth, arg.depth+1)
	}
	n.Low, n.High = n.bounds()
	return n
}

// Constant returns the node for a number.
func Constant(value int) *Node {
	n := NewNode(Literal, Number)
	n.Value, n.Low, n.High = value, value, value
	return n
}

// as returns the node as a value of another type, or nil if it has none.
func (n *Node) as(want Type) *Node {
	switch {
	case n.Type == want:
		return n
	case n.Type == Set && want == Condition:
		return NewNode(Any, Condition, n)
	case n.Type == Condition && want == Number:
		return NewNode(Flag, Number, n)
	}
	return nil
}

const (
	squares, lastRank = 64, 8
	mostMen           = 16
	mostAttacks       = 27 // of a queen in the centre

)

// FullPhase is the phase of the opening.
const FullPhase = 24

// bounds returns limits that the node's value cannot pass in any position.
func (n *Node) bounds() (low, high int) {
	var a, b Node
	for i, arg := range n.Args {
		*[]*Node{&a, &b}[i] = *arg
	}
	switch n.Op {
	case It, Flag:
		return 0, 1
	case Men, Pinned:
		return 0, mostMen
	case And:
		return 0, min(a.High, b.High)
	case Or, Xor:
		return 0, min(a.High+b.High, squares)
	case AndNot, Forward, West, East, Count:
		return 0, a.High
	case Attacks, Twice, Beside, Files, Ranks, Ahead, Around, Leaps, Diagonals, Lines:
		return 0, min(a.High*mostAttacks, squares)
	case Distance, Rank, File, Piece:
		return 0, lastRank
	case Phase:
		return 0, FullPhase
	case Plus:
		return a.Low + b.Low, a.High + b.High
	case Minus:
		return a.Low - b.High, a.High - b.Low
	case Negative:
		return -a.High, -a.Low
	case Times:
		products := []int{a.Low * b.Low, a.Low * b.High, a.High * b.Low, a.High * b.High}
		return slices.Min(products), slices.Max(products)
	case Min:
		return min(a.Low, b.Low), min(a.High, b.High)
	case Max:
		return max(a.Low, b.Low), max(a.High, b.High)
	case Abs:
		return 0, a.magnitude()
	}
	return 0, squares
}

func (n *Node) magnitude() int { return max(n.High, -n.Low) }
