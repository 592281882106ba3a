package pgn

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/eval"
)

// Glyph is a numeric annotation glyph, which PGN writes as "$4".
type Glyph uint8

// The glyphs that judge a move.
const (
	Good        Glyph = iota + 1 // !
	Mistake                      // ?
	Brilliant                    // !!
	Blunder                      // ??
	Interesting                  // !?
	Dubious                      // ?!
)

// Note annotates one move.
type Note struct {
	Glyphs     []Glyph
	Comment    string
	Variations []Variation
}

// Variation is a line that could have been played in place of a move. To show
// what follows the move itself, begin with that move.
type Variation struct {
	Moves   []board.Move
	Comment string // follows the last move
}

const lineWidth = 79

// Write writes a game and an empty line, in one call to w. Scores become
// "[%eval]" comments, opening moves are marked "{book}", and an ending that the
// moves do not show becomes the Termination tag. A start that only Chess960 has
// gets the Variant tag, and the players' own scores get a ScoreSource tag unless
// the event is one of Farsight's.
func Write(w io.Writer, g *data.Game) error { return WriteAnnotated(w, g, nil) }

// WriteAnnotated is Write with notes, keyed by the index of their move. The
// comment of the note at -1 comes before the first move.
func WriteAnnotated(w io.Writer, g *data.Game, notes map[int]Note) error {
	if g.Start.Occupied() == 0 {
		return errors.New("cannot write a game without a start position")
	}
	var p page
	p.header(g)
	p.comment(notes[-1].Comment)
	for ply, position := range g.Positions() {
		if err := p.move(position, g.Moves[ply]); err != nil {
			return err
		}
		if err := p.annotate(position, facts(g, ply), notes[ply]); err != nil {
			return err
		}
	}
	p.word(g.Result.String())
	_, err := w.Write(append(p.text, "\n\n"...))
	return err
}

// facts returns the comment words that hold what the game records about a move.
func facts(g *data.Game, ply int) (words []string) {
	if ply < g.Opening {
		words = append(words, bookWord)
	}
	if score := g.Score(ply); score != eval.NoScore {
		words = append(words, evalCommand(score))
	}
	return words
}

// page is the text of one game, wrapped as it grows.
type page struct {
	text      []byte
	lineStart int
	prefix    string // goes before the next word
	flowing   bool   // the last word was a move, so Black's needs no number
}

func (p *page) header(g *data.Game) {
	rest := withVariant(g)
	for _, t := range roster {
		if i := slices.IndexFunc(rest, func(other data.Tag) bool { return other.Name == t.Name }); i >= 0 {
			t = rest[i]
			rest = slices.Delete(rest, i, i+1)
		}
		p.tag(t.Name, t.Value)
	}
	p.tag("White", cmp.Or(g.White, "?"))
	p.tag("Black", cmp.Or(g.Black, "?"))
	p.tag("Result", g.Result.String())
	if g.Start != usualStart {
		p.tag("SetUp", "1")
		p.tag("FEN", g.Start.FEN())
	}
	for _, t := range rest {
		if !slices.Contains(fieldTags, t.Name) {
			p.tag(t.Name, t.Value)
		}
	}
	if source := sourceToWrite(g); source != "" {
		p.tag(sourceTag, source)
	}
	if words, ok := terminations[g.Ending]; ok && tag(g, terminationTag) == "" {
		p.tag(terminationTag, words)
	}
	p.text = append(p.text, '\n')
	p.lineStart = len(p.text)
}

var escaper = strings.NewReplacer(`"`, `\"`, `\`, `\\`)

// tag writes a tag pair so that no name or value can break out of it.
func (p *page) tag(name, value string) {
	name = strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII || !isLetter(byte(r)) && !isDigit(byte(r)) {
			return '_'
		}
		return r
	}, name)
	p.text = fmt.Appendf(p.text, "[%s \"%s\"]\n", cmp.Or(name, "_"), escaper.Replace(strings.Map(printable, value)))
}

func printable(r rune) rune {
	if unicode.IsControl(r) {
		return ' '
	}
	return r
}

// word adds a word. One that other programs would take for an escape or a tag
// never begins a line.
func (p *page) word(word string) {
	word, p.prefix = p.prefix+word, ""
	switch width := len(p.text) - p.lineStart; {
	case width == 0:
	case width+1+len(word) < lineWidth || word[0] == '%' || word[0] == '[':
		p.text = append(p.text, ' ')
	default:
		p.text = append(p.text, '\n')
		p.lineStart = len(p.text)
	}
	p.text = append(p.text, word...)
}

func (p *page) move(position *board.Position, m board.Move) error {
	if !position.IsLegal(m) {
		return fmt.Errorf("cannot write the move %v, which is illegal in %s", m, position.FEN())
	}
	if position.Turn() == board.White {
		p.prefix += strconv.Itoa(position.MoveNumber()) + ". "
	} else if !p.flowing {
		p.prefix += strconv.Itoa(position.MoveNumber()) + "... "
	}
	p.word(position.SAN(m))
	p.flowing = true
	return nil
}

func (p *page) annotate(before *board.Position, facts []string, note Note) error {
	for _, glyph := range note.Glyphs {
		p.word("$" + strconv.Itoa(int(glyph)))
	}
	p.comment(note.Comment, facts...)
	for _, v := range note.Variations {
		if err := p.variation(*before, v); err != nil {
			return err
		}
	}
	return nil
}

// PGN cannot escape a brace in a comment.
var braces = strings.NewReplacer("{", "(", "}", ")")

// comment writes some words that must stay whole and then a text, if there are any.
func (p *page) comment(text string, words ...string) {
	if text != "" {
		words = append(words, strings.Fields(braces.Replace(strings.Map(printable, text)))...)
	}
	if len(words) == 0 {
		return
	}
	p.prefix, p.flowing = "{", false
	words[len(words)-1] += "}"
	for _, word := range words {
		p.word(word)
	}
}

func (p *page) variation(position board.Position, v Variation) error {
	if len(v.Moves) == 0 {
		p.comment(v.Comment)
		return nil
	}
	p.prefix, p.flowing = "(", false
	for _, m := range v.Moves {
		if err := p.move(&position, m); err != nil {
			return err
		}
		position.PlayInto(m, &position)
	}
	p.comment(v.Comment)
	p.text, p.flowing = append(p.text, ')'), false
	return nil
}
