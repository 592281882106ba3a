package main

import (
	"cmp"
	"errors"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
)

// parsePlayer reads a side, subject or referee, and guards the files that it names.
// A mistake in its text is one of usage.
func parsePlayer(cmd *cobra.Command, text string) (player.Player, error) {
	spec, err := player.ParseStored(cmd.Context(), text, weightsDB(cmd))
	if _, ok := errors.AsType[*player.SyntaxError](err); ok {
		return spec, usageError{err}
	} else if err != nil {
		return spec, err
	}
	files := append(weightsFiles(cmd, spec.Source), spec.Engine.Command...)
	files = append(files, spec.ParameterFiles()...)
	for _, option := range spec.Engine.Options {
		files = append(files, option.Value)
	}
	return spec, guard(cmd, files...)
}

// parseUnclocked is parsePlayer for a command that plays no match.
func parseUnclocked(cmd *cobra.Command, text string) (player.Player, error) {
	spec, err := parsePlayer(cmd, text)
	if err == nil && spec.TimeControl != (player.TimeControl{}) {
		err = usagef("%s: %s has no clock; give nodes, depth or movetime", spec.Label(), cmd.Name())
	}
	return spec, err
}

// playerFlags adds --weights, --algo, --depth, --nodes, --quiescence and --off.
// It returns the function that reads them once the command runs. The fallback
// limit applies only if neither they nor the text of --weights give one.
func playerFlags(cmd *cobra.Command, fallback search.Limit) func() (player.Player, error) {
	flags := cmd.Flags()
	weights := flags.String("weights", "default", "the `PLAYER`: a weights file, a stored id, default, material, zero or uci:COMMAND, then any ,KEY=VALUE")
	flags.String("algo", player.OwnAlgo, "the search, by `NAME`: "+strings.Join(player.Algos(), ", "))
	intFlag(cmd, new(int), "depth", fallback.Depth, 1, search.MaxDepth, "plies to search for each move")
	intFlag(cmd, new(int), "nodes", int(fallback.Nodes), 1, math.MaxInt, "nodes to search for each move")
	flags.Bool("quiescence", true, "follow captures beyond the depth; turn it off with --quiescence=false")
	off := flags.StringSlice("off", nil, "turn off the search techniques with these `NAMES`, such as null-move or pruning")

	return func() (player.Player, error) {
		spec, err := parseUnclocked(cmd, *weights)
		if err != nil {
			return spec, err
		}
		for _, name := range *off {
			if err := spec.Set("off", name); err != nil {
				return spec, usagef("--off: %w", err)
			}
		}
		if err := applyFlags(cmd, &spec, "algo", "depth", "nodes", "quiescence"); err != nil {
			return spec, err
		}
		return spec.OrKeptLimit(cmd.Context(), fallback)
	}
}

// timedPlayerFlags is playerFlags with --time. That takes the place of the fallback.
func timedPlayerFlags(cmd *cobra.Command, fallback search.Limit, usage string) func() (player.Player, error) {
	read, moveTime := playerFlags(cmd, search.Limit{}), timeFlag(cmd, "time", 0, usage)
	return func() (player.Player, error) {
		spec, err := read()
		if err != nil {
			return spec, err
		}
		spec.Limit.Time = cmp.Or(*moveTime, spec.Limit.Time)
		return spec.OrKeptLimit(cmd.Context(), fallback)
	}
}

// applyFlags gives a player the settings of those named flags that the user set.
func applyFlags(cmd *cobra.Command, spec *player.Player, names ...string) error {
	for _, name := range names {
		if flag := cmd.Flags().Lookup(name); flag.Changed {
			if err := spec.Set(name, flag.Value.String()); err != nil {
				return usagef("--%s: %w", name, err)
			}
		}
	}
	return nil
}

// matchLimitFlags adds the limits of a match, for applyFlags to read.
func matchLimitFlags(cmd *cobra.Command) {
	intFlag(cmd, new(int), "nodes", 0, 1, math.MaxInt, "nodes for each move, a hard limit")
	intFlag(cmd, new(int), "depth", 0, 1, search.MaxDepth, "plies for each move")
	cmd.Flags().String("movetime", "", "`TIME` for each move, such as 100ms")
	cmd.Flags().String("tc", "", "a clock, as `[MOVES/]SECONDS[+INCREMENT]`")
}
