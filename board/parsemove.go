package board

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

// ParseMove finds the legal move that a text names. It reads SAN, UCI and long
// algebraic, and the usual liberties: "0-0", "e8Q", "e8(Q)", "ed5", "Pe4",
// "N:e5", "exd6e.p.", figurines, and marks such as "+" and "!?". Castling may
// also be the king's move onto its rook, as in "e1h1". The error gives the cause
// alone, for the caller to put beside the text and its place.
func (p *Position) ParseMove(text string) (Move, error) {
	text = bareMove(text)
	if m, isCastling, err := p.parseCastling(text); isCastling {
		return m, err
	}
	want, ok := readPattern(text)
	if !ok {
		return NoMove, errors.New("not a move")
	}
	m, err := p.match(want)
	if err != nil && text[0] == 'b' && len(text) > 2 {
		// No b-pawn can do it, so this may be a bishop in lower case.
		if want, ok := readPattern("B" + text[1:]); ok {
			if m, bishopErr := p.match(want); bishopErr == nil {
				return m, nil
			}
		}
	}
	return m, err
}

var typography = strings.NewReplacer(
	"♔", "K", "♕", "Q", "♖", "R", "♗", "B", "♘", "N", "♙", "",
	"♚", "K", "♛", "Q", "♜", "R", "♝", "B", "♞", "N", "♟", "",
	"×", "x", "–", "-", "—", "-", "‑", "-", "−", "-", "†", "+", "‡", "#", "\ufe0e", "", "\ufe0f", "")

// bareMove turns typographic signs into ASCII and strips trailing marks.
func bareMove(text string) string {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			text = typography.Replace(text)
			break
		}
	}
	if n := len(text); n > 0 && isRank(text[n-1]) {
		return text
	}
	text = strings.TrimRight(text, "+#!? ")
	for _, mark := range [...]string{"e.p.", "e.p", "ep"} {
		text = strings.TrimSuffix(text, mark)
	}
	return strings.TrimRight(text, "+# ")
}

func (p *Position) parseCastling(text string) (m Move, isCastling bool, err error) {
	rings := 0
	for i := range len(text) {
		switch text[i] {
		case 'O', 'o', '0':
			rings++
		case '-':
		default:
			return NoMove, false, nil
		}
	}
	if rings != 2 && rings != 3 {
		return NoMove, false, nil
	}
	m = p.castlingMove([...]castlingRight{shortCastling, longCastling}[rings-2])
	if !p.IsLegal(m) {
		return NoMove, true, fmt.Errorf("%v cannot castle on that side", p.turn)
	}
	return m, true, nil
}

// A pattern is what a move's text says about it.
type pattern struct {
	kind      Kind     // NoKind if no letter was given
	origins   Bitboard // the squares that fit the file and rank given, if any
	to        Square
	promotion Kind
	captures  bool
}

func kindOfLetter(letter byte) Kind {
	if piece := strings.IndexByte(pieceLetters, letter); piece > 0 {
		return Piece(piece).Kind()
	}
	return NoKind
}

// readPattern takes a move's text apart from its end.
func readPattern(text string) (want pattern, ok bool) {
	text = strings.TrimSuffix(text, ")")
	if n := len(text); n > 2 && !isRank(text[n-1]) {
		if want.promotion = kindOfLetter(text[n-1]); want.promotion < Knight || want.promotion > Queen {
			return want, false
		}
		text = strings.TrimRight(text[:n-1], "=(/")
	}
	n := len(text)
	if n < 2 || !isFile(text[n-2]) || !isRank(text[n-1]) {
		return want, false
	}
	want.to, text = NewSquare(int(text[n-2]-'a'), int(text[n-1]-'1')), text[:n-2]
	if n = len(text); n > 0 && strings.IndexByte("xX:-", text[n-1]) >= 0 {
		want.captures, text = text[n-1] != '-', text[:n-1]
	}
	want.origins = ^Bitboard(0)
	if n = len(text); n > 0 && isRank(text[n-1]) {
		want.origins, text = Rank1<<(8*(text[n-1]-'1')), text[:n-1]
	}
	if n = len(text); n > 0 && isFile(text[n-1]) {
		want.origins, text = want.origins&(FileA<<(text[n-1]-'a')), text[:n-1]
	}
	if len(text) == 1 {
		want.kind = kindOfLetter(text[0])
		return want, want.kind != NoKind
	}
	return want, text == ""
}

// match returns the one legal move that fits a pattern.
func (p *Position) match(want pattern) (Move, error) {
	if want.kind == NoKind {
		want.kind = Pawn
		from := want.origins.First()
		if !want.origins.MoreThanOne() {
			if !p.ByColor(p.turn).Has(from) {
				return NoMove, fmt.Errorf("%v has no piece on %v", p.turn, from)
			}
			want.kind = p.At(from).Kind()
		}
	}
	if want.kind == Pawn && want.origins == ^Bitboard(0) && !want.captures {
		want.origins = FileA << want.to.File()
	}
	promotes := want.kind == Pawn && want.to.Relative(p.turn).Rank() == 7
	if promotes && want.promotion == NoKind {
		return NoMove, errors.New("the piece to promote to is missing")
	}
	if !promotes && want.promotion != NoKind {
		return NoMove, errors.New("only a pawn that reaches the last rank promotes")
	}

	found, count := NoMove, 0
	for b := p.Pieces(p.turn, want.kind) & want.origins; b != 0; b &= b - 1 {
		if m := p.withFlags(b.First(), want); p.IsLegal(m) {
			found = m
			count++
		}
	}
	switch count {
	case 0:
		return NoMove, fmt.Errorf("no %v of %v can legally go there", want.kind, p.turn)
	case 1:
		return found, nil
	case 2:
		return NoMove, fmt.Errorf("two %vs can go there", want.kind)
	}
	return NoMove, fmt.Errorf("%d %vs can go there", count, want.kind)
}

// withFlags builds the move that a pattern would be from one origin.
func (p *Position) withFlags(from Square, want pattern) Move {
	m := newMove(from, want.to)
	switch {
	case want.promotion != NoKind:
		return m.promoting(want.promotion)
	case want.kind == Pawn && want.to == p.enPassant:
		return m | enPassantFlag
	case want.kind == King && p.castling != 0:
		return cmp.Or(p.castlingTo(want), m)
	}
	return m
}

// castlingTo returns the castling that a king's move stands for, or NoMove. A
// step to the next square is never castling, and nor is a bare "Kh1", which in a
// game's record is far more likely a slip.
func (p *Position) castlingTo(want pattern) Move {
	for side := shortCastling; side <= longCastling; side++ {
		if m := p.castlingMove(side); m != NoMove {
			kingTo, rookFrom, _ := m.CastlingSquares()
			if want.to == rookFrom && !want.origins.MoreThanOne() || want.to == kingTo && Distance(m.From(), kingTo) > 1 {
				return m
			}
		}
	}
	return NoMove
}
