package horizon

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/player"

	"github.com/farsight/farsight/internal/report"
)

const (
	pageWidth  = 88
	indent     = "  "
	shownMoves = 8 // of each line
	shownTerms = 6
	barWidth   = 20
)

// Lesson teaches one finding, whose ID is zero if it is not a stored one. The scores that it shows are for White.
type Lesson struct {
	*Record
	// DBPath is the database that its commands name.
	DBPath string
	// Players names those of its game, or is "".
	Players string
}

// LoadLesson returns that of a stored finding.
func LoadLesson(ctx context.Context, db *store.DB, id int64, dbPath string) (Lesson, error) {
	r, err := Load(ctx, db, id)
	if err != nil {
		return Lesson{}, err
	}
	game, err := db.Game(ctx, r.Game)
	if err != nil {
		return Lesson{}, err
	}
	lesson := Lesson{Record: r, DBPath: dbPath}
	if game.White != game.Black {
		lesson.Players = cmp.Or(game.White, "?") + " - " + cmp.Or(game.Black, "?")
	}
	return lesson, nil
}

// NewLesson examines a move, or the subject's own choice if it is [board.NoMove].
func NewLesson(ctx context.Context, referee Referee, subject player.Player, p *board.Position, move board.Move, dbPath string) (_ Lesson, err error) {
	j := NewJudge(referee)
	defer j.closeAfter(&err)
	f, err := j.Examine(ctx, subject, p, move)
	if err != nil {
		return Lesson{}, err
	}
	return Lesson{Record: &Record{Finding: *f}, DBPath: dbPath}, nil
}

// Print writes the lesson for a terminal.
func (l Lesson) Print(w io.Writer) {
	r, f, p, story := l.Record, &l.Finding, &l.Position, l.Story(l.DBPath)
	if l.Players != "" {
		fmt.Fprintf(w, "Finding %d, from game %d: %s\n\n", r.ID, r.Game, report.Printable(l.Players))
	} else if r.ID != 0 {
		fmt.Fprintf(w, "Finding %d, from game %d\n\n", r.ID, r.Game)
	}
	showBoard(w, f)
	if !f.Blunder() {
		showSound(w, f)
		return
	}
	paragraph(w, "", fmt.Sprintf("%s?? is %s. Motif: %s.", numbered(p, f.Played.Move), classPhrase(r), f.Motif))
	paragraph(w, "", fmt.Sprintf("%s It gives up %.2f of expected score; %s was better.", f.Reason, f.Loss, numbered(p, f.Best.Move)))
	for _, sentence := range []string{story.Why, story.Who} {
		if sentence != "" {
			fmt.Fprintln(w)
			paragraph(w, "", sentence)
		}
	}
	showCommand(w, "\n"+indent, story.Reproduce)
	heading(w, "The lines")
	showLines(w, f, []string{expects(f), "What happens", "Better"}, f.Expected, f.Played, f.Best)
	if story.Reveal != "" {
		heading(w, "The subject's score at each depth")
		showCurve(w, f)
		paragraph(w, indent, story.Reveal)
	}
	if len(f.Terms) > 0 {
		heading(w, "Its evaluation at the ends of the first two lines")
		showTerms(w, f)
	}
	if len(story.Remedies) > 0 {
		heading(w, "Cures")
		for _, r := range story.Remedies {
			fmt.Fprintf(w, "%s%-10s  %-5s  %s\n", indent, r.Cure, r.Answer, r.Detail)
			showCommand(w, indent+indent, r.Command)
		}
	}
}

// showCommand never wraps, so that the line can be pasted.
func showCommand(w io.Writer, before, command string) {
	if command != "" {
		fmt.Fprintln(w, before+report.Printable(command))
	}
}

func heading(w io.Writer, text string) { fmt.Fprintf(w, "\n%s\n\n", text) }

// paragraph wraps a text, and keeps each move with its number.
func paragraph(w io.Writer, margin, text string) {
	line, word := margin, ""
	for field := range strings.FieldsSeq(report.Printable(text)) {
		word += field
		if strings.HasSuffix(field, ".") && strings.Trim(field, "0123456789.") == "" && len(field) > 1 {
			word += " "
			continue
		}
		if len(line)+len(word) > pageWidth {
			fmt.Fprintln(w, strings.TrimRight(line, " "))
			line = margin
		}
		line, word = line+word+" ", ""
	}
	fmt.Fprintln(w, strings.TrimRight(line+word, " "))
}

func numbered(p *board.Position, m board.Move) string { return p.LineSAN([]board.Move{m}) }

func expects(f *Finding) string {
	if f.Fooled {
		return "The subject expects"
	}
	return "The subject's view"
}

func showBoard(w io.Writer, f *Finding) {
	notes := []string{
		f.Position.Turn().String() + " to move. Scores are in pawns, for White.", "",
		"Subject  " + f.Subject, fmt.Sprintf("Depth    %d", f.Expected.Depth), "Referee  " + f.Referee,
	}
	for i, row := range strings.Split(strings.TrimRight(f.Position.Diagram(), "\n"), "\n") {
		if i < len(notes) && notes[i] != "" {
			row += "     " + report.Printable(notes[i])
		}
		fmt.Fprintln(w, indent+row)
	}
	fmt.Fprintf(w, "\n%s%s\n\n", indent, f.Position.FEN())
}

func showSound(w io.Writer, f *Finding) {
	move := numbered(&f.Position, f.Played.Move)
	if f.Played.Move == f.Best.Move {
		paragraph(w, "", move+" is no blunder: the referee finds nothing better.")
		fmt.Fprintln(w)
		showLines(w, f, []string{"The subject expects", "What happens"}, f.Expected, f.Played)
		return
	}
	paragraph(w, "", fmt.Sprintf("%s is no blunder. Beside the referee's %s it gives up %.3f of expected score, and a blunder gives up %.2f or more.",
		move, numbered(&f.Position, f.Best.Move), f.Loss, BlunderLoss))
	fmt.Fprintln(w)
	showLines(w, f, []string{"The subject expects", "What happens", "The referee's move"}, f.Expected, f.Played, f.Best)
}

// showLines sets lines side by side, a move of each side to a row, and marks
// where the second leaves the first.
func showLines(w io.Writer, f *Finding, titles []string, lines ...Choice) {
	const columnWidth = 22
	parting := 0
	for parting < min(len(lines[0].Line), len(lines[1].Line)) && lines[0].Line[parting] == lines[1].Line[parting] {
		parting++
	}
	marked := f.Fooled && parting < min(len(lines[1].Line), 2*shownMoves-1)
	rows, scores, header := [shownMoves]string{}, "", ""
	for column, line := range lines {
		mark := -1
		if column == 1 && marked {
			mark = parting
		}
		cells := movePairs(f.Position, line.Line, mark)
		for i := range rows {
			rows[i] += fmt.Sprintf("%-*s", columnWidth, cells[i])
		}
		header += fmt.Sprintf("%-*s", columnWidth, titles[column])
		scores += fmt.Sprintf("%-*s", columnWidth, f.ForWhite(line.Score))
	}
	write := func(label, text string) {
		if text = strings.TrimRight(text, " "); text != "" {
			fmt.Fprintf(w, "%s%5s  %s\n", indent, label, text)
		}
	}
	write("", header)
	for i, row := range rows {
		write(fmt.Sprint(f.Position.MoveNumber()+i, "."), row)
	}
	write("score", scores)
	if marked {
		fmt.Fprintf(w, "\n%s* is the first move that the subject did not expect.\n", indent)
	}
}

func movePairs(p board.Position, line []board.Move, mark int) (cells [shownMoves]string) {
	const halfWidth = 9
	offset := int(p.Turn() - board.White)
	if offset > 0 {
		cells[0] = fmt.Sprintf("%-*s", halfWidth, "...")
	}
	for i, m := range line[:min(len(line), 2*shownMoves-offset)] {
		san := p.SAN(m)
		if i == mark {
			san += " *"
		}
		cells[(i+offset)/2] += fmt.Sprintf("%-*s", halfWidth, san)
		p.PlayInto(m, &p)
	}
	return cells
}

func showCurve(w io.Writer, f *Finding) {
	p := &f.Position
	table := report.NewTable("depth", p.SAN(f.Played.Move), "<its best", "", "<how far below", "<")
	widest, hasFootnote := 0.0, false
	for _, s := range f.Curve {
		widest = max(widest, shortfall(s))
	}
	for _, s := range f.Curve {
		var note string
		switch {
		case !f.Fooled && s.Depth == f.RevealDepth:
			note = "<- seen from here on"
		case !f.Fooled:
		case s.Depth == f.Expected.Depth:
			note = "<- the horizon"
		case s.Depth == f.RevealDepth:
			note = "<- the collapse"
		}
		if s.Outscores() {
			note, hasFootnote = strings.TrimSpace("(*) "+note), true
		}
		bar := strings.Repeat("#", int(math.Round(barWidth*shortfall(s)/max(widest, smallestScale))))
		table.Add(s.Depth, f.ForWhite(s.Score), p.SAN(s.Best), f.ForWhite(s.BestScore), bar, note)
	}
	table.Write(w, indent)
	if hasFootnote {
		fmt.Fprintf(w, "%s(*) %s\n", indent, strings.Replace(OutscoringReason, ": ", ":\n"+indent+"    ", 1))
	}
	fmt.Fprintln(w)
}

// The bars are scaled to the longest, but within these centipawns.
const smallestScale, largestScale = 200, 1000

func shortfall(s Step) float64 {
	return float64(min(max(s.BestScore-s.Score, 0), largestScale))
}

func showTerms(w io.Writer, f *Finding) {
	table := report.NewTable("<term", "expected", "actual", "change", "<")
	pawns := func(centipawns int) eval.Score { return f.ForWhite(eval.Score(centipawns)) }
	var rest TermChange
	for i, t := range f.Terms {
		if i < shownTerms {
			table.Add(t.Term, pawns(t.Expected), pawns(t.Actual), pawns(t.Actual-t.Expected), t.Meaning)
		} else {
			rest.Expected, rest.Actual = rest.Expected+t.Expected, rest.Actual+t.Actual
		}
	}
	if more := len(f.Terms) - shownTerms; more > 0 {
		table.Add(fmt.Sprint(more, " more"), pawns(rest.Expected), pawns(rest.Actual), pawns(rest.Actual-rest.Expected))
	}
	table.Write(w, indent)
}

// WriteSVG draws the finding: the move, the reply that refutes it, and the better move.
func (l Lesson) WriteSVG(w io.Writer) error {
	f, p := &l.Finding, &l.Position
	move := numbered(p, f.Played.Move)
	if !f.Blunder() {
		return report.WriteBoard(w, p, move+" is no blunder", report.Arrow{Move: f.Played.Move, Color: report.Blue, Label: move + " is no blunder"})
	}
	arrows := []report.Arrow{{Move: f.Played.Move, Color: report.Red, Label: fmt.Sprintf("%s?? is the blunder (%s)", move, f.Motif)}}
	if line := f.Played.Line; len(line) > 1 {
		after := p.Play(line[0])
		arrows = append(arrows, report.Arrow{Move: line[1], Color: report.Purple, Label: numbered(&after, line[1]) + " is the reply"})
	}
	arrows = append(arrows, report.Arrow{Move: f.Best.Move, Color: report.Blue, Label: numbered(p, f.Best.Move) + " was better"})
	return report.WriteBoard(w, p, f.Reason, arrows...)
}
