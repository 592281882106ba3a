package pgn

import (
	"bytes"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
)

// Text is a game together with its own words: all of its file from the end of the
// game before it, with every tag, comment and variation.
type Text struct {
	Game data.Game

	text   string
	layout *layout // nil where the text holds no game
}

// layout says where the parts of a game lie in its text.
type layout struct {
	start, movetext int
	moves           []span // of the main line
	// resultJoined says that the last move runs into the result, as in "Qh4#0-1".
	hasTags, hasResult, resultJoined bool
}

type span struct{ start, end int }

// ReadText is [Reader.Read], which the same Reader must not be used for. Beside any error,
// even io.EOF, it returns the text that it passed over, so all texts together are the whole file.
func (r *Reader) ReadText() (*Text, error) {
	r.src.keeps = true
	next := r.next()
	next.text.Game = next.game
	return next.text, next.err
}

// SetOverflow bounds the memory of [Reader.ReadText], before its first call. Where a text runs on
// for more than 16 MiB, its start is written to w at once, and the Text has only the rest. A game
// that is cut in this way is skipped. Scores are then taken for White's, so that no game is read ahead.
func (r *Reader) SetOverflow(w io.Writer) {
	r.src.overflow = w
	r.SetView(true)
}

var errLongGame = fmt.Errorf("the game is longer than the limit of %d MiB", maxKept>>20)

// cutText takes what has been consumed out of the kept text.
func (d *draft) cutText(isGame bool) *Text {
	spilled := d.src.spilled
	end := d.src.offset() - spilled
	t := &Text{text: string(d.src.kept[:end])}
	d.src.kept, d.src.spilled = d.src.kept[end:], 0
	if !isGame {
		return t
	}
	t.layout = new(d.layout)
	t.layout.hasTags, t.layout.hasResult = len(d.tagNames) > 0, d.terminated && !d.layout.resultJoined
	t.layout.start -= spilled
	t.layout.movetext -= spilled
	for i, at := range t.layout.moves {
		t.layout.moves[i] = span{at.start - spilled, at.end - spilled}
	}
	return t
}

// Write writes the text as UTF-8, with notes as [WriteAnnotated] takes them. They follow
// the game's own comments. So that other
// programs can read the game, it gets the tags or the result that it lacks, and moves in SAN.
func (t *Text) Write(w io.Writer, notes map[int]Note) error {
	if t.layout == nil {
		_, err := io.WriteString(w, t.text)
		return err
	}
	e := editor{Text: t}
	e.copyTo(t.layout.start)
	if !t.layout.hasTags {
		e.endLine()
		e.header(&t.Game)
	}
	e.copyTo(t.layout.movetext)
	if comment := notes[-1].Comment; comment != "" {
		e.comment(comment)
		e.endLine()
	}
	for ply, p := range t.Game.Positions() {
		if err := e.move(p, ply, notes[ply]); err != nil {
			return err
		}
	}
	e.copyTo(len(t.text))
	if !t.layout.hasResult {
		e.page.text = fmt.Appendf(bytes.TrimRight(e.page.text, " \t\n"), "\n%v\n\n", t.Game.Result)
	}
	_, err := w.Write(e.page.text)
	return err
}

// An editor copies a text onto a page, and adds to it on the way.
type editor struct {
	*Text
	page
	done int // how much of the text is behind it
}

func (e *editor) copyTo(offset int) {
	e.page.text, e.done = append(e.page.text, e.Text.text[e.done:offset]...), offset
	e.lineStart = bytes.LastIndexByte(e.page.text, '\n') + 1
}

func (e *editor) endLine() {
	if e.lineStart < len(e.page.text) {
		e.page.text = append(e.page.text, '\n')
		e.lineStart = len(e.page.text)
	}
}

func (e *editor) move(p *board.Position, ply int, note Note) error {
	text, moves := e.Text.text, e.layout.moves
	at, next, isLast := moves[ply], len(text), ply == len(moves)-1
	if !isLast {
		next = moves[ply+1].start
	}
	e.copyTo(at.start)
	word, san := text[at.start:at.end], p.SAN(e.Game.Moves[ply])
	if strings.HasPrefix(word, strings.TrimRight(san, "+#")) && !(isLast && e.layout.resultJoined) {
		e.copyTo(at.end)
	} else {
		e.page.text, e.done = append(e.page.text, san+word[len(strings.TrimRight(word, "!?")):]...), at.end
	}
	if note.Comment == "" && len(note.Glyphs)+len(note.Variations) == 0 {
		return nil
	}
	rest, lineOpen := skipRemarks(text[at.end:next])
	remarks := next - len(rest)
	for _, glyph := range note.Glyphs {
		e.word("$" + strconv.Itoa(int(glyph)))
	}
	e.copyTo(remarks)
	e.page.text = bytes.TrimRight(e.page.text, " ")
	if lineOpen {
		e.endLine()
	}
	note.Glyphs = nil
	err := e.annotate(p, nil, note)
	e.endLine()
	if !isLast && remarks == next && p.Turn() == board.White {
		e.page.text = fmt.Appendf(e.page.text, "%d... ", p.MoveNumber())
	}
	return err
}

// skipRemarks returns what follows the comments, glyphs and signs at the start of a text,
// and whether the last is a comment that runs to the end of its line.
func skipRemarks(text string) (rest string, lineOpen bool) {
	s := sourceOf(text)
	s.breaks = 0 // it follows a move
	for s.next() {
		rest = s.rest
		t, _ := s.token() // the game was read without fault
		switch {
		case t.kind == commentToken:
			lineOpen = rest[0] == ';'
		case t.kind == glyphToken, t.kind == wordToken && isRemark(t.text):
		default:
			return rest, lineOpen
		}
	}
	return "", lineOpen
}
