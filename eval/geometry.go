package eval

import (
	"math/bits"

	"github.com/farsight/farsight/board"
)

const (
	queenside                  = board.FileA * 0x0f
	middleFiles                = board.FileA * 0x3c
	centre      board.Bitboard = 0x0000001818000000
)

// Regions of the board, for White and for Black.
var (
	homePawnRanks = ranks(2, 3)
	thirdRank     = ranks(3, 3)
	seventhRank   = ranks(7, 7)
	lastRank      = ranks(8, 8)
	outpostRanks  = ranks(4, 6)
	advancedRanks = ranks(4, 7)
	enemyHalf     = ranks(5, 8)
	camp          = ranks(1, 5)
)

// ranksAhead holds, for White and for Black, all that lies beyond each rank from the first.
var ranksAhead = func() (all [2][8]board.Bitboard) {
	for rank := range 8 {
		all[board.White][rank], all[board.Black][rank] = (board.Rank1 << (8 * rank)).FrontSpan(board.White), (board.Rank1 << (8 * rank)).FrontSpan(board.Black)
	}
	return all
}()

func ranks(first, last int) [2]board.Bitboard {
	var white board.Bitboard
	for rank := first; rank <= last; rank++ {
		white |= board.Rank1 << (8 * (rank - 1))
	}
	return [2]board.Bitboard{white, board.Bitboard(bits.ReverseBytes64(uint64(white)))}
}

func fileOf(s board.Square) board.Bitboard { return board.FileA << s.File() }

// sameColour returns the squares of the same colour as s.
func sameColour(s board.Square) board.Bitboard {
	return board.DarkSquares ^ (board.DarkSquares>>(s&63)&1 - 1)
}

// backmost returns the square of a set, not empty, that is closest to c's side.
func backmost(c board.Color, b board.Bitboard) board.Square {
	if c == board.White {
		return b.First()
	}
	return board.Square(bits.Len64(uint64(b)) - 1)
}

// flag turns a condition into a count without a branch.
func flag(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// surroundings holds what depends only on the square of a king or queen.
type surroundings struct {
	ring            board.Bitboard // the 3 by 3 squares at a king, moved off the edge
	flank           board.Bitboard // the four files at a king
	diagonal, lines board.Bitboard // what a bishop and a rook see on an empty board
}

var around = func() (all [64]surroundings) {
	for s := range board.Square(64) {
		middle := board.NewSquare(min(max(s.File(), 1), 6), min(max(s.Rank(), 1), 6))
		all[s] = surroundings{
			ring:     board.KingAttacks(middle) | middle.Bitboard(),
			flank:    queenside << [8]int{0, 0, 0, 2, 2, 4, 4, 4}[s.File()],
			diagonal: board.BishopAttacks(s, 0),
			lines:    board.RookAttacks(s, 0),
		}
	}
	return all
}()
