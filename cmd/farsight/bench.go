package main

import (
	"github.com/spf13/cobra"

	"github.com/farsight/farsight/analysis"
	"github.com/farsight/farsight/internal/bench"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
)

func benchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "bench",
		Short: "Search fixed positions, and print the nodes and the speed",
		Long: "Search fixed positions on one thread. The node count changes only when the engine's play does.\n" +
			"With --peer, another player searches the same positions in turn, and the speeds are compared.",
		Example: "  farsight bench\n  farsight bench --peer uci:ethereal-chess --depth 13",
		Args:    cobra.NoArgs,
	}
	readPlayer := playerFlags(cmd, search.Limit{Depth: bench.Depth})
	peerText := cmd.Flags().String("peer", "", "a `PLAYER` to compare with, such as uci:stockfish or default,threads=2")
	moveTime := timeFlag(cmd, "time", 0, "search each position this long, in place of a depth")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		own, err := readPlayer()
		if err != nil {
			return err
		}
		if *moveTime > 0 {
			own.Limit = search.Limit{Time: *moveTime}
		}
		specs := []player.Player{own}
		if *peerText != "" {
			peer, err := parsePlayer(cmd, *peerText)
			if err != nil {
				return err
			}
			if peer.HasLimit() {
				return usagef("--peer cannot have a limit of its own; both search to --depth, --nodes or --time")
			}
			specs = append(specs, peer)
		}
		return reporter(cmd)(analysis.Bench(cmd.Context(), specs...))
	}
	return cmd
}
