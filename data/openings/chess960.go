package openings

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/farsight/farsight/board"
)

const (
	arrayCount = 960
	// arrayPlies is how many random plies follow an array, so that games from the
	// same one differ. Every other opening has one more, so that each colour gets
	// the first free move.
	arrayPlies = 4
	// endless is the length of a book that does not run out.
	endless = 1<<30 - 1
)

// Chess960 returns a book whose openings are an array of Chess960, the same for
// both sides, and four or five random plies that leave nothing to take. No array
// comes twice until all have been used. The book does not run out.
func Chess960() *Book { return &Book{arrays: arrayCount} }

// DoubleChess960 is [Chess960] with an array of its own for each side.
func DoubleChess960() *Book { return &Book{arrays: arrayCount * arrayCount} }

// fromArrays returns an opening from the pair of arrays with a number. In the
// first 960 pairs, the two are the same.
func fromArrays(pair int, rng *rand.Rand, plies int) Opening {
	white, black := array(pair%arrayCount), array((pair+pair/arrayCount)%arrayCount)
	fen := strings.ToLower(black) + "/pppppppp/8/8/8/8/PPPPPPPP/" + white + " w KQkq - 0 1"
	start, _ := board.ParseFEN(fen) // a test reads every array
	for {
		if o := (Opening{Start: start}).Extended(rng, plies); isCalm(o.Game().Position()) {
			return o
		}
	}
}

// array returns the first rank with a number in Reinhard Scharnagl's scheme, in
// which the usual one is 518. The number's digits place the light and the dark
// bishop, the queen and the knights; the king stands between the rooks.
func array(number int) string {
	rank := []byte("........")
	digit := func(base int) (d int) {
		d, number = number%base, number/base
		return d
	}
	place := func(piece byte, skip int) {
		for file := range rank {
			if rank[file] == '.' {
				skip--
				if skip < 0 {
					rank[file] = piece
					return
				}
			}
		}
	}
	rank[2*digit(4)+1] = 'B'
	rank[2*digit(4)] = 'B'
	place('Q', digit(6))
	// The first knight has four later squares for the second, then three, and so on.
	first := 0
	for ; number >= 4-first; first++ {
		number -= 4 - first
	}
	place('N', first)
	place('N', first+number)
	for _, piece := range []byte("RKR") {
		place(piece, 0)
	}
	return string(rank)
}

// isCalm reports whether nothing has been taken, and neither side is in check or
// could win material by a capture. That costs far less than a search, so one
// machine can hand openings to many.
func isCalm(p *board.Position) bool {
	const allMen = 32
	if p.Occupied().Count() < allMen || p.InCheck() {
		return false
	}
	return !canWinMaterial(p) && !canWinMaterial(new(p.Play(board.NoMove)))
}

func canWinMaterial(p *board.Position) bool {
	return slices.ContainsFunc(p.AppendTactical(nil), func(m board.Move) bool { return p.SEE(m, 1) })
}
