package horizon

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data/pgn"
	"github.com/farsight/farsight/internal/report"
)

// shownPlies is how much of a line is written. Its tail is barely searched.
const shownPlies = 10

func shown(c Choice) []board.Move { return c.Line[:min(len(c.Line), shownPlies)] }

// signature matches the notes that are written below. One that begins "Farsight adds" left the game's own mark alone.
var signature = pgn.Signature{
	Comment: regexp.MustCompile(`Farsight's review(, refereed by .*?)?: ((White|Black) made .*? of a point a move\. ?){1,2}|` +
		`Farsight( adds)?: (Blunder|Mistake|Inaccuracy)\b.*?It gives up \d+% of a point\.`),
	WithMark:  regexp.MustCompile(`Farsight: (Blunder|Mistake|Inaccuracy)\b`),
	Variation: regexp.MustCompile(`^Farsight: (Better|Refutation): [-+#0-9.]+$`),
}

// unsignedNotes matches those that earlier versions left in users' files, which did not name their author.
var unsignedNotes = pgn.Signature{
	Comment:   regexp.MustCompile(`Blunder: [a-z-]+\. .*?It gives up \d+% of a point\.`),
	WithMark:  regexp.MustCompile(`Blunder: `),
	Variation: regexp.MustCompile(`^(Better|Refutation): [-+#0-9.]+$`),
}

// annotate returns the notes on the moves of those sides that the review of a game has.
func annotate(text *pgn.Text, game *ReviewedGame, moves []ReviewedMove, referee string) map[int]pgn.Note {
	sides := game.sides()
	summary := fmt.Sprintf("Farsight's review, refereed by %s:", referee)
	for c, side := range sides {
		if side != nil {
			summary += fmt.Sprintf(" %v made %s.", board.Color(c), side.summary())
		}
	}
	notes := map[int]pgn.Note{-1: {Comment: summary}}
	for i := range moves {
		if m := &moves[i]; m.Grade != "" && sides[m.Position.Turn()] != nil {
			notes[m.Ply] = noteOn(m, text.IsMarked(m.Ply))
		}
	}
	return notes
}

func (t *ReviewTotals) summary() string {
	inaccuracies := fmt.Sprint(t.Grades.Inaccuracies, " inaccuracies")
	if t.Grades.Inaccuracies == 1 {
		inaccuracies = "1 inaccuracy"
	}
	text := fmt.Sprintf("%s, %s and %s in %s", report.Counted(t.Grades.Blunders, "blunder"), report.Counted(t.Grades.Mistakes, "mistake"),
		inaccuracies, report.Counted(t.Moves, "judged move"))
	if t.Accuracy != nil {
		text += fmt.Sprintf(", for an accuracy of %.0f%%", *t.Accuracy)
	}
	return fmt.Sprintf("%s, and gave up %.1f%% of a point a move", text, 100*t.MeanLoss)
}

// noteOn has its scores only in variations, where no reader takes them for the game's own.
func noteOn(m *ReviewedMove, isMarked bool) pgn.Note {
	note, author := pgn.Note{Glyphs: []pgn.Glyph{m.Grade.glyph()}}, "Farsight"
	if isMarked {
		note.Glyphs, author = nil, "Farsight adds"
	}
	grade := strings.ToUpper(string(m.Grade[:1])) + string(m.Grade[1:])
	if m.Motif != MotifOther {
		grade += fmt.Sprintf(" (%s)", m.Motif)
	}
	note.Comment = fmt.Sprintf("%s: %s. %s It gives up %.0f%% of a point.", author, grade, m.Reason, 100*m.Loss)
	note.Variations = []pgn.Variation{{Moves: shown(m.Best), Comment: fmt.Sprint("Farsight: Better: ", m.ForWhite(m.Best.Score))}}
	if len(m.Played.Line) > 1 && m.Motif != MotifOther {
		note.Variations = append(note.Variations, pgn.Variation{Moves: shown(m.Played), Comment: fmt.Sprint("Farsight: Refutation: ", m.ForWhite(m.Played.Score))})
	}
	return note
}
