package main

import (
	"errors"
	"math"
	"time"

	"github.com/spf13/cobra"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/sys/atomicfile"
	"github.com/farsight/farsight/internal/teach"
	"github.com/farsight/farsight/tuning/train"
)

func init() { commands = append(commands, trainCommand) }

const (
	trainingTime   = 3 * time.Minute
	trainingNodes  = 500
	trainingWindow = 100_000
	maxGenerations = 100_000
)

func trainCommand() *cobra.Command {
	var config train.Config
	var dbPath, out, bookPath string
	cmd := &cobra.Command{
		Use:   "train",
		Short: "Learn weights by generations of self-play, fit and match",
		Long: "Each generation plays games against itself, fits all weights to the recent games, and plays the result\n" +
			"against its parent. A candidate that measures worse is not promoted. The run ends at --time or after\n" +
			"--generations, whichever comes first. Ctrl-C saves, and the same command resumes.",
		Example: "  farsight train\n  farsight train --from default --time 1h --nodes 5000 --out better.json",
		Args:    cobra.NoArgs,
	}
	flags := cmd.Flags()
	dbFlag(cmd, &dbPath)
	threadsFlag(cmd, &config.Threads)
	seed := runSeedFlag(cmd)
	flags.StringVar(&config.StartName, "from", "material", "the starting `WEIGHTS`: a file, default, material or zero")
	flags.StringVar(&out, "out", "weights.json", "the `FILE` for the final weights")
	flags.DurationVar(&config.Time, "time", trainingTime, "how long to train, such as 90s or 2h; no limit if only --generations is given")
	intFlag(cmd, &config.Generations, "generations", 0, 1, maxGenerations, "the most generations")
	intFlag(cmd, &config.Games, "games", 0, 1, math.MaxInt32, "games a generation (default: 200 at first, and more each time)")
	intFlag(cmd, &config.Nodes, "nodes", trainingNodes, 1, math.MaxInt32, "nodes a move; the iteration that reaches them is finished")
	intFlag(cmd, &config.Window, "window", trainingWindow, 1, math.MaxInt32, "the most recent games that a fit reads")
	config.Method = teach.Ranking
	flags.Var(&config.Method, "method", "texel is plain Texel tuning; horizon corrects each score by what followed it; ranking also learns from each blunder")
	flags.Float64Var(&config.Blend, "blend", 0, "the score's `SHARE` of the label, from 0 to 1 (default: 1, or 0.8 for texel)")
	flags.StringVar(&bookPath, "openings", "", "an EPD, PGN or Polyglot `FILE` of openings (default: random ones)")
	workers := crewFlags(cmd)

	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		if !flags.Changed("blend") {
			config.Blend = config.Method.Blend()
		}
		switch {
		case config.Time <= 0:
			return usagef("--time is %v, want a positive time such as 90s or 2h", config.Time)
		case !(config.Blend >= 0 && config.Blend <= 1):
			return usagef("--blend is %v, want a number from 0 to 1", config.Blend)
		case out == "" || out == "-":
			return usagef("--out needs the name of a file")
		case config.Generations > 0 && !flags.Changed("time"):
			config.Time = 0
		}
		if err := checkApart("--out", out, dbPath, bookPath); err != nil {
			return err
		}
		if config.Start, err = eval.Load(config.StartName); err != nil {
			return err
		}
		if config.Book, err = loadBook(cmd, bookPath); err != nil {
			return err
		}
		if err := atomicfile.Check(out); err != nil {
			return err
		}
		if err := workers.join(); err != nil {
			return err
		}
		defer workers.leave()
		var given bool
		if config.Seed, given = seed(); given {
			config.Resume = store.ResumeSameSeed
		} else {
			config.Resume = store.ResumeAnySeed
		}
		if config.DB, err = store.Open(cmd.Context(), dbPath, store.Create); err != nil {
			return err
		}
		defer config.DB.Close()
		config.Meter = workers.newMeter()
		return runTraining(cmd, config, out)
	}
	return cmd
}

func runTraining(cmd *cobra.Command, config train.Config, out string) error {
	summary, err := train.Run(cmd.Context(), config)
	config.Meter.Close()
	if summary == nil {
		return err
	}
	// A run is known by its starting weights, so their file must stay until it ends.
	keepsStart := err != nil && isSameFile(config.StartName, out)
	if summary.Generations > 0 && !keepsStart {
		if err := atomicfile.Write(out, summary.Weights.Write); err != nil {
			return err
		}
		summary.Out = out
	}
	if err != nil {
		err = errors.New("interrupted; everything is saved, and the same command resumes")
	} else {
		// Only now, so that a run that dies before its weights are written resumes.
		err = config.DB.FinishRun(cmd.Context(), summary.Run)
	}
	return errors.Join(report(cmd, summary, summary.WriteText), err)
}
