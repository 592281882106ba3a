package main

import (
	"os"
	"strconv"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/uci"
)

// tunableBuild is "true" in a build for OpenBench, which starts an engine without
// arguments and sets only the options that it announces. The Makefile sets it.
var tunableBuild string

func uciCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "uci",
		Short: "Be a UCI engine for a chess GUI or a tournament runner",
		Long: "Be a UCI engine, as farsight is with no command at all. Its options are Hash, Threads, MultiPV,\n" +
			"Weights, Move Overhead, Ponder, Clear Hash, UCI_Chess960, UCI_ShowWDL, UCI_LimitStrength and UCI_Elo.",
		Example: `  printf 'position startpos moves e2e4\ngo depth 12\n' | farsight uci`,
		Args:    cobra.NoArgs,
	}
	weights := weightsFlag(cmd, new(string), "weights", "default", "the `WEIGHTS` to begin with: "+weightsNames)
	tunable := cmd.Flags().Bool("tunable", tunableBuild == "true", "announce the search's parameters, tempo.* and factor.* as options, for a tuner")
	params := fileFlag(cmd, new(string), "params", "", "a `FILE` of values for the search's parameters")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		loaded, err := loadWeights(cmd, *weights)
		if err != nil {
			return err
		}
		options, err := parameterOptions(*params)
		if err != nil {
			return err
		}
		options = append(options, uci.Option{Name: "Tunable", Value: strconv.FormatBool(*tunable)})
		if in, ok := cmd.InOrStdin().(*os.File); ok && term.IsTerminal(int(in.Fd())) {
			notef(cmd, "Farsight is waiting for UCI commands. Type 'quit' to leave; 'farsight --help' lists what else it does.")
		}
		return uci.ServeWeights(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout(), *weights, loaded, options...)
	}
	return cmd
}

// parameterOptions reads a file of parameters, if one is named.
func parameterOptions(path string) (options []uci.Option, err error) {
	if path == "" {
		return nil, nil
	}
	parameters, err := player.ReadParameters(path)
	if err != nil {
		return nil, err
	}
	if _, err := (player.Player{}).With(parameters...); err != nil { // which names the line
		return nil, err
	}
	for _, p := range parameters {
		p.Whole = true
		options = append(options, uci.Option{Name: p.Name, Value: p.Text()})
	}
	return options, nil
}
