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
//
// They are numbers, so that each term is a constant. The lower half is the slot at which
// its indexes are all 0, and the upper has the steps of the other axes than the last.
type (
	list uint64
	grid uint64
	cube uint64
)

const stepBits = 16

func (l list) at(i int) slot        { return slot(l) + slot(i) }
func (l list) of(k board.Kind) slot { return l.at(int(k)) }
func (g grid) at(i int) list        { return list(slot(g) + slot(g>>32)*slot(i)) }
func (g grid) of(k board.Kind) list { return g.at(int(k)) }
func (c cube) at(i int) grid {
	return grid(slot(c)+slot(c>>(32+stepBits))*slot(i)) | grid(uint16(c>>32))<<32
}
func (c cube) of(k board.Kind) grid { return c.at(int(k)) }

type labels []string

func choice(name string, all labels) axis { return axis{Axis: Axis{name, all}} }

// The indexes of the choices in the term table.
const (
	ownSide, enemySide                             = 0, 1
	freePawn, blockedPawn                          = 0, 1
	doubledPawn, lonePawn                          = 0, 1
	pathAttacked, pathDefended, pathHeld, pathRook = 0, 1, 2, 3
	huntedPawn, huntedBishop, huntedRook           = 0, 1, 2
	pawnMoves, pieceMoves                          = 0, 1
	shortSide, longSide                            = 0, 1
	minorForce, rookForce                          = 0, 1
	byAttacker, byDefender                         = 0, 1
	wayBlocked, wayAttacked, wayOneStep, wayFree   = 0, 1, 2, 3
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

func byPiece() axis           { return kinds("piece", board.Knight, board.Queen) }
func byMinor() axis           { return kinds("piece", board.Knight, board.Bishop) }
func byKind(name string) axis { return kinds(name, board.Pawn, board.Queen) }

// byStrongestEnemy is indexed by the kind of the enemy's strongest piece, or by board.Pawn if it has none.
func byStrongestEnemy() axis {
	a := byKind("enemy")
	a.Labels[0] = "none"
	return a
}

// Squares and ranks are counted from the owner's side of the board.

// bySquare is indexed with list.on.
func bySquare() axis {
	return span("square", 0, 63, func(s int) string { return board.Square(s).String() })
}

func (l list) on(c board.Color, s board.Square) slot { return l.at(int(s.Relative(c))) }

// byRank, like every axis of ranks, is indexed by rankOf.
func byRank() axis { return numbers("rank", 2, 7) }

func rankOf(c board.Color, s board.Square) int { return s.Relative(c).Rank() + 1 }

// A piece's place is told apart up to this far from a king.
const farthestRanks, farthestFiles = 5, 5

func byRanksAhead() axis { return numbers("ranks", -farthestRanks, farthestRanks) }
func byFilesApart() axis { return numbers("files", 0, farthestFiles) }

// noPawn stands for no pawn along byShelterRank, since none is ever on the first rank.
const noPawn = 1

func byShelterRank() axis {
	return axis{Axis{"rank", labels{"none", "2", "3", "4", "5", "6", "7"}}, noPawn}
}

// byFile is indexed by fromEdge.
func byFile() axis { return choice("file", labels{"a/h", "b/g", "c/f", "d/e"}) }

func fromEdge(file int) int { return min(file, 7-file) }

// byTurn is indexed by pass.turnOf. Training positions never show the mover a
// winning capture, so the two sides' threats mean different things.
func byTurn() axis { return choice("turn", labels{"to move", "waiting"}) }

// onlyToMove is byTurn for a term that is too slow to count for the side that waits.
func onlyToMove() axis { return choice("turn", labels{"to move"}) }

func byOwner(name string) axis { return choice(name, labels{ownSide: "own", enemySide: "enemy"}) }

func byMover() axis { return choice("mover", labels{pawnMoves: "pawn", pieceMoves: "piece"}) }
