package positions

import (
	"strings"

	"github.com/farsight/farsight/eval"
)

// A memo remembers what follows the FEN on the lines that a thread has read. In most sets that is
// one of a few texts, such as " [1.0]", so a line costs little more than its FEN. It never changes
// what is read: a text is remembered only as the layout read it, and only if the layout
// ended the FEN at the same place. The zero value is ready.
type memo struct {
	// labels are by the side to move, and by whether the FEN has move counters.
	labels [2][2]map[string]labels
}

type labels struct {
	result float64
	score  eval.Score
}

// The limits keep a memo small in a set whose lines all end differently.
const maxMemoTexts, maxMemoBytes = 1 << 13, 32

// parse is [layout.parse].
func (m *memo) parse(l *layout, line string, e *Example) error {
	length := 0
	if l.dialect == nil && !l.fourFields {
		length = e.Position.ReadFENPrefix(line)
	}
	if length == 0 {
		return l.parse(line, e)
	}
	fen, rest := line[:length], line[length:]
	const spacesInFourFields = 3
	known := &m.labels[e.Position.Turn()][truth(strings.Count(fen, " ") > spacesInFourFields)]
	if found, ok := (*known)[rest]; ok {
		e.Result, e.Score = found.result, found.score
		return nil
	}
	var room [16]string
	cells := l.tidy(l.split(room[:0], line))
	if cell(cells, l.fen) != fen || l.readLabels(cells, e) != nil {
		return l.parse(line, e)
	}
	if *known == nil {
		*known = map[string]labels{}
	}
	if len(*known) < maxMemoTexts && len(rest) <= maxMemoBytes {
		(*known)[strings.Clone(rest)] = labels{e.Result, e.Score}
	}
	return nil
}
