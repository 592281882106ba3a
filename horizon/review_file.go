package horizon

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/pgn"
	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/internal/sys/pool"
	"github.com/farsight/farsight/internal/sys/textfile"
)

// FileReview copies a PGN file with its faulty moves marked, named and refuted, in place of the notes
// of an earlier review. It holds only a few games at a time.
type FileReview struct {
	Referee Referee
	// Threads is the number of games reviewed at once: all cores if zero.
	Threads int
	// Player, if not empty, chooses the sides by name. Other games are copied as they are.
	Player string

	games int // to review, if that is known
}

// RunPath is [FileReview.Run] for a file, or for stdin if the path is "-". A file that can be
// read twice is first read through, so that any fault of it shows before the long work.
func (f FileReview) RunPath(ctx context.Context, path string, stdin io.Reader, out io.Writer) (*ReviewReport, error) {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && path != "-" {
		if f.games, err = f.count(ctx, path); err != nil {
			return nil, err
		}
	}
	in, err := textfile.OpenBytes(path, stdin)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	return f.Run(ctx, in, textfile.Name(path), out)
}

// count returns how many games of a file there are to review, which is at least one.
func (f FileReview) count(ctx context.Context, path string) (games int, err error) {
	in, err := textfile.OpenBytes(path, nil)
	if err != nil {
		return 0, err
	}
	defer in.Close()
	for reader := pgn.NewReader(in, path); ctx.Err() == nil; {
		game, err := reader.Read()
		_, isSkipped := errors.AsType[*pgn.GameError](err)
		switch {
		case err == io.EOF && games == 0:
			return 0, f.nothingToReview(path)
		case err == io.EOF:
			return games, nil
		case err != nil && !isSkipped:
			return 0, err
		case len(f.sides(&game)) > 0:
			games++
		}
	}
	return 0, ctx.Err()
}

func (f FileReview) nothingToReview(name string) error {
	if f.Player != "" {
		return fmt.Errorf("%s has no game of a player whose name contains %q", name, f.Player)
	}
	return fmt.Errorf("%s has no game to review", name)
}

func (f FileReview) sides(g *data.Game) (sides []board.Color) {
	for c, name := range [2]string{g.White, g.Black} {
		if len(g.Moves) > 0 && data.NewName(f.Player).Finds(data.NewName(name)) {
			sides = append(sides, board.Color(c))
		}
	}
	return sides
}

// A passage is a game with the text before it, or a part of a text that is too long to hold.
type passage struct {
	text     *pgn.Text
	err      error // from reading it
	number   int
	overflow []byte

	sides []board.Color
	moves []ReviewedMove
}

// Run copies a PGN file, which errors call name, with its annotations.
func (f FileReview) Run(ctx context.Context, in io.Reader, name string, out io.Writer) (_ *ReviewReport, err error) {
	j, reporter := NewJudge(f.Referee), run.ReporterOf(ctx)
	defer j.closeAfter(&err)
	r := &ReviewReport{Referee: j.referee.Name, Games: []*ReviewedGame{}, byName: map[string]*PlayerReview{}}
	err = pool.InOrder(ctx, f.Threads, passages(in, name), func(ctx context.Context, _ int, p passage) (_ passage, err error) {
		if p.text != nil && p.err == nil {
			p.sides = f.sides(&p.text.Game)
		}
		if len(p.sides) == 0 {
			return p, nil
		}
		if p.moves, err = j.Review(ctx, &p.text.Game); err != nil {
			return p, fmt.Errorf("%s: game %d: %w", name, p.number, err)
		}
		return p, nil
	}, func(p passage) error {
		bad, isSkipped := errors.AsType[*pgn.GameError](p.err)
		switch {
		case ctx.Err() != nil: // later games may be done while an earlier one is not
			return ctx.Err()
		case p.text == nil:
			_, err := out.Write(p.overflow)
			return err
		case isSkipped:
			r.Skipped++
			reporter.Warnf("%s:%d: %v; the game is copied without a review", bad.File, bad.Line, bad.Err)
		case p.err != nil && p.err != io.EOF:
			return p.err
		}
		if len(p.sides) == 0 {
			return p.text.Write(out, nil)
		}
		p.text.RemoveNotes(signature)
		p.text.RemoveNotes(unsignedNotes)
		game := r.add(p.number, p.text, p.moves, p.sides)
		f.showProgress(reporter, len(r.Games))
		return p.text.Write(out, annotate(p.text, game, p.moves, r.Referee))
	})
	switch {
	case ctx.Err() != nil:
		return nil, run.Interrupted("with --db the verdicts are kept, and the same command resumes")
	case err != nil:
		return nil, err
	case len(r.Games) == 0:
		return nil, f.nothingToReview(name)
	}
	slices.SortStableFunc(r.Players, func(a, b *PlayerReview) int { return b.Games - a.Games })
	return r, nil
}

func (f FileReview) showProgress(reporter *run.Reporter, done int) {
	if f.games == 0 {
		reporter.Progress(0, "%d games reviewed", done)
		return
	}
	reporter.Progress(float64(done)/float64(f.games), "%d of %d games reviewed", done, f.games)
}

// passages yields the whole of a file. The last has an error, which may be io.EOF.
func passages(in io.Reader, name string) iter.Seq[passage] {
	return func(yield func(passage) bool) {
		overflow := &overflow{yield: yield}
		reader := pgn.NewReader(in, name)
		reader.SetOverflow(overflow)
		for number := 1; ; number++ {
			text, err := reader.ReadText()
			_, isSkipped := errors.AsType[*pgn.GameError](err)
			if overflow.isStopped || !yield(passage{text: text, err: err, number: number}) || err != nil && !isSkipped {
				return
			}
		}
	}
}

// overflow yields what is written to it as passages, so that it keeps its place among the games.
type overflow struct {
	yield     func(passage) bool
	isStopped bool
}

func (o *overflow) Write(text []byte) (int, error) {
	const most = 256 << 10 // bytes in a passage
	for part := range slices.Chunk(text, most) {
		if o.isStopped || !o.yield(passage{overflow: bytes.Clone(part)}) {
			o.isStopped = true
			return 0, io.ErrClosedPipe
		}
	}
	return len(text), nil
}
