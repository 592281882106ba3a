// Package machine counts formulas in positions, quickly enough for a search.
//
// Each distinct part of all formulas becomes one step, which fills one register for
// White and for Black at once. The enemy's view of a part is the same register with its
// sides swapped, so it costs nothing. Steps that depend only on pawns and kings are
// skipped while those stand where they stood in the position before.
package machine

import (
	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval/formula"
)

// lanes holds a value from White's view and from Black's. A number is its bits, and a
// condition is all squares or none, so that it can cut a set down as another set does.
type lanes [2]board.Bitboard

// A register repeats White's lane at the end, so that its tail is the swapped lanes.
type register [3]board.Bitboard

func (r *register) set(white, black board.Bitboard) { r[0], r[1], r[2] = white, black, white }
func (r *register) ours() *lanes                    { return (*lanes)(r[:2]) }
func (r *register) theirs() *lanes                  { return (*lanes)(r[1:]) }

// Survey is where an evaluation keeps what it has found out about a side. Its attacks,
// by kind, may be cut down by pins, and may pass through queens and a side's own rooks.
type Survey struct {
	Attacks *[8]board.Bitboard
	Shields *board.Bitboard // see board.Position.Shields
}

// Machine counts some rules. It serves one goroutine, and allocates nothing after [New].
type Machine struct {
	p      *board.Position
	pieces [board.King + 1]register // by kind; all pieces stand in for board.NoKind
	it     register

	settled, lively stage
	skeleton        [3]board.Bitboard // for which settled has run
	settledSum      int64

	surveys *[2]Survey
	counts  [][2]int
}

// A stage is steps, and the terms that can be counted after them.
type stage struct {
	steps    []func()
	products []product
	tables   []table
}

// A product is the usual term: the squares that are in three sets and not in a fourth.
type product struct {
	a, b, c, not *lanes
	weight       int64
	cell         int
}

func (t *product) count(side board.Color) int {
	return (t.a[side] & t.b[side] & t.c[side] &^ t.not[side]).Count()
}

// A table is any other term. See [expr.Rule].
type table struct {
	each, when, count, by *lanes
	body                  []func() // the steps that depend on "it"
	first, cell           int
	weights               []int64
}

// New returns a machine for some rules. Weights has a number for each of their cells, in
// order, or is nil. If surveys is not nil, they must be up to date with each position.
func New(rules []*formula.Rule, weights []int64, surveys *[2]Survey) *Machine {
	c, size := newCompiler(surveys), 0
	for _, r := range rules {
		own := make([]int64, r.Size())
		if weights != nil {
			copy(own, weights[size:])
		}
		c.addRule(r, size, own)
		size += r.Size()
	}
	c.counts = make([][2]int, size)
	return c.Machine
}

// NewSets returns a function that works out some formulas, and where it leaves each
// one's value for White and for Black. A condition is all squares or none.
func NewSets(formulas []*formula.Node) (run func(*board.Position), values []*[2]board.Bitboard) {
	c := newCompiler(nil)
	for _, n := range formulas {
		values = append(values, (*[2]board.Bitboard)(c.value(n)))
	}
	return func(p *board.Position) { c.Sum(p) }, values
}

// Sum returns White's counts less Black's, each times its weight.
func (m *Machine) Sum(p *board.Position) int64 {
	m.p = p
	white, black := p.ByColor(board.White), p.ByColor(board.Black)
	pawns, kings := p.ByKind(board.Pawn), p.ByKind(board.King)
	if own := white & (pawns | kings); m.skeleton[0] != pawns || m.skeleton[1] != kings || m.skeleton[2] != own {
		m.skeleton = [3]board.Bitboard{pawns, kings, own}
		m.pieces[board.Pawn].set(pawns&white, pawns&black)
		m.pieces[board.King].set(kings&white, kings&black)
		m.settledSum = m.run(&m.settled)
	}
	m.pieces[board.NoKind].set(white, black)
	m.pieces[board.Knight].set(p.ByKind(board.Knight)&white, p.ByKind(board.Knight)&black)
	m.pieces[board.Bishop].set(p.ByKind(board.Bishop)&white, p.ByKind(board.Bishop)&black)
	m.pieces[board.Rook].set(p.ByKind(board.Rook)&white, p.ByKind(board.Rook)&black)
	m.pieces[board.Queen].set(p.ByKind(board.Queen)&white, p.ByKind(board.Queen)&black)
	return m.run(&m.lively) + m.settledSum
}

func (m *Machine) run(s *stage) (sum int64) {
	for _, step := range s.steps {
		step()
	}
	products := s.products
	for i := range products {
		t := &products[i]
		sum += t.weight * int64(t.count(board.White)-t.count(board.Black))
	}
	for i := range s.tables {
		sum += m.tabulate(&s.tables[i], nil)
	}
	return sum
}

// tabulate returns a table's part of the sum, and adds to the counts unless they are nil.
// It takes the squares of both sides in step.
func (m *Machine) tabulate(t *table, counts [][2]int) (sum int64) {
	for white, black := t.each[board.White], t.each[board.Black]; white|black != 0; white, black = white&(white-1), black&(black-1) {
		m.it.set(white&-white, black&-black)
		for _, step := range t.body {
			step()
		}
		if white&t.when[board.White] != 0 {
			sum += t.add(board.White, counts)
		}
		if black&t.when[board.Black] != 0 {
			sum -= t.add(board.Black, counts)
		}
	}
	return sum
}

func (t *table) add(side board.Color, counts [][2]int) int64 {
	i, n := min(max(int(t.by[side])-t.first, 0), len(t.weights)-1), int64(t.count[side])
	if counts != nil {
		counts[t.cell+i][side] += int(n)
	}
	return t.weights[i] * n
}

// Counts returns White's and Black's count in each cell. They are valid until the next call.
func (m *Machine) Counts(p *board.Position) [][2]int {
	m.Sum(p)
	clear(m.counts)
	for _, s := range [...]*stage{&m.settled, &m.lively} {
		for i := range s.products {
			t := &s.products[i]
			m.counts[t.cell] = [2]int{t.count(board.White), t.count(board.Black)}
		}
		for i := range s.tables {
			m.tabulate(&s.tables[i], m.counts)
		}
	}
	return m.counts
}
