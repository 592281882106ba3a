package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/farsight/farsight/uci"
)

func uciCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "uci",
		Short: "Be a UCI engine for a chess GUI or a tournament runner",
		Long: "Be a UCI engine, as farsight is with no command at all. Its options are Hash, Threads, MultiPV,\n" +
			"Weights, Move Overhead, Ponder and Clear Hash.",
		Example: `  printf 'position startpos moves e2e4\ngo depth 12\n' | farsight uci`,
		Args:    cobra.NoArgs,
	}
	weights := cmd.Flags().String("weights", "default", "the `WEIGHTS` to begin with: "+weightsNames)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if stored, err := storedWeights(cmd, *weights); err != nil {
			return err
		} else if stored != nil { // the option takes a path
			file, err := os.CreateTemp("", "weights-*.json")
			if err != nil {
				return err
			}
			defer os.Remove(file.Name())
			if err := errors.Join(stored.Write(file), file.Close()); err != nil {
				return err
			}
			*weights = file.Name()
		}
		if in, ok := cmd.InOrStdin().(*os.File); ok && term.IsTerminal(int(in.Fd())) {
			notef(cmd, "Farsight is waiting for UCI commands. Type 'quit' to leave; 'farsight --help' lists what else it does.")
		}
		return uci.Serve(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout(), uci.Option{Name: "Weights", Value: *weights})
	}
	return cmd
}
