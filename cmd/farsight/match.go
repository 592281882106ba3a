package main

import (
	"errors"

	"github.com/spf13/cobra"
)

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
		summary, err := plan.Play(cmd.Context(), newMeter(cmd))
		if summary.Games == 0 {
			return err
		}
		return errors.Join(err, report(cmd, summary, summary.Print))
	}
	return cmd
}
