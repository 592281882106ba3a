package board

import (
	"math"
	"strings"
)

// ReadFENPrefix makes p the position whose FEN begins a text, and returns that FEN's length.
// It is the quick way for the millions of lines that programs write: it reads only four or six
// fields with one space between them. For anything else, or an impossible position, it returns 0
// and leaves p unusable; [ParseFEN] reads more, and says what is wrong.
func (p *Position) ReadFENPrefix(text string) (length int) {
	*p = Position{moveNumber: 1}
	placement, rest, _ := strings.Cut(text, " ")
	if len(rest) < len("w - -") || rest[1] != ' ' || rest[0] != 'w' && rest[0] != 'b' {
		return 0
	}
	if rest[0] == 'b' {
		p.turn = Black
	}
	castling, rest, _ := strings.Cut(rest[2:], " ")
	if castling == "" || rest == "" || !p.placeQuickly(placement) || p.checkPieceCounts() != nil || p.readCastling(castling) != nil {
		return 0
	}
	p.finishSetUp()
	enPassant := rest[:1]
	if enPassant != "-" {
		enPassant = rest[:min(2, len(rest))]
	}
	if p.checkKings() != nil || p.readEnPassant(enPassant) != nil {
		return 0
	}
	rest = rest[len(enPassant):]
	if clock, after, ok := cutCounter(rest); ok {
		if number, after, ok := cutCounter(after); ok {
			p.halfMoveClock, p.moveNumber, rest = clock, max(number, 1), after
		}
	}
	return len(text) - len(rest)
}

// cutCounter reads a space and a whole number.
func cutCounter(text string) (value uint16, rest string, ok bool) {
	n, sum := 1, 0
	for ; n < len(text) && text[n]-'0' <= 9 && sum <= math.MaxUint16; n++ {
		sum = 10*sum + int(text[n]-'0')
	}
	if n == 1 || text[0] != ' ' || sum > math.MaxUint16 {
		return 0, text, false
	}
	return uint16(sum), text[n:], true
}

// A placementStep is what one letter of a FEN's board does to a cursor that counts 16 for each
// rank: 8 squares, and 8 for the slash. The letter is in place if cursor&mask is want.
type placementStep struct {
	piece               Piece
	advance, mask, want uint8
}

var placementSteps = func() (steps [256]placementStep) {
	for letter := range steps {
		switch piece := pieceOfLetter[letter]; {
		case piece != NoPiece:
			steps[letter] = placementStep{piece, 1, 8, 0}
		case isRank(byte(letter)):
			steps[letter] = placementStep{NoPiece, byte(letter) - '0', 8, 0}
		case letter == '/':
			steps[letter] = placementStep{NoPiece, 8, 15, 8}
		default:
			steps[letter] = placementStep{want: 1} // never in place
		}
	}
	return steps
}()

// placeQuickly reads a FEN's board without a branch, which would be guessed wrongly at every other letter.
func (p *Position) placeQuickly(placement string) bool {
	const end = 7*16 + 8
	var ranks [128]Piece
	var sums pieceSums
	var cursor, misplaced uint
	for i := range len(placement) {
		step := placementSteps[placement[i]]
		misplaced |= cursor&uint(step.mask) ^ uint(step.want)
		ranks[cursor&127] = step.piece
		sums.add(step.piece, Square((cursor+cursor&7)>>1).Relative(Black))
		cursor += uint(step.advance)
	}
	for rank := range 8 {
		*(*[8]Piece)(p.squares[8*rank:]) = [8]Piece(ranks[16*(7-rank):])
	}
	sums.fill(p)
	return misplaced == 0 && cursor == end
}

// pieceSums collects the squares and the hash keys of each piece. What is added for NoPiece is ignored.
type pieceSums struct {
	squares [16]Bitboard
	keys    [16]uint64
}

func (s *pieceSums) add(piece Piece, square Square) {
	s.squares[piece&15] |= 1 << (square & 63)
	s.keys[piece&15] ^= pieceKeys[piece&15][square&63]
}

// fill sets the bitboards and hashes of an empty position.
func (s *pieceSums) fill(p *Position) {
	for c := White; c <= Black; c++ {
		var own Bitboard
		var key uint64
		for k := Pawn; k <= King; k++ {
			piece := NewPiece(c, k) & 15
			p.kinds[k] |= s.squares[piece]
			own |= s.squares[piece]
			key ^= s.keys[piece]
		}
		pawnKey := s.keys[NewPiece(c, Pawn)&15]
		p.colors[c], p.nonPawnHash[c] = own, key^pawnKey
		p.pawnHash ^= pawnKey
		p.hash ^= key
	}
}
