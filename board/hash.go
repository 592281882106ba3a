package board

import "math/rand/v2"

// Zobrist keys: a position's hash is the exclusive or of the keys of what it
// holds. They come from a fixed seed, so hashes are the same in every process.
var (
	pieceKeys     [16][64]uint64
	castlingKeys  [16]uint64
	enPassantKeys [8]uint64
	blackToMove   uint64
	// castlingRookKeys tell which rook has a right. They are 0 in the corners.
	castlingRookKeys [64]uint64
)

func init() {
	random := rand.NewPCG(0x6661727369676874, 1)
	fill := func(keys []uint64) {
		for i := range keys {
			keys[i] = random.Uint64()
		}
	}
	for piece := range pieceKeys {
		fill(pieceKeys[piece][:])
	}
	clear(pieceKeys[NoPiece][:])
	fill(castlingKeys[1:])
	fill(enPassantKeys[:])
	blackToMove = random.Uint64()
	fill(castlingRookKeys[:])
	for r := range castlingRight(rightCount) {
		castlingRookKeys[r.corner()] = 0
	}
}

// Hash identifies the position as the repetition rule does: pieces, side to
// move, castling rights and a possible en passant capture.
func (p *Position) Hash() uint64 { return p.hash }

// LikelyHashAfter returns the hash after m without playing it, so that a table
// can be prefetched. It is wrong if the move changes castling or en passant
// rights, or promotes.
func (p *Position) LikelyHashAfter(m Move) uint64 {
	mover := &pieceKeys[p.At(m.From())&15]
	return p.hash ^ blackToMove ^ mover[m.From()] ^ mover[m.To()] ^ pieceKeys[p.At(m.To())&15][m.To()]
}

// PawnHash identifies the placement of the pawns.
func (p *Position) PawnHash() uint64 { return p.pawnHash }

// NonPawnHash identifies the placement of c's king and other pieces, without pawns.
func (p *Position) NonPawnHash(c Color) uint64 { return p.nonPawnHash[c&1] }

// toggleKey adds a piece to the hashes, or takes it out again.
func (p *Position) toggleKey(piece Piece, key uint64) {
	p.hash ^= key
	if piece.Kind() == Pawn {
		p.pawnHash ^= key
	} else {
		p.nonPawnHash[piece.Color()] ^= key
	}
}
