package machine

import (
	"math/bits"

	"github.com/farsight/farsight/board"
)

func colour(b bitboard) bitboard {
	return truth(b&board.DarkSquares != 0)&board.DarkSquares | truth(b&^board.DarkSquares != 0)&^board.DarkSquares
}

// distance returns the king's steps between the nearest squares of two sets, or 0 if one is empty.
func distance(a, b bitboard) (steps int) {
	if a == 0 || b == 0 {
		return 0
	}
	if a&(a-1)|b&(b-1) == 0 {
		return board.Distance(a.First(), b.First())
	}
	for ; a&b == 0; steps++ {
		a |= a.KingSteps()
	}
	return steps
}

// rank returns the lowest rank of a set as a side counts it, from 1, or 0 if it is empty.
func rank(side board.Color, b bitboard) int {
	if b == 0 {
		return 0
	}
	if side == board.Black {
		return bits.LeadingZeros64(uint64(b))/8 + 1
	}
	return b.First().Rank() + 1
}

// file returns the first file of a set, from 1, or 0 if it is empty.
func file(b bitboard) int {
	if b == 0 {
		return 0
	}
	return b.FileFill().First().File() + 1
}
