package transfer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/pgn"
	"github.com/farsight/farsight/data/positions"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"

	"github.com/farsight/farsight/internal/report"
	"github.com/farsight/farsight/internal/run"
)

// PGN is the format of whole games. The others are those of package positions.
const PGN = "pgn"

// Formats lists what a Dump can write.
func Formats() []string {
	names := []string{PGN}
	for _, format := range positions.Formats() {
		names = append(names, string(format))
	}
	return append(names, string(positions.Viri))
}

// Dump is a job that writes stored games, or their labelled positions.
type Dump struct {
	Format string
	Games  store.Filter
	// The rest choose among positions. Those of a game's opening, and of a game that
	// was forfeited or has no result, are never written.
	SkipPlies  int
	QuietOnly  bool
	ScoredOnly bool
}

// Dumped is the result of a dump.
type Dumped struct {
	Format     string `json:"format"`
	Games      int    `json:"games"`
	Positions  int    `json:"positions"`
	Unfinished int    `json:"unfinished"` // games left out for want of a result
	Forfeited  int    `json:"forfeited"`  // likewise, since their result says nothing
	Unscored   int    `json:"unscored"`   // positions left out for want of a score, which the format needs
}

// String says what was written.
func (d Dumped) String() string {
	if d.Format == PGN {
		return report.Counted(d.Games, "game")
	}
	return report.Counted(d.Positions, "position") + " of " + report.Counted(d.Games, "game")
}

// Run writes to w, and warns of what it leaves out.
func (job Dump) Run(ctx context.Context, db *store.DB, w io.Writer) (Dumped, error) {
	if job.Format == PGN {
		return job.writeGames(ctx, db, w)
	}
	total, err := job.writeLabels(ctx, db, w)
	if err != nil {
		return total, err
	}
	reporter := run.ReporterOf(ctx)
	if total.Unfinished > 0 {
		reporter.Warnf("left out %s without a result", report.Counted(total.Unfinished, "game"))
	}
	if total.Forfeited > 0 {
		reporter.Warnf("left out %s", report.Counted(total.Forfeited, "forfeited game"))
	}
	if total.Unscored == 0 {
		return total, nil
	}
	const instead = "epd, csv and brackets hold results without scores"
	if total.Positions == 0 {
		return total, fmt.Errorf("no position has a score, which %s needs; %s", job.Format, instead)
	}
	reporter.Warnf("left out %s without a score, which %s needs; %s", report.Counted(total.Unscored, "position"), job.Format, instead)
	return total, nil
}

func (job Dump) writeGames(ctx context.Context, db *store.DB, w io.Writer) (Dumped, error) {
	total := Dumped{Format: PGN}
	for g, err := range db.Games(ctx, job.Games) {
		if err != nil {
			return total, err
		}
		if g.WhiteWeights|g.BlackWeights != 0 && len(g.Tags) == 0 { // played here, so say where
			g.Tags = []data.Tag{
				{Name: "Event", Value: fmt.Sprintf("Farsight run %d, generation %d", g.Run, g.Generation)},
				{Name: "Round", Value: fmt.Sprint(g.Index + 1)},
			}
		}
		if err := pgn.Write(w, &g.Game); err != nil {
			return total, err
		}
		total.Games++
	}
	return total, nil
}

func (job Dump) writeLabels(ctx context.Context, db *store.DB, w io.Writer) (Dumped, error) {
	total := Dumped{Format: job.Format}
	write := func(g *data.Game) error { return job.writeViri(w, g, &total) }
	flush := func() error { return nil }
	if format := positions.Format(job.Format); format != positions.Viri {
		out, err := positions.NewWriter(w, format)
		if err != nil {
			return total, err
		}
		write, flush = func(g *data.Game) error { return job.writePositions(out, g, &total) }, out.Flush
	}
	for g, err := range db.Games(ctx, job.Games) {
		switch {
		case err != nil:
		case g.Result == board.Unfinished:
			total.Unfinished++
		case !data.Telling(&g.Game):
			total.Forfeited++
		default:
			total.Games++
			err = write(&g.Game)
		}
		if err != nil {
			return total, err
		}
	}
	return total, flush()
}

func (job Dump) writePositions(out *positions.Writer, g *data.Game, total *Dumped) error {
	for ply, p := range g.Positions() {
		if job.take(g, ply, p, total) {
			if err := out.Write(positions.Example{Position: *p, Result: g.Result.Points(), Score: g.PositionScore(ply)}); err != nil {
				return err
			}
		}
	}
	return nil
}

// writeViri writes each unbroken run of positions as a game, since that format can leave none out.
func (job Dump) writeViri(w io.Writer, g *data.Game, total *Dumped) error {
	from := 0
	endRun := func(to int) error {
		if from == to {
			return nil
		}
		return positions.WriteViri(w, g, from, to)
	}
	for ply, p := range g.Positions() {
		if !job.take(g, ply, p, total) {
			if err := endRun(ply); err != nil {
				return err
			}
			from = ply + 1
		}
	}
	return endRun(len(g.Moves))
}

// take reports whether the position p, before the move at ply, is written, and counts it.
func (job Dump) take(g *data.Game, ply int, p *board.Position, total *Dumped) bool {
	switch score := g.PositionScore(ply); {
	case ply < max(g.Opening, job.SkipPlies):
	case job.ScoredOnly && (score == eval.NoScore || score.IsMate()):
	case job.QuietOnly && !data.Quiet(g, ply, p):
	case score == eval.NoScore && positions.Format(job.Format).NeedsScore():
		total.Unscored++
	default:
		total.Positions++
		return true
	}
	return false
}

const (
	gzipSuffix = ".gz"
	zstdSuffix = ".zst"
)

// FormatOf returns the format that a file's name suggests. A name without an
// extension gives PGN, and an extension that names no format gives "".
func FormatOf(path string) string {
	path = strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(path), gzipSuffix), zstdSuffix)
	if extension := filepath.Ext(path); extension == ".vf" || extension == ".viri" {
		return string(positions.Viri)
	}
	if name := cmp.Or(strings.TrimPrefix(filepath.Ext(path), "."), PGN); slices.Contains(Formats(), name) {
		return name
	}
	return ""
}

// NamesOtherArchive reports whether a file's name promises a compression that Compress lacks.
func NamesOtherArchive(path string) bool {
	return slices.Contains([]string{".bz2", ".xz", ".zip", ".7z", ".rar"}, strings.ToLower(filepath.Ext(path)))
}

// Compress sends what write produces to w, compressed if path ends in .gz or .zst.
func Compress(w io.Writer, path string, write func(io.Writer) error) (err error) {
	var archive io.WriteCloser
	switch strings.ToLower(filepath.Ext(path)) {
	case gzipSuffix:
		archive = gzip.NewWriter(w)
	case zstdSuffix:
		if archive, err = zstd.NewWriter(w); err != nil {
			return err
		}
	default:
		return write(w)
	}
	return errors.Join(write(archive), archive.Close())
}
