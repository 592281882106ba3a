package pgn

import (
	"regexp"
	"slices"
	"strings"
)

// Signature tells the notes that a program has added to a game from the game's own words.
// Its patterns are matched against comments with single spaces between their words.
type Signature struct {
	// Comment matches a note, which an editor may have joined with the game's own comment.
	Comment *regexp.Regexp
	// WithMark matches those notes that came with the move's mark, such as $4 or "??".
	WithMark *regexp.Regexp
	// Variation matches the comment that ends each of a note's variations, and is its only one.
	Variation *regexp.Regexp
}

// A part is a token between two moves of the main line, or a whole variation there.
type part struct {
	token
	span
	// ending is the comment that ends a variation, if that has no other, and no glyph or variation in it.
	ending string
}

// partsOf divides the text between two moves.
func partsOf(text string) (parts []part) {
	s := sourceOf(text)
	s.breaks = 0 // it follows a move
	depth, extras := 0, 0
	var previous token
	for s.next() {
		start := len(text) - len(s.rest)
		t, _ := s.token() // the game was read without fault
		if depth == 0 {
			parts, extras = append(parts, part{token: t, span: span{start: start}}), 0
		} else if t.kind == commentToken || t.kind == glyphToken || t.kind == openToken {
			extras++
		}
		last := &parts[len(parts)-1]
		last.end = len(text) - len(s.rest)
		switch {
		case t.kind == openToken:
			depth++
		case t.kind == closeToken && depth > 0:
			depth--
			if depth == 0 && extras == 1 && previous.kind == commentToken {
				last.ending = squeeze(previous.text)
			}
		}
		previous = t
	}
	return parts
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }

// after returns the text between a move of the main line and the next.
func (t *Text) after(ply int) string {
	moves := t.layout.moves
	if ply == len(moves)-1 {
		return t.text[moves[ply].end:]
	}
	return t.text[moves[ply].end:moves[ply+1].start]
}

// Comments returns those on a move of the main line.
func (t *Text) Comments(ply int) (comments []string) {
	for _, p := range partsOf(t.after(ply)) {
		if p.kind == commentToken {
			comments = append(comments, p.text)
		}
	}
	return comments
}

var markPattern = regexp.MustCompile(`^(\$0*[1-6]|[!?]{1,2})$`)

func (p part) isMark() bool {
	return (p.kind == glyphToken || p.kind == wordToken) && markPattern.MatchString(p.text)
}

// IsMarked reports whether a move of the main line has one of the marks from "!!" to "??", or its glyph.
func (t *Text) IsMarked(ply int) bool {
	at := t.layout.moves[ply]
	return strings.ContainsAny(t.text[at.start:at.end], "!?") || slices.ContainsFunc(partsOf(t.after(ply)), part.isMark)
}

// RemoveNotes takes an annotator's notes off the main line.
func (t *Text) RemoveNotes(sig Signature) {
	if t.layout == nil || len(t.layout.moves) == 0 {
		return
	}
	moves := t.layout.moves
	header := t.text[:t.layout.start] + sig.removeIntro(t.text[t.layout.start:t.layout.movetext])
	text := []byte(header + sig.removeIntro(t.text[t.layout.movetext:moves[0].start]))
	spans := make([]span, len(moves))
	for ply, at := range moves {
		word := t.text[at.start:at.end]
		rest, markIsInWord := sig.remove(t.after(ply))
		if markIsInWord {
			word = strings.TrimRight(word, "!?")
		}
		spans[ply] = span{len(text), len(text) + len(word)}
		text = append(append(text, word...), rest...)
	}
	t.text, t.layout.movetext, t.layout.moves = string(text), len(header), spans
}

func (sig Signature) isNote(p part) bool {
	return p.kind == commentToken && sig.Comment.MatchString(squeeze(p.text))
}

// ownWords returns what a comment has beside a note, as a comment, or "".
func (sig Signature) ownWords(p part) string {
	own := squeeze(sig.Comment.ReplaceAllString(squeeze(p.text), ""))
	if own == "" {
		return ""
	}
	return "{" + braces.Replace(own) + "}"
}

// removeIntro returns a text before the first move without a note.
func (sig Signature) removeIntro(text string) string {
	for _, p := range slices.Backward(partsOf(text)) {
		if !sig.isNote(p) {
			continue
		}
		own, rest := sig.ownWords(p), text[p.end:]
		if own == "" {
			rest = strings.TrimLeft(rest, " \n")
		}
		text = text[:p.start] + own + rest
	}
	return text
}

// remove returns the text between two moves without a note, and whether the
// note came with a mark that is not in this text.
func (sig Signature) remove(text string) (rest string, markIsElsewhere bool) {
	parts := partsOf(text)
	at := slices.IndexFunc(parts, sig.isNote)
	if at < 0 {
		return text, false
	}
	hasMark := sig.WithMark.MatchString(squeeze(parts[at].text))
	var out strings.Builder
	done, hasOwnWords, lineIsOpen := 0, false, false
	for _, p := range parts {
		space, words := text[done:p.start], text[p.start:p.end]
		done = p.end
		switch {
		case sig.isNote(p):
			words = sig.ownWords(p)
		case p.kind == openToken && sig.Variation.MatchString(p.ending):
			words = ""
		case p.isMark() && hasMark:
			words, hasMark = "", false
		case p.kind == numberToken && !hasOwnWords && strings.HasSuffix(p.text, "..."):
			words = "" // Black's move needed it only after the note
		}
		if words == "" {
			continue
		}
		if lineIsOpen {
			space = "\n"
		} else if out.Len() == 0 {
			space = " "
		}
		out.WriteString(space + words)
		hasOwnWords = hasOwnWords || p.kind == commentToken || p.kind == openToken
		lineIsOpen = words[0] == ';'
	}
	if lineIsOpen {
		return out.String() + "\n", hasMark
	}
	return out.String() + text[done:], hasMark
}
