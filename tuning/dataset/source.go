package dataset

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"

	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/pgn"
	"github.com/farsight/farsight/data/positions"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/internal/report"
	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/internal/sys/sysmem"
	"github.com/farsight/farsight/internal/sys/textfile"
)

// Source is the data that a user has named: files of any kind, or stored games.
type Source struct {
	Files []string // none means the games in DB
	Stdin io.Reader
	View  positions.View
	DB    *store.DB
	Games store.Filter
	// MostGames, if set, takes only so many of the stored games, spread evenly over them, unless Games has a limit.
	MostGames int
	// Unfiltered takes labelled positions as they are. Otherwise those that are not quiet are left out.
	Unfiltered bool
	// PerFile is the most positions to take from the start of each file: one number for all, or one for each. Zero takes all.
	PerFile []int

	// Prepare, if set, is called before any games or positions are read, and
	// Trace for a file that holds a trace. Without Trace, those are refused.
	Prepare func() error
	Trace   func(text io.Reader, name string) error
}

// Load reads the source into a loader.
func (s *Source) Load(ctx context.Context, l *Loader) (err error) {
	if len(s.Files) == 0 {
		err = s.stored(ctx, l)
		err = advise(err, fmt.Sprintf("take fewer than %d games, with --last", l.Games))
	}
	for i := 0; i < len(s.Files) && err == nil; i++ {
		l.most = 0
		if len(s.PerFile) > 0 && s.PerFile[i%len(s.PerFile)] > 0 {
			l.most = l.Positions + s.PerFile[i%len(s.PerFile)]
		}
		err = advise(s.file(ctx, l, s.Files[i]), "give a part of the file (tune has --per-file), or import games and take the newest with --last")
		if errors.Is(err, ErrEnough) {
			err = nil
		}
	}
	l.seen = nil // which is as large as the positions themselves
	switch {
	case err != nil:
		return err
	case l.Positions == 0 && l.Games > 0:
		return errors.New("there are no positions to fit: no game has both a result and a quiet position; forfeited games do not count")
	case l.Positions == 0 && l.Filtered > 0:
		return errors.New("there are no positions to fit: in all of them the mover is in check or can win material; --filter=false takes them as they are")
	case l.Positions == 0:
		return errors.New("there are no positions to fit")
	case l.Barren > 0:
		run.ReporterOf(ctx).Warnf("%d of the %d games gave no position: they are unfinished, forfeited or too short", l.Barren, l.Games)
	}
	return nil
}

func (s *Source) prepare() error {
	if s.Prepare == nil {
		return nil
	}
	return s.Prepare()
}

func (s *Source) stored(ctx context.Context, l *Loader) error {
	if err := s.prepare(); err != nil {
		return err
	}
	games, count, err := s.storedGames(ctx)
	if err != nil {
		return err
	}
	defer run.ReporterOf(ctx).NextStage()
	// Runs with one seed begin with the same games. Counted twice, they would also be both fitted and held out.
	seen, repeats := map[uint64]bool{}, 0
	for g, err := range games {
		if err != nil {
			return err
		}
		const showEvery = 1000
		if read := l.Games + repeats; read%showEvery == showEvery-1 {
			run.ReporterOf(ctx).Progress(float64(read)/float64(count), "Read %d of %d games", read+1, count)
		}
		key := gameKey(&g.Game)
		if seen[key] {
			repeats++
			continue
		}
		seen[key] = true
		if err := l.Game(&g.Game); err != nil {
			return err
		}
	}
	if repeats > 0 {
		run.ReporterOf(ctx).Notef("left out %s that the database holds more than once", report.Counted(repeats, "game"))
	}
	if l.Games == 0 {
		return errors.New("the database has no such games; play some with 'farsight selfplay', or name a file")
	}
	return nil
}

// storedGames returns the games to read, and how many they are.
func (s *Source) storedGames(ctx context.Context) (iter.Seq2[*store.Game, error], int, error) {
	count, err := s.DB.CountGames(ctx, s.Games)
	if err != nil || s.MostGames == 0 || count <= s.MostGames || s.Games.Limit > 0 {
		return s.DB.Games(ctx, s.Games), count, err
	}
	run.ReporterOf(ctx).Notef("reading %d of the %d games, spread evenly over them", s.MostGames, count)
	ids, err := s.DB.GameIDs(ctx, s.Games, false)
	return func(yield func(*store.Game, error) bool) {
		for i := range s.MostGames {
			if !yield(s.DB.Game(ctx, ids[i*len(ids)/s.MostGames])) {
				return
			}
		}
	}, s.MostGames, err
}

// gameKey is the same for games with the same start, moves and result.
func gameKey(g *data.Game) uint64 {
	const prime = 1099511628211 // FNV's
	key := g.Start.Hash() ^ uint64(g.Result)
	for _, m := range g.Moves {
		key = key*prime ^ uint64(m)
	}
	return key
}

// What the start of a file shows it to be. Anything else is taken for labelled positions.
var (
	traceStart = regexp.MustCompile(`(?m)^\s*farsight-trace\b`)
	pgnName    = regexp.MustCompile(`(?i)\.pgn(\.\w+)?$`)
	fenStart   = regexp.MustCompile(`(?m)^\W*(\w+/){7}\w+ [wb] `)
)

func (s *Source) file(ctx context.Context, l *Loader, path string) error {
	name := textfile.Name(path)
	file, err := textfile.OpenBytes(path, s.Stdin)
	if err != nil {
		return err
	}
	defer file.Close()
	head, raw := textfile.Peek(file, positions.HeadSize)
	if format := positions.DetectBinary(head); format != "" {
		return s.binary(ctx, l, raw, name, format)
	}
	decoded, err := textfile.NewReader(raw)
	if errors.Is(err, textfile.ErrBinary) {
		return fmt.Errorf("%s: %w, and is no marlinformat, bulletformat or viriformat; a database goes after --db", name, err)
	} else if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	defer decoded.Close()
	text := bufio.NewReaderSize(decoded, positions.HeadSize)
	head, err = text.Peek(positions.HeadSize)
	if err != nil && err != io.EOF {
		return fmt.Errorf("%s: %w", name, err)
	}
	if traceStart.Match(head) {
		if s.Trace == nil {
			return fmt.Errorf("%s is a trace, which has no positions; fit it with 'farsight tune', and export the result", name)
		}
		return s.Trace(budgeted{text, l.Memory}, name)
	}
	if err := s.prepare(); err != nil {
		return err
	}
	if pgn.Detect(head) || pgnName.MatchString(path) && !fenStart.Match(head) {
		return s.games(ctx, l, text, name)
	}
	return s.labelled(ctx, l, text, name)
}

func (s *Source) binary(ctx context.Context, l *Loader, raw io.Reader, name string, format positions.Format) error {
	if err := s.prepare(); err != nil {
		return err
	}
	if format != positions.Viri {
		return s.labelled(ctx, l, raw, name)
	}
	run.ReporterOf(ctx).Notef("%s: viriformat; fitting its quiet positions", name)
	for games := positions.NewViriReader(raw, name); ctx.Err() == nil; {
		g, err := games.Read()
		if err == nil {
			err = l.Game(&g)
		}
		if _, bad := errors.AsType[*positions.LineError](err); bad {
			l.Skip(ctx, err)
		} else if err == io.EOF {
			break
		} else if err != nil {
			return err
		}
	}
	return ctx.Err()
}

// budgeted ends a text when the memory is full.
type budgeted struct {
	io.Reader
	memory sysmem.Budget
}

func (b budgeted) Read(p []byte) (int, error) {
	if err := b.memory.Check(); err != nil {
		return 0, err
	}
	return b.Reader.Read(p)
}

func (s *Source) games(ctx context.Context, l *Loader, text io.Reader, name string) error {
	run.ReporterOf(ctx).Notef("%s: PGN; fitting its quiet positions", name)
	games := pgn.NewReader(text, name)
	if s.View != "" {
		games.SetView(s.View == positions.WhiteView)
	}
	for ctx.Err() == nil {
		g, err := games.Read()
		if err == nil {
			err = l.Game(&g)
		}
		if _, bad := errors.AsType[*pgn.GameError](err); bad {
			l.Skip(ctx, err)
		} else if err == io.EOF {
			for _, note := range games.Summary().ScoreNotes() {
				run.ReporterOf(ctx).Notef("%s: %s", name, note)
			}
			if doubt := games.Summary().ScoreDoubt(); doubt != "" {
				run.ReporterOf(ctx).Warnf("%s: %s", name, doubt)
			}
			break
		} else if err != nil {
			return err
		}
	}
	return ctx.Err()
}
