package main

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/internal/command/matchlog"
	"github.com/farsight/farsight/internal/view/progress"
	"github.com/farsight/farsight/selfplay/match"
)

func init() { commands = append(commands, matchCommand) }

func matchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "match A B",
		Short: "Play two sides against each other and measure the Elo difference",
		Long: `Play each opening twice, with the colours swapped, and give A's Elo over B with its 95% interval.

A side is a weights file, default, material, zero or uci:COMMAND, followed by any of these after commas:
  any side   name=  nodes=  depth=  movetime=  tc=  hash=  threads=
  weights    quiescence=false  null-move=false  off=pruning  algo=
  engines    option.NAME=VALUE  timeout=
A side's own limit replaces that of the match. With no limit at all, each move gets 3000 nodes.`,
		Example: `  farsight match weights.json default --sprt 0,15
  farsight match default "uci:stockfish,option.Skill Level=3" --tc 5+0.05 --games 100 --pgn games.pgn`,
		Args: cobra.ExactArgs(2),
	}
	flags := addMatchFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		plan, err := flags.plan(cmd, args)
		if err != nil {
			return err
		}
		return playMatch(cmd, plan)
	}
	return cmd
}

func playMatch(cmd *cobra.Command, plan matchlog.Plan) error {
	log, err := matchlog.Open(cmd.Context(), plan)
	if err != nil {
		return err
	}
	config, meter, began := plan.Config, progress.New(cmd.ErrOrStderr()), time.Now()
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
		standing := matchlog.Summarise(config, r, time.Since(began))
		meter.Update(float64(r.Games())/float64(config.Games), "%s", standing.Line())
	}

	result, err := match.Run(cmd.Context(), config)
	meter.Close()
	summary := matchlog.Summarise(config, result, time.Since(began))
	summary.Seed, summary.Complete = plan.Seed, err == nil
	if err != nil && cmd.Context().Err() != nil {
		err = cmd.Context().Err() // rather than the name of the signal
	}
	err = errors.Join(err, log.Close(cmd.Context(), summary))
	if summary.Games == 0 {
		return err
	}
	return errors.Join(err, report(cmd, summary, summary.Print))
}
