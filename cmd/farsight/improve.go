package main

import (
	"math"
	"time"

	"github.com/spf13/cobra"

	"github.com/farsight/farsight/tuning/export"
	"github.com/farsight/farsight/tuning/improve"
)

const improveTime = 20 * time.Minute

func improveCommand() *cobra.Command {
	var job improve.Job
	cmd := &cobra.Command{
		Use:   "improve",
		Short: "Make another engine stronger, by fitting the numbers in its source and proving them in play",
		Long: "Run it in the engine's folder. In copies of that, it changes the numbers of your evaluation, builds, and learns\n" +
			"from the engine's scores which are weights and what each does. It fits those to a teacher's scores, and plays the\n" +
			"result against the original at equal time. Your files change only if that proves a gain, and the old ones are kept.\n" +
			"The best candidate is always saved as a diff, in farsight-improve beside the database.\nAfter any stop, or with a longer --time, the same command goes on.",
		Example: "  farsight improve --patch src/eval.c --build make --engine ./mine\n" +
			`  farsight improve --patch mine.py:10-200 --engine "python3 mine.py" --freeze "PIECE_*" --teacher uci:stockfish`,
		Args: cobra.NoArgs,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringArrayVar(&job.Patch, "patch", nil, "a source `FILE[:FROM-TO]` with numbers of the evaluation, or some of its lines; repeat it for several")
	markPaths(cmd, "patch", patchedFile)
	markOutput(cmd, "patch")
	build := addBuildFlags(cmd)
	limit := timeFlag(cmd, "time", improveTime, "how long to work, such as 5m or 2h")
	flags.StringSliceVar(&job.Only, "only", nil, "tune only these `NAMES` of numbers, tables or functions; * stands for any text")
	flags.StringSliceVar(&job.Freeze, "freeze", nil, "leave these `NAMES` alone")
	teacher := flags.String("teacher", "default", "the `PLAYER` that labels positions, such as uci:stockfish")
	filesFlag(cmd, &job.Data.Files, "data", "a `FILE` of labelled positions or games, in place of a teacher; repeat it for several")
	readView := viewFlag(cmd, "the labels of --data")
	target := targetFlag(cmd, new(string), "a ready profile, or a profile `FILE`, that says beforehand what some tables mean")
	readTerms := withFlag(cmd, "with the engine's own terms, which the profile can then name")
	intFlag(cmd, &job.Positions, "positions", 0, 200, math.MaxInt, "how many positions to fit (default: as many as --time allows)")
	intFlag(cmd, &job.Games, "games", 0, 20, math.MaxInt, "the most games of the proof (default: as many as --time allows)")
	matchLimitFlags(cmd)
	book := fileFlag(cmd, new(string), "openings", "", bookUsage+" (default: random ones)")
	seedOfRunFlag(cmd, &job.Seed)
	threadsFlag(cmd, &job.Threads)
	dbFlag(cmd, &job.DBPath)
	flags.BoolVar(&job.DryRun, "dry-run", false, "do all the work, but show the difference in place of writing it")
	flags.BoolVar(&job.Force, "force", false, "go on even if the tables do not look as the profile says")
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		switch {
		case len(job.Patch) == 0 || build.engine == "":
			return usagef("improve needs --patch and --engine, and --build if the engine is compiled")
		case flags.Changed("data") && flags.Changed("teacher"):
			return usagef("--data takes the place of --teacher; give one of them")
		case flags.Changed("pov") && !flags.Changed("data"):
			return usagef("--pov needs --data")
		case *target == "" && firstChanged(cmd, "with", "force") != "":
			return usagef("--with and --force need --target")
		}
		if *target != "" {
			profile, err := export.LoadProfile(*target)
			if err != nil {
				return err
			}
			terms, err := readTerms()
			if err != nil {
				return err
			}
			job.Profile = profile.With(terms...)
		}
		if job.Engine, err = build.readEngine("improve"); err != nil {
			return err
		}
		if err := applyFlags(cmd, &job.Engine, "nodes", "depth", "movetime", "tc"); err != nil {
			return err
		}
		if job.Teacher, err = parseUnclocked(cmd, *teacher); err != nil {
			return err
		}
		if job.Data.View, err = readView(); err != nil {
			return err
		}
		if job.Book, err = loadBook(cmd, *book); err != nil {
			return err
		}
		job.Build, job.Time, job.Data.Stdin = build.command, *limit, cmd.InOrStdin()
		return reporter(cmd)(job.Run(cmd.Context()))
	}
	return cmd
}

// withEngine calls use with the engine that some sources build, or with nil if no --engine is given.
func withEngine(cmd *cobra.Command, build *buildFlags, job improve.Job, use func(export.Engine) error) (err error) {
	if !build.areGiven() {
		return use(nil)
	}
	job.Build = build.command
	if job.Engine, err = build.readEngine("--build"); err != nil {
		return err
	}
	engine, err := job.OpenEngine(cmd.Context())
	if err != nil {
		return err
	}
	defer engine.Close()
	return use(engine)
}
