package board

import "math"

// Play returns the position after m, which must be legal. NoMove passes the
// turn, as the null move of a search does; the mover must not be in check.
func (p *Position) Play(m Move) Position {
	var next Position
	p.PlayInto(m, &next)
	return next
}

// PlayInto is Play without the copy of the result. Next may be p itself.
func (p *Position) PlayInto(m Move, next *Position) {
	*next = *p
	next.apply(m)
}

func (p *Position) apply(m Move) {
	us, from, to := p.Turn(), m.From(), m.To()
	if p.enPassant != 0 {
		p.hash ^= enPassantKeys[p.enPassant.File()]
		p.enPassant = 0
	}
	if p.halfMoveClock < math.MaxUint16 {
		p.halfMoveClock++
	}
	if p.moveNumber < math.MaxUint16 {
		p.moveNumber += uint16(us)
	}
	p.turn = us.Other()
	p.hash ^= blackToMove
	if m == NoMove {
		p.findCheckersAndPins()
		return
	}
	if m.IsCastling() {
		p.castle(m, us)
		p.findCheckersAndPins()
		return
	}

	piece := p.At(from)
	if victim := p.At(to); victim != NoPiece {
		p.toggle(victim, to)
		p.halfMoveClock = 0
	}
	both := from.Bitboard() | to.Bitboard()
	p.kinds[piece.Kind()] ^= both
	p.colors[us] ^= both
	p.squares[from], p.squares[to] = NoPiece, piece
	p.toggleKey(piece, pieceKeys[piece&15][from]^pieceKeys[piece&15][to])
	if m&flagBits != 0 {
		p.applySpecial(m, us)
	}
	if p.castling != 0 && both&(Rank1|Rank8) != 0 {
		p.updateCastlingRights(both)
	}
	p.findCheckersAndPins()
	if piece.Kind() == Pawn {
		p.halfMoveClock = 0
		if from^to == 16 {
			p.setEnPassant((from + to) / 2)
		}
	}
}

// applySpecial completes en passant or a promotion once the pawn has moved.
func (p *Position) applySpecial(m Move, us Color) {
	if m.IsEnPassant() {
		p.remove(m.To() ^ 8)
		return
	}
	p.remove(m.To())
	p.put(NewPiece(us, m.Promotion()), m.To())
}

// toggle flips a piece in the bitboards and hashes, but not in squares.
func (p *Position) toggle(piece Piece, s Square) {
	p.kinds[piece.Kind()] ^= s.Bitboard()
	p.colors[piece.Color()] ^= s.Bitboard()
	p.toggleKey(piece, pieceKeys[piece&15][s&63])
}

func (p *Position) put(piece Piece, s Square) {
	p.toggle(piece, s)
	p.squares[s&63] = piece
}

func (p *Position) remove(s Square) {
	p.toggle(p.At(s), s)
	p.squares[s&63] = NoPiece
}

// findCheckersAndPins records the checks and pins against the side to move.
func (p *Position) findCheckersAndPins() {
	us := p.Turn()
	king := p.King(us)
	p.checkers, p.blockers = p.checkersAndBlockers(king, us.Other())
	p.checkers |= p.ByColor(us.Other()) & (KnightAttacks(king)&p.kinds[Knight] | PawnAttacks(us, king)&p.kinds[Pawn])
}

// finishSetUp derives the rest of a position whose pieces were just put down.
func (p *Position) finishSetUp() {
	p.hash ^= p.castling.key()
	if p.turn == Black {
		p.hash ^= blackToMove
	}
	p.findCheckersAndPins()
}

// setEnPassant records the square that a pawn skipped, but only if a capture
// there is legal: otherwise the position counts as the same for repetition.
func (p *Position) setEnPassant(skipped Square) {
	us := p.Turn()
	for b := PawnAttacks(us.Other(), skipped) & p.Pieces(us, Pawn); b != 0; b &= b - 1 {
		if p.enPassantIsSafe(b.First(), skipped) {
			p.enPassant = skipped
			p.hash ^= enPassantKeys[skipped.File()]
			return
		}
	}
}

// enPassantIsSafe reports whether the capture leaves the mover's king out of
// check. Two pawns leave a rank at once, so the ordinary pin test fails here.
func (p *Position) enPassantIsSafe(from, to Square) bool {
	victim := (to ^ 8).Bitboard()
	occupied := p.Occupied()&^(from.Bitboard()|victim) | to.Bitboard()
	return p.Attackers(p.King(p.turn), occupied)&p.ByColor(p.turn.Other())&^victim == 0
}
