package main

import (
	"strconv"

	"github.com/spf13/cobra"

	"github.com/farsight/farsight/analysis"
)

const maxPerftDepth = 13 // the count of the next overflows

func perftCommand() *cobra.Command {
	var fen string
	var divide bool
	cmd := &cobra.Command{
		Use:     "perft DEPTH",
		Short:   "Count the move sequences of a given length",
		Example: "  farsight perft 5",
		Args:    cobra.ExactArgs(1),
	}
	cmd.Flags().StringVar(&fen, "fen", "startpos", "the position, as a `FEN` or startpos")
	cmd.Flags().BoolVar(&divide, "divide", false, "also give the count after each first move")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		depth, err := strconv.Atoi(args[0])
		if err != nil || depth < 0 || depth > maxPerftDepth {
			return usagef("the depth is %q, want a whole number from 0 to %d", args[0], maxPerftDepth)
		}
		p, err := parsePosition([]string{fen})
		if err != nil {
			return err
		}
		return reporter(cmd)(analysis.Perft(cmd.Context(), p, depth, divide))
	}
	return cmd
}
