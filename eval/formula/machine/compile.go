package machine

import (
	"math/bits"
	"slices"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval/formula"
)

const everywhere = ^board.Bitboard(0)

// compiler gives a machine its steps.
type compiler struct {
	*Machine
	done map[string]*lanes // by expr.Node.Key
	// body and inBody are the same for what depends on "it", within one rule.
	body   []func()
	inBody map[string]*lanes

	all, none, one *lanes
}

func newCompiler(surveys *[2]Survey) *compiler {
	return &compiler{
		Machine: &Machine{surveys: surveys}, done: map[string]*lanes{},
		all: &lanes{everywhere, everywhere}, none: new(lanes), one: &lanes{1, 1},
	}
}

// isLively reports whether a node, apart from its arguments, depends on more than the pawns and kings.
func isLively(n *formula.Node) bool {
	switch n.Op {
	case formula.Men:
		return n.Value != 1<<board.Pawn && n.Value != 1<<board.King
	case formula.Attacks:
		return n.Args[0].Op != formula.Men // else the pieces decide
	case formula.Occupied, formula.Pinned, formula.Phase, formula.ToMove, formula.Short, formula.Long, formula.Twice, formula.Attackers, formula.Diagonals, formula.Lines, formula.Piece:
		return true
	}
	return false
}

func (c *compiler) stageFor(lively bool) *stage {
	if lively {
		return &c.lively
	}
	return &c.settled
}

func (c *compiler) addRule(r *formula.Rule, cell int, weights []int64) {
	s := c.stageFor(r.Has(isLively))
	if count := r.Count; r.Each == nil && r.By == nil && (count.Type == formula.Set || count.Op == formula.Flag) {
		t := c.product(count, r.When)
		t.weight, t.cell = weights[0], cell
		s.products = append(s.products, t)
		return
	}
	c.body, c.inBody = nil, map[string]*lanes{}
	count := r.Count
	if count.Type == formula.Set {
		count = formula.NewNode(formula.Count, formula.Number, count)
	}
	t := table{
		each: c.valueOr(r.Each, c.one), when: c.valueOr(r.When, c.all), count: c.value(count), by: c.valueOr(r.By, c.none),
		first: r.First, cell: cell, weights: weights,
	}
	t.body = c.body
	s.tables = append(s.tables, t)
}

// product splits a count into its factors, which spares the steps that would join them.
func (c *compiler) product(count, when *formula.Node) product {
	var in, out []*formula.Node
	var split func(n *formula.Node)
	split = func(n *formula.Node) {
		switch n.Op {
		case formula.And, formula.Both:
			split(n.Args[0])
			split(n.Args[1])
		case formula.AndNot:
			split(n.Args[0])
			out = append(out, n.Args[1])
		case formula.Complement, formula.Not:
			out = append(out, n.Args[0])
		case formula.Flag: // a condition counts one square of its 64
			split(n.Args[0])
			in = append(in, formula.Constant(1))
		default:
			in = append(in, n)
		}
	}
	split(count)
	if when != nil {
		split(when)
	}
	const places = 3
	in, out = joinTo(places, formula.And, in), joinTo(1, formula.Or, out)
	return product{a: c.valueOr(in[0], c.all), b: c.valueOr(in[1], c.all), c: c.valueOr(in[2], c.all), not: c.valueOr(out[0], c.none)}
}

// joinTo makes exactly n of some sets, with nil for any that lack. It joins those first
// that seldom change.
func joinTo(n int, op formula.Op, sets []*formula.Node) []*formula.Node {
	slices.SortStableFunc(sets, func(a, b *formula.Node) int { return int(truth(a.Has(isLively))&1) - int(truth(b.Has(isLively))&1) })
	for len(sets) > n {
		sets[1] = formula.NewNode(op, formula.Set, sets[0], sets[1])
		sets = sets[1:]
	}
	return append(sets, make([]*formula.Node, n-len(sets))...)
}

func (c *compiler) valueOr(n *formula.Node, absent *lanes) *lanes {
	if n == nil {
		return absent
	}
	return c.value(n)
}

// value returns where a node's value will be, and adds the steps that it still needs.
func (c *compiler) value(n *formula.Node) *lanes {
	if at := c.given(n); at != nil {
		return at
	}
	if n.Op == formula.Attacks && len(n.Args) == 1 {
		if parts := attacksByKind(n.Args[0]); parts != nil {
			return c.value(parts)
		} else if n.Args[0].Op == formula.Men && n.Args[0].Theirs {
			c.value(n.Mirror()) // which leaves this done too
		}
	}
	key, inBody := n.Key(), n.Uses(formula.It)
	done := c.done
	if inBody {
		done = c.inBody
	}
	if at, ok := done[key]; ok {
		return at
	}
	out := new(register)
	step := c.step(n, out)
	done[key] = out.ours()
	if inBody {
		c.body = append(c.body, step)
		return out.ours()
	}
	if mirrored := n.Mirror().Key(); mirrored != key {
		done[mirrored] = out.theirs()
	}
	if lively := n.Has(isLively); lively || n.Uses(formula.Men) {
		s := c.stageFor(lively)
		s.steps = append(s.steps, step)
	} else {
		step() // it is the same in every position
	}
	return out.ours()
}

// given returns the value of a node that needs no step, and else nil.
func (c *compiler) given(n *formula.Node) *lanes {
	r := new(register)
	switch n.Op {
	case formula.Men:
		r = &c.pieces[kindOf(n)]
	case formula.It:
		r = &c.it
	case formula.Region:
		r.set(n.Squares, board.Bitboard(bits.ReverseBytes64(uint64(n.Squares))))
	case formula.Fixed:
		r.set(n.Squares, n.Squares)
	case formula.Literal:
		r.set(board.Bitboard(n.Value), board.Bitboard(n.Value))
	default:
		return nil
	}
	if n.Theirs {
		return r.theirs()
	}
	return r.ours()
}

// kindOf returns the kind of a node of pieces, or board.NoKind if it has them all.
func kindOf(pieces *formula.Node) board.Kind {
	if pieces.Value == formula.AllKinds {
		return board.NoKind
	}
	return board.Kind(bits.TrailingZeros(uint(pieces.Value)))
}

// attacksByKind restates the attacks of several whole kinds as a union, whose parts the
// evaluation has. It returns nil for other pieces.
func attacksByKind(pieces *formula.Node) *formula.Node {
	if pieces.Op != formula.Or || pieces.Has(func(n *formula.Node) bool { return n.Op != formula.Or && n.Op != formula.Men }) {
		return nil
	}
	return formula.NewNode(formula.Or, formula.Set, formula.NewNode(formula.Attacks, formula.Set, pieces.Args[0]), formula.NewNode(formula.Attacks, formula.Set, pieces.Args[1]))
}
