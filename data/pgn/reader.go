package pgn

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/internal/sys/textfile"
)

var usualStart = board.Start()

// GameError reports a game that was skipped. The games after it can still be read.
type GameError struct {
	File string
	Line int
	Err  error
}

func (e *GameError) Error() string {
	return fmt.Sprintf("%s:%d: %v; game skipped", e.File, e.Line, e.Err)
}

func (e *GameError) Unwrap() error { return e.Err }

// Reader reads the games of one file in turn.
type Reader struct {
	name    string
	input   io.Reader // until the first Read
	src     source
	draft   draft // kept for its buffers
	sawGame bool
	sawText bool
	sawOpen bool // a game without a result after its moves

	queue    []reading
	queued   int // bytes
	views    viewFinder
	forWhite *bool // if the caller has said
	summary  Summary
	last     reading // the one that was returned last
}

// NewReader returns a Reader of r, which errors call name. The text may be UTF-8,
// Latin-1 or UTF-16 with a byte-order mark, and plain or compressed with gzip,
// zstd or bzip2.
func NewReader(r io.Reader, name string) *Reader {
	summary := Summary{Dialects: map[string]int{}, ForWhite: map[string]int{}, ForMover: map[string]int{}}
	return &Reader{name: name, input: r, src: source{line: 1, breaks: 2}, views: viewFinder{}, summary: summary}
}

// readGame reads the next game in the text.
func (r *Reader) readGame() reading {
	if r.input != nil {
		// Only decoders hang on the text's Close, and they need none.
		r.src.r, r.src.err = textfile.NewReader(r.input)
		r.input = nil
	}
	d := &r.draft
	*d = draft{src: &r.src, afterResults: r.sawGame && !r.sawOpen, tagNames: d.tagNames[:0], scores: d.scores[:0]}
	if !r.seekGame(d) {
		return reading{err: r.end()}
	}
	if d.err == nil {
		d.read()
	}
	r.sawGame, r.sawOpen = true, r.sawOpen || !d.terminated
	switch {
	case !d.terminated && r.src.rest == "" && r.src.err != io.EOF:
		return reading{err: r.end()}
	case d.err != nil:
		return reading{err: &GameError{File: r.name, Line: d.errLine, Err: d.err}}
	}
	return r.finish(d)
}

// end returns the error that stands for the end of the text.
func (r *Reader) end() error {
	switch {
	case r.src.r == nil:
		return fmt.Errorf("%s: %w", r.name, r.src.err)
	case r.src.err != io.EOF:
		return fmt.Errorf("%s:%d: %w", r.name, r.src.line, r.src.err)
	case r.sawText && !r.sawGame:
		return fmt.Errorf("%s: not a PGN file: no line begins with a tag such as [Event \"...\"] or with moves", r.name)
	}
	return io.EOF
}

// Detect reports whether the first part of a text is PGN: a line of it begins
// with a tag, or with a move numbered 1.
func Detect(head []byte) bool {
	const slashesInFEN = 7
	for line := range strings.FieldsFuncSeq(string(head), func(r rune) bool { return r == '\n' || r == '\r' || r == '\ufeff' }) {
		line = strings.TrimSpace(line) + " "
		moves, _, _ := strings.Cut(line, "{")
		switch {
		case startsTag(line):
			if name, _ := splitTag(line); unicode.IsUpper(rune(name[0])) { // settings files have [section "name"]
				return true
			}
		case countDigits(line) == 1 && line[0] == '1' && strings.Count(moves, "/") < slashesInFEN:
			if startsMoves("1." + strings.TrimLeft(line[1:], ". ") + " ") {
				return true
			}
		}
	}
	return false
}

// seekGame passes over the text between games, and reports whether a game follows.
func (r *Reader) seekGame(d *draft) bool {
	for s := &r.src; s.next(); r.sawText = true {
		switch {
		case s.rest[0] == '{':
			// A brace left open before the next tags has hidden nothing.
			line := s.line
			if _, err := s.comment(); errors.Is(err, errCutComment) && r.sawGame {
				d.failAt(line, err)
				return true
			}
		case startsTag(s.near()), startsMoves(s.near()):
			return true
		default:
			s.skipText()
		}
	}
	return false
}

var lineEndOrBracket = setOf("\n[")

// skipText consumes a line of free text. It stops early at a game's first tag,
// as when a file without a last line end was joined to another.
func (s *source) skipText() {
	for s.rest[0] != '\n' {
		s.take(1)
		s.skipTo(lineEndOrBracket)
		if len(s.rest) < nearby {
			s.extend()
		}
		if s.rest == "" || strings.HasPrefix(s.rest, `[Event "`) {
			return
		}
	}
}

// A draft is a game being read. After an error it is still read to its end, but
// without playing the moves.
type draft struct {
	src         *source
	game        data.Game
	position    board.Position
	line        int // where the game begins
	plies       int // moves seen, played or not
	depth       int // variations open
	terminated  bool
	tagBytes    int
	tagNames    []string
	resultTag   string
	scoreSource string
	fen         string // of the FEN tag, if there is one
	scores      []rawScore
	err         error
	errLine     int

	afterResults bool // games came before, and each ended in its result
	profile      []rawScore
	lastComment  string // after the last move so far
	layout       layout // if the text is kept
}

func (d *draft) read() {
	d.line, d.game.Start = d.src.line, usualStart
	d.layout.start = d.src.offset()
	d.readTags()
	d.position, d.layout.movetext = d.game.Start, d.src.offset()
	d.readMoves()
	d.checkComplete()
	if d.err == nil {
		sortTags(d.game.Tags)
		d.settleRights()
		d.settleOutcome()
		d.settleScores()
		d.settleSource()
		d.findHiddenForfeit()
	}
}

// failAt notes why the game is skipped, unless a reason is known already.
func (d *draft) failAt(line int, err error) {
	if d.err == nil {
		d.err, d.errLine = err, line
	}
}

func (d *draft) failf(format string, args ...any) {
	if d.err == nil {
		d.failAt(d.src.line, fmt.Errorf(format, args...))
	}
}

// tag returns the value of one of the game's other tags, or "".
func tag(g *data.Game, name string) string {
	for _, t := range g.Tags {
		if t.Name == name {
			return t.Value
		}
	}
	return ""
}
