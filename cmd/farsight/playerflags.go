package main

import (
	"errors"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/selfplay"
)

// parsePlayer reads a side, subject or referee. A mistake in its text is one of usage.
func parsePlayer(text string) (player.Spec, error) {
	spec, err := player.Parse(text)
	if _, ok := errors.AsType[*player.SyntaxError](err); ok {
		err = usageError{err}
	}
	return spec, err
}

// playerFlags adds --weights, --algo, --depth, --nodes, --quiescence and --off.
// It returns the function that reads them once the command runs. The fallback
// limit applies only if neither they nor the text of --weights give one.
func playerFlags(cmd *cobra.Command, fallback search.Limit) func() (player.Spec, error) {
	flags := cmd.Flags()
	weights := flags.String("weights", "default", "the `PLAYER`: a weights file, default, material, zero or uci:COMMAND, then any ,KEY=VALUE")
	flags.String("algo", player.OwnAlgo, "the search, by `NAME`: "+strings.Join(player.Algos(), ", "))
	intFlag(cmd, new(int), "depth", fallback.Depth, 1, search.MaxDepth, "plies to search for each move")
	intFlag(cmd, new(int), "nodes", int(fallback.Nodes), 1, math.MaxInt, "nodes to search for each move")
	flags.Bool("quiescence", true, "follow captures beyond the depth; turn it off with --quiescence=false")
	off := flags.StringSlice("off", nil, "turn off the search techniques with these `NAMES`, such as null-move or pruning")

	return func() (player.Spec, error) {
		spec, err := parsePlayer(*weights)
		if err != nil {
			return spec, err
		}
		for _, name := range *off {
			if err := spec.Set("off", name); err != nil {
				return spec, usagef("--off: %w", err)
			}
		}
		err = applyFlags(cmd, &spec, "algo", "depth", "nodes", "quiescence")
		return spec.OrLimit(fallback, selfplay.TimeControl{}), err
	}
}

// applyFlags gives a player the settings of those named flags that the user set.
func applyFlags(cmd *cobra.Command, spec *player.Spec, names ...string) error {
	for _, name := range names {
		if flag := cmd.Flags().Lookup(name); flag.Changed {
			if err := spec.Set(name, flag.Value.String()); err != nil {
				return usagef("--%s: %w", name, err)
			}
		}
	}
	return nil
}
