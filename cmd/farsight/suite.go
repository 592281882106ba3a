package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/farsight/farsight/analysis"
	"github.com/farsight/farsight/internal/sys/textfile"
	"github.com/farsight/farsight/search"
)

const suiteNodes = 200_000

func suiteCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "suite FILE",
		Short: "Count the positions of an EPD test suite that a player solves",
		Long: fmt.Sprintf(`Search each position of an EPD file, and list those that were missed. A position is solved if the
move is one of its bm moves and none of its am moves. With no limit given, each gets %d nodes.
Each thread takes positions of its own.`, suiteNodes),
		Example: "  farsight suite wac.epd --time 1s\n  farsight suite wac.epd --weights uci:stockfish --depth 10",
		Args:    cobra.ExactArgs(1),
	}
	readPlayer := timedPlayerFlags(cmd, search.Limit{Nodes: suiteNodes}, "how long to search each position, such as 500ms or 10s")
	var threads int
	threadsFlag(cmd, &threads)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		spec, err := readPlayer()
		if err != nil {
			return err
		}
		file, err := textfile.OpenBytes(args[0], cmd.InOrStdin())
		if err != nil {
			return err
		}
		defer file.Close()
		result, err := analysis.Solve(cmd.Context(), file, textfile.Name(args[0]), spec, threads)
		if result.Total == 0 {
			return err
		}
		return cmp.Or(err, printResult(cmd, result, result.Print))
	}
	return cmd
}
