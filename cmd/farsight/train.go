package main

import (
	"errors"
	"math"

	"github.com/spf13/cobra"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/internal/sys/atomicfile"
	"github.com/farsight/farsight/tuning/dataset"
	"github.com/farsight/farsight/tuning/train"
)

const maxGenerations = 100_000

func trainCommand() *cobra.Command {
	config := train.Config{Method: dataset.Horizon}
	var dbPath, bookPath string
	cmd := &cobra.Command{
		Use:   "train",
		Short: "Learn weights by generations of self-play, fit and match",
		Long: "Each generation plays games against itself, fits the weights to the recent games, and plays the result\n" +
			"against its parent. One that does not win is tried in part, or not promoted. Trained weights are replaced only\n" +
			"if a last match proves a gain. The run ends at --time or after --generations, whichever comes first.\n" +
			"Ctrl-C saves and replaces no file, and the same command resumes. Without --out, weights.json is replaced\n" +
			"only if it is an earlier result that the database holds; else the weights go to weights-2.json, and so on.",
		Example: "  farsight train\n  farsight train --from weights.json --time 1h --out better.json",
		Args:    cobra.NoArgs,
	}
	flags := cmd.Flags()
	dbFlag(cmd, &dbPath)
	threadsFlag(cmd, &config.Threads)
	seedOfRunFlag(cmd, &config.Seed)
	weightsFlag(cmd, &config.StartName, "from", "material", "the starting `WEIGHTS`: "+weightsNames)
	readTerms := withFlag(cmd, "with more terms to learn")
	outputFlag(cmd, &config.Out, "out", "weights.json", "the `FILE` for the final weights", "from")
	limit := timeFlag(cmd, "time", 0, "how long to train, such as 90s or 2h (default: 3m, or no limit with --generations)")
	intFlag(cmd, &config.Generations, "generations", 0, 1, maxGenerations, "the most generations")
	intFlag(cmd, &config.Games, "games", 0, 1, math.MaxInt32, "games a generation (default: 300 at first, and more each time)")
	intFlag(cmd, &config.Nodes, "nodes", 0, 1, math.MaxInt32,
		"nodes a move; the iteration that reaches them is finished (default: 250, or 120 for up to 10m from untrained weights)")
	intFlag(cmd, &config.Window, "window", train.DefaultWindow, 1, math.MaxInt32, "the most recent games that a fit reads")
	flags.Var(&config.Method, "method", "texel is plain Texel tuning; horizon corrects each score by what followed it, as TD(λ) does")
	optionalNumberFlag(cmd, &config.Blend, "blend", 0, 1, "the WDL lambda: the score's `SHARE` of the label, from 0 to 1 (default: 1, or 0.8 for texel)")
	fileFlag(cmd, &bookPath, "openings", "", bookUsage+" (default: random ones)")
	connect := workersFlags(cmd)
	for _, name := range []string{"polish", "polish-by"} {
		flags.Func(name, "", func(string) error {
			return errors.New("polishing was removed, as it gave weaker weights, so a run that used it cannot resume")
		})
		flags.Lookup(name).Hidden = true
	}

	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		config.Time, config.OutIsDefault = *limit, !flags.Changed("out")
		if config.Out == "" || config.Out == "-" {
			return usagef("--out needs the name of a file")
		}
		if config.Start, err = loadWith(cmd, config.StartName, readTerms); err != nil {
			return err
		}
		if config.Book, err = loadBook(cmd, bookPath); err != nil {
			return err
		}
		if err := atomicfile.Check(config.Out); err != nil {
			return err
		}
		workers, err := connect()
		if err != nil {
			return err
		}
		if workers != nil {
			defer workers.Close()
			config.Workers = workers
		}
		return withDB(cmd, dbPath, store.Create, func(db *store.DB) error {
			config.DB = db
			summary, err := train.Run(cmd.Context(), config)
			if summary == nil {
				return err
			}
			return errors.Join(printResult(cmd, summary, summary.Print), err)
		})
	}
	return cmd
}
