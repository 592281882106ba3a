package pgn

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/farsight/farsight/board"
)

// maxTreeNesting is far beyond any analysis. Deeper variations are kept as text.
const maxTreeNesting = 100

var (
	// ending is the marks after a move, any sign after those, and a result that has run into it.
	ending    = regexp.MustCompile(`([!?]*)([^\pL\d)!?]*?)(1-0|0-1|1/2-1/2)?$`)
	treeMarks = []string{Good: "!", Mistake: "?", Brilliant: "!!", Blunder: "??", Interesting: "!?", Dubious: "?!"}
)

// ReadTree reads the first game of a text, and tells whether more follow. It is
// [Reader] that judges the game and finds its moves; the notes are then hung on
// those. What cannot be played in a variation, such as a null move, becomes a comment.
func ReadTree(text string) (t *Tree, more bool, err error) {
	games := NewReader(strings.NewReader(text+"\n"), "the text")
	game, err := games.ReadText()
	if skipped, ok := errors.AsType[*GameError](err); ok {
		return nil, false, fmt.Errorf("line %d: %w", skipped.Line, skipped.Err)
	} else if err != nil {
		return nil, false, err
	}
	t = NewTree(game.Game)
	game.hangNotes(t.Main)
	rest, err := games.ReadText()
	more = !errors.Is(err, io.EOF)
	t.Main.remark(len(t.Main.Steps), afterword(rest.text, more))
	return t, more, nil
}

// afterword returns what is said after a game's result: all of the text, or else the comments before the next game.
func afterword(text string, hasGame bool) string {
	var words []string
	for s := sourceOf(text); s.next(); {
		tok, _ := s.token()
		if hasGame && tok.kind != commentToken {
			break
		}
		words = append(words, strings.Fields(tok.text)...)
	}
	return strings.Join(words, " ")
}

// cursor is the end of the part of a line that has been read.
type cursor struct {
	line          *TreeLine
	last          *TreeStep // nil before the first move
	before, after board.Position
}

func (c *cursor) advance(step *TreeStep, word string) {
	c.last, c.before, c.after = step, c.after, c.after.Play(step.Move)
	parts := ending.FindStringSubmatch(word)
	c.sign(parts[1])
	if sign := parts[2]; strings.Trim(sign, "+#") != "" {
		c.sign(strings.TrimPrefix(sign, step.SAN[len(strings.TrimRight(step.SAN, "+#")):]))
	}
}

// sign notes a word that stands among the moves, such as "!?" or "+-".
func (c *cursor) sign(word string) {
	if word == "+" || word == "#" { // a check that has come off its move
		return
	}
	if glyph := slices.Index(treeMarks, word); glyph > 0 && c.last != nil {
		c.last.Glyphs = append(c.last.Glyphs, glyph)
	} else {
		c.comment(word)
	}
}

func (c *cursor) comment(text string) {
	comment := &c.line.Comment
	if c.last != nil {
		comment = &c.last.Comment
	}
	*comment = strings.Join(strings.Fields(*comment+" "+text), " ")
}

// parse returns the move that a word names here, or NoMove.
func (c *cursor) parse(word string) board.Move {
	m, err := c.after.ParseMove(word)
	if err != nil {
		m, _ = c.after.ParseMove(word[:ending.FindStringIndex(word)[0]])
	}
	return m
}

func isTreeSign(word string) bool {
	return !strings.ContainsFunc(word, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

// hangNotes gives the steps of the main line what the text says around their moves.
func (t *Text) hangNotes(main *TreeLine) {
	c := cursor{line: main, after: t.Game.Start}
	for s := sourceOf(t.text[:t.layout.movetext]); s.next(); {
		if tok, _ := s.token(); tok.kind == commentToken {
			c.comment(tok.text)
		}
	}
	s, played := sourceOf(t.text[t.layout.movetext:]), 0
	for s.next() {
		offset := len(t.text) - len(s.rest)
		tok, _ := s.token()
		switch {
		case played < len(main.Steps) && offset == t.layout.moves[played].start:
			c.advance(main.Steps[played], tok.text)
			played++
		case tok.kind != wordToken:
			c.readNote(s, tok, 0)
		case c.last != nil && isTreeSign(tok.text):
			c.sign(tok.text)
		}
	}
}

// readNote takes a comment or a glyph, or reads the variation that a token opens.
func (c *cursor) readNote(s *source, tok token, depth int) {
	switch {
	case tok.kind == commentToken, tok.kind == bracketToken:
		c.comment(tok.text)
	case tok.kind == glyphToken:
		if glyph, err := strconv.Atoi(tok.text[1:]); err == nil && c.last != nil {
			c.last.Glyphs = append(c.last.Glyphs, glyph)
		}
	case tok.kind != openToken:
	case c.last == nil || depth == maxTreeNesting:
		c.comment("(" + restAsText(s, "") + ")")
	default:
		if variation := readVariation(s, c.before, depth+1); len(variation.Steps) > 0 {
			c.last.Variations = append(c.last.Variations, variation)
		} else {
			c.comment(variation.Comment)
		}
	}
}

func readVariation(s *source, start board.Position, depth int) *TreeLine {
	c := cursor{line: new(TreeLine), after: start}
	for s.next() {
		tok, _ := s.token()
		if tok.kind == closeToken {
			break
		}
		if tok.kind != wordToken {
			c.readNote(s, tok, depth)
			continue
		}
		switch m := c.parse(tok.text); {
		case m != board.NoMove:
			step := newLine(c.after, []board.Move{m}).Steps[0]
			c.line.Steps = append(c.line.Steps, step)
			c.advance(step, tok.text)
		case isNull(tok.text), strings.ContainsAny(tok.text, "12345678"): // a move, but none that can be played
			c.comment(restAsText(s, tok.text))
			return c.line
		default:
			c.sign(tok.text)
		}
	}
	return c.line
}

// restAsText reads to the end of the open variation.
func restAsText(s *source, first string) string {
	words := []string{first}
	for open := 1; s.next(); {
		tok, _ := s.token()
		switch tok.kind {
		case openToken:
			open++
		case closeToken:
			open--
		}
		if open == 0 {
			break
		}
		words = append(words, tok.text)
	}
	return strings.TrimSpace(strings.Join(words, " "))
}
