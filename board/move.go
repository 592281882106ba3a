package board

// Move is a move in 16 bits: the origin in bits 0-5, the destination in bits
// 6-11, and in bits 12-15 one of 0 (plain), 1 (castling), 2 (en passant), 4
// to 7 (promotion to knight, bishop, rook or queen) or 9 (castling that only
// Chess960 has). Castling is the king's move of two squares, but with 9 its
// destination is the rook's square, since the king may go one square or none.
// Databases store this layout, so it never changes.
type Move uint16

// NoMove is the absence of a move.
const NoMove Move = 0

const (
	castlingFlag  Move = 1 << 12
	enPassantFlag Move = 2 << 12
	promotionFlag Move = 4 << 12
	ontoRookFlag  Move = 8 << 12
	flagBits      Move = 15 << 12
)

func newMove(from, to Square) Move { return Move(from) | Move(to)<<6 }

func (m Move) promoting(k Kind) Move { return m | promotionFlag | Move(k-Knight)<<12 }

// From returns the square that the piece leaves.
func (m Move) From() Square { return Square(m & 63) }

// To returns the square that the piece reaches, or the rook's for castling that
// only Chess960 has: see [Move.CastlingSquares].
func (m Move) To() Square { return Square(m >> 6 & 63) }

// Promotion returns what the pawn becomes, or NoKind.
func (m Move) Promotion() Kind {
	if m&promotionFlag == 0 {
		return NoKind
	}
	return Knight + Kind(m>>12&3)
}

// IsCastling reports whether the move castles.
func (m Move) IsCastling() bool { return m&flagBits&^ontoRookFlag == castlingFlag }

// IsEnPassant reports whether the move captures en passant.
func (m Move) IsEnPassant() bool { return m&flagBits == enPassantFlag }

// String returns the move as UCI writes it: "e2e4", "e7e8q", or "0000" for
// NoMove. Castling is "e1g1" where standard chess has it, and else the king
// takes its rook, as in "b1a1".
func (m Move) String() string {
	if m == NoMove {
		return "0000"
	}
	text := m.From().String() + m.To().String()
	if k := m.Promotion(); k != NoKind {
		text += NewPiece(Black, k).String()
	}
	return text
}

// MarshalText writes the move as String does, so that JSON shows it as text.
func (m Move) MarshalText() ([]byte, error) { return []byte(m.String()), nil }
