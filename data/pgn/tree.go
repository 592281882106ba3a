package pgn

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
)

// Tree is a game as an analysis board holds it: with its comments, glyphs and
// variations within variations, all of which it writes back as PGN.
type Tree struct {
	// Header has the tags, the start and the result. Its moves are in Main.
	Header data.Game
	Main   *TreeLine
}

// TreeLine is the game's own moves, or a variation.
type TreeLine struct {
	Comment string      `json:"comment,omitempty"` // before the first move
	Steps   []*TreeStep `json:"steps"`
}

// TreeStep is a move with what is said about it.
type TreeStep struct {
	Move    board.Move `json:"uci"`
	SAN     string     `json:"san"`
	Number  string     `json:"number"`
	Glyphs  []int      `json:"glyphs,omitempty"`
	Comment string     `json:"comment,omitempty"`
	// Variations are played in place of the move.
	Variations []*TreeLine `json:"variations,omitempty"`
}

// MoveNumber returns the number of the move that is due, as "12." or "12...".
func MoveNumber(p *board.Position) string {
	if p.Turn() == board.Black {
		return fmt.Sprint(p.MoveNumber(), "...")
	}
	return fmt.Sprint(p.MoveNumber(), ".")
}

// NewTree returns the tree of a game without notes.
func NewTree(g data.Game) *Tree {
	t := &Tree{g, newLine(g.Start, g.Moves)}
	t.Header.Moves, t.Header.Scores, t.Header.Opening = nil, nil, 0
	return t
}

func newLine(p board.Position, moves []board.Move) *TreeLine {
	line := &TreeLine{Steps: []*TreeStep{}}
	for _, m := range moves {
		line.Steps = append(line.Steps, &TreeStep{Move: m, SAN: p.SAN(m), Number: MoveNumber(&p)})
		p.PlayInto(m, &p)
	}
	return line
}

// Moves returns those of the line itself.
func (l *TreeLine) Moves() (moves []board.Move) {
	for _, step := range l.Steps {
		moves = append(moves, step.Move)
	}
	return moves
}

// isRecord reports whether the tree is of a game that was played, rather than a line that is being tried.
func (t *Tree) isRecord() bool {
	named := func(name string) bool { return name != "" && name != "?" }
	return t.hasOwnResult() || len(t.Header.Tags) > 0 || named(t.Header.White) || named(t.Header.Black)
}

// hasOwnResult reports whether the result is the players' doing, and not what the rules make of the last position.
func (t *Tree) hasOwnResult() bool {
	byRule, _ := board.NewGame(t.Header.Start, t.Main.Moves()...).Outcome()
	return t.Header.Result != board.Unfinished && t.Header.Result != byRule
}

// IsPlain reports whether the start and the main line are all that there is.
func (t *Tree) IsPlain() bool {
	return !t.isRecord() && t.Main.Comment == "" && !slices.ContainsFunc(t.Main.Steps, func(s *TreeStep) bool {
		return s.Comment != "" || len(s.Glyphs)+len(s.Variations) > 0
	})
}

// Follow returns the whole line that begins with some legal moves. If there is
// none it adds one, but never to the moves of a game that was played.
func (t *Tree) Follow(moves []board.Move) []board.Move {
	line, at, known := t.Main.match(moves)
	if known == len(moves) {
		return slices.Concat(moves, line.Moves()[at:])
	}
	if at == len(line.Steps) && at > 0 && line == t.Main && t.isRecord() {
		at, known = at-1, known-1
	}
	added := newLine(*board.NewGame(t.Header.Start, moves[:known]...).Position(), moves[known:])
	if at == len(line.Steps) {
		line.Steps = append(line.Steps, added.Steps...)
		if line == t.Main && at > 0 { // it may go on past a repetition
			t.Header.Result = board.Unfinished
		}
	} else {
		line.Steps[at].Variations = append(line.Steps[at].Variations, added)
	}
	return moves
}

// match finds the line that has the most of some moves, how many those are, and the
// step after them. Of equal ones it prefers a line to its variations.
func (l *TreeLine) match(moves []board.Move) (line *TreeLine, at, known int) {
	for at < min(len(l.Steps), len(moves)) && l.Steps[at].Move == moves[at] {
		at++
	}
	line, known = l, at
	for i, step := range l.Steps[:min(at+1, len(l.Steps))] {
		for _, variation := range step.Variations {
			if inner, innerAt, more := variation.match(moves[i:]); i+more > known {
				line, at, known = inner, innerAt, i+more
			}
		}
	}
	return line, at, known
}

// PGN returns the game with all its notes.
func (t *Tree) PGN() (string, error) {
	const lineWidth = 79
	game := t.Header
	if game.Result == board.Unfinished {
		game.Result, _ = board.NewGame(game.Start, t.Main.Moves()...).Outcome()
	}
	var text bytes.Buffer
	if err := Write(&text, &game); err != nil {
		return "", err
	}
	text.Truncate(bytes.Index(text.Bytes(), []byte("\n\n")) + 1)
	width := lineWidth
	for _, word := range append(t.Main.words(), game.Result.String()) {
		width += 1 + len(word)
		if width > lineWidth {
			text.WriteByte('\n')
			width = len(word)
		} else {
			text.WriteByte(' ')
		}
		text.WriteString(word)
	}
	return text.String() + "\n", nil
}

// words returns the parts of the movetext between which a line may break.
func (l *TreeLine) words() (words []string) {
	flowing := false // Black's move needs no number
	comment := func(text string) {
		if text != "" {
			words, flowing = append(words, "{"+strings.ReplaceAll(text, "}", ")")+"}"), false
		}
	}
	comment(l.Comment)
	for _, step := range l.Steps {
		if flowing && strings.HasSuffix(step.Number, "...") {
			words = append(words, step.SAN)
		} else {
			words = append(words, step.Number+" "+step.SAN)
		}
		for _, glyph := range step.Glyphs {
			words = append(words, fmt.Sprint("$", glyph))
		}
		flowing = true
		comment(step.Comment)
		for _, variation := range step.Variations {
			inner := variation.words()
			inner[0] = "(" + inner[0]
			inner[len(inner)-1] += ")"
			words, flowing = append(words, inner...), false
		}
	}
	return words
}
