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
	// token matches a comment of either kind, a tag, an escaped line, a glyph, a bracket or a word.
	token = regexp.MustCompile(`\{[^}]*\}?|;.*|\[(?:"(?:[^"\\\n]|\\.)*"|[^\]\n])*\]|(?m:^%.*)|\$\d+|[()]|(?:[^\s\pZ\x{feff}{;()\[$]|\([QRBN]\))+`)
	// treeNumber leaves alone the zeros of castling.
	treeNumber = regexp.MustCompile(`^(?:[1-9]\d*|0\.)?[.…]*`)
	// ending is the marks after a move, any sign after those, and a result that has run into it.
	ending    = regexp.MustCompile(`([!?]*)([^\pL\d)!?]*?)(1-0|0-1|1/2-1/2)?$`)
	treeMarks = []string{Good: "!", Mistake: "?", Brilliant: "!!", Blunder: "??", Interesting: "!?", Dubious: "?!"}
)

// Unnumbered returns a move without the number before it, which may leave nothing.
func Unnumbered(word string) string {
	return strings.TrimSpace(word[len(treeNumber.FindString(word)):])
}

// ReadTree reads the first game of a text, and tells whether more follow. It is
// [pgn.Reader] that judges the game and finds its moves; the notes are then hung on
// those. What cannot be played in a variation, such as a null move, becomes a comment.
func ReadTree(text string) (t *Tree, more bool, err error) {
	games := NewReader(strings.NewReader(text+"\n"), "the text")
	game, err := games.Read()
	if skipped, ok := errors.AsType[*GameError](err); ok {
		return nil, false, fmt.Errorf("line %d: %w", skipped.Line, skipped.Err)
	} else if err != nil {
		return nil, false, err
	}
	t = NewTree(game)
	notes := notes{token.FindAllString(text, -1)}
	notes.readMain(t.Main, game.Start)
	_, err = games.Read()
	return t, !errors.Is(err, io.EOF), nil
}

// notes are the tokens that have not been read yet.
type notes struct{ tokens []string }

func (n *notes) next() (token string) {
	if len(n.tokens) > 0 {
		token, n.tokens = n.tokens[0], n.tokens[1:]
	}
	return token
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

func (n *notes) readMain(line *TreeLine, start board.Position) {
	c, rest := cursor{line: line, after: start}, line.Steps
	for token := n.next(); token != ""; token = n.next() {
		word, isTag := Unnumbered(token), token[0] == '[' && strings.Contains(token, `"`)
		switch {
		case isTag && c.last != nil:
			return
		case isTag, n.readNote(&c, token, 0):
		case len(rest) > 0 && c.parse(word) == rest[0].Move:
			c.advance(rest[0], word)
			rest = rest[1:]
		case len(rest) == 0 && strings.ContainsAny(token, "*01½"): // the result, or the next game
			return
		case c.last != nil && isTreeSign(word):
			c.sign(word)
		}
	}
}

// readNote reads a comment, a glyph or a variation, and reports whether the token began one.
func (n *notes) readNote(c *cursor, token string, depth int) bool {
	switch token[0] {
	case '{', ';':
		c.comment(strings.TrimSuffix(token[1:], "}"))
	case '[':
		c.comment(token)
	case '%':
	case '$':
		if glyph, err := strconv.Atoi(token[1:]); err == nil && c.last != nil {
			c.last.Glyphs = append(c.last.Glyphs, glyph)
		}
	case '(':
		if c.last == nil || depth == maxTreeNesting {
			c.comment("(" + n.restAsText("") + ")")
		} else if variation := n.readVariation(c.before, depth+1); len(variation.Steps) > 0 {
			c.last.Variations = append(c.last.Variations, variation)
		} else {
			c.comment(variation.Comment)
		}
	default:
		return false
	}
	return true
}

func (n *notes) readVariation(start board.Position, depth int) *TreeLine {
	c := cursor{line: new(TreeLine), after: start}
	for token := n.next(); token != "" && token != ")"; token = n.next() {
		if n.readNote(&c, token, depth) {
			continue
		}
		word := Unnumbered(token)
		switch m := c.parse(word); {
		case m != board.NoMove:
			c.line.Steps = append(c.line.Steps, newLine(c.after, []board.Move{m}).Steps[0])
			c.advance(c.line.Steps[len(c.line.Steps)-1], word)
		case word == "--", word == "Z0", strings.ContainsAny(word, "12345678"): // a move, but none that can be played
			c.comment(n.restAsText(token))
			return c.line
		default:
			c.sign(word)
		}
	}
	return c.line
}

// restAsText reads to the end of the open variation.
func (n *notes) restAsText(first string) string {
	words := []string{first}
	for open, token := 1, n.next(); token != ""; token = n.next() {
		if token == "(" {
			open++
		} else if token == ")" {
			if open--; open == 0 {
				break
			}
		}
		words = append(words, strings.Trim(token, "{}"))
	}
	return strings.TrimSpace(strings.Join(words, " "))
}
