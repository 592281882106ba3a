package eval

import (
	"math/bits"

	"github.com/farsight/farsight/board"
)

const (
	fileA       board.Bitboard = 0x0101010101010101
	fileH                      = fileA << 7
	rank1       board.Bitboard = 0xff
	queenside                  = fileA * 0x0f
	middleFiles                = fileA * 0x3c
	centre      board.Bitboard = 0x0000001818000000
	darkSquares board.Bitboard = 0xaa55aa55aa55aa55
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
		all[board.White][rank], all[board.Black][rank] = ahead(board.White, rank1<<(8*rank)), ahead(board.Black, rank1<<(8*rank))
	}
	return all
}()

func ranks(first, last int) [2]board.Bitboard {
	var white board.Bitboard
	for rank := first; rank <= last; rank++ {
		white |= rank1 << (8 * (rank - 1))
	}
	return [2]board.Bitboard{white, board.Bitboard(bits.ReverseBytes64(uint64(white)))}
}

// forward moves every square one rank up for c. Squares on the last rank come
// round to the first, where no pawn ever stands.
func forward(c board.Color, b board.Bitboard) board.Bitboard {
	return board.Bitboard(bits.RotateLeft64(uint64(b), 8-16*int(c)))
}

// beside returns the squares to the left and right of those given.
func beside(b board.Bitboard) board.Bitboard { return b&^fileA>>1 | b&^fileH<<1 }

// ahead returns all squares in front of those given, as c sees it.
func ahead(c board.Color, b board.Bitboard) board.Bitboard {
	if c == board.White {
		b |= b << 8
		b |= b << 16
		return (b | b<<32) << 8
	}
	b |= b >> 8
	b |= b >> 16
	return (b | b>>32) >> 8
}

func fileOf(s board.Square) board.Bitboard { return fileA << s.File() }

// sameColour returns the squares of the same colour as s.
func sameColour(s board.Square) board.Bitboard {
	return darkSquares ^ (darkSquares>>(s&63)&1 - 1)
}

// backmost returns the square of a set, not empty, that is closest to c's side.
func backmost(c board.Color, b board.Bitboard) board.Square {
	if c == board.White {
		return b.First()
	}
	return board.Square(bits.Len64(uint64(b)) - 1)
}

func several(b board.Bitboard) bool { return b&(b-1) != 0 }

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
