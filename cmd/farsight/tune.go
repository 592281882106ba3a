package main

import (
	"errors"
	"math"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/tuning/tune"
)

func tuneCommand() *cobra.Command {
	var config tune.Config
	var dbPath, bookPath string
	var proveNodes int
	var perFile []int
	cmd := &cobra.Command{
		Use:   "tune [FILE...]",
		Short: "Fit weights to labelled positions, games or another engine's trace",
		Long: "Fit weights to the files, or to the games in the database if none is named. A file can hold labelled\n" +
			"positions in any usual format, PGN, or the trace of another engine's terms; - is standard input.\n" +
			"The fit is recorded in the database if the games came from it, or if --db is given.\n" +
			"A plain fit starts afresh from material. From trained weights, games choose how much of the fit is taken,\n" +
			"unless --step does. A fit that neither has judged is refused if its held-out loss rose or its piece values are wrong.\n" +
			"The weights are for Farsight's evaluation. To tune your own engine, use 'farsight improve'.",
		Example: "  farsight tune quiet.epd --out tuned.json\n  farsight tune games.pgn --from default\n  farsight tune games.pgn --from zero --terms material,psqt --errors",
	}
	flags := cmd.Flags()
	dbFlag(cmd, &dbPath)
	readSource := sourceFlags(cmd)
	flags.BoolVar(&config.Unique, "unique", false, "drop repeated positions")
	intFlag(cmd, &config.PerGame, "per-game", 0, 0, math.MaxInt32, "take at most this many positions from each game, spread over its length")
	flags.IntSliceVar(&perFile, "per-file", nil, "take at most the first `N` positions of each file; or a number for each file, with commas, and 0 for all")
	flags.Func("balance", "with phase as `WHAT`, weigh the positions so that openings, middlegames and endgames count alike", func(text string) error {
		if text != "phase" {
			return errors.New("want phase")
		}
		config.BalancePhases = true
		return nil
	})
	weightsFlag(cmd, &config.From, "from", "", "the `WEIGHTS` to start from (default: material, or a trace's own values;\nwith --prove, --terms, --freeze or --with: default)")
	readTerms := withFlag(cmd, "with new terms to fit and measure")
	flags.StringSliceVar(&config.Selection.Terms, "terms", nil, "fit only these `GROUPS` or terms; the rest keep their --from values")
	flags.StringSliceVar(&config.Selection.Freeze, "freeze", nil, "leave these `GROUPS` or terms at their --from values; trained weights also keep those that depend\non whose move it is, unless --terms names them or this is \"\"")
	flags.Func("k", "the sigmoid's `K`, or fit to take the best for --from (default: that which keeps the scale of --from)", func(text string) error {
		config.K, _ = strconv.ParseFloat(text, 64)
		config.FitK = text == "fit"
		if config.K == 0 && !config.FitK {
			return errors.New("want a positive number or fit")
		}
		return nil
	})
	flags.Var(&config.Method, "method", "texel, or horizon to correct each score of a game by what followed it, as TD(λ) does\n(default: horizon for trained weights and games with scores, else texel)")
	optionalNumberFlag(cmd, &config.Blend, "blend", 0, 1, "the WDL lambda: the search score's `SHARE` of the label (default: 0 for texel, else 1)")
	optionalNumberFlag(cmd, &config.Ridge, "ridge", 0, math.Inf(1), "the `STRENGTH` of the pull toward --from (default: 1)")
	flags.Float64Var(&config.Holdout, "holdout", 0.1, "the `SHARE` of games held out")
	flags.Float64Var(&config.StopAt, "stop-at", 0, "stop at this training `LOSS`")
	optionalNumberFlag(cmd, &config.Step, "step", 0, 1, "go this `SHARE` of the way from --from to the fit (default: games choose for trained weights, else 1)")
	flags.BoolVar(&config.Prove, "prove", false, "play the fit against --from, and write it, a part of it or --from, as the games decide")
	proveTime := timeFlag(cmd, "prove-time", tune.DefaultProveTime, "how long the games last")
	intFlag(cmd, &proveNodes, "prove-nodes", tune.DefaultProveNodes, 1, math.MaxInt32, "nodes a move in those games; the iteration that reaches them is finished")
	fileFlag(cmd, &bookPath, "openings", "", bookUsage+", for those games (default: random ones)")
	seedOfRunFlag(cmd, &config.Seed)
	flags.BoolVar(&config.Errors, "errors", false, "give standard errors and occurrences, and name terms that the data confuses")
	flags.BoolVar(&config.Ablate, "ablate", false, "measure each group's worth by fitting again without it")
	outputFlag(cmd, &config.Out, "out", "", "the `FILE` for the weights (default: tuned.json, or tuned-2.json if that exists, and so on)", "from")
	threadsFlag(cmd, &config.Threads)

	cmd.RunE = func(cmd *cobra.Command, files []string) (err error) {
		config.Stdout = cmd.OutOrStdout()
		if flags.Changed("prove-time") {
			config.ProveTime = *proveTime
		}
		if flags.Changed("prove-nodes") {
			config.ProveNodes = proveNodes
		}
		if config.Out == "-" && wantsJSON(cmd) {
			return usagef("--out - and --json both need standard output")
		}
		if config.Source, err = readSource(files); err != nil {
			return err
		}
		config.PerFile = perFile
		if config.Stored, err = storedWeights(cmd, config.From); err != nil {
			return err
		}
		if config.With, err = readTerms(); err != nil {
			return err
		}
		if config.Book, err = loadBook(cmd, bookPath); err != nil {
			return err
		}
		if err := config.Check(); err != nil {
			return tuneError(err)
		}
		fit := func(db *store.DB) error {
			config.DB = db
			return runTune(cmd, config)
		}
		switch {
		case len(files) == 0:
			return withDB(cmd, dbPath, store.ReadWrite, fit)
		case flags.Changed("db"):
			return withDB(cmd, dbPath, store.Create, fit)
		}
		return fit(nil)
	}
	return cmd
}

func runTune(cmd *cobra.Command, config tune.Config) error {
	result, err := tune.Run(cmd.Context(), config)
	switch {
	case result == nil:
		return tuneError(err)
	case config.Out == "-":
		result.Print(cmd.ErrOrStderr())
		return err
	case wantsJSON(cmd):
		notef(cmd, "The result is %s", result.Result)
	}
	return errors.Join(err, printResult(cmd, result, result.Print))
}

func tuneError(err error) error {
	if _, wrong := errors.AsType[tune.UsageError](err); wrong {
		return usageError{err}
	}
	return err
}
