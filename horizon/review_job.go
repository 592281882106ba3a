package horizon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/pgn"

	"github.com/farsight/farsight/internal/report"
	"github.com/farsight/farsight/internal/run"
)

// ReviewJob reviews the games of a file.
type ReviewJob struct {
	Referee Referee
	Threads int
	// Player, if not empty, chooses the sides by name. Other games are copied as they are.
	Player string
}

// ReviewReport is the outcome of a job.
type ReviewReport struct {
	Referee string          `json:"referee"`
	Games   []*ReviewedGame `json:"games"`
	// Skipped counts the games that could not be read, and were copied as they are.
	Skipped int `json:"skipped"`
}

// Run copies a PGN file, which errors call name, with its annotations.
func (j ReviewJob) Run(ctx context.Context, in io.Reader, name string, out io.Writer) (_ *ReviewReport, err error) {
	reviewer := NewReviewer(j.Referee, j.Threads)
	defer func() { err = cmp.Or(err, reviewer.Close()) }()
	report := &ReviewReport{Referee: reviewer.judge.referee.Name, Games: []*ReviewedGame{}}
	texts, wanted, err := j.read(ctx, in, name, report)
	if err != nil {
		return nil, err
	}
	for i, text := range texts {
		var notes map[int]pgn.Note
		if sides := j.sides(&text.Game); len(sides) > 0 {
			run.ReporterOf(ctx).Progress(float64(len(report.Games))/float64(wanted), "game %d of %d", len(report.Games)+1, wanted)
			var game *ReviewedGame
			game, notes, err = Annotate(ctx, reviewer, &text.Game, sides...)
			if ctx.Err() != nil {
				return nil, errors.New("interrupted; with --db the verdicts are kept, and the same command resumes")
			} else if err != nil {
				return nil, fmt.Errorf("%s: game %d: %w", name, i+1, err)
			}
			game.Number, report.Games = i+1, append(report.Games, game)
		}
		if err := text.Write(out, notes); err != nil {
			return nil, err
		}
	}
	return report, nil
}

// read takes in the whole file, so that any fault of it shows before the long work. It counts the games to review.
func (j ReviewJob) read(ctx context.Context, in io.Reader, name string, report *ReviewReport) (texts []*pgn.Text, wanted int, _ error) {
	for reader := pgn.NewReader(in, name); ; {
		text, err := reader.ReadText()
		texts = append(texts, text)
		switch bad, skipped := errors.AsType[*pgn.GameError](err); {
		case skipped:
			report.Skipped++
			run.ReporterOf(ctx).Warnf("%s:%d: %v; the game is copied without a review", bad.File, bad.Line, bad.Err)
		case err == nil:
			wanted += min(len(j.sides(&text.Game)), 1)
		case err != io.EOF:
			return nil, 0, err
		case wanted == 0 && j.Player != "":
			return nil, 0, fmt.Errorf("%s has no game of a player whose name contains %q", name, j.Player)
		case wanted == 0:
			return nil, 0, fmt.Errorf("%s has no game to review", name)
		default:
			return texts, wanted, nil
		}
	}
}

func (j ReviewJob) sides(g *data.Game) (sides []board.Color) {
	for c, name := range [2]string{g.White, g.Black} {
		if len(g.Moves) > 0 && data.NewName(j.Player).Finds(data.NewName(name)) {
			sides = append(sides, board.Color(c))
		}
	}
	return sides
}

// Print writes a row for each side that was reviewed.
func (r *ReviewReport) Print(w io.Writer) {
	table := report.NewTable("game", "<side", "<player", "moves", "blunders", "lost a move", "<motifs")
	for _, g := range r.Games {
		for c, s := range [2]*ReviewedSide{g.White, g.Black} {
			if s != nil {
				table.Add(g.Number, board.Color(c), cmp.Or(s.Name, "?"), s.Moves, s.Blunders, fmt.Sprintf("%.3f", s.MeanLoss), s.motifs())
			}
		}
	}
	table.Write(w, "")
}
