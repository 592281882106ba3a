package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/farsight/farsight/selfplay"
)

func genfensCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "genfens N [seed S] [book FILE] [plies P]",
		Short: "Print random, balanced openings, as OpenBench asks for them",
		Long: "Print N openings, each after random plies that leave the balance as it was: 8 or 9 from the usual start,\n" +
			"or 4 or 5 from an opening of the book. The same seed gives the same openings.",
		Example: `  farsight "genfens 100 seed 1 book None" quit`,
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			request, err := selfplay.ParseGenfens(args)
			if err != nil {
				return usageError{err}
			}
			book, err := request.Sample()
			if book == nil && err == nil {
				book, err = loadBook(cmd, request.Book)
			}
			if err != nil {
				return err
			}
			fens := []string{}
			err = request.Each(cmd.Context(), book, func(fen string) error {
				if !wantsJSON(cmd) { // unbuffered, since OpenBench gives up on an engine that is silent for long
					return selfplay.WriteGenfensLine(cmd.OutOrStdout(), fen)
				}
				fens = append(fens, fen)
				return nil
			})
			if err != nil || !wantsJSON(cmd) {
				return err
			}
			return printResult(cmd, map[string][]string{"fens": fens}, nil)
		},
	}
}

// unpackGenfens turns OpenBench's arguments, which are whole lines as an engine would
// read them, into an ordinary command line. It leaves any others alone.
func unpackGenfens(args []string) []string {
	if !strings.HasPrefix(args[0], "genfens ") {
		return args
	}
	return append(strings.Fields(args[0]), slices.DeleteFunc(slices.Clone(args[1:]), func(arg string) bool { return arg == "quit" })...)
}
