package main

import (
	"io"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/farsight/farsight/internal/lab"
	"github.com/farsight/farsight/internal/sys/atomicfile"
	"github.com/farsight/farsight/internal/sys/textfile"
	"github.com/farsight/farsight/search"
)

// labFlags are the flags of the lab command.
type labFlags struct {
	lab.Config
	weights, fen, from, csv, plot string
	rungs                         []string
	answers                       bool
}

func labCommand() *cobra.Command {
	var f labFlags
	cmd := &cobra.Command{
		Use:   "lab [FILE]",
		Short: "Measure what each idea of the search saves",
		Long: "Lab runs a ladder of searches on the FEN or EPD lines of a file, or on eight positions of its own.\n" +
			"The rungs are minimax, alphabeta, ordering, killers, table, null-R[-recursive][-guarded] with R from\n" +
			"1 to 3, analogy, analogy-with-null and full.",
		Example: "  farsight lab\n  farsight lab --from table --depth 6 --quiescence --plot lab.svg",
		Args:    cobra.MaximumNArgs(1),
	}
	flags := cmd.Flags()
	flags.StringVar(&f.fen, "fen", "", "search this one position, given as a `FEN`")
	weightsFlag(cmd, &f.weights, "weights", "default", "the `WEIGHTS`: "+weightsNames)
	intFlag(cmd, &f.Depth, "depth", 4, 1, search.MaxDepth, "plies to search")
	flags.BoolVar(&f.Quiescence, "quiescence", false, "follow captures beyond the depth")
	flags.StringVar(&f.from, "from", "minimax", "the lowest `RUNG` to run")
	flags.StringSliceVar(&f.rungs, "rungs", nil, "run only the rungs with these `NAMES`, in which * stands for any text")
	flags.DurationVar(&f.EqualTime, "time", 30*time.Millisecond, "the `TIME` for each position in which rungs race for depth; 0 for no race")
	flags.BoolVar(&f.Exact, "exact", true, "compare with the exact answers; save their time with --exact=false")
	flags.BoolVar(&f.answers, "answers", false, "print each rung's move and score in each position instead of the table")
	outputFlag(cmd, &f.csv, "csv", "", "write the table to a CSV `FILE`, or - for standard output")
	outputFlag(cmd, &f.plot, "plot", "", "draw the table in a `FILE` that ends in .svg or .png")
	flags.BoolVar(&f.Force, "force", false, "run however long it takes")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := f.check(cmd); err != nil {
			return err
		}
		if err := f.load(cmd, args); err != nil {
			return err
		}
		result, err := lab.Run(cmd.Context(), f.Config)
		if err != nil {
			return err
		}
		return f.show(cmd, result)
	}
	return cmd
}

func (f *labFlags) plotFormat() string {
	return strings.TrimPrefix(strings.ToLower(filepath.Ext(f.plot)), ".")
}

// check finds the mistakes that would otherwise show only after a long run.
func (f *labFlags) check(cmd *cobra.Command) (err error) {
	switch {
	case f.EqualTime < 0:
		return usagef("--time is negative")
	case f.plot != "" && f.plotFormat() != "svg" && f.plotFormat() != "png":
		return usagef("--plot is %q, want a name that ends in .svg or .png", f.plot)
	case f.csv == "-" && wantsJSON(cmd):
		return usagef("--json and --csv cannot both use standard output")
	}
	if f.Rungs, err = lab.Select(f.from, f.rungs); err != nil {
		return usageError{err}
	}
	for _, path := range []string{f.csv, f.plot} {
		if path != "" && path != "-" && err == nil {
			err = atomicfile.Check(path)
		}
	}
	return err
}

func (f *labFlags) load(cmd *cobra.Command, args []string) (err error) {
	if f.Weights, err = loadWeights(cmd, f.weights); err != nil {
		return err
	}
	switch {
	case f.fen != "" && len(args) > 0:
		return usagef("give a file or --fen, not both")
	case f.fen != "":
		p, err := parsePosition([]string{f.fen})
		if err != nil {
			return err
		}
		f.Positions = []lab.Position{{Name: "position", Position: p}}
		return f.Positions[0].Check()
	case len(args) == 0:
		f.Positions, err = lab.BuiltIn(cmd.Context())
		return err
	}
	file, err := textfile.OpenBytes(args[0], cmd.InOrStdin())
	if err != nil {
		return err
	}
	defer file.Close()
	f.Positions, err = lab.Read(cmd.Context(), file, textfile.Name(args[0]))
	return err
}

func (f *labFlags) show(cmd *cobra.Command, result *lab.Report) (err error) {
	switch {
	case f.csv == "-":
	case f.answers:
		err = printResult(cmd, result, result.WriteAnswers)
	default:
		err = printResult(cmd, result, result.WriteTable)
	}
	if f.csv != "" && err == nil {
		err = writeOutput(cmd, f.csv, result.WriteCSV)
	}
	if f.plot != "" && err == nil {
		err = writeOutput(cmd, f.plot, func(w io.Writer) error { return result.WritePlot(w, f.plotFormat()) })
	}
	return err
}
