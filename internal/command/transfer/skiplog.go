package transfer

import (
	"fmt"
	"io"

	"github.com/farsight/farsight/data/pgn"
	"github.com/farsight/farsight/internal/view/texttable"
)

// skipLog warns of the games skipped in one file. It holds its warnings back
// until a game has been read, so that a file of another kind gets one error.
type skipLog struct {
	name    string
	warnf   func(format string, args ...any)
	limit   int
	first   *pgn.GameError
	held    []string
	skipped int
	games   int
}

func (l *skipLog) add(b batch) {
	for _, skip := range b.skipped {
		if l.skipped++; l.skipped <= l.limit {
			l.held = append(l.held, skip.Error())
		}
		if l.first == nil {
			l.first = skip
		}
	}
	if l.games += len(b.games); l.games > 0 {
		for _, message := range l.held {
			l.warnf("%s", message)
		}
		l.held = nil
	}
}

// close returns the file's error, given what reading it ended with.
func (l *skipLog) close(end error) error {
	if l.games > 0 && l.skipped > l.limit {
		l.warnf("%s: %s skipped in all; raise --warnings to see each", l.name, texttable.Counted(l.skipped, "game"))
	}
	switch {
	case end != io.EOF && l.games > 0:
		return fmt.Errorf("%w; what came before is kept (%s)", end, texttable.Counted(l.games, "game"))
	case end != io.EOF:
		return end
	case l.games > 0:
		return nil
	case l.skipped == 0:
		return fmt.Errorf("%s is empty", l.name)
	case l.skipped == 1:
		return l.first
	}
	return fmt.Errorf("%s:%d: %w; none of the %d games in the file can be read", l.name, l.first.Line, l.first.Err, l.skipped)
}
