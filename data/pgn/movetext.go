package pgn

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/farsight/farsight/board"
)

const usualPlies = 128

var (
	commentStops = setOf("{}[")
	commentEnd   = setOf("}")

	errCutComment  = errors.New("the file is cut off inside a comment")
	errOpenComment = errors.New(`a comment is not closed with "}" before the next game`)
	errLongComment = fmt.Errorf("a comment is longer than the limit of %d MiB", maxText>>20)

	nullMoves = []string{"--", "z0", "0000", "@@@@", "null", "<>"}
	// remarks are the words that stand among the moves without braces.
	remarks = []string{"e.p.", "e.p", "ep", "n", "tn", "d", "rr", "ch", "check", "mate", "checkmate", "stalemate",
		"white", "black", "resigns", "resigned"}
)

// readMoves reads up to the result, or else up to the next game.
func (d *draft) readMoves() {
	for s := d.src; !d.terminated && s.next(); {
		switch s.rest[0] {
		case '{', ';':
			d.readComment()
		case '(':
			s.take(1)
			if d.depth++; d.depth > maxNesting {
				d.failf("variations are nested deeper than the limit of %d", maxNesting)
			}
		case ')':
			if s.take(1); d.depth == 0 {
				d.failf(`")" closes no variation`)
			}
			d.depth = max(0, d.depth-1)
		case '[':
			if startsTag(s.near()) {
				return
			}
			d.readBracket()
		case '$':
			s.take(1 + countDigits(s.near()[1:]))
		default:
			if d.depth == 0 && d.leftGame() {
				return
			}
			d.readWord()
		}
	}
}

// leftGame reports whether a game that lacks its result is over: a line begins
// again at move 1, or a paragraph of text follows.
func (d *draft) leftGame() bool {
	s := d.src
	if s.breaks == 0 || d.plies == 0 {
		return false
	}
	if after, ok := strings.CutPrefix(s.near(), "1."); ok {
		return startsWhiteMove(after)
	}
	return s.breaks > 1 && d.err == nil && resultLength(s.near()) == 0 && isProse(s.word())
}

func isProse(word string) bool {
	if strings.Trim(word, "-=_#") == "" && len(word) > len("--") {
		return true // a ruled line
	}
	return numberLength(word) == 0 && !looksLikeMove(word) && !isRemark(word) && !isNull(word)
}

// startsWhiteMove reports whether text begins with a first move of a game.
func startsWhiteMove(text string) bool {
	word, _ := firstWord(text)
	_, err := usualStart.ParseMove(word)
	return err == nil
}

// readBracket passes over a remark such as [#], or a command that lacks its braces.
func (d *draft) readBracket() {
	n, found := d.src.find(0, tagEnd)
	if !found || d.src.rest[n] != ']' {
		d.src.take(n)
		d.failf(`"[" is not closed on its line`)
		return
	}
	d.noteComment(d.src.take(n + 1))
}

func (d *draft) readComment() {
	line := d.src.line
	text, err := d.src.comment()
	if err != nil {
		d.failAt(line, err)
	}
	d.noteComment(text)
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

// readWord reads a result, a move number, a move or a sign.
func (d *draft) readWord() {
	s := d.src
	if n := resultLength(s.near()); n > 0 {
		if text := s.take(n); d.depth == 0 {
			d.terminate(text)
		}
		return
	}
	if n := numberLength(s.near()); n > 0 {
		s.take(n)
		return
	}
	n := len(s.word())
	if after := s.rest[n:]; len(after) > 2 && after[0] == '(' && after[2] == ')' && strings.IndexByte("QRBN", after[1]) >= 0 {
		n += len("(Q)")
	}
	if word := s.take(n); d.depth == 0 {
		d.play(word)
	}
}

func (d *draft) play(word string) {
	if d.err != nil {
		if looksLikeMove(word) {
			d.plies++
		}
		return
	}
	m, err := d.position.ParseMove(word)
	if err != nil {
		m, err = d.salvage(word, err)
	}
	switch {
	case err != nil:
		d.plies++
		d.failf("move %d, %.40q: %w", d.position.MoveNumber(), word, err)
	case m == board.NoMove:
	case d.plies == maxPlies:
		d.failf("the game is longer than the limit of %d plies", maxPlies)
	default:
		if d.plies++; d.game.Moves == nil {
			d.game.Moves = make([]board.Move, 0, usualPlies)
		}
		d.game.Moves, d.lastComment = append(d.game.Moves, m), ""
		if s := d.src; s.keeps {
			d.layout.moves = append(d.layout.moves, span{s.offset() - len(word), s.offset()})
			d.layout.resultJoined = d.terminated
		}
		d.position.PlayInto(m, &d.position)
	}
}

// salvage makes what it can of a word that is no plain move. It returns NoMove
// for one that can be passed over.
func (d *draft) salvage(word string, cause error) (board.Move, error) {
	switch {
	case isNull(word):
		return board.NoMove, errors.New("the main line has a null move")
	case word == "}":
		return board.NoMove, errors.New("no comment is open")
	case isRemark(word):
		return board.NoMove, nil
	case word == "0-0" && d.resultTag == word: // both players forfeited
		d.terminated = true
		return board.NoMove, nil
	}
	for _, result := range [...]string{"1-0", "0-1", "1/2-1/2"} {
		if move, joined := strings.CutSuffix(word, result); joined {
			d.terminate(result)
			return d.position.ParseMove(move)
		}
	}
	if bare := strings.TrimRightFunc(word, isSign); bare != word {
		return d.position.ParseMove(bare)
	}
	return board.NoMove, cause
}

func isSign(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) || r == 'Δ' }

func isNull(word string) bool { return slices.Contains(nullMoves, strings.ToLower(word)) }

// isRemark reports whether a word is a sign, such as "+/=", or one of the remarks.
func isRemark(word string) bool {
	bare := strings.TrimFunc(word, isSign)
	return bare == "" || slices.Contains(remarks, strings.ToLower(bare))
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

// startsMoves tells a game without tags from other text: it begins with a
// numbered move, or with two moves, or is a single move on its line.
func startsMoves(text string) bool {
	n := numberLength(text)
	first, rest := firstWord(text[n:])
	if !looksLikeMove(first) {
		return false
	}
	if n > 0 {
		return isDigit(text[0]) && (text[:n] == "1" || !isDigit(text[n-1]))
	}
	second, _ := firstWord(rest)
	return startsWhiteMove(first) && (looksLikeMove(second) || second == "" || resultLength(second) > 0)
}

func firstWord(text string) (word, rest string) {
	text = strings.TrimLeftFunc(text, unicode.IsSpace)
	n := strings.IndexFunc(text, func(r rune) bool { return r < 0x80 && wordEnd[r] || isWideSpace(r) })
	if n < 0 {
		return text, ""
	}
	return text[:n], text[n:]
}

// looksLikeMove reports whether a word is short and names a square or castles.
func looksLikeMove(word string) bool {
	const longest = len("♘b1xc3=Q+!?")
	if len(word) > longest || strings.Contains(word, "/") && !strings.ContainsAny(word, "+-=") {
		return false
	}
	for i := 1; i < len(word); i++ {
		if 'a' <= word[i-1] && word[i-1] <= 'h' && '1' <= word[i] && word[i] <= '8' {
			return true
		}
	}
	return strings.HasPrefix(word, "O-O") || strings.HasPrefix(word, "0-0") || strings.HasPrefix(word, "o-o")
}
