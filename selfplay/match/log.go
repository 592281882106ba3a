package match

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/player"
)

// Plan says what is played and where it is kept. An empty path keeps nothing.
type Plan struct {
	Sides             [2]player.Player
	Config            Config
	Openings          string
	Seed              uint64
	PGN, DatabasePath string
}

// Play plays the match and keeps its games. Beside an error, it sums up those that were played.
func (plan Plan) Play(ctx context.Context, meter *run.Reporter) (Summary, error) {
	log, err := OpenLog(ctx, plan)
	if err != nil {
		return Summary{}, err
	}
	config, began := plan.Config, time.Now()
	config.OnGame = func(game Game) error {
		NoteFault(meter, game)
		return log.Add(game)
	}
	config.OnProgress = func(r Result) {
		standing := Summarise(config, r, time.Since(began))
		meter.Progress(float64(r.Games())/float64(config.Games), "%s", standing.Line())
	}

	result, err := Run(ctx, config)
	summary := Summarise(config, result, time.Since(began))
	summary.Seed, summary.Complete = plan.Seed, err == nil
	if err != nil && ctx.Err() != nil {
		err = ctx.Err() // rather than the name of the signal
	}
	return summary, errors.Join(err, log.Close(ctx, summary))
}

// NoteFault says who lost a game by a fault, if anyone did.
func NoteFault(meter *run.Reporter, game Game) {
	if fault := game.Stats.Fault; fault != nil {
		loser := game.White
		if game.Result == board.WhiteWins {
			loser = game.Black
		}
		meter.Notef("game %d: %s loses by %s: %v", game.Index+1, loser, game.Ending, fault)
	}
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

// OpenLog opens the plan's files. The caller must call [Log.Close].
func OpenLog(ctx context.Context, plan Plan) (l *Log, err error) {
	l = &Log{plan: plan}
	if plan.PGN != "" {
		l.pgn, err = OpenPGN(plan.PGN, nil)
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
		if l.weights[i], err = SaveWeights(ctx, l.db, side); err != nil {
			return err
		}
	}
	l.writer = l.db.NewWriter()
	return nil
}

// SaveWeights stores a player's weights and returns their id, which is 0 for another engine.
func SaveWeights(ctx context.Context, db *store.DB, p player.Player) (int64, error) {
	if p.IsUCI() {
		return 0, nil
	}
	return db.SaveWeights(ctx, store.Weights{WeightsInfo: store.WeightsInfo{Name: p.Source}, Weights: p.Weights})
}

// Add keeps a game.
func (l *Log) Add(game Game) error {
	game.Tags = Tags("Farsight match", l.plan.Config.A, l.plan.Config.B, game)
	if l.pgn != nil {
		if err := AppendWhole(l.pgn, &game.Game); err != nil {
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
