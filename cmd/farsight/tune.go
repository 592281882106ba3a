package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/internal/command/tune"
	"github.com/farsight/farsight/internal/sys/atomicfile"
	"github.com/farsight/farsight/internal/teach"
	"github.com/farsight/farsight/tuning"
)

// tuneFlags holds the job, and the flags that have no field in it.
type tuneFlags struct {
	job            tune.Job
	db, out        string
	k              string
	readSource     func([]string) (teach.Source, error)
	errors, ablate bool
}

func tuneCommand() *cobra.Command {
	var f tuneFlags
	cmd := &cobra.Command{
		Use:   "tune [FILE...]",
		Short: "Fit weights to labelled positions, games or another engine's trace",
		Long: "Fit weights to the files, or to the games in the database if none is named. A file can hold labelled\n" +
			"positions in any usual format, PGN, or the trace of another engine's terms; - is standard input.\n" +
			"The fit is recorded in the database if the games came from it, or if --db is given.",
		Example: "  farsight tune quiet.epd --out weights.json\n  farsight tune games.pgn --from zero --terms material,psqt --errors",
		RunE:    f.execute,
	}
	flags, job := cmd.Flags(), &f.job
	dbFlag(cmd, &f.db)
	f.readSource = sourceFlags(cmd)
	flags.BoolVar(&job.Unique, "unique", false, "drop repeated positions")
	flags.StringVar(&job.From, "from", "", "the `WEIGHTS` to start from (default: default, or a trace's own values)")
	flags.StringSliceVar(&job.Selection.Terms, "terms", nil, "fit only these `GROUPS` or terms; the rest keep their --from values")
	flags.StringSliceVar(&job.Selection.Freeze, "freeze", nil, "leave these `GROUPS` or terms at their --from values")
	flags.StringVar(&f.k, "k", "", "the steepness `K`, or fit to take the best for --from (default: that of --from)")
	job.Method = teach.Texel
	flags.Var(&job.Method, "method", "texel; horizon corrects each score of a game by what followed it; ranking also learns from each blunder")
	flags.Float64Var(&job.Options.Blend, "blend", 0, "the search score's `SHARE` of the label (default: 0 for texel, else 1)")
	flags.Float64Var(&job.Options.Ridge, "ridge", tuning.DefaultRidge, "the `STRENGTH` of the pull toward --from")
	flags.Float64Var(&job.Options.Holdout, "holdout", 0.1, "the `SHARE` of games held out")
	flags.Float64Var(&job.Options.StopAt, "stop-at", 0, "stop at this training `LOSS`")
	flags.BoolVar(&f.errors, "errors", false, "give standard errors and occurrences, and name terms that the data confuses")
	flags.BoolVar(&f.ablate, "ablate", false, "measure each group's worth by fitting again without it")
	outputFlag(cmd, &f.out, "out", "", "the `FILE` for the weights (default: tuned.json, or tuned-2.json if that exists, and so on)", "from")
	threadsFlag(cmd, &job.Threads)
	return cmd
}

// settle checks the flags and completes the job.
func (f *tuneFlags) settle(cmd *cobra.Command, files []string) (err error) {
	job := &f.job
	if job.Source, err = f.readSource(files); err != nil {
		return err
	}
	if job.FitK = f.k == "fit"; f.k != "" && !job.FitK {
		if job.Options.K, err = strconv.ParseFloat(f.k, 64); err != nil || job.Options.K == 0 {
			return usagef("--k is %q, want a positive number or fit", f.k)
		}
	}
	if job.Method.Rescores() && !cmd.Flags().Changed("blend") {
		job.Options.Blend = job.Method.Blend()
	}
	switch {
	case job.Options.Check() != nil:
		return usageError{job.Options.Check()}
	case f.out == "-" && wantsJSON(cmd):
		return usagef("--out - and --json both need standard output")
	case f.out == "-":
		return nil
	case f.out == "":
		f.out = unusedTunedName()
	}
	return atomicfile.Check(f.out)
}

func unusedTunedName() string {
	name := "tuned.json"
	for n := 2; ; n++ {
		if _, err := os.Lstat(name); err != nil {
			return name
		}
		name = fmt.Sprintf("tuned-%d.json", n)
	}
}

func (f *tuneFlags) execute(cmd *cobra.Command, files []string) (err error) {
	if err := f.settle(cmd, files); err != nil {
		return err
	}
	ctx, job := cmd.Context(), &f.job
	if len(files) == 0 || cmd.Flags().Changed("db") {
		mode := store.Create
		if len(files) == 0 {
			mode = store.ReadWrite
		}
		if job.DB, err = store.Open(ctx, f.db, mode); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, job.DB.Close()) }()
	}
	result, err := job.Run(ctx)
	if _, wrong := errors.AsType[tune.UsageError](err); wrong {
		return usageError{err}
	} else if err != nil {
		return err
	}

	// The weights are saved and reported even if a study of them fails or is interrupted.
	result.Out = f.out
	if err := writeOutput(cmd, f.out, result.WriteWeights); err != nil {
		return err
	}
	err = result.Study(ctx, f.errors, f.ablate)
	if job.DB != nil {
		err = errors.Join(err, result.Record(context.WithoutCancel(ctx), job.DB))
	}
	if f.out == "-" {
		result.Print(cmd.ErrOrStderr())
		return err
	}
	return errors.Join(err, report(cmd, result, result.Print))
}
