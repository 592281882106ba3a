package pgn

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/farsight/farsight/eval"
)

// A form is a pattern for the start of a comment. In its text, a space stands for
// any spaces or none, "*" for any text, "$" for the end, and a name in angle
// brackets for a field. This is much quicker than a regular expression.
type form struct {
	runs  [][]piece // between the stars
	marks marks     // of its literal text
}

// marks is a set of the punctuation in a text. It rules out most forms at a glance.
type marks uint8

var markOf = [256]marks{'[': 1, '=': 2, '(': 4, '/': 8, ':': 16}

func marksIn(text string) (m marks) {
	for i := range len(text) {
		m |= markOf[text[i]]
	}
	return m
}

// A piece is a field, a spaces, the end, or else literal text.
type piece struct {
	text string
	kind pieceKind
}

type pieceKind uint8

// Each kind of score also takes a mate: "M4", "-M4" or "#-2".
const (
	literal    pieceKind = iota
	spaces               // " "
	end                  // "$"
	ignored              // <n>: a number, such as a time
	depth                // <depth>
	number               // <number>: pawns
	decimal              // <decimal>: pawns, with a point or a comma
	signed               // <signed>: the same, with a sign
	centipawns           // <centipawns>
	chessBase            // <chessbase>: centipawns, or a mate as a large number
)

var (
	pieceKinds = map[string]pieceKind{" ": spaces, "$": end, "<n>": ignored, "<depth>": depth, "<number>": number,
		"<decimal>": decimal, "<signed>": signed, "<centipawns>": centipawns, "<chessbase>": chessBase}
	piecePattern = regexp.MustCompile(`<\w+>|[ $]|[^ $<]+`)
)

// forms compiles patterns. Literal text must follow each star.
func forms(patterns ...string) (compiled []form) {
	for _, pattern := range patterns {
		f := form{marks: marksIn(pattern)}
		for run := range strings.SplitSeq(pattern, "*") {
			var pieces []piece
			for _, text := range piecePattern.FindAllString(run, -1) {
				pieces = append(pieces, piece{text, pieceKinds[text]})
			}
			f.runs = append(f.runs, pieces)
		}
		compiled = append(compiled, f)
	}
	return compiled
}

// match fills in a score from a comment of this form. A star takes as little as it can.
func (f *form) match(text string, score *rawScore) bool {
	text, found := matchRun(f.runs[0], text, score)
	for _, run := range f.runs[1:] {
		if !found {
			break
		}
		rest := text
		for found = false; !found; {
			if _, rest, found = strings.Cut(rest, run[0].text); !found {
				return false
			}
			text, found = matchRun(run[1:], rest, score)
		}
	}
	return found
}

func matchRun(run []piece, text string, score *rawScore) (rest string, found bool) {
	for _, p := range run {
		found = true
		switch p.kind {
		case literal:
			text, found = strings.CutPrefix(text, p.text)
		case spaces:
			for text != "" && text[0] <= ' ' {
				text = text[1:]
			}
		case end:
			found = text == ""
		case ignored:
			n := decimalLength(text)
			text, found = text[n:], n > 0
		case depth:
			n := countDigits(text)
			found = n > 0
			if found {
				score.depth, _ = strconv.Atoi(text[:n])
			}
			text = text[n:]
		default:
			text, found = score.cut(text, p.kind)
		}
		if !found {
			return "", false
		}
	}
	return text, true
}

// decimalLength measures the digits at the start of text, with any fraction.
func decimalLength(text string) int {
	n := countDigits(text)
	if n+1 < len(text) && (text[n] == '.' || text[n] == ',') && isDigit(text[n+1]) {
		n += 1 + countDigits(text[n+1:])
	}
	return n
}

// cutSign returns the sign at the start of text, or 0 if there is none.
func cutSign(text string) (sign int, rest string) {
	if rest, found := cutAny(text, "-", "−"); found {
		return -1, rest
	} else if rest, found := strings.CutPrefix(text, "+"); found {
		return 1, rest
	}
	return 0, text
}

// cut reads a score of some kind at the start of text.
func (s *rawScore) cut(text string, kind pieceKind) (rest string, found bool) {
	sign, text := cutSign(text)
	numbered := strings.HasPrefix(text, "#") // as puzzles and diagrams are
	text, s.mate = cutAny(text, "M", "#")
	if s.mate && sign == 0 {
		sign, text = cutSign(text)
	}
	n, unit := countDigits(text), 1.0
	whole := n
	if !s.mate && kind < centipawns {
		n, unit = decimalLength(text), 100
	}
	switch {
	case n == 0, s.mate && kind == chessBase:
		return "", false
	case kind == signed && sign == 0 && (!s.mate || numbered):
		return "", false
	case (kind == decimal || kind == signed) && !s.mate && n == whole:
		return "", false
	}
	value, _ := strconv.ParseFloat(strings.Replace(text[:n], ",", ".", 1), 64)
	s.size, s.negative = int(math.Round(min(value*unit, math.MaxInt32))), sign < 0
	if kind == chessBase && s.size > int(eval.Mate) && s.size <= chessBaseMate {
		s.size, s.mate = (chessBaseMate-s.size+1)/2, true
	}
	return text[n:], true
}
