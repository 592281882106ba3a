package main

import (
	"github.com/spf13/cobra"

	"github.com/farsight/farsight/analysis"
)

func evalCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "eval FEN",
		Short:   "Explain a position's static score by group and term",
		Long:    "Explain a position's static score, in centipawns for White. The parts add up to it exactly.",
		Example: `  farsight eval "r1bqk2r/pppp1ppp/2n2n2/1B2p1B1/1b2P3/2NP1N2/PPP2PPP/R2QK2R b KQkq - 2 6"`,
		Args:    cobra.MinimumNArgs(1),
	}
	name := weightsFlag(cmd, new(string), "weights", "default", "the `WEIGHTS`: "+weightsNames)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		p, err := parsePosition(args)
		if err != nil {
			return err
		}
		weights, err := loadWeights(cmd, *name)
		if err != nil {
			return err
		}
		result := analysis.Explain(weights, p)
		return printResult(cmd, result, result.Print)
	}
	return cmd
}
