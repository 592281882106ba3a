package positions

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
)

// absent is the index of a column that a file does not have.
const absent = -1

// The cells into which a line of EPD or of a dialect is split, after the position.
const (
	resultCell = iota + 1
	scoreCell
	moveCell // of a dialect
)

// A layout is all that is needed to read the lines of one file.
type layout struct {
	format     Format
	header     string // the header line, or ""
	firstLine  int    // the number of the first line below the header
	resultCode string // the EPD operation that holds the result
	counters   bool   // whether FENs have move counters, where only blanks part them from labels
	fourFields bool   // whether FENs have none, even where two whole numbers follow
	width      int    // the usual number of cells
	fen        int    // the index of the FEN's cell
	result     column
	score      column
	scale      scale   // of the results
	unit       float64 // of the scores, in centipawns
	sorted     bool    // the sample's results cannot show their scale
	dialect    *dialect
	readRecord func(record string, e *Example) error // of a binary format
	styles     []numberStyle                         // of each column
	mergers    []merger
	merged     string // what the mergers join, for people
}

// A column is a cell that holds a label on each line.
type column struct {
	index  int
	view   View
	reason string // how the view is known
	stated bool   // the view is not detected from the labels
}

// String says what was detected.
func (l *layout) String() string {
	text := string(l.format)
	if l.header != "" {
		text += " with a header"
	}
	text += l.merged
	if l.result.index != absent {
		text += "; results"
		if l.scale == doubleScale || l.scale == signedScale {
			text += " of " + l.scale.String()
		}
		text += l.result.String()
	}
	if l.score.index != absent {
		text += "; scores"
		switch l.unit {
		case pawnUnit:
			text += " in pawns"
		case plainUnit:
			text += fmt.Sprintf(" of %d to a pawn", plainPawn)
		}
		text += l.score.String()
	}
	return text
}

func (c column) String() string {
	if c.view == MoverView {
		return " for the side to move (" + c.reason + ")"
	}
	return " for White (" + c.reason + ")"
}

// skips reports whether a line is no data, and no mistake either.
func (l *layout) skips(line string, number int) bool {
	return number < l.firstLine || line == l.header || isIgnored(line)
}

// split appends the cells of a line. Without columns, the FEN is the first.
func (l *layout) split(cells []string, line string) []string {
	if l.dialect != nil {
		fen, result, score, move := l.dialect.split(line)
		return append(cells, fen, result, score, move)
	}
	if delimiter := l.format.delimiter(); delimiter != 0 {
		return appendColumns(cells, line, delimiter)
	}
	if l.format == EPD {
		fen, result, score := splitLabelledEPD(line, l.resultCode)
		return append(cells, fen, result, score)
	}
	start := max(findBoard(line), 0)
	fen, rest, hasCounters := cutFEN(line[start:])
	if l.fourFields {
		fen, rest = cutFields(line[start:])
	}
	if start > 0 && closerOf(line[start-1]) != 0 {
		start, rest = start-1, strings.TrimPrefix(rest, string(closerOf(line[start-1])))
	}
	if clock, after := nextWord(rest); !hasCounters && isWholeNumber(clock) && (l.counters || l.format == Brackets) {
		fen, rest = fen+" "+clock, after // a lone counter is no label
	}
	return appendWords(appendWords(append(cells, fen), line[:start]), strings.TrimPrefix(rest, ":"))
}

func cell(cells []string, index int) string {
	if index < 0 || index >= len(cells) {
		return ""
	}
	return cells[index]
}

// parse reads one line into an example.
func (l *layout) parse(line string, e *Example) error {
	err := l.parseStrictly(line, e)
	if err == nil || l.scale != unitScale || l.result.view != WhiteView || l.score.index != absent || l.fen != 0 {
		return err
	}
	// Sets get joined end to end. A lone result for White means the same in any format.
	other := *l
	other.format, other.resultCode, other.width = formatOf(line), "c9", 2
	other.styles, other.mergers = nil, nil
	if other.format == l.format || other.format == "" || other.format == CSV {
		return err
	}
	cells := other.split(nil, line)
	if other.result.index != 1 || cell(cells, 2) != "" || other.parseStrictly(line, e) != nil {
		return err
	}
	return nil
}

func (l *layout) parseStrictly(line string, e *Example) (err error) {
	var room [16]string
	cells := l.tidy(l.split(room[:0], line))
	if cell(cells, l.fen) == "" && l.dialect != nil {
		return fmt.Errorf("the line is no whole record of %s", l.format)
	} else if cell(cells, l.fen) == "" {
		return errors.New("the position is missing")
	}
	if e.Position, err = board.ParseFEN(cells[l.fen]); err != nil {
		return err
	}
	return l.readLabels(cells, e)
}

// readLabels fills in an example that has its position.
func (l *layout) readLabels(cells []string, e *Example) (err error) {
	// An unquoted decimal comma would turn 0,5 into a loss.
	if l.format == CSV && cell(cells, l.width) != "" {
		return fmt.Errorf("the line has %d columns, and the others have %d", len(cells), l.width)
	}
	if l.dialect != nil && cells[moveCell] != "" {
		e.Move, _ = e.Position.ParseMove(cells[moveCell]) // the labels hold without it
	}
	black := e.Position.Turn() == board.Black
	if e.Result, err = l.readResult(cell(cells, l.result.index), black); err != nil {
		return err
	}
	e.Score, err = l.readScore(cell(cells, l.score.index), black)
	return err
}

func (l *layout) readResult(text string, blackMoves bool) (float64, error) {
	if l.result.index == absent {
		return NoResult, nil
	}
	points, forWhite, ok := l.scale.read(text)
	switch {
	case text == "":
		return 0, errors.New("the result is missing")
	case !ok:
		return 0, fmt.Errorf("the result is %.40q, want 1-0, 1/2-1/2, 0-1 or %v", text, l.scale)
	case blackMoves && !forWhite && l.result.view == MoverView:
		return 1 - points, nil
	}
	return points, nil
}

func (l *layout) readScore(text string, blackMoves bool) (eval.Score, error) {
	if isMissing(text) {
		if l.result.index == absent {
			return 0, errors.New("the score is missing")
		}
		return eval.NoScore, nil
	}
	score, ok := readScore(text, l.unit)
	if l.format == EPD {
		score = cmp.Or(mateOfCE(text), score)
	}
	switch {
	case !ok:
		return 0, fmt.Errorf("the score is %.40q, want a number, or a mate such as #-3", text)
	case blackMoves && l.score.view == MoverView:
		return score.ForWhite(board.Black), nil
	case blackMoves && score.MateMoves() != 0 && strings.ContainsAny(text, "#M"):
		return score - 1, nil // White's mate takes a ply more than the mover's, and Black's a ply less
	}
	return score, nil
}
