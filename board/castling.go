package board

import (
	"fmt"
	"math/bits"
	"strings"
)

// Castling follows the rules of Chess960, of which the usual rules are a case:
// wherever the king and the rook begin, they end on the g- and f-files, or on
// the c- and d-files. So a position needs no mark of its variant, only the file
// of each rook that may castle.

// A castlingRight is one of the four ways to castle, in the order of FEN's "KQkq".
type castlingRight uint8

const (
	shortCastling castlingRight = iota
	longCastling
	rightCount = 4
)

// of returns c's right on the same side as r.
func (r castlingRight) of(c Color) castlingRight { return r&1 | castlingRight(c&1)<<1 }

func (r castlingRight) color() Color { return Color(r >> 1 & 1) }

// corner returns where the rook begins in standard chess.
func (r castlingRight) corner() Square { return [...]Square{h1, a1}[r&1].Relative(r.color()) }

// castlingRights has four bits for each right: 0, or held plus the file of the rook.
type castlingRights uint16

const held = 8

func (all castlingRights) has(r castlingRight) bool { return all>>(4*r&15)&held != 0 }

func (all castlingRights) rook(r castlingRight) Square {
	return Square(all >> (4 * r & 15) & 7).Relative(r.color())
}

func (all castlingRights) with(r castlingRight, rook Square) castlingRights {
	return all | castlingRights(held|rook.File())<<(4*r&15)
}

func (all castlingRights) without(r castlingRight) castlingRights { return all &^ (15 << (4 * r & 15)) }

// flipped gives each side the rights of the other.
func (all castlingRights) flipped() castlingRights {
	return castlingRights(bits.ReverseBytes16(uint16(all)))
}

// key returns the rights' part of the hash.
func (all castlingRights) key() (key uint64) {
	set := 0
	for r := range castlingRight(rightCount) {
		if all.has(r) {
			set |= 1 << r
			key ^= castlingRookKeys[all.rook(r)&63]
		}
	}
	return key ^ castlingKeys[set&15]
}

// CanCastle reports which castling rights c still has.
func (p *Position) CanCastle(c Color) (short, long bool) {
	own := p.castling >> (8 * (c & 1))
	return own&held != 0, own&(held<<4) != 0
}

// CastlingRooks returns the squares of both sides' rooks that may still castle.
func (p *Position) CastlingRooks() (rooks Bitboard) {
	for r := range castlingRight(rightCount) {
		if p.castling.has(r) {
			rooks |= p.castling.rook(r).Bitboard()
		}
	}
	return rooks
}

// IsChess960 reports whether the position has a castling right that standard
// chess does not know: its king is off the e-file, or its rook is in no corner.
// Any other position is the same in both games.
func (p *Position) IsChess960() bool { return p.castling != p.standardRights() }

// Standard returns the position without the castling rights that only Chess960 has.
func (p *Position) Standard() Position {
	standard := *p
	standard.setRights(p.standardRights())
	return standard
}

func (p *Position) standardRights() castlingRights {
	kept := p.castling
	for r := range castlingRight(rightCount) {
		if kept.has(r) && !isStandard(r, p.King(r.color()), kept.rook(r)) {
			kept = kept.without(r)
		}
	}
	return kept
}

func isStandard(r castlingRight, king, rook Square) bool {
	return king == e1.Relative(r.color()) && rook == r.corner()
}

func (p *Position) setRights(all castlingRights) {
	if all != p.castling {
		p.hash ^= p.castling.key() ^ all.key()
		p.castling = all
	}
}

// updateCastlingRights follows a move between the touched squares. It ends the rights of a
// king that has moved, and of a rook that has moved or been taken.
func (p *Position) updateCastlingRights(touched Bitboard) {
	kept := p.castling
	for r := range castlingRight(rightCount) {
		if kept.has(r) && touched&(kept.rook(r).Bitboard()|p.Pieces(r.color(), King)) != 0 {
			kept = kept.without(r)
		}
	}
	p.setRights(kept)
}

// CastlingSquares returns, for a move that castles, where the king ends, and
// where the rook begins and ends. In Chess960 either may stay where it is.
func (m Move) CastlingSquares() (kingTo, rookFrom, rookTo Square) {
	rank := m.From() &^ 7
	kingTo, rookFrom, rookTo = rank+g1, rank+h1, rank+f1
	if m.To() < m.From() {
		kingTo, rookFrom, rookTo = rank+c1, rank+a1, rank+d1
	}
	if m&ontoRookFlag != 0 {
		rookFrom = m.To()
	}
	return kingTo, rookFrom, rookTo
}

// castlingMove returns the mover's castling on a side, legal or not, or NoMove
// if the right is gone.
func (p *Position) castlingMove(side castlingRight) Move {
	r := side.of(p.turn)
	if !p.castling.has(r) {
		return NoMove
	}
	king, rook := p.King(p.turn), p.castling.rook(r)
	if isStandard(r, king, rook) {
		return newMove(king, [...]Square{g1, c1}[side&1].Relative(p.turn)) | castlingFlag
	}
	return newMove(king, rook) | castlingFlag | ontoRookFlag
}

func (p *Position) appendCastling(list []Move) []Move {
	if short, long := p.CanCastle(p.turn); !short && !long || p.checkers != 0 {
		return list
	}
	for side := shortCastling; side <= longCastling; side++ {
		if m := p.castlingMove(side); m != NoMove && p.isFreeToCastle(m) {
			list = append(list, m)
		}
	}
	return list
}

// isFreeToCastle reports whether no other piece is in the way of king or rook,
// and the king's way is safe. The rook is lifted for that, since it may stand
// between the king's last square and an enemy on the same rank.
func (p *Position) isFreeToCastle(m Move) bool {
	kingTo, rookFrom, rookTo := m.CastlingSquares()
	others := p.Occupied() &^ (m.From().Bitboard() | rookFrom.Bitboard())
	way := Between(m.From(), kingTo) | kingTo.Bitboard()
	if others&(way|Between(rookFrom, rookTo)|rookTo.Bitboard()) != 0 {
		return false
	}
	for ; way != 0; way &= way - 1 {
		if p.Attackers(way.First(), others)&p.ByColor(p.turn.Other()) != 0 {
			return false
		}
	}
	return true
}

// castle lifts both pieces before it puts either down, as they may change places.
func (p *Position) castle(m Move, us Color) {
	kingTo, rookFrom, rookTo := m.CastlingSquares()
	p.remove(m.From())
	p.remove(rookFrom)
	p.put(NewPiece(us, King), kingTo)
	p.put(NewPiece(us, Rook), rookTo)
	p.setRights(p.castling.without(shortCastling.of(us)).without(longCastling.of(us)))
}

const (
	sideLetters = "KQkq"
	fileLetters = "ABCDEFGHabcdefgh"
)

// readCastling reads the castling field of FEN, X-FEN or Shredder FEN. Board
// editors leave "KQkq" standing whatever has moved. Such a field gives itself
// away by a right that has no rook, and then only its standard rights count.
func (p *Position) readCastling(field string) error {
	if field == "-" {
		return nil
	}
	stale := false
	for _, letter := range field {
		var rook Square
		var found bool
		if r := strings.IndexRune(sideLetters, letter); r >= 0 {
			if rook, found = p.outerRook(castlingRight(r)); !found {
				stale = true
				continue
			}
		} else if i := strings.IndexRune(fileLetters, letter); i >= 0 {
			rook = Square(i % 8).Relative(Color(i / 8))
		} else {
			return fmt.Errorf("the castling rights are %.20q, want - or letters from KQkq, or the files of the rooks as in HAha", field)
		}
		if err := p.grantCastling(rook); err != nil {
			return fmt.Errorf("the castling rights are %.20q, but %w", field, err)
		}
	}
	if stale && !strings.ContainsAny(field, fileLetters) {
		p.castling = p.standardRights()
	}
	return nil
}

// kingHomes holds the squares on which a king can begin, with a rook on each side.
const kingHomes = (Rank1 | Rank8) &^ (FileA | FileH)

func (p *Position) kingIsHome(c Color) bool {
	return kingHomes.Has(p.King(c)) && p.King(c).Relative(c).Rank() == 0
}

// outerRook finds the rook that X-FEN means by K, Q, k or q.
func (p *Position) outerRook(r castlingRight) (rook Square, found bool) {
	c := r.color()
	rooks := p.Pieces(c, Rook) & (Between(p.King(c), r.corner()) | r.corner().Bitboard())
	switch {
	case rooks == 0 || !p.kingIsHome(c):
		return 0, false
	case r&1 == longCastling:
		return rooks.First(), true
	}
	return Square(bits.Len64(uint64(rooks)) - 1), true
}

// grantCastling gives the right to the rook on a square of a back rank.
func (p *Position) grantCastling(rook Square) error {
	c := Color(rook.Rank() / 7)
	r := shortCastling.of(c)
	if rook < p.King(c) {
		r = longCastling.of(c)
	}
	switch {
	case p.At(rook) != NewPiece(c, Rook):
		return fmt.Errorf("%v has no rook on %v", c, rook)
	case !p.kingIsHome(c):
		return fmt.Errorf("%v's king, on %v, has moved", c, p.King(c))
	case p.castling.has(r) && p.castling.rook(r) != rook:
		return fmt.Errorf("%v and %v are on the same side of the king", p.castling.rook(r), rook)
	}
	p.castling = p.castling.with(r, rook)
	return nil
}

// appendCastlingField names the rooks' files in Chess960, since a reader that
// does not know that game would take "KQkq" for something else in silence.
func (p *Position) appendCastlingField(text []byte) []byte {
	if p.castling == 0 {
		return append(text, '-')
	}
	byFile := p.IsChess960()
	for r := range castlingRight(rightCount) {
		switch {
		case !p.castling.has(r):
		case byFile:
			text = append(text, fileLetters[8*int(r.color())+p.castling.rook(r).File()])
		default:
			text = append(text, sideLetters[r])
		}
	}
	return text
}
