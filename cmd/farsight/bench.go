package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/farsight/farsight/internal/bench"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
)

func init() { commands = append(commands, benchCommand) }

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
	moveTime := cmd.Flags().Duration("time", 0, "search each position this long, in place of a depth")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		own, err := readPlayer()
		if err != nil {
			return err
		}
		if cmd.Flags().Changed("time") {
			own.Limit = search.Limit{Time: max(*moveTime, 0)}
		}
		if own.Limit == (search.Limit{}) {
			return usagef("bench needs a depth, a number of nodes or a positive --time")
		}
		specs := []player.Spec{own}
		if *peerText != "" {
			peer, err := parsePlayer(*peerText)
			if err != nil {
				return err
			}
			if peer.HasLimit() {
				return usagef("--peer cannot have a limit of its own; both search to --depth, --nodes or --time")
			}
			specs = append(specs, peer)
		}
		return runBench(cmd, specs)
	}
	return cmd
}

func runBench(cmd *cobra.Command, specs []player.Spec) error {
	var searchers []search.Searcher
	for _, spec := range specs {
		searcher, err := spec.New(cmd.Context())
		if err != nil {
			return err
		}
		defer player.Close(searcher)
		searchers = append(searchers, searcher)
	}
	counts, err := bench.Run(cmd.Context(), specs[0].Limit, searchers...)
	if err != nil {
		return err
	}
	result := struct {
		bench.Count
		Peer  *bench.Count `json:"peer,omitempty"`
		Ratio float64      `json:"ratio,omitempty"`
	}{Count: counts[0]}
	if len(counts) > 1 {
		if result.Peer = &counts[1]; result.Peer.NPS == 0 {
			return fmt.Errorf("%s reports no nodes", specs[1].Label())
		}
		result.Ratio = float64(result.NPS) / float64(result.Peer.NPS)
	}
	return report(cmd, result, func(w io.Writer) {
		if result.Peer != nil {
			fmt.Fprintf(w, "%.2f times the speed of %s, which searched %d positions a second\n", result.Ratio, specs[1].Label(), result.Peer.NPS)
		}
		fmt.Fprintf(w, "%d nodes %d nps\n", result.Nodes, result.NPS)
	})
}
