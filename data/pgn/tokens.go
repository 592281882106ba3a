package pgn

import (
	"errors"
	"fmt"
	"io"
	"strings"
)

var (
	commentStops = setOf("{}[")
	commentEnd   = setOf("}")

	errCutComment  = errors.New("the file is cut off inside a comment")
	errOpenComment = errors.New(`a comment is not closed with "}" before the next game`)
	errLongComment = fmt.Errorf("a comment is longer than the limit of %d MiB", maxText>>20)
	errOpenBracket = errors.New(`"[" is not closed on its line`)
)

// A token is a piece of a game's text. The reader, [Text] and [Tree] all see the same ones.
type token struct {
	kind tokenKind
	text string // of a comment, without its marks
}

type tokenKind uint8

const (
	wordToken    tokenKind = iota // a move, or a sign or remark among the moves
	numberToken                   // "12." or "12..."
	resultToken                   // "1-0"
	glyphToken                    // "$4"
	commentToken                  // in braces, or after a semicolon
	bracketToken                  // a remark such as [#], or a command that lacks its braces
	tagToken
	openToken // of a variation
	closeToken
)

// sourceOf returns a source of a text that has been read once already.
func sourceOf(text string) *source {
	return &source{rest: text, err: io.EOF, block: []byte{}, breaks: 2}
}

// token consumes the token that [source.next] has found. Even beside an error it consumes something.
func (s *source) token() (token, error) {
	switch s.rest[0] {
	case '{', ';':
		text, err := s.comment()
		return token{commentToken, text}, err
	case '(':
		return token{openToken, s.take(1)}, nil
	case ')':
		return token{closeToken, s.take(1)}, nil
	case '$':
		return token{glyphToken, s.take(1 + countDigits(s.near()[1:]))}, nil
	case '[':
		return s.bracket()
	}
	if n := resultLength(s.near()); n > 0 {
		return token{resultToken, s.take(n)}, nil
	}
	if n := numberLength(s.near()); n > 0 {
		return token{numberToken, s.take(n)}, nil
	}
	n := len(s.word())
	after := s.rest[n:]
	if len(after) > 2 && after[0] == '(' && after[2] == ')' && strings.IndexByte("QRBN", after[1]) >= 0 {
		n += len("(Q)")
	}
	return token{wordToken, s.take(n)}, nil
}

func (s *source) bracket() (token, error) {
	if startsTag(s.near()) {
		return token{tagToken, s.take(s.tagLength())}, nil
	}
	n, found := s.find(0, tagEnd)
	if !found || s.rest[n] != ']' {
		return token{bracketToken, s.take(n)}, errOpenBracket
	}
	return token{bracketToken, s.take(n + 1)}, nil
}

// comment consumes a comment of either kind and returns its text.
func (s *source) comment() (string, error) {
	if s.rest[0] == '{' {
		return s.braceComment()
	}
	n, _ := s.find(0, lineEnd)
	if n > maxText {
		s.skipTo(lineEnd)
		return "", errLongComment
	}
	return s.take(n)[1:], nil
}

// braceComment guards against a missing brace, which would swallow the games
// after it. A line of tags is part of the comment only if the comment is closed
// before another one opens.
func (s *source) braceComment() (string, error) {
	nextGame := 0
	for n := 1; ; n++ {
		var found bool
		n, found = s.find(n, commentStops)
		found = found && n <= maxText
		switch {
		case found && s.rest[n] == '}':
			return s.takeLines(n + 1)[1:n], nil
		case nextGame > 0 && (!found || s.rest[n] == '{'):
			s.takeLines(nextGame)
			return "", errOpenComment
		case n > maxText:
			s.skipTo(commentEnd)
			s.take(min(1, len(s.rest)))
			return "", errLongComment
		case !found:
			s.takeLines(n)
			return "", errCutComment
		case nextGame == 0 && s.tagAt(n):
			nextGame = n
		}
	}
}

// tagAt reports whether a game could begin at an offset above zero.
func (s *source) tagAt(n int) bool {
	if len(s.rest) < n+nearby {
		s.extend()
	}
	return s.rest[n-1] == '\n' && startsTag(s.rest[n:]) || strings.HasPrefix(s.rest[n:], `[Event "`)
}

func countDigits(text string) (n int) {
	for n < len(text) && isDigit(text[n]) {
		n++
	}
	return n
}

// numberLength measures the move number at the start of text: "12", "12.",
// "12..." or only the dots.
func numberLength(text string) int {
	if text[0] == '0' && !strings.HasPrefix(text, "0.") {
		return 0 // castling
	}
	n := countDigits(text)
	if n > 0 && n < len(text) && (text[n] == '-' || text[n] == '/') {
		return 0
	}
	for {
		if strings.HasPrefix(text[n:], ".") {
			n++
		} else if strings.HasPrefix(text[n:], "…") {
			n += len("…")
		} else {
			return n
		}
	}
}

// Unnumbered returns a move without the number before it, which may leave nothing.
func Unnumbered(word string) string {
	if word == "" {
		return ""
	}
	return strings.TrimSpace(word[numberLength(word):])
}
