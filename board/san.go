package board

import (
	"strconv"
	"strings"
)

// SAN returns the legal move m in standard algebraic notation, such as "Nbd2",
// "exd8=Q+" or "O-O".
func (p *Position) SAN(m Move) string {
	text := p.appendSANBody(make([]byte, 0, 8), m)
	if next := p.Play(m); next.InCheck() {
		if next.hasMoves() {
			return string(append(text, '+'))
		}
		return string(append(text, '#'))
	}
	return string(text)
}

func (p *Position) appendSANBody(text []byte, m Move) []byte {
	from, to := m.From(), m.To()
	if m.IsCastling() {
		if to < from {
			return append(text, "O-O-O"...)
		}
		return append(text, "O-O"...)
	}
	captures := p.Captured(m) != NoKind
	if k := p.At(from).Kind(); k != Pawn {
		text = p.appendDisambiguation(append(text, pieceLetters[k]), m)
	} else if captures {
		text = append(text, 'a'+byte(from.File()))
	}
	if captures {
		text = append(text, 'x')
	}
	text = append(text, 'a'+byte(to.File()), '1'+byte(to.Rank()))
	if k := m.Promotion(); k != NoKind {
		text = append(text, '=', pieceLetters[k])
	}
	return text
}

// appendDisambiguation adds as much of the origin as tells the piece from its twins.
func (p *Position) appendDisambiguation(text []byte, m Move) []byte {
	from, piece := m.From(), p.At(m.From())
	var rivals Bitboard
	for b := Attacks(piece, m.To(), p.Occupied()) & p.Pieces(p.turn, piece.Kind()) &^ from.Bitboard(); b != 0; b &= b - 1 {
		if p.IsLegal(newMove(b.First(), m.To())) {
			rivals |= b & -b
		}
	}
	switch {
	case rivals == 0:
		return text
	case rivals&(FileA<<from.File()) == 0:
		return append(text, 'a'+byte(from.File()))
	case rivals&(Rank1<<(8*from.Rank())) == 0:
		return append(text, '1'+byte(from.Rank()))
	}
	return append(text, from.String()...)
}

// LineSAN writes a sequence of legal moves with move numbers, such as
// "12... Nf6 13. e5 Nd5".
func (p *Position) LineSAN(moves []Move) string {
	var words []string
	at := *p
	for i, m := range moves {
		if at.turn == White {
			words = append(words, strconv.Itoa(at.MoveNumber())+".")
		} else if i == 0 {
			words = append(words, strconv.Itoa(at.MoveNumber())+"...")
		}
		words = append(words, at.SAN(m))
		at.apply(m)
	}
	return strings.Join(words, " ")
}
