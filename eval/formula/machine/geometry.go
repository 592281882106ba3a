package machine

import (
	"math/bits"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval/formula"
)

const fileH = formula.FileA << 7

func west(b bitboard) bitboard   { return b &^ formula.FileA >> 1 }
func east(b bitboard) bitboard   { return b &^ fileH << 1 }
func beside(b bitboard) bitboard { return west(b) | east(b) }

func above(b bitboard) bitboard {
	b |= b << 8
	b |= b << 16
	return (b | b<<32) << 8
}

func below(b bitboard) bitboard {
	b |= b >> 8
	b |= b >> 16
	return (b | b>>32) >> 8
}

func files(b bitboard) bitboard {
	b |= b >> 32
	b |= b >> 16
	return (b | b>>8) & formula.Rank1 * formula.FileA
}

func ranks(b bitboard) bitboard {
	b |= b >> 4
	b |= b >> 2
	return (b | b>>1) & formula.FileA * formula.Rank1
}

func around(b bitboard) bitboard {
	sides := beside(b)
	return sides | (sides|b)<<8 | (sides|b)>>8
}

func leaps(b bitboard) bitboard {
	one, two := beside(b), west(west(b))|east(east(b))
	return one<<16 | one>>16 | two<<8 | two>>8
}

func colour(b bitboard) bitboard {
	return truth(b&formula.DarkSquares != 0)&formula.DarkSquares | truth(b&^formula.DarkSquares != 0)&^formula.DarkSquares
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
		a |= around(a)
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
	return files(b).First().File() + 1
}
