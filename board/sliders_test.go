package board_test

import (
	"math/rand/v2"
	"testing"

	"github.com/farsight/farsight/board"
)

// walk follows four rays square by square. Each is a quarter turn of the last.
func walk(from board.Square, files, ranks int, occupied board.Bitboard) (reached board.Bitboard) {
	for range 4 {
		for f, r := from.File()+files, from.Rank()+ranks; (f|r)&^7 == 0; f, r = f+files, r+ranks {
			reached |= board.NewSquare(f, r).Bitboard()
			if occupied.Has(board.NewSquare(f, r)) {
				break
			}
		}
		files, ranks = -ranks, files
	}
	return reached
}

func TestSlidersReachWhatAWalkDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		occupied := board.Bitboard(random.Uint64() & random.Uint64())
		for s := range board.Square(64) {
			if board.BishopAttacks(s, occupied) != walk(s, 1, 1, occupied) || board.RookAttacks(s, occupied) != walk(s, 1, 0, occupied) {
				t.Fatalf("from %v with %#x occupied", s, occupied)
			}
		}
	}
}
