package board

import (
	"fmt"
)

// Square numbers the board by ranks: a1 is 0, b1 is 1 and h8 is 63.
type Square uint8

// The squares that castling uses.
const a1, c1, d1, e1, f1, g1, h1 Square = 0, 2, 3, 4, 5, 6, 7

// NewSquare returns the square on a file and a rank, both counted from 0.
func NewSquare(file, rank int) Square { return Square(rank<<3 | file) }

// ParseSquare reads a name such as "e4".
func ParseSquare(name string) (Square, error) {
	if len(name) != 2 || !isFile(name[0]) || !isRank(name[1]) {
		return 0, fmt.Errorf("%q is not a square from a1 to h8", name)
	}
	return NewSquare(int(name[0]-'a'), int(name[1]-'1')), nil
}

func isFile(c byte) bool { return 'a' <= c && c <= 'h' }
func isRank(c byte) bool { return '1' <= c && c <= '8' }

// File returns 0 for the a-file up to 7 for the h-file.
func (s Square) File() int { return int(s & 7) }

// Rank returns 0 for the first rank up to 7 for the eighth.
func (s Square) Rank() int { return int(s >> 3 & 7) }

// Relative returns the square as c sees it: unchanged for White, and mirrored
// top to bottom for Black.
func (s Square) Relative(c Color) Square { return s ^ Square(c)*56 }

// Bitboard returns the set that holds only s.
func (s Square) Bitboard() Bitboard { return 1 << (s & 63) }

// String returns the square's name, such as "e4".
func (s Square) String() string { return string([]byte{'a' + byte(s.File()), '1' + byte(s.Rank())}) }

// Distance returns the number of king steps from a to b.
func Distance(a, b Square) int { return int(distance[a&63][b&63]) }
