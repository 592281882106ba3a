package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval/formula"
	"github.com/farsight/farsight/internal/sys/atomicfile"
	"github.com/farsight/farsight/tuning"
	"github.com/farsight/farsight/tuning/dataset"
	"github.com/farsight/farsight/tuning/tune"
)

const proveTime, proveNodes = 2 * time.Minute, 1000

// tuneFlags holds the job, and the flags that have no field in it.
type tuneFlags struct {
	job            tune.Job
	db, out        string
	k              string
	readSource     func([]string) (dataset.Source, error)
	readTerms      func() ([]formula.Term, error)
	errors, ablate bool
	proving        tune.Proving
	proveTime      *time.Duration
	book           string
	readSeed       func() (uint64, bool)
}

func tuneCommand() *cobra.Command {
	var f tuneFlags
	cmd := &cobra.Command{
		Use:   "tune [FILE...]",
		Short: "Fit weights to labelled positions, games or another engine's trace",
		Long: "Fit weights to the files, or to the games in the database if none is named. A file can hold labelled\n" +
			"positions in any usual format, PGN, or the trace of another engine's terms; - is standard input.\n" +
			"The fit is recorded in the database if the games came from it, or if --db is given.\n" +
			"Trained weights are moved with care: they keep their scale and the terms that act on the search, and go\n" +
			"only as far as the data warrants. A lower loss can still play worse, so let --prove decide by games.",
		Example: "  farsight tune quiet.epd --prove --out tuned.json\n  farsight tune games.pgn --from zero --terms material,psqt --errors",
		RunE:    f.execute,
	}
	flags, job := cmd.Flags(), &f.job
	dbFlag(cmd, &f.db)
	f.readSource = sourceFlags(cmd)
	flags.BoolVar(&job.Unique, "unique", false, "drop repeated positions")
	weightsFlag(cmd, &job.From, "from", "", "the `WEIGHTS` to start from (default: default, or a trace's own values)")
	f.readTerms = withFlag(cmd, "with new terms to fit and measure")
	flags.StringSliceVar(&job.Selection.Terms, "terms", nil, "fit only these `GROUPS` or terms; the rest keep their --from values")
	flags.StringSliceVar(&job.Selection.Freeze, "freeze", nil, "leave these `GROUPS` or terms at their --from values (default: for trained weights, those that depend on whose move it is)")
	flags.StringVar(&f.k, "k", "", "the steepness `K`, or fit to take the best for --from (default: that which keeps the scale of --from)")
	job.Method = dataset.Texel
	flags.Var(&job.Method, "method", "texel; horizon corrects each score of a game by what followed it; ranking also learns from each blunder.\nFor trained weights and games with scores, the default is horizon")
	flags.Float64Var(&job.Options.Blend, "blend", 0, "the search score's `SHARE` of the label (default: 0 for texel, else 1)")
	flags.Float64Var(&job.Options.Ridge, "ridge", tuning.DefaultRidge, "the `STRENGTH` of the pull toward --from")
	flags.Float64Var(&job.Options.Holdout, "holdout", 0.1, "the `SHARE` of games held out")
	flags.Float64Var(&job.Options.StopAt, "stop-at", 0, "stop at this training `LOSS`")
	flags.Float64Var(&job.Step, "step", 1, "go this `SHARE` of the way from --from to the fit (default: as the data warrants; 1 with --prove, --ridge or --stop-at)")
	flags.Lookup("step").DefValue = "0" // which the help leaves out
	flags.BoolVar(&job.Proves, "prove", false, "play the fit against --from, and write it, a part of it or --from, as the games decide")
	f.proveTime = timeFlag(cmd, "prove-time", proveTime, "how long --prove plays")
	intFlag(cmd, &f.proving.Nodes, "prove-nodes", proveNodes, 1, math.MaxInt32, "nodes a move in those games; the iteration that reaches them is finished")
	fileFlag(cmd, &f.book, "openings", "", bookUsage+", for those games (default: random ones)")
	f.readSeed = runSeedFlag(cmd)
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
	if job.Stored, err = storedWeights(cmd, job.From); err != nil {
		return err
	}
	if job.With, err = f.readTerms(); err != nil {
		return err
	}
	if job.FitK = f.k == "fit"; f.k != "" && !job.FitK {
		if job.Options.K, err = strconv.ParseFloat(f.k, 64); err != nil || job.Options.K == 0 {
			return usagef("--k is %q, want a positive number or fit", f.k)
		}
	}
	given := func(names ...string) bool { return firstChanged(cmd, names...) != "" }
	job.Given = tune.Given{K: given("k"), Terms: given("terms", "freeze"), Step: given("step", "ridge", "stop-at"), Blend: given("blend"), Method: given("method")}
	if name := firstChanged(cmd, "prove-time", "prove-nodes", "openings", "seed"); name != "" && !job.Proves {
		return usagef("--%s goes with --prove", name)
	}
	f.proving.Time = *f.proveTime
	f.proving.Openings.Seed, _ = f.readSeed()
	if f.proving.Openings.Book, err = loadBook(cmd, f.book); err != nil {
		return err
	}
	if job.Method.Rescores() && !job.Given.Blend {
		job.Options.Blend = job.Method.Blend()
	}
	switch {
	case job.Options.Check() != nil:
		return usageError{job.Options.Check()}
	case !(job.Step > 0 && job.Step <= 1):
		return usagef("--step is %v, want a share above 0 and up to 1", job.Step)
	case f.out == "-" && wantsJSON(cmd):
		return usagef("--out - and --json both need standard output")
	case f.out == "-":
		return nil
	case f.out == "":
		f.out = atomicfile.Unused("tuned", ".json")
	}
	return atomicfile.Check(f.out)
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

	if job.Proves {
		if err := result.Prove(ctx, f.proving, newMeter(cmd)); errors.Is(err, context.Canceled) {
			return errors.New("interrupted; the proof was cut short, so nothing was written")
		} else if err != nil {
			return fmt.Errorf("the proof was cut short, so nothing was written: %w", err)
		}
	} else if wantsJSON(cmd) {
		notef(cmd, "The result is %s", result.Verdict())
	}
	for _, warning := range result.Warnings {
		warnf(cmd, "%s", warning)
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
	return errors.Join(err, printResult(cmd, result, result.Print))
}
