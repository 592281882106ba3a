package machine

import (
	"math/bits"
	"slices"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/internal/terms/expr"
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
func isLively(n *expr.Node) bool {
	switch n.Op {
	case expr.Men:
		return n.Value != 1<<board.Pawn && n.Value != 1<<board.King
	case expr.Attacks:
		return n.Args[0].Op != expr.Men // else the men decide
	case expr.Occupied, expr.Pinned, expr.Phase, expr.ToMove, expr.Short, expr.Long, expr.Twice, expr.Attackers, expr.Diagonals, expr.Lines, expr.Piece:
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

func (c *compiler) addRule(r *expr.Rule, cell int, weights []int64) {
	s := c.stageFor(r.Has(isLively))
	if count := r.Count; r.Each == nil && r.By == nil && (count.Type == expr.Set || count.Op == expr.Flag) {
		t := c.product(count, r.When)
		t.weight, t.cell = weights[0], cell
		s.products = append(s.products, t)
		return
	}
	c.body, c.inBody = nil, map[string]*lanes{}
	count := r.Count
	if count.Type == expr.Set {
		count = expr.New(expr.Count, expr.Number, count)
	}
	t := table{
		each: c.valueOr(r.Each, c.one), when: c.valueOr(r.When, c.all), count: c.value(count), by: c.valueOr(r.By, c.none),
		first: r.First, cell: cell, weights: weights,
	}
	t.body = c.body
	s.tables = append(s.tables, t)
}

// product splits a count into its factors, which spares the steps that would join them.
func (c *compiler) product(count, when *expr.Node) product {
	var in, out []*expr.Node
	var split func(n *expr.Node)
	split = func(n *expr.Node) {
		switch n.Op {
		case expr.And, expr.Both:
			split(n.Args[0])
			split(n.Args[1])
		case expr.AndNot:
			split(n.Args[0])
			out = append(out, n.Args[1])
		case expr.Complement, expr.Not:
			out = append(out, n.Args[0])
		case expr.Flag: // a condition counts one square of its 64
			split(n.Args[0])
			in = append(in, expr.Constant(1))
		default:
			in = append(in, n)
		}
	}
	if split(count); when != nil {
		split(when)
	}
	const places = 3
	in, out = joinTo(places, expr.And, in), joinTo(1, expr.Or, out)
	return product{a: c.valueOr(in[0], c.all), b: c.valueOr(in[1], c.all), c: c.valueOr(in[2], c.all), not: c.valueOr(out[0], c.none)}
}

// joinTo makes exactly n of some sets, with nil for any that lack. It joins those first
// that seldom change.
func joinTo(n int, op expr.Op, sets []*expr.Node) []*expr.Node {
	slices.SortStableFunc(sets, func(a, b *expr.Node) int { return int(truth(a.Has(isLively))&1) - int(truth(b.Has(isLively))&1) })
	for len(sets) > n {
		sets[1] = expr.New(op, expr.Set, sets[0], sets[1])
		sets = sets[1:]
	}
	return append(sets, make([]*expr.Node, n-len(sets))...)
}

func (c *compiler) valueOr(n *expr.Node, absent *lanes) *lanes {
	if n == nil {
		return absent
	}
	return c.value(n)
}

// value returns where a node's value will be, and adds the steps that it still needs.
func (c *compiler) value(n *expr.Node) *lanes {
	if at := c.given(n); at != nil {
		return at
	}
	if n.Op == expr.Attacks && len(n.Args) == 1 {
		if parts := attacksByKind(n.Args[0]); parts != nil {
			return c.value(parts)
		} else if n.Args[0].Op == expr.Men && n.Args[0].Theirs {
			c.value(n.Mirror()) // which leaves this done too
		}
	}
	key, inBody := n.Key(), n.Uses(expr.It)
	done := c.done
	if inBody {
		done = c.inBody
	}
	if at, ok := done[key]; ok {
		return at
	}
	out := new(register)
	step := c.step(n, out)
	if done[key] = out.ours(); inBody {
		c.body = append(c.body, step)
		return out.ours()
	}
	if mirrored := n.Mirror().Key(); mirrored != key {
		done[mirrored] = out.theirs()
	}
	if lively := n.Has(isLively); lively || n.Uses(expr.Men) {
		s := c.stageFor(lively)
		s.steps = append(s.steps, step)
	} else {
		step() // it is the same in every position
	}
	return out.ours()
}

// given returns the value of a node that needs no step, and else nil.
func (c *compiler) given(n *expr.Node) *lanes {
	r := new(register)
	switch n.Op {
	case expr.Men:
		r = &c.men[kindOf(n)]
	case expr.It:
		r = &c.it
	case expr.Region:
		r.set(n.Squares, board.Bitboard(bits.ReverseBytes64(uint64(n.Squares))))
	case expr.Fixed:
		r.set(n.Squares, n.Squares)
	case expr.Literal:
		r.set(board.Bitboard(n.Value), board.Bitboard(n.Value))
	default:
		return nil
	}
	if n.Theirs {
		return r.theirs()
	}
	return r.ours()
}

// kindOf returns the kind of a node of men, or board.NoKind if it has them all.
func kindOf(men *expr.Node) board.Kind {
	if men.Value == expr.AllKinds {
		return board.NoKind
	}
	return board.Kind(bits.TrailingZeros(uint(men.Value)))
}

// attacksByKind restates the attacks of several whole kinds as a union, whose parts the
// evaluation has. It returns nil for other men.
func attacksByKind(men *expr.Node) *expr.Node {
	if men.Op != expr.Or || men.Has(func(n *expr.Node) bool { return n.Op != expr.Or && n.Op != expr.Men }) {
		return nil
	}
	return expr.New(expr.Or, expr.Set, expr.New(expr.Attacks, expr.Set, men.Args[0]), expr.New(expr.Attacks, expr.Set, men.Args[1]))
}
