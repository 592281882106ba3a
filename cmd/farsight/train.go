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
	var config train.Config
	var dbPath, out, bookPath string
	cmd := &cobra.Command{
		Use:   "train",
		Short: "Learn weights by generations of self-play, fit and match",
		Long: "Each generation plays games against itself, fits the weights to the recent games, and plays the result\n" +
			"against its parent. One that loses is tried in part, or not promoted. Trained weights are replaced only if\n" +
			"a last match proves a gain. The run ends at --time or after --generations, whichever comes first.\n" +
			"Ctrl-C saves, and the same command resumes.",
		Example: "  farsight train\n  farsight train --from weights.json --time 1h --out better.json",
		Args:    cobra.NoArgs,
	}
	flags := cmd.Flags()
	dbFlag(cmd, &dbPath)
	threadsFlag(cmd, &config.Threads)
	seed := runSeedFlag(cmd)
	weightsFlag(cmd, &config.StartName, "from", "material", "the starting `WEIGHTS`: "+weightsNames)
	readTerms := withFlag(cmd, "with more terms to learn")
	outputFlag(cmd, &out, "out", "weights.json", "the `FILE` for the final weights", "from")
	limit := timeFlag(cmd, "time", train.DefaultTime, "how long to train, such as 90s or 2h; no limit if only --generations is given")
	intFlag(cmd, &config.Generations, "generations", 0, 1, maxGenerations, "the most generations")
	intFlag(cmd, &config.Games, "games", 0, 1, math.MaxInt32, "games a generation (default: 200 at first, and more each time)")
	intFlag(cmd, &config.Nodes, "nodes", train.DefaultNodes, 1, math.MaxInt32, "nodes a move; the iteration that reaches them is finished")
	intFlag(cmd, &config.Window, "window", train.DefaultWindow, 1, math.MaxInt32, "the most recent games that a fit reads")
	method := dataset.Horizon
	flags.Var(&method, "method", "texel is plain Texel tuning; horizon corrects each score by what followed it; ranking also learns from each blunder")
	blend := flags.Float64("blend", 0, "the score's `SHARE` of the label, from 0 to 1 (default: 1, or 0.8 for texel)")
	fileFlag(cmd, &bookPath, "openings", "", bookUsage+" (default: random ones)")
	flags.DurationVar(&config.Polish, "polish", 0, "the `TIME` for setting tempo and each group's size by spsa (default: none)")
	flags.StringVar((*string)(&config.PolishBy), "polish-by", "", "`HOW` that stage compares: blunders or games (default: blunders)")
	workers := crewFlags(cmd)

	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		if config.Method = string(method); flags.Changed("blend") {
			config.Blend = blend
		}
		switch {
		case !(*blend >= 0 && *blend <= 1):
			return usagef("--blend is %v, want a number from 0 to 1", *blend)
		case out == "" || out == "-":
			return usagef("--out needs the name of a file")
		case flags.Changed("time"):
			config.Time = *limit
		}
		if config.Start, err = loadWith(cmd, config.StartName, readTerms); err != nil {
			return err
		}
		if config.Book, err = loadBook(cmd, bookPath); err != nil {
			return err
		}
		if err := atomicfile.Check(out); err != nil {
			return err
		}
		if config.Workers, err = workers.join(); err != nil {
			return err
		}
		defer workers.leave()
		var given bool
		if config.Seed, given = seed(); given {
			config.Resume = store.ResumeSameSeed
		} else {
			config.Resume = store.ResumeAnySeed
		}
		return withDB(cmd, dbPath, store.Create, func(db *store.DB) error {
			config.DB = db
			result, err := train.Job(cmd.Context(), config, out, newMeter(cmd))
			if result == nil {
				return err
			}
			return errors.Join(printResult(cmd, result, result.Print), err)
		})
	}
	return cmd
}
