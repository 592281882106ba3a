package machine

import (
	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval/formula"
)

type bitboard = board.Bitboard

// step returns the function that works a node out from the values of its arguments.
// The common operations are written out for both lanes, so that they make no call.
func (c *compiler) step(n *formula.Node, out *register) func() {
	if n.Op == formula.Attacks && len(n.Args) == 1 && n.Args[0].Op == formula.Men {
		return c.attacksOfKind(n.Args[0], out)
	}
	args := []*lanes{c.none, c.none}
	for i, arg := range n.Args {
		args[i] = c.value(arg)
	}
	a, b := args[0], args[1]
	switch n.Op {
	case formula.And, formula.Both:
		return func() { out.set(a[0]&b[0], a[1]&b[1]) }
	case formula.Or, formula.Either:
		return func() { out.set(a[0]|b[0], a[1]|b[1]) }
	case formula.Xor:
		return func() { out.set(a[0]^b[0], a[1]^b[1]) }
	case formula.AndNot:
		return func() { out.set(a[0]&^b[0], a[1]&^b[1]) }
	case formula.Complement, formula.Not:
		return func() { out.set(^a[0], ^a[1]) }
	case formula.Any:
		return func() { out.set(truth(a[0] != 0), truth(a[1] != 0)) }
	case formula.Flag:
		return func() { out.set(a[0]&1, a[1]&1) }
	case formula.Count:
		return func() { out.set(bitboard(a[0].Count()), bitboard(a[1].Count())) }
	case formula.Occupied:
		pieces := c.pieces[board.NoKind].ours()
		return func() { out.set(pieces[0]|pieces[1], pieces[0]|pieces[1]) }
	}
	for _, choose := range []func(*formula.Node, *register, *lanes, *lanes) func(){geometryStep, numberStep, c.positionStep} {
		if step := choose(n, out, a, b); step != nil {
			return step
		}
	}
	panic("machine: no step for " + n.Op)
}

func truth(holds bool) bitboard {
	if holds {
		return everywhere
	}
	return 0
}

func geometryStep(n *formula.Node, out *register, a, _ *lanes) func() {
	switch {
	case n.Op == formula.Forward && n.Theirs:
		return func() { out.set(a[0]>>8, a[1]<<8) }
	case n.Op == formula.Forward:
		return func() { out.set(a[0]<<8, a[1]>>8) }
	case n.Op == formula.Ahead && n.Theirs:
		return func() { out.set(a[0].FrontSpan(board.Black), a[1].FrontSpan(board.White)) }
	case n.Op == formula.Ahead:
		return func() { out.set(a[0].FrontSpan(board.White), a[1].FrontSpan(board.Black)) }
	case n.Op == formula.Beside:
		return func() { out.set(a[0].Beside(), a[1].Beside()) }
	case n.Op == formula.Files:
		return func() { out.set(a[0].FileFill(), a[1].FileFill()) }
	case n.Op == formula.Around:
		return func() { out.set(a[0].KingSteps(), a[1].KingSteps()) }
	}
	f := map[formula.Op]func(bitboard) bitboard{formula.West: bitboard.West, formula.East: bitboard.East, formula.Ranks: bitboard.RankFill, formula.Colour: colour, formula.Leaps: bitboard.KnightLeaps}[n.Op]
	if f == nil {
		return nil
	}
	return func() { out.set(f(a[0]), f(a[1])) }
}

// arithmetic holds the operations on numbers. Those that yield a condition give -1 or 0.
var arithmetic = map[formula.Op]func(a, b int) int{
	formula.Plus:     func(a, b int) int { return a + b },
	formula.Minus:    func(a, b int) int { return a - b },
	formula.Times:    func(a, b int) int { return a * b },
	formula.Negative: func(a, _ int) int { return -a },
	formula.Abs:      func(a, _ int) int { return max(a, -a) },
	formula.Min:      func(a, b int) int { return min(a, b) },
	formula.Max:      func(a, b int) int { return max(a, b) },
	formula.Equal:    func(a, b int) int { return int(truth(a == b)) },
	formula.Unequal:  func(a, b int) int { return int(truth(a != b)) },
	formula.Less:     func(a, b int) int { return int(truth(a < b)) },
	formula.More:     func(a, b int) int { return int(truth(a > b)) },
	formula.AtMost:   func(a, b int) int { return int(truth(a <= b)) },
	formula.AtLeast:  func(a, b int) int { return int(truth(a >= b)) },
}

// sidesOf returns whose an operation is in White's lane and in Black's.
func sidesOf(n *formula.Node) (first, second board.Color) {
	if n.Theirs {
		return board.Black, board.White
	}
	return board.White, board.Black
}

func numberStep(n *formula.Node, out *register, a, b *lanes) func() {
	if f := arithmetic[n.Op]; f != nil {
		return func() { out.set(bitboard(f(int(a[0]), int(b[0]))), bitboard(f(int(a[1]), int(b[1])))) }
	}
	first, second := sidesOf(n)
	switch n.Op {
	case formula.Distance:
		return func() { out.set(bitboard(distance(a[0], b[0])), bitboard(distance(a[1], b[1]))) }
	case formula.Rank:
		return func() { out.set(bitboard(rank(first, a[0])), bitboard(rank(second, a[1]))) }
	case formula.File:
		return func() { out.set(bitboard(file(a[0])), bitboard(file(a[1]))) }
	case formula.Square:
		return func() { out.set(bitboard(a[0].First().Relative(first)), bitboard(a[1].First().Relative(second))) }
	}
	return nil
}

// positionStep has the operations that look at the position beyond their arguments.
func (c *compiler) positionStep(n *formula.Node, out *register, a, b *lanes) func() {
	m := c.Machine
	ofSets := map[formula.Op]func(p *board.Position, a, b bitboard) bitboard{
		formula.Attacks: attacks, formula.Twice: twice, formula.Attackers: attackers, formula.Diagonals: diagonals, formula.Lines: lines,
		formula.Piece: func(p *board.Position, it, _ bitboard) bitboard { return bitboard(p.At(it.First()).Kind()) },
	}[n.Op]
	if ofSets != nil {
		return func() { out.set(ofSets(m.p, a[0], b[0]), ofSets(m.p, a[1], b[1])) }
	}
	ofSide := map[formula.Op]func(board.Color) bitboard{
		formula.Pinned: m.pinned,
		formula.Phase:  func(board.Color) bitboard { return bitboard(Phase(m.p)) },
		formula.ToMove: func(side board.Color) bitboard { return truth(m.p.Turn() == side) },
		formula.Short:  func(side board.Color) bitboard { short, _ := m.p.CanCastle(side); return truth(short) },
		formula.Long:   func(side board.Color) bitboard { _, long := m.p.CanCastle(side); return truth(long) },
	}[n.Op]
	if ofSide == nil {
		return nil
	}
	first, second := sidesOf(n)
	return func() { out.set(ofSide(first), ofSide(second)) }
}
