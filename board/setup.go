package board

import "fmt"

// Setup describes a position in the terms of binary formats, which need no text.
type Setup struct {
	Occupied Bitboard
	// Pieces are those on the occupied squares, from a1 upward.
	Pieces [32]Piece
	Turn   Color
	// CastlingRooks are the squares of the rooks that may still castle.
	CastlingRooks Bitboard
	// EnPassant is the square that a pawn has just skipped, or 0.
	EnPassant                 Square
	HalfMoveClock, MoveNumber uint16
}

// Into makes p the position, and refuses an impossible one as [ParseFEN] does.
func (s *Setup) Into(p *Position) error {
	if count := s.Occupied.Count(); count > len(s.Pieces) {
		return fmt.Errorf("the board has %d pieces", count)
	}
	*p = Position{turn: s.Turn & 1, halfMoveClock: s.HalfMoveClock, moveNumber: max(s.MoveNumber, 1)}
	var sums pieceSums
	for i, b := 0, s.Occupied; b != 0; i, b = i+1, b&(b-1) {
		piece := s.Pieces[i]
		if piece.Kind() < Pawn || piece.Kind() > King || piece > NewPiece(Black, King) {
			return fmt.Errorf("%v holds no known piece", b.First())
		}
		p.squares[b.First()&63] = piece
		sums.add(piece, b.First())
	}
	sums.fill(p)
	if err := p.checkPieceCounts(); err != nil {
		return err
	}
	if stray := s.CastlingRooks &^ (Rank1 | Rank8); stray != 0 {
		return fmt.Errorf("a rook on %v cannot castle", stray.First())
	}
	for b := s.CastlingRooks; b != 0; b &= b - 1 {
		if err := p.grantCastling(b.First()); err != nil {
			return fmt.Errorf("the castling rights are impossible: %w", err)
		}
	}
	p.finishSetUp()
	if err := p.checkKings(); err != nil || s.EnPassant == 0 {
		return err
	}
	return p.readEnPassant((s.EnPassant & 63).String())
}
