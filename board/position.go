package board

import (
	"strings"
	"sync"
)

// Position is a legal arrangement of pieces with the side to move, castling
// and en passant rights, and the move counters. Get one from [Start] or
// [ParseFEN]; the zero value is an empty board on which nothing can be played.
type Position struct {
	kinds         [8]Bitboard
	colors        [2]Bitboard
	squares       [64]Piece
	hash          uint64
	pawnHash      uint64
	nonPawnHash   [2]uint64
	checkers      Bitboard // the pieces that attack the mover's king
	blockers      Bitboard // see Shields; for the mover's king
	moveNumber    uint16   // the move number, from 1
	halfMoveClock uint16   // plies since a capture or a pawn move
	castling      castlingRights
	turn          Color
	enPassant     Square // 0 unless the capture is legal
}

// StartFEN is the position in which games begin.
const StartFEN = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"

// Start returns the position in which games begin.
func Start() Position { return start() }

var start = sync.OnceValue(func() Position {
	p, _ := ParseFEN(StartFEN)
	return p
})

// Turn returns the side to move.
func (p *Position) Turn() Color { return p.turn & 1 }

// At returns the piece on s, or NoPiece.
func (p *Position) At(s Square) Piece { return p.squares[s&63] }

// Occupied returns the squares that hold a piece.
func (p *Position) Occupied() Bitboard { return p.colors[White] | p.colors[Black] }

// ByColor returns the squares of all c's pieces.
func (p *Position) ByColor(c Color) Bitboard { return p.colors[c&1] }

// ByKind returns the squares of both sides' pieces of kind k.
func (p *Position) ByKind(k Kind) Bitboard { return p.kinds[k&7] }

// Pieces returns the squares of c's pieces of kind k.
func (p *Position) Pieces(c Color, k Kind) Bitboard { return p.colors[c&1] & p.kinds[k&7] }

// King returns the square of c's king.
func (p *Position) King(c Color) Square { return (p.colors[c&1] & p.kinds[King]).First() }

// InCheck reports whether the side to move is in check.
func (p *Position) InCheck() bool { return p.checkers != 0 }

// HalfMoveClock returns the plies played since the last capture or pawn move.
func (p *Position) HalfMoveClock() int { return int(p.halfMoveClock) }

// MoveNumber returns the number of the move about to be played, from 1.
func (p *Position) MoveNumber() int { return int(p.moveNumber) }

// EnPassant returns the square on which the mover can capture en passant, if
// such a capture is legal.
func (p *Position) EnPassant() (Square, bool) { return p.enPassant, p.enPassant != 0 }

// Captured returns the kind of piece that m takes, or NoKind.
func (p *Position) Captured(m Move) Kind {
	if m.IsEnPassant() {
		return Pawn
	}
	if m&ontoRookFlag != 0 {
		return NoKind
	}
	return p.At(m.To()).Kind()
}

// IsQuiet reports whether m neither captures nor promotes.
func (p *Position) IsQuiet(m Move) bool {
	return p.At(m.To()) == NoPiece && m&(enPassantFlag|promotionFlag) == 0 || m&ontoRookFlag != 0
}

// Attackers returns the pieces of both sides that attack s when the given
// squares are occupied.
func (p *Position) Attackers(s Square, occupied Bitboard) Bitboard {
	return PawnAttacks(White, s)&p.Pieces(Black, Pawn) |
		PawnAttacks(Black, s)&p.Pieces(White, Pawn) |
		KnightAttacks(s)&p.kinds[Knight] |
		KingAttacks(s)&p.kinds[King] |
		BishopAttacks(s, occupied)&(p.kinds[Bishop]|p.kinds[Queen]) |
		RookAttacks(s, occupied)&(p.kinds[Rook]|p.kinds[Queen])
}

// KingBlockers returns the pieces that stand alone between c's king and an enemy
// slider. Those of c are pinned; those of the enemy can give discovered check.
func (p *Position) KingBlockers(c Color) Bitboard {
	if c == p.turn {
		return p.blockers
	}
	_, blockers := p.checkersAndBlockers(p.King(c), c.Other())
	return blockers
}

// checkersAndBlockers finds by's sliders that attack s, and the single pieces that keep
// others from doing so.
func (p *Position) checkersAndBlockers(s Square, by Color) (attackers, blockers Bitboard) {
	occupied := p.Occupied()
	snipers := p.ByColor(by) & (bishopPseudoAttacks[s&63]&(p.kinds[Bishop]|p.kinds[Queen]) |
		rookPseudoAttacks[s&63]&(p.kinds[Rook]|p.kinds[Queen]))
	for ; snipers != 0; snipers &= snipers - 1 {
		if between := Between(s, snipers.First()) & occupied; between == 0 {
			attackers |= snipers & -snipers
		} else if !between.MoreThanOne() {
			blockers |= between
		}
	}
	return attackers, blockers
}

// Flip returns the position with the colours swapped and the board mirrored
// top to bottom: the same game from the other side.
func (p *Position) Flip() Position {
	flipped := Position{
		moveNumber:    p.moveNumber,
		halfMoveClock: p.halfMoveClock,
		turn:          p.turn.Other(),
		castling:      p.castling.flipped(),
	}
	for b := p.Occupied(); b != 0; b &= b - 1 {
		piece := p.At(b.First())
		flipped.put(NewPiece(piece.Color().Other(), piece.Kind()), b.First().Relative(Black))
	}
	flipped.finishSetUp()
	if p.enPassant != 0 {
		flipped.setEnPassant(p.enPassant.Relative(Black))
	}
	return flipped
}

// Diagram draws the board as text, White at the bottom.
func (p *Position) Diagram() string {
	var text strings.Builder
	for rank := 7; rank >= 0; rank-- {
		text.WriteString(string(rune('1'+rank)) + " ")
		for file := range 8 {
			text.WriteString(" " + p.At(NewSquare(file, rank)).String())
		}
		text.WriteByte('\n')
	}
	return text.String() + "   a b c d e f g h\n"
}
