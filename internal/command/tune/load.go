package tune

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/pgn"
	"github.com/farsight/farsight/data/positions"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/sys/textfile"
	"github.com/farsight/farsight/internal/teach"
	"github.com/farsight/farsight/tuning"
)

const (
	defaultWeights = "default"
	maxWarnings    = 10
)

// loader fills one kind of set or the other, as the first file decides.
type loader struct {
	*Job
	teacher teach.Teacher
	report  *Report
	set     *tuning.Set
	rows    *tuning.ModelSet
	header  *tuning.Model // of the first trace
	// sink, if not nil, takes the positions in place of the set.
	sink func(*board.Position, tuning.Label) error
	sunk int

	groups int64 // numbered so far
	scored int   // positions with a search score
	barren int   // games that gave no position
	seen   map[uint64]struct{}
}

// dataSet is what the two kinds of set share.
type dataSet interface {
	Len() int
	BestK(context.Context) (float64, error)
}

func (l *loader) data() dataSet {
	if l.rows != nil {
		return l.rows
	}
	return l.set
}

func (l *loader) load(ctx context.Context) error {
	l.seen = map[uint64]struct{}{}
	for _, path := range l.Files {
		if err := l.loadFile(ctx, path); err != nil {
			return err
		}
	}
	if len(l.Files) == 0 {
		if err := l.loadStored(ctx); err != nil {
			return err
		}
	}
	switch {
	case l.data().Len()+l.sunk == 0 && l.report.Games > 0:
		return errors.New("there are no positions to fit: no game has both a result and a quiet position; forfeited games do not count")
	case l.data().Len()+l.sunk == 0:
		return errors.New("there are no positions to fit")
	case l.Method.Rescores() && (l.report.Games == 0 || l.scored == 0):
		l.Notef("there are no games with scores, so --method %s corrects nothing", l.Method)
	case l.Options.Blend > 0 && l.scored == 0:
		l.Notef("no position has a score, so --blend changes nothing")
	case l.Method == teach.Ranking && l.set != nil:
		l.Notef("judging the moves whose score collapsed, with the default weights")
		if err := l.teacher.Teach(ctx, l.set, eval.Default(), teach.UsualNodes, l.Threads); err != nil {
			return err
		}
	}
	if l.barren > 0 {
		l.Notef("%d of the %d games gave no position: they are unfinished, forfeited or too short", l.barren, l.report.Games)
	}
	return nil
}

// prepare makes the set for Farsight's own terms.
func (l *loader) prepare() (err error) {
	if l.rows != nil {
		return errMixed
	}
	if l.set != nil {
		return nil
	}
	if l.report.start, err = eval.Load(cmp.Or(l.From, defaultWeights)); err != nil {
		return err
	}
	l.teacher = teach.Teacher{Method: l.Method, K: cmp.Or(l.Options.K, l.report.start.K)}
	if l.set, err = tuning.NewSet(l.report.start, l.Selection, l.Threads); err != nil {
		return UsageError{err}
	}
	return nil
}

var errMixed = UsageError{errors.New("a trace has terms of its own, and cannot be fitted together with positions or games")}

func (l *loader) skip(err error) {
	if l.report.Skipped++; l.report.Skipped <= maxWarnings {
		l.Notef("%v", err)
	} else if l.report.Skipped == maxWarnings+1 {
		l.Notef("more are skipped, and only counted")
	}
}

func (l *loader) add(p *board.Position, label tuning.Label) error {
	if l.Unique {
		if _, repeated := l.seen[p.Hash()]; repeated {
			l.report.Repeated++
			return nil
		}
		l.seen[p.Hash()] = struct{}{}
	}
	if label.HasScore {
		l.scored++
	}
	if l.sink != nil {
		l.sunk++
		return l.sink(p, label)
	}
	return l.set.Add(p, label)
}

func (l *loader) addGame(g *data.Game) error {
	l.teacher.Study(g, l.groups)
	barren := 1
	for p, label := range tuning.QuietPositions(g, l.groups) {
		barren = 0
		if err := l.add(p, label); err != nil {
			return err
		}
	}
	l.barren += barren
	l.groups++
	l.report.Games++
	return nil
}

func (l *loader) loadStored(ctx context.Context) error {
	if err := l.prepare(); err != nil {
		return err
	}
	for g, err := range l.DB.Games(ctx, l.Games) {
		if err == nil {
			err = l.addGame(&g.Game)
		}
		if err != nil {
			return err
		}
	}
	if l.report.Games == 0 {
		return errors.New("the database has no such games; play some with 'farsight selfplay', or name a file")
	}
	return nil
}

// What the start of a file shows it to be. Anything else is taken for labelled positions.
var (
	traceStart = regexp.MustCompile(`(?m)^\s*farsight-trace\b`)
	pgnName    = regexp.MustCompile(`(?i)\.pgn(\.\w+)?$`)
	fenStart   = regexp.MustCompile(`(?m)^\W*(\w+/){7}\w+ [wb] `)
)

func (l *loader) loadFile(ctx context.Context, path string) error {
	const headSize = 64 << 10
	file, err := textfile.Open(path, l.Stdin)
	if errors.Is(err, textfile.ErrBinary) {
		return fmt.Errorf("%w; a database goes after --db, and records for network trainers are not read", err)
	} else if err != nil {
		return err
	}
	defer file.Close()
	name, text := textfile.Name(path), bufio.NewReaderSize(file, headSize)
	head, err := text.Peek(headSize)
	if err != nil && err != io.EOF {
		return fmt.Errorf("%s: %w", name, err)
	}
	if traceStart.Match(head) {
		if l.sink != nil {
			return fmt.Errorf("%s is a trace, which has no positions; fit it with 'farsight tune', and export the result", name)
		}
		return l.loadTrace(ctx, text, name)
	}
	if err := l.prepare(); err != nil {
		return err
	}
	if pgn.Detect(head) || pgnName.MatchString(path) && !fenStart.Match(head) {
		return l.loadPGN(ctx, text, name)
	}
	return l.loadLabelled(ctx, text, name)
}

func (l *loader) loadPGN(ctx context.Context, text io.Reader, name string) error {
	l.Notef("%s: PGN; fitting its quiet positions", name)
	games := pgn.NewReader(text, name)
	for ctx.Err() == nil {
		g, err := games.Read()
		if err == nil {
			err = l.addGame(&g)
		}
		if _, bad := errors.AsType[*pgn.GameError](err); bad {
			l.skip(err)
		} else if err == io.EOF {
			break
		} else if err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (l *loader) loadLabelled(ctx context.Context, text io.Reader, name string) error {
	reader, err := positions.NewReader(text, name, positions.Options{View: l.View, Skip: func(e *positions.LineError) { l.skip(e) }})
	if errors.Is(err, positions.ErrUnknownView) {
		return fmt.Errorf("%w; say which with --pov white or --pov mover", err)
	} else if err != nil {
		return err
	}
	defer reader.Close()
	l.Notef("%s: %s", name, reader.Describe())
	count := 0
	keep := func(_ int, examples []positions.Example) []positions.Example { return slices.Clone(examples) }
	err = positions.Batches(ctx, reader, l.Threads, keep, func(examples []positions.Example) error {
		for i := range examples {
			e := &examples[i]
			label := tuning.Label{Result: e.Result, Score: float64(e.Score), HasScore: e.Score != eval.NoScore}
			if e.Result == positions.NoResult {
				label.Result = math.NaN()
			}
			label.Group = l.groups + tuning.BlockGroup(count)
			count++
			if err := l.add(&e.Position, label); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
		return nil
	})
	l.groups += tuning.BlockGroup(count) + 1
	return err
}
