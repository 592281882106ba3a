package pgn

import (
	"errors"
	"slices"
	"strings"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/positions"
)

// roster holds the tags that every game begins with, before the players and the
// result, with the values that stand for "not known".
var roster = []data.Tag{{Name: "Event", Value: "?"}, {Name: "Site", Value: "?"}, {Name: "Date", Value: "????.??.??"}, {Name: "Round", Value: "?"}}

// fieldTags are held by fields of a game, and never among its Tags.
var fieldTags = []string{"White", "Black", "Result", "SetUp", "FEN", sourceTag}

const usualTags = 8

var (
	tagEnd     = setOf("]\n")
	errOpenTag = errors.New(`a tag is not closed with "]`)
)

func isLetter(b byte) bool { return 'a' <= b|' ' && b|' ' <= 'z' }
func isDigit(b byte) bool  { return '0' <= b && b <= '9' }

func isNameByte(b byte) bool {
	return isLetter(b) || isDigit(b) || strings.IndexByte("_+#=:-./", b) >= 0
}

// splitTag takes text that begins with "[" apart into a name and what follows it.
func splitTag(text string) (name, rest string) {
	text = trimBlanks(text[1:])
	n := 0
	for n < len(text) && isNameByte(text[n]) {
		n++
	}
	return text[:n], trimBlanks(text[n:])
}

func trimBlanks(text string) string {
	for text != "" && (text[0] == ' ' || text[0] == '\t') {
		text = text[1:]
	}
	return text
}

// startsTag reports whether text begins with a tag, as opposed to a remark in
// brackets. Only a well-known tag may do without its quotes.
func startsTag(text string) bool {
	if text[0] != '[' {
		return false
	}
	name, rest := splitTag(text)
	if name == "" || rest == "" {
		return false
	}
	return rest[0] == '"' || rest[0] != ']' && (name == "Event" || slices.Contains(fieldTags, name))
}

func (d *draft) readTags() {
	for s := d.src; s.next(); {
		switch {
		case s.rest[0] == '{' || s.rest[0] == ';':
			d.readToken()
		case s.rest[0] != '[' || strings.HasPrefix(s.rest, "[%"):
			return
		default:
			// A tag that comes again begins the next game, if this one has no moves.
			if name, _ := splitTag(s.near()); (s.breaks > 1 || name == "Event") && slices.Contains(d.tagNames, name) {
				return
			}
			d.readTag()
		}
	}
}

func (d *draft) readTag() {
	text := strings.Clone(d.src.take(d.src.tagLength()))
	name, rest := splitTag(text)
	value, closed := tagValue(rest)
	d.tagBytes += len(text)
	switch {
	case d.tagBytes > maxText:
		d.failf("the tags are longer than the limit of %d MiB", maxText>>20)
	case len(d.tagNames) == maxTags:
		d.failf("there are more tags than the limit of %d", maxTags)
	default:
		d.tagNames = append(d.tagNames, name)
		if name == "" {
			d.failf("a tag has no name")
		} else if !closed {
			d.failAt(d.src.line, errOpenTag)
		}
		d.setTag(name, value)
	}
}

// tagLength measures the tag at the start of the window. It ends at the first
// bracket after a closing quote, or else with its line.
func (s *source) tagLength() int {
	_, value := splitTag(s.near())
	quoted := strings.HasPrefix(value, `"`)
	opening := len(s.near()) - len(value)
	for n := 0; ; n++ {
		var found bool
		if n, found = s.find(n, tagEnd); !found || s.rest[n] == '\n' || n > maxText {
			return n
		}
		if !quoted {
			return n + 1
		}
		if inner, ok := strings.CutSuffix(strings.TrimRight(s.rest[opening+1:n], " \t"), `"`); ok && !escapesNext(inner) {
			return n + 1
		}
	}
}

func escapesNext(text string) bool { return (len(text)-len(strings.TrimRight(text, `\`)))%2 == 1 }

var unescaper = strings.NewReplacer(`\"`, `"`, `\\`, `\`)

// tagValue reads what follows a tag's name. It allows for quotes and backslashes
// that were not escaped, and for a missing bracket or missing quotes.
func tagValue(text string) (value string, closed bool) {
	text, closed = strings.CutSuffix(strings.TrimRight(text, " \t"), "]")
	text = strings.TrimRight(text, " \t")
	inner, quoted := strings.CutPrefix(text, `"`)
	if !quoted {
		return strings.Trim(text, "'“”„‘’"), closed
	}
	inner, ended := strings.CutSuffix(inner, `"`)
	if strings.Contains(inner, `\`) {
		inner = unescaper.Replace(inner)
	}
	return inner, closed || ended
}

func (d *draft) setTag(name, value string) {
	is := func(want string) bool { return len(name) == len(want) && strings.EqualFold(name, want) }
	known := value
	if value == "?" {
		known = ""
	}
	switch {
	case is("White"):
		d.game.White = known
	case is("Black"):
		d.game.Black = known
	case is("Result"):
		d.resultTag = strings.TrimSpace(value)
	case is(sourceTag):
		d.scoreSource = value
	case is("FEN"):
		d.setStart(strings.TrimSpace(known))
	case is("SetUp"), slices.Contains(roster, data.Tag{Name: name, Value: value}):
	default:
		d.checkVariant(data.Tag{Name: name, Value: value})
		if d.game.Tags == nil {
			d.game.Tags = make([]data.Tag, 0, usualTags)
		}
		d.game.Tags = append(d.game.Tags, data.Tag{Name: name, Value: value})
	}
}

func (d *draft) setStart(fen string) {
	if fen == "" {
		return
	}
	start, err := board.ParseFEN(fen)
	if strings.Contains(fen, ";") { // a runner copied the whole line of an EPD book
		var record positions.Record
		record, err = positions.ParseRecord(fen)
		start = record.Position
	}
	if err != nil {
		d.failf("the FEN tag: %w", err)
		return
	}
	d.game.Start, d.fen = start, fen
}

// sortTags puts the roster's tags first, as Write does, so that a game stays the
// same when it is written and read again.
func sortTags(tags []data.Tag) {
	rank := func(t data.Tag) int {
		for i := range roster {
			if roster[i].Name == t.Name {
				return i
			}
		}
		return len(roster)
	}
	slices.SortStableFunc(tags, func(a, b data.Tag) int { return rank(a) - rank(b) })
}
