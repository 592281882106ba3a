package lab

import (
	"fmt"

	"github.com/farsight/farsight/board"
)

// ReachProblem is a piece's journey. It may end by taking an enemy piece other than the
// king, but takes none on the way. Checks and pins are ignored, and a pawn stays a pawn.
type ReachProblem struct {
	Position board.Position
	From, To board.Square
	// Safe keeps the piece off every square that the enemy attacks, the last included.
	Safe bool
}

// Route is the outcome of one search.
type Route struct {
	// Path runs from the first square to the last, and is nil if there is no way.
	Path []board.Square
	// Expanded holds the squares whose moves were generated, in order.
	Expanded []board.Square
}

// Check reports whether there is a piece to move.
func (p *ReachProblem) Check() error {
	if p.piece() == board.NoPiece {
		return fmt.Errorf("no piece stands on %v", p.From)
	}
	return nil
}

func (p *ReachProblem) piece() board.Piece { return p.Position.At(p.From) }

// moves returns the squares that the piece could go to from s.
func (p *ReachProblem) moves(s board.Square) board.Bitboard {
	piece := p.piece()
	enemies := p.Position.ByColor(piece.Color().Other())
	// The piece has left home, so it no longer blocks itself or the enemy.
	others := p.Position.Occupied() &^ p.From.Bitboard()
	prey := enemies &^ p.Position.ByKind(board.King) & p.To.Bitboard()

	attacks := board.Attacks(piece, s, others)
	moves := attacks &^ others
	if piece.Kind() == board.Pawn {
		moves = pushes(piece.Color(), s, others)
	}
	moves |= attacks & prey
	for rest := moves; p.Safe && rest != 0; rest &= rest - 1 {
		if p.Position.Attackers(rest.First(), others)&enemies != 0 {
			moves &^= rest.First().Bitboard()
		}
	}
	return moves
}

// pushes returns the squares to which c's pawn on s can advance.
func pushes(c board.Color, s board.Square, occupied board.Bitboard) (squares board.Bitboard) {
	const homeRank, lastRank = 1, 7
	rank, steps := s.Relative(c).Rank(), 1
	if rank == homeRank {
		steps = 2
	}
	for r := rank + 1; r <= min(rank+steps, lastRank); r++ {
		next := board.NewSquare(s.File(), r).Relative(c)
		if occupied.Has(next) {
			break
		}
		squares |= next.Bitboard()
	}
	return squares
}

// pathTo follows the record of where each square was reached from.
func (p *ReachProblem) pathTo(s board.Square, cameFrom *[64]board.Square) []board.Square {
	if s == p.From {
		return []board.Square{s}
	}
	return append(p.pathTo(cameFrom[s], cameFrom), s)
}
