package eval

import (
	"strconv"

	"github.com/farsight/farsight/board"
)

// An axis is indexed by what its labels name: a rank by its number, a piece by
// its kind. First is the value that the first label stands for.
type axis struct {
	Axis
	first int
}

// A term with one axis is a list, with two a grid, and with three a cube. Each
// index takes one axis away, in the order of the declaration, down to a slot:
//
//	hanging.at(turn).of(victim)
type (
	list struct{ origin slot } // where the index 0 is, or would be
	grid struct{ origin, step slot }
	cube struct{ origin, step, gridStep slot }
)

func (l list) at(i int) slot        { return l.origin + slot(i) }
func (l list) of(k board.Kind) slot { return l.origin + slot(k) }
func (g grid) at(i int) list        { return list{g.origin + g.step*slot(i)} }
func (g grid) of(k board.Kind) list { return list{g.origin + g.step*slot(k)} }
func (c cube) at(i int) grid        { return grid{c.origin + c.gridStep*slot(i), c.step} }

type labels []string

func choice(name string, all labels) axis { return axis{Axis: Axis{name, all}} }

// The indexes of the choices in the term table.
const (
	ownMan, enemyMan                             = 0, 1
	freePawn, blockedPawn                        = 0, 1
	pawnMoves, pieceMoves                        = 0, 1
	shortSide, longSide                          = 0, 1
	minorForce, rookForce                        = 0, 1
	byAttacker, byDefender                       = 0, 1
	wayBlocked, wayAttacked, wayOneStep, wayFree = 0, 1, 2, 3
)

func span(name string, first, last int, label func(int) string) axis {
	a := axis{Axis{Name: name}, first}
	for n := first; n <= last; n++ {
		a.Labels = append(a.Labels, label(n))
	}
	return a
}

func numbers(name string, first, last int) axis { return span(name, first, last, strconv.Itoa) }

func kinds(name string, first, last board.Kind) axis {
	return span(name, int(first), int(last), func(k int) string { return board.Kind(k).String() })
}

func byPiece() axis          { return kinds("piece", board.Knight, board.Queen) }
func byMinor() axis          { return kinds("piece", board.Knight, board.Bishop) }
func byMan(name string) axis { return kinds(name, board.Pawn, board.Queen) }

// Squares and ranks are counted from the owner's side of the board.

// bySquare is indexed with list.on.
func bySquare() axis {
	return span("square", 0, 63, func(s int) string { return board.Square(s).String() })
}

func (l list) on(c board.Color, s board.Square) slot { return l.origin + slot(s.Relative(c)) }

// byRank, like every axis of ranks, is indexed by rankOf.
func byRank() axis { return numbers("rank", 2, 7) }

func rankOf(c board.Color, s board.Square) int { return s.Relative(c).Rank() + 1 }

// noCover stands for no pawn along byCover, since none is ever on the first rank.
const noCover = 1

func byCover() axis { return axis{Axis{"rank", labels{"none", "2", "3", "4", "5", "6", "7"}}, noCover} }

// byFile is indexed by fromEdge.
func byFile() axis { return choice("file", labels{"a/h", "b/g", "c/f", "d/e"}) }

func fromEdge(file int) int { return min(file, 7-file) }

// byTurn is indexed by pass.turnOf. Training positions never show the mover a
// winning capture, so the two sides' threats mean different things.
func byTurn() axis { return choice("turn", labels{"to move", "waiting"}) }

func byOwner(name string) axis { return choice(name, labels{ownMan: "own", enemyMan: "enemy"}) }

func byMover() axis { return choice("mover", labels{pawnMoves: "pawn", pieceMoves: "piece"}) }
