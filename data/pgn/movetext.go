package pgn

import (
	"errors"
	"slices"
	"strings"
	"unicode"

	"github.com/farsight/farsight/board"
)

const usualPlies = 128

var (
	nullMoves = []string{"--", "z0", "0000", "@@@@", "null", "<>"}
	// remarks are the words that stand among the moves without braces.
	remarks = []string{"e.p.", "e.p", "ep", "n", "tn", "d", "rr", "ch", "check", "mate", "checkmate", "stalemate",
		"white", "black", "resigns", "resigned"}
)

// readMoves reads up to the result, or else up to the next game.
func (d *draft) readMoves() {
	for !d.terminated && d.src.next() && !d.atNextGame() {
		d.readToken()
	}
}

func (d *draft) readToken() {
	line := d.src.line
	t, err := d.src.token()
	if err != nil {
		d.failAt(line, err)
	}
	switch {
	case t.kind == openToken:
		d.depth++
		if d.depth > maxNesting {
			d.failf("variations are nested deeper than the limit of %d", maxNesting)
		}
	case t.kind == closeToken && d.depth == 0:
		d.failf(`")" closes no variation`)
	case t.kind == closeToken:
		d.depth--
	case d.depth > 0:
	case t.kind == wordToken:
		d.play(t.text)
	case t.kind == resultToken:
		d.terminate(t.text)
	case t.kind == commentToken, t.kind == bracketToken:
		d.noteComment(t.text)
	}
}

var beginsNoWord = setOf("{;()$")

func (d *draft) atNextGame() bool {
	first := d.src.rest[0]
	if first == '[' {
		return startsTag(d.src.near())
	}
	return d.src.breaks > 0 && !beginsNoWord[first] && d.depth == 0 && d.leftGame()
}

// leftGame reports whether a game that lacks its result is over: a line begins
// again at move 1, or a paragraph of text follows.
func (d *draft) leftGame() bool {
	s := d.src
	if d.plies == 0 {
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
		d.plies++
		if d.game.Moves == nil {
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
