package board

import "math/bits"

// Bitboard is a set of squares, with bit n for Square n.
type Bitboard uint64

const (
	FileA       Bitboard = 0x0101010101010101
	FileH                = FileA << 7
	Rank1       Bitboard = 0xff
	Rank8                = Rank1 << 56
	DarkSquares Bitboard = 0xaa55aa55aa55aa55
)

// Has reports whether s is in the set.
func (b Bitboard) Has(s Square) bool { return b>>(s&63)&1 != 0 }

// Count returns the size of the set.
func (b Bitboard) Count() int { return bits.OnesCount64(uint64(b)) }

// First returns the lowest square of a set that is not empty. To visit all:
//
//	for ; b != 0; b &= b - 1 { use(b.First()) }
func (b Bitboard) First() Square { return Square(bits.TrailingZeros64(uint64(b))) }

// MoreThanOne reports whether the set holds two squares or more.
func (b Bitboard) MoreThanOne() bool { return b&(b-1) != 0 }

// Forward moves every square one rank toward c's opponent. No square may be
// on c's last rank.
func (b Bitboard) Forward(c Color) Bitboard {
	return Bitboard(bits.RotateLeft64(uint64(b), 8-16*int(c)))
}

// West moves every square one file toward the a-file. Squares that leave the board are dropped.
func (b Bitboard) West() Bitboard { return b &^ FileA >> 1 }

// East moves every square one file toward the h-file.
func (b Bitboard) East() Bitboard { return b &^ FileH << 1 }

// Beside returns the squares to the left and right of those given.
func (b Bitboard) Beside() Bitboard { return b&^FileA>>1 | b&^FileH<<1 }

// FrontSpan returns all squares in front of those given, as c sees it.
func (b Bitboard) FrontSpan(c Color) Bitboard {
	if c == White {
		b |= b << 8
		b |= b << 16
		return (b | b<<32) << 8
	}
	b |= b >> 8
	b |= b >> 16
	return (b | b>>32) >> 8
}

// FileFill returns the whole files of the squares.
func (b Bitboard) FileFill() Bitboard {
	b |= b >> 32
	b |= b >> 16
	return (b | b>>8) & Rank1 * FileA
}

// RankFill returns the whole ranks of the squares.
func (b Bitboard) RankFill() Bitboard {
	b |= b >> 4
	b |= b >> 2
	return (b | b>>1) & FileA * Rank1
}

// KingSteps returns all that kings on the squares would attack.
func (b Bitboard) KingSteps() Bitboard {
	sides := b.Beside()
	return sides | (sides|b)<<8 | (sides|b)>>8
}

// KnightLeaps returns all that knights on the squares would attack.
func (b Bitboard) KnightLeaps() Bitboard {
	one, two := b.Beside(), b&^(FileA|FileA<<1)>>2|b&^(FileH|FileH>>1)<<2
	return one<<16 | one>>16 | two<<8 | two>>8
}
