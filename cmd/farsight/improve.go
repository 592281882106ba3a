package main

import (
	"cmp"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/tuning/export"
	"github.com/farsight/farsight/tuning/improve"
)

const (
	improveTime = 20 * time.Minute
	// A teacher's short searches on many positions are worth more than long ones on few.
	ownTeacherDepth, teacherDepth = 2, 4
)

func improveCommand() *cobra.Command {
	job := improve.Job{Resume: store.ResumeSameSeed}
	cmd := &cobra.Command{
		Use:   "improve",
		Short: "Make another engine stronger, by fitting its tables and proving them in play",
		Long: "Run it in the engine's folder. In a copy of that, it builds the engine, lets it play, has a teacher label the\n" +
			"positions, fits the tables that the profile names, patches, builds, and plays the result against the best so far.\n" +
			"Your files change only at the end, if a match on fresh openings proves a gain, and the old ones are kept.\n" +
			"Without a limit for the games, it chooses a depth to suit --time. After any stop, the same command resumes.",
		Example: "  farsight improve --target mine.toml --patch src/eval.c --build make --engine ./mine --time 20m\n" +
			`  farsight improve --target sunfish --patch sunfish.py --engine "pypy3 sunfish.py" --teacher uci:stockfish`,
		Args: cobra.NoArgs,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	target := targetFlag(cmd, new(string), "a ready profile, or a profile `FILE`, that describes the tables")
	readTerms := withFlag(cmd, "with the engine's own terms, which the profile can then name")
	filesFlag(cmd, &job.Patch, "patch", "the source `FILE` with the tables; repeat it if they lie in several")
	markOutput(cmd, "patch")
	flags.StringVar(&job.Build, "build", "", "the shell `COMMAND` that builds the engine (default: none is needed)")
	engine := flags.String("engine", "", "the `PATH` or command of the built engine, then any ,hash=MB or ,option.NAME=VALUE")
	teacher := flags.String("teacher", "default", "the `PLAYER` that labels positions, such as uci:stockfish")
	limit := timeFlag(cmd, "time", improveTime, "how long to work, such as 5m or 2h")
	matchLimitFlags(cmd)
	book := fileFlag(cmd, new(string), "openings", "", bookUsage+" (default: random ones)")
	readSeed := runSeedFlag(cmd)
	threadsFlag(cmd, &job.Threads)
	dbFlag(cmd, &job.DBPath)
	flags.BoolVar(&job.DryRun, "dry-run", false, "do all the work, but show the difference in place of writing it")
	flags.BoolVar(&job.Force, "force", false, "go on even if the tables do not look as the profile says")
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		if *target == "" || len(job.Patch) == 0 || *engine == "" {
			return usagef("improve needs --target, --patch and --engine; for a draft of a profile, run 'farsight weights read SOURCE'")
		}
		if job.Profile, err = export.LoadProfile(*target); err != nil {
			return err
		}
		terms, err := readTerms()
		if err != nil {
			return err
		}
		job.Profile = job.Profile.With(terms...)
		if job.Engine, job.Teacher, err = improvePlayers(cmd, *engine, *teacher); err != nil {
			return err
		}
		if job.Openings.Book, err = loadBook(cmd, *book); err != nil {
			return err
		}
		var given bool
		if job.Openings.Seed, given = readSeed(); !given {
			job.Resume = store.ResumeAnySeed
		}
		job.Time = *limit
		return reporter(cmd)(job.Run(cmd.Context(), newMeter(cmd)))
	}
	return cmd
}

func improvePlayers(cmd *cobra.Command, engineText, teacherText string) (engine, teacher player.Player, err error) {
	// Its words go unguarded, since the program may be the very file that is patched.
	if engine, err = player.Parse("uci:" + strings.TrimPrefix(engineText, "uci:")); err != nil {
		return engine, teacher, usageError{err}
	}
	if err := applyFlags(cmd, &engine, "nodes", "depth", "movetime", "tc"); err != nil {
		return engine, teacher, err
	}
	if teacher, err = parseUnclocked(cmd, teacherText); teacher.IsUCI() {
		return engine, teacher.OrLimit(search.Limit{Depth: teacherDepth}), err
	}
	teacher.HashMB = cmp.Or(teacher.HashMB, 1)
	return engine, teacher.OrLimit(search.Limit{Depth: ownTeacherDepth}), err
}
