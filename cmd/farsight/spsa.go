package main

import (
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/horizon"
	"github.com/farsight/farsight/internal/cluster"
	"github.com/farsight/farsight/tuning/spsa"
)

type spsaOptions struct {
	spsa.Job
	db, params, openings, referee, set string
	only                               []string
	draft                              bool
	proofGames                         int
}

func spsaCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "spsa PLAYER",
		Short: "Tune search parameters, weights or any engine's options by play or by blunders",
		Long: "Each step moves all parameters in random directions, and compares that player with its opposite: by a\n" +
			"pair of games, or by the moves that they choose in refereed positions. A last match decides whether the\n" +
			"change is kept. With no limit, each move gets 3000 nodes. Ctrl-C saves, and the same command resumes.",
		Example: `  farsight spsa default --only 'futility_*,tempo.*' --out tuned.txt
  farsight spsa uci:./engine --draft --out params.txt
  farsight spsa uci:./engine --params params.txt --tc 2+0.02 --time 8h --out tuned.txt`,
		Args: cobra.ExactArgs(1),
	}
	o, flags := new(spsaOptions), cmd.Flags()
	flags.SortFlags = false
	fileFlag(cmd, &o.params, "params", "", "a `FILE` of OpenBench's lines: name, type, value, min, max, c_end, r_end (default: drafted)")
	flags.StringSliceVar(&o.only, "only", nil, "tune only the parameters with these `NAMES`, in which * stands for any text")
	flags.BoolVar(&o.draft, "draft", false, "write the lines of the player's parameters, and tune nothing")
	flags.StringVar((*string)(&o.Objective), "objective", string(spsa.Games), "`HOW` a step compares: games or blunders")
	flags.StringVar((*string)(&o.Optimiser), "optimiser", string(spsa.Model), "`HOW` steps are used: model fits a curve to them all; classic is OpenBench's SPSA")
	limit := timeFlag(cmd, "time", spsa.DefaultTime, "how long to tune and prove, such as 90s or 8h; no limit if only --games is given")
	intFlag(cmd, &o.Games, "games", 0, 1, maxMatchGames, "the most games of tuning; a step of either objective counts as two")
	intFlag(cmd, &o.proofGames, "proof-games", 0, 0, maxMatchGames, "games of the confirming match, beyond --time; 0 for no proof (default: as time allows, or half of --games)")
	matchLimitFlags(cmd)
	fileFlag(cmd, &o.openings, "openings", "", bookUsage+" (default: random ones)")
	flags.StringVar(&o.referee, "referee", "", "the `PLAYER` that judges blunders (default: Farsight, with four times the limit)")
	fileFlag(cmd, &o.set, "set", "", "take the positions for blunders from a `FILE` that 'horizon rate --set' has refereed")
	outputFlag(cmd, &o.Out, "out", "", "write the final values to this `FILE`, as --params reads them", "params")
	outputFlag(cmd, &o.WeightsOut, "weights-out", "", "write the player's final weights to this `FILE`")
	seed := runSeedFlag(cmd)
	dbFlag(cmd, &o.db)
	threadsFlag(cmd, &o.Threads)
	connect := workersFlags(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := o.readPlayer(cmd, args[0]); err != nil {
			return err
		}
		if o.draft {
			return o.writeDraft(cmd)
		}
		if flags.Changed("time") {
			o.Time = *limit
		}
		var given bool
		if o.Seed, given = seed(); given {
			o.Resume = store.ResumeSameSeed
		} else {
			o.Resume = store.ResumeAnySeed
		}
		return o.run(cmd, connect)
	}
	return cmd
}

func (o *spsaOptions) readPlayer(cmd *cobra.Command, text string) (err error) {
	if o.Player, err = parsePlayer(cmd, text); err != nil {
		return err
	}
	if err := applyFlags(cmd, &o.Player, "nodes", "depth", "movetime", "tc"); err != nil {
		return err
	}
	switch {
	case o.WeightsOut != "" && o.Player.IsUCI():
		return usagef("--weights-out is for Farsight's own weights; --out has an engine's options")
	case o.draft && o.params != "":
		return usagef("--draft writes a file for --params, so it reads none")
	case o.draft && o.WeightsOut != "":
		return usagef("--draft tunes nothing, so it writes no weights")
	case cmd.Flags().Changed("only") && len(o.only) == 0:
		return usagef("--only names no parameter")
	case !o.draft && o.Out == "-" || o.WeightsOut == "-":
		return usagef("--out and --weights-out need the name of a file")
	}
	return nil
}

func (o *spsaOptions) writeDraft(cmd *cobra.Command) error {
	if err := o.Choose(cmd.Context(), "", o.only); err != nil {
		return err
	}
	lines := spsa.Lines(o.Parameters)
	if o.Out != "" && o.Out != "-" {
		if err := writeOutput(cmd, o.Out, lines.Write); err != nil || !wantsJSON(cmd) {
			return err
		}
	}
	return printResult(cmd, map[string]any{"parameters": lines.Values()}, func(w io.Writer) { _ = lines.Write(w) }) // the report's flush fails too
}

func (o *spsaOptions) readInputs(cmd *cobra.Command) (err error) {
	if cmd.Flags().Changed("proof-games") {
		o.ProofGames = &o.proofGames
	}
	if o.referee != "" {
		referee, err := parseUnclocked(cmd, o.referee)
		if o.Referee = &referee; err != nil {
			return err
		}
	}
	if o.set != "" {
		file, err := os.Open(o.set)
		if err != nil {
			return err
		}
		defer file.Close()
		if o.Set, err = horizon.ReadSet(file, o.set); err != nil {
			return err
		}
	}
	if err := o.Check(); err != nil {
		return usageError{err}
	}
	if o.Book, err = loadBook(cmd, o.openings); err != nil {
		return err
	}
	return o.Choose(cmd.Context(), o.params, o.only)
}

func (o *spsaOptions) run(cmd *cobra.Command, connect func() (*cluster.Coordinator, error)) error {
	if err := o.readInputs(cmd); err != nil {
		return err
	}
	workers, err := connect()
	if err != nil {
		return err
	}
	if workers != nil {
		defer workers.Close()
		o.Workers = workers
	}
	return withDB(cmd, o.db, store.Create, func(db *store.DB) error {
		o.DB = db
		result, err := o.Run(cmd.Context(), newMeter(cmd))
		if result == nil {
			return err
		}
		return errors.Join(printResult(cmd, result, result.Print), err)
	})
}
