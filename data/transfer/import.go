// Package transfer moves games between files and the database.
package transfer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"runtime"
	"slices"
	"strings"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/pgn"
	"github.com/farsight/farsight/data/positions"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/report"
	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/internal/sys/textfile"
)

// ballastBytes are held, untouched, during an import. So little else is live that
// the garbage collector would otherwise run nearly all the time.
const ballastBytes = 10 << 20

// Import is a job that stores the games of PGN or viriformat files as one run.
type Import struct {
	Paths       []string // "-" is Stdin
	Stdin       io.Reader
	MaxWarnings int            // about skipped games, for each file
	View        positions.View // of the scores, if the user has said
}

// Imported is the result of an import.
type Imported struct {
	Games      int   `json:"games"`      // newly stored
	Duplicates int   `json:"duplicates"` // stored already
	Corrected  int   `json:"corrected"`  // among those: the stored game took its scores or its ending from this reading
	Skipped    int   `json:"skipped"`
	Run        int64 `json:"run"` // 0 if no game was new
	// The rest count the games read, new or not.
	WhiteWins   int `json:"white_wins"`
	Draws       int `json:"draws"`
	BlackWins   int `json:"black_wins"`
	Unfinished  int `json:"unfinished"`
	Scored      int `json:"scored"`
	Moves       int `json:"moves"`
	ScoredMoves int `json:"scored_moves"`
	// Dialects counts the scored moves by the program whose style they follow.
	Dialects map[string]int `json:"dialects"`
}

// Empty reports whether no game was met at all.
func (t *Imported) Empty() bool { return t.read()+t.Skipped == 0 }

func (t *Imported) read() int { return t.WhiteWins + t.Draws + t.BlackWins + t.Unfinished }

func (t *Imported) count(g *data.Game) {
	switch g.Result {
	case board.WhiteWins:
		t.WhiteWins++
	case board.Draw:
		t.Draws++
	case board.BlackWins:
		t.BlackWins++
	default:
		t.Unfinished++
	}
	if g.Scores != nil {
		t.Scored++
	}
	t.Moves += len(g.Moves)
	for _, score := range g.Scores {
		if score != eval.NoScore {
			t.ScoredMoves++
		}
	}
}

// Print writes the result for a person to read.
func (t *Imported) Print(w io.Writer) {
	fmt.Fprintf(w, "Imported %s", report.Counted(t.Games, "game"))
	if t.Games > 0 {
		fmt.Fprintf(w, " as run %d", t.Run)
	}
	fmt.Fprintf(w, "; %d already stored, %d skipped.\n", t.Duplicates, t.Skipped)
	if t.Corrected > 0 {
		fmt.Fprintf(w, "Corrected the scores or the ending of %s.\n", report.Counted(t.Corrected, "stored game"))
	}
	if t.read() > 0 {
		fmt.Fprintf(w, "Of those read, White won %d, %d were drawn, Black won %d and %d have no result; %d have scores.\n",
			t.WhiteWins, t.Draws, t.BlackWins, t.Unfinished, t.Scored)
	}
	if t.ScoredMoves > 0 {
		fmt.Fprintf(w, "%d of %d moves have scores", t.ScoredMoves, t.Moves)
		if len(t.Dialects) > 0 {
			fmt.Fprintf(w, " (%s)", strings.Join(slices.Sorted(maps.Keys(t.Dialects)), ", "))
		}
		fmt.Fprintln(w, ".")
	}
}

// Run imports the files into a database, which it makes if there is none. A file
// that is damaged or holds no games does not stop the others. The result says what was
// stored, even beside an error.
func (job Import) Run(ctx context.Context, dbPath string) (Imported, error) {
	defer runtime.KeepAlive(make([]byte, ballastBytes))
	// Reading starts first, since making a database is mostly waiting for the disk.
	reading, stop := context.WithCancel(ctx)
	defer stop()
	batches := make(chan batch, batchesAhead)
	go func() {
		for _, path := range job.Paths {
			job.readBatches(reading, path, batches)
		}
	}()
	db, err := store.Open(ctx, dbPath, store.Create)
	if err != nil {
		return Imported{}, err
	}
	total, err := job.storeRun(ctx, db, batches)
	return total, errors.Join(err, db.Close())
}

func (job Import) storeRun(ctx context.Context, db *store.DB, batches <-chan batch) (Imported, error) {
	settings := struct {
		Files []string `json:"files"`
	}{job.Paths}
	record, err := db.AddRun(ctx, store.ImportRun, 0, settings)
	if err != nil {
		return Imported{}, err
	}
	im := importer{Import: job, writer: db.NewWriter(), total: Imported{Run: record.ID, Dialects: map[string]int{}}}
	var errs []error
	for index := range job.Paths {
		if ctx.Err() == nil && im.storeErr == nil {
			errs = append(errs, im.file(ctx, index, batches))
		}
	}
	im.storeErr = cmp.Or(im.storeErr, im.writer.Close())
	im.total.Games, im.total.Duplicates = im.writer.Counts()
	im.total.Corrected = im.writer.Corrected()
	switch {
	case im.total.Games == 0:
		err, im.total.Run = db.DiscardRun(context.WithoutCancel(ctx), record.ID), 0
	case im.ended == len(job.Paths) && im.storeErr == nil:
		err = db.FinishRun(context.WithoutCancel(ctx), record.ID)
	}
	return im.total, errors.Join(append(errs, cmp.Or(im.storeErr, err), ctx.Err())...)
}

type importer struct {
	Import
	writer   *store.Writer
	storeErr error
	total    Imported
	ended    int // files
}

// file imports one file, and returns what is wrong with it as a whole.
func (im *importer) file(ctx context.Context, index int, batches <-chan batch) error {
	skips := skipLog{name: textfile.Name(im.Paths[index]), reporter: run.ReporterOf(ctx), limit: im.MaxWarnings}
	for {
		select {
		case <-ctx.Done(): // even while standard input is silent
			return nil
		case b := <-batches:
			im.total.Skipped += len(b.skipped)
			skips.add(b)
			if im.storeErr = im.store(b.games); im.storeErr != nil {
				return nil
			}
			run.ReporterOf(ctx).Progress((float64(index)+b.share)/float64(len(im.Paths)), "%s read", report.Counted(im.total.read(), "game"))
			if b.end != nil {
				im.ended++
				im.noteScores(ctx, skips.name, b.scores)
				return skips.close(b.end)
			}
		}
	}
}

func (im *importer) noteScores(ctx context.Context, name string, s pgn.Summary) {
	for dialect, moves := range s.Dialects {
		im.total.Dialects[dialect] += moves
	}
	if len(s.Dialects) > 0 {
		for _, note := range s.ScoreNotes() {
			run.ReporterOf(ctx).Notef("%s: %s", name, note)
		}
	}
	if doubt := s.ScoreDoubt(); doubt != "" {
		run.ReporterOf(ctx).Warnf("%s: %s", name, doubt)
	}
}

func (im *importer) store(games []game) error {
	for i := range games {
		if err := im.writer.ImportInView(im.total.Run, &games[i].Game, games[i].otherScores, im.View != ""); err != nil {
			return err
		}
		im.total.count(&games[i].Game)
	}
	return nil
}

// skipLog warns of the games skipped in one file. It holds its warnings back
// until a game has been read, so that a file of another kind gets one error.
type skipLog struct {
	name     string
	reporter *run.Reporter
	limit    int
	first    *pgn.GameError
	held     []string
	skipped  int
	games    int
}

func (l *skipLog) add(b batch) {
	for _, skip := range b.skipped {
		l.skipped++
		if l.skipped <= l.limit {
			l.held = append(l.held, skip.Error())
		}
		if l.first == nil {
			l.first = skip
		}
	}
	l.games += len(b.games)
	if l.games > 0 {
		for _, message := range l.held {
			l.reporter.Warnf("%s", message)
		}
		l.held = nil
	}
}

// close returns the file's error, given what reading it ended with.
func (l *skipLog) close(end error) error {
	if l.games > 0 && l.skipped > l.limit {
		l.reporter.Warnf("%s: %s skipped in all; raise --warnings to see each", l.name, report.Counted(l.skipped, "game"))
	}
	switch {
	case end != io.EOF && l.games > 0:
		return fmt.Errorf("%w; what came before is kept (%s)", end, report.Counted(l.games, "game"))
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
