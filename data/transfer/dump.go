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
)

// PGN is the format of whole games. The others are those of package positions.
const PGN = "pgn"

// Formats lists what a Dump can write.
func Formats() []string {
	names := []string{PGN}
	for _, format := range positions.Formats() {
		names = append(names, string(format))
	}
	return names
}

// Dump is a job that writes stored games, or their labelled positions.
type Dump struct {
	Format string
	Games  store.Filter
	// The rest choose among positions. Those of a game's opening, and of a game
	// without a result, are never written.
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
	Forfeited  int    `json:"forfeited"`  // likewise, among quiet positions, since their result says nothing
	Unscored   int    `json:"unscored"`   // positions that the format made us give a score of 0
}

// String says what was written.
func (d Dumped) String() string {
	if d.Format == PGN {
		return report.Counted(d.Games, "game")
	}
	return report.Counted(d.Positions, "position") + " of " + report.Counted(d.Games, "game")
}

// Warnings says what a user may not expect of the output.
func (d Dumped) Warnings() (warnings []string) {
	if d.Unfinished > 0 {
		warnings = append(warnings, fmt.Sprintf("left out %s without a result", report.Counted(d.Unfinished, "game")))
	}
	if d.Forfeited > 0 {
		warnings = append(warnings, "left out "+report.Counted(d.Forfeited, "forfeited game"))
	}
	if d.Unscored > 0 {
		warnings = append(warnings, fmt.Sprintf("wrote a score of 0 for %s without one; --scored-only leaves them out", report.Counted(d.Unscored, "position")))
	}
	return warnings
}

// Run writes to w.
func (job Dump) Run(ctx context.Context, db *store.DB, w io.Writer) (Dumped, error) {
	if job.Format == PGN {
		return job.writeGames(ctx, db, w)
	}
	total := Dumped{Format: job.Format}
	out, err := positions.NewWriter(w, positions.Format(job.Format))
	if err != nil {
		return total, err
	}
	for g, err := range db.Games(ctx, job.Games) {
		if err == nil {
			err = job.writePositions(out, &g.Game, &total)
		}
		if err != nil {
			return total, err
		}
	}
	return total, out.Flush()
}

func (job Dump) writeGames(ctx context.Context, db *store.DB, w io.Writer) (Dumped, error) {
	total := Dumped{Format: PGN}
	for g, err := range db.Games(ctx, job.Games) {
		if err != nil {
			return total, err
		}
		if g.Weights != 0 && len(g.Tags) == 0 { // played here, so say where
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

func (job Dump) writePositions(out *positions.Writer, g *data.Game, total *Dumped) error {
	if g.Result == board.Unfinished {
		total.Unfinished++
		return nil
	}
	if job.QuietOnly && !data.Telling(g) {
		total.Forfeited++
		return nil
	}
	total.Games++
	for ply, p := range g.Positions() {
		if !job.wants(g, ply, p) {
			continue
		}
		example := positions.Example{Position: *p, Result: g.Result.Points(), Score: g.Score(ply)}
		if err := out.Write(example); err != nil {
			return err
		}
		total.Positions++
		if example.Score == eval.NoScore && positions.Format(job.Format).NeedsScore() {
			total.Unscored++
		}
	}
	return nil
}

// wants reports whether the position p, before the move at ply, is written.
func (job Dump) wants(g *data.Game, ply int, p *board.Position) bool {
	switch score := g.Score(ply); {
	case ply < max(g.Opening, job.SkipPlies):
		return false
	case job.ScoredOnly && (score == eval.NoScore || score.IsMate()):
		return false
	}
	return !job.QuietOnly || data.Quiet(g, ply, p)
}

const (
	gzipSuffix = ".gz"
	zstdSuffix = ".zst"
)

// FormatOf returns the format that a file's name suggests. A name without an
// extension gives PGN, and an extension that names no format gives "".
func FormatOf(path string) string {
	path = strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(path), gzipSuffix), zstdSuffix)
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
