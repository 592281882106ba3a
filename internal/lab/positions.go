package lab

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"io"
	"strings"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data/positions"
	"github.com/farsight/farsight/internal/run"
)

// maxPositions is the size of the largest set.
const maxPositions = 100_000

//go:embed positions.epd
var builtIn string

// Position is one position of a set.
type Position struct {
	Name string
	board.Position
}

// Check refuses a position in which there is nothing to search.
func (p *Position) Check() error {
	if len(p.Moves()) == 0 {
		return fmt.Errorf("there is no legal move in %s", p.FEN())
	}
	return nil
}

// BuiltIn returns six positions from well-known openings, and two endings.
func BuiltIn(ctx context.Context) ([]Position, error) {
	return Read(ctx, strings.NewReader(builtIn), "the built-in positions")
}

// Read returns the positions in a file of FEN or EPD lines. It warns of the
// lines that it leaves out. Name is for errors.
func Read(ctx context.Context, r io.Reader, name string) (set []Position, err error) {
	const mostWarnings = 10
	reporter, skipped := run.ReporterOf(ctx), 0
	skip := func(err error) {
		skipped++
		if skipped <= mostWarnings {
			reporter.Warnf("%v; line skipped", err)
		}
	}
	for record, err := range positions.Records(r, name) {
		if _, isLine := err.(*positions.LineError); isLine {
			skip(err)
			continue
		} else if err != nil {
			return nil, err
		}
		p := Position{cmp.Or(record.Text("id"), fmt.Sprint("line ", record.Line)), record.Position}
		if err := p.Check(); err != nil {
			skip(&positions.LineError{File: name, Line: record.Line, Err: err})
			continue
		}
		set = append(set, p)
		if len(set) > maxPositions {
			return nil, fmt.Errorf("%s holds more than the limit of %d positions", name, maxPositions)
		}
	}
	if skipped > mostWarnings {
		reporter.Warnf("%d lines were skipped in all", skipped)
	}
	if len(set) == 0 {
		return nil, fmt.Errorf("%s holds no position to search; want a FEN or EPD on each line", name)
	}
	return set, nil
}
