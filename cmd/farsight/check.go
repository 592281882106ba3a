package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/farsight/farsight/analysis"
	"github.com/farsight/farsight/internal/report"
)

const checkTime = 30 * time.Second

func checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check PLAYER",
		Short: "Look for bugs in an engine",
		Long: `Look for the bugs that are slow to find in play: an evaluation that differs with the colours swapped,
illegal moves, crashes on long games or many moves, limits that are ignored, scores with the wrong view
or scale, and losses on time. Each fault comes with the commands of the smallest case found that shows it.
The exit status is 1 if there is a fault.`,
		Example: "  farsight check uci:./my-engine\n  farsight check uci:stockfish --time 5s --json",
		Args:    cobra.ExactArgs(1),
	}
	var options analysis.CheckOptions
	budget := timeFlag(cmd, "time", checkTime, "how long to look; the fixed tests may take a few seconds more")
	cmd.Flags().Uint64Var(&options.Seed, "seed", 1, "the `SEED` of the random positions")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		p, err := parsePlayer(cmd, args[0])
		if err != nil {
			return err
		}
		options.Time = *budget
		result, err := analysis.Check(cmd.Context(), p, options)
		if err != nil && len(result.Faults) == 0 {
			return err
		}
		if err == nil && len(result.Faults) > 0 {
			err = fmt.Errorf("found %s", report.Counted(len(result.Faults), "fault"))
		}
		return errors.Join(err, printResult(cmd, result, result.Print))
	}
	return cmd
}
