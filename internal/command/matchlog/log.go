package matchlog

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/pgn"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/internal/view/progress"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/selfplay/match"
)

// Plan says what is played and where it is kept. An empty path keeps nothing.
type Plan struct {
	Sides             [2]player.Player
	Config            match.Config
	Openings          string
	Seed              uint64
	PGN, DatabasePath string
}

// Play plays the match and keeps its games. Beside an error, it sums up those that were played.
func (plan Plan) Play(ctx context.Context, meter *progress.Meter) (Summary, error) {
	defer meter.Close()
	log, err := Open(ctx, plan)
	if err != nil {
		return Summary{}, err
	}
	config, began := plan.Config, time.Now()
	config.OnGame = func(game match.Game) error {
		if fault := game.Stats.Fault; fault != nil {
			loser := game.White
			if game.Result == board.WhiteWins {
				loser = game.Black
			}
			meter.Printf("game %d: %s loses by %s: %v", game.Index+1, loser, game.Ending, fault)
		}
		return log.Add(game)
	}
	config.OnProgress = func(r match.Result) {
		standing := Summarise(config, r, time.Since(began))
		meter.Update(float64(r.Games())/float64(config.Games), "%s", standing.Line())
	}

	result, err := match.Run(ctx, config)
	summary := Summarise(config, result, time.Since(began))
	summary.Seed, summary.Complete = plan.Seed, err == nil
	if err != nil && ctx.Err() != nil {
		err = ctx.Err() // rather than the name of the signal
	}
	return summary, errors.Join(err, log.Close(ctx, summary))
}

// Log keeps each game as it ends, so that an interrupted match loses none.
type Log struct {
	plan    Plan
	pgn     *os.File
	db      *store.DB
	writer  *store.Writer
	run     int64
	weights [2]int64
}

// Open opens the plan's files. The caller must call [Log.Close].
func Open(ctx context.Context, plan Plan) (l *Log, err error) {
	l = &Log{plan: plan}
	if plan.PGN != "" {
		l.pgn, err = openPGN(plan.PGN)
	}
	if plan.DatabasePath != "" && err == nil {
		err = l.beginRun(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, l.release())
	}
	return l, nil
}

func (l *Log) beginRun(ctx context.Context) (err error) {
	plan := &l.plan
	if l.db, err = store.Open(ctx, plan.DatabasePath, store.Create); err != nil {
		return err
	}
	settings := map[string]any{
		"a": plan.Sides[0].String(), "b": plan.Sides[1].String(), "games": plan.Config.Games,
		"openings": plan.Openings, "rules": plan.Config.Rules, "sprt": plan.Config.SPRT,
	}
	run, err := l.db.BeginRun(ctx, store.MatchRun, plan.Seed, settings, store.ResumeNever)
	if err != nil {
		return err
	}
	l.run = run.ID
	for i, side := range plan.Sides {
		if !side.IsUCI() {
			weights := store.Weights{WeightsInfo: store.WeightsInfo{Name: side.Source}, Weights: side.Weights}
			if l.weights[i], err = l.db.SaveWeights(ctx, weights); err != nil {
				return err
			}
		}
	}
	l.writer = l.db.NewWriter()
	return nil
}

// Add keeps a game.
func (l *Log) Add(game match.Game) error {
	game.Tags = tags(l.plan.Config, game, time.Now())
	if l.pgn != nil {
		if err := appendWhole(l.pgn, &game.Game); err != nil {
			return err
		}
	}
	if l.writer == nil {
		return nil
	}
	return l.writer.Add(&store.Game{Game: game.Game, Run: l.run, Index: game.Index})
}

// Close records the result, even if the context has ended, and closes the files.
func (l *Log) Close(ctx context.Context, s Summary) error {
	var err error
	if l.writer != nil {
		if err = l.writer.Close(); err == nil {
			err = l.finishRun(context.WithoutCancel(ctx), s)
		}
	}
	return errors.Join(err, l.release())
}

func (l *Log) finishRun(ctx context.Context, s Summary) error {
	if a, b := l.plan.Sides[0], l.plan.Sides[1]; s.Games > 0 {
		_, err := l.db.SaveMatch(ctx, store.Match{
			Run: l.run, A: a.String(), B: b.String(), AWeights: l.weights[0], BWeights: l.weights[1],
			Limit: strings.Join(slices.Compact([]string{a.LimitText(), b.LimitText()}), " against "),
			Wins:  s.Wins, Draws: s.Draws, Losses: s.Losses, Pairs: s.Pentanomial, Elo: s.Elo, EloError: s.EloError,
		})
		if err != nil {
			return err
		}
	}
	return l.db.FinishRun(ctx, l.run) // a match is never resumed
}

func (l *Log) release() (err error) {
	if l.pgn != nil {
		err = l.pgn.Close()
	}
	if l.db != nil {
		err = errors.Join(err, l.db.Close())
	}
	return err
}

// openPGN opens a file for games to be added at its end. It refuses one that
// holds anything but plain PGN, which adding to it would spoil.
func openPGN(path string) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return nil, err
	}
	if err := prepareToAppend(file); err != nil {
		file.Close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return file, nil
}

func prepareToAppend(file *os.File) error {
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return err
	}
	const glance = 4096
	head, err := io.ReadAll(io.NewSectionReader(file, 0, glance))
	if err != nil {
		return err
	}
	if len(bytes.TrimSpace(head)) > 0 && (!pgn.Detect(head) || bytes.IndexByte(head, 0) >= 0) {
		return errors.New("it holds something other than plain PGN, so games cannot be added; name another file")
	}
	ending := make([]byte, 2)
	if _, err := file.ReadAt(ending, max(0, info.Size()-2)); err == nil && string(ending) == "\n\n" {
		return nil
	}
	_, err = file.WriteString("\n\n")
	return err
}

// appendWhole adds a game, and takes back any part of it if the rest cannot be written.
func appendWhole(file *os.File, game *data.Game) error {
	before, statErr := file.Stat()
	err := pgn.Write(file, game)
	if err != nil && statErr == nil && before.Mode().IsRegular() {
		err = errors.Join(err, file.Truncate(before.Size()))
	}
	return err
}

// tags returns the PGN tags of a game in a match.
func tags(config match.Config, game match.Game, day time.Time) []data.Tag {
	tags := []data.Tag{
		{Name: "Event", Value: "Farsight match"},
		{Name: "Date", Value: day.Format("2006.01.02")},
		{Name: "Round", Value: fmt.Sprintf("%d.%d", game.Index/2+1, game.Index%2+1)},
		{Name: "PlyCount", Value: strconv.Itoa(len(game.Moves))}, // so that a reader can tell a game that was cut off
	}
	if clock := config.A.TimeControl; clock.Base > 0 && clock == config.B.TimeControl {
		tags = append(tags, data.Tag{Name: "TimeControl", Value: clock.String()})
	}
	if fault := game.Stats.Fault; fault != nil {
		tags = append(tags, data.Tag{Name: "Fault", Value: fault.Error()})
	}
	return tags
}
