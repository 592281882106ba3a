package main

import (
	"github.com/spf13/cobra"

	"github.com/farsight/farsight/analysis"
	"github.com/farsight/farsight/search"
)

const searchNodes = 1_000_000

func searchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "search FEN",
		Short:   "Find the best move in a position",
		Long:    "Find the best move in a position. With no limit given, it gets a million nodes.\nScores are for White. Ctrl-C gives the best move so far.",
		Example: "  farsight search startpos --depth 12\n" + `  farsight search "4k3/8/2p5/3p4/8/8/8/3QK3 w - -" --weights material --depth 1 --quiescence=false`,
		Args:    cobra.MinimumNArgs(1),
	}
	readPlayer := timedPlayerFlags(cmd, search.Limit{Nodes: searchNodes}, "how long to search, such as 500ms or 10s")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		p, err := parsePosition(args)
		if err != nil {
			return err
		}
		spec, err := readPlayer()
		if err != nil {
			return err
		}
		return reporter(cmd)(analysis.Search(cmd.Context(), spec, p, !wantsJSON(cmd)))
	}
	return cmd
}
