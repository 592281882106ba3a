package main

import (
	"cmp"
	"errors"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/horizon"

	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
)

const maxRatePositions, mostLikelyMoves = 200_000, 50

type rateOptions struct {
	horizon.Experiment
	db, set, csv, svg, by string
	markdown              bool
}

func horizonRateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rate [SUBJECT...]",
		Short: "Count blunders per 1,000 positions, and compare subjects",
		Long: "Each subject moves in the same undecided positions, drawn from stored games that no fit has seen if there are any.\n" +
			"A subject is written like a side of a match; --depth and --nodes apply to those without a limit. The database keeps\n" +
			"the rates, the blunders and the verdicts, so an interrupted command resumes. With --set the verdicts go into a\n" +
			"file too, on which a later subject costs little.",
		Example: "  farsight horizon rate material default\n" +
			"  farsight horizon rate default default,quiescence=false --sweep depth=1-6 --svg depth.svg\n" +
			"  farsight horizon rate --sweep generation --csv generations.csv --svg generations.svg\n" +
			"  farsight horizon rate material weights.json --referee uci:stockfish --elo 400",
	}
	var o rateOptions
	flags := cmd.Flags()
	dbFlag(cmd, &o.db)
	threadsFlag(cmd, &o.Threads)
	readSubject, readReferee, readDraw := subjectFlags(cmd), examinerFlags(cmd, horizon.RefereeNodes), drawFlags(cmd)
	flags.Lookup("unseen").Usage = "take only games that no fit in this database can have seen, or with =false all (default: those, if there are any)"
	intFlag(cmd, &o.Positions, "positions", horizon.DefaultPositions, 1, maxRatePositions, "the size of the sample")
	flags.BoolVar(&o.SumOnly, "sum-only", false, "skip the classes, motifs and causes, which is much faster")
	flags.BoolVar(&o.NoCauses, "no-causes", false, "skip only the causes, which take a full-width search for each blunder")
	flags.BoolVar(&o.NoCauses, "no-kinds", false, "")
	flags.Lookup("no-kinds").Hidden = true
	intFlag(cmd, &o.EloGames, "elo", 0, 1, maxMatchGames, "add Elo, from this many games of each subject against the base")
	intFlag(cmd, &o.Base, "elo-base", 1, 1, maxMatchGames, "the place of the base among the subjects, counted from 1")
	outputFlag(cmd, &o.set, "set", "", "take the positions and verdicts from this `FILE`, or save them there if it is new")
	intFlag(cmd, &o.Likely, "likely", horizon.DefaultLikely, 0, mostLikelyMoves, "a new --set also gets verdicts on up to this many likely moves in each position")
	flags.Func("sweep", "rate each subject at each value of an `AXIS`: depth=1-6, nodes=250-64000 (doubling), or generation (of the newest training run, or of --run)", func(text string) (err error) {
		o.Sweep, err = horizon.ParseSweep(text)
		return err
	})
	outputFlag(cmd, &o.csv, "csv", "", "write the rates, in all and by class, motif and cause, to this `FILE`")
	outputFlag(cmd, &o.svg, "svg", "", "plot the rates with their intervals in this `FILE`")
	flags.StringVar(&o.by, "by", string(horizon.ByCause), "the `BREAKDOWN` that the plot adds, if it was counted: cause, motif, class, or all for none")
	flags.BoolVar(&o.markdown, "markdown", false, "print the tables as Markdown")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if flags.Changed("no-kinds") {
			warnf(cmd, "--no-kinds is now called --no-causes")
		}
		if err := o.readSubjects(cmd, args, readSubject); err != nil {
			return err
		}
		if o.Referee, err = readReferee(); err != nil {
			return err
		}
		o.Draw = readDraw()
		o.Draw.PreferUnseen = !flags.Changed("unseen")
		if err := cmp.Or(o.check(cmd), checkSwitches(o.Referee, o.Subjects...)); err != nil {
			return err
		}
		if err := o.readSet(cmd); err != nil {
			return err
		}
		rate := func(db *store.DB) error {
			result, err := o.Run(cmd.Context(), db)
			if result == nil {
				return err
			}
			return errors.Join(o.write(cmd, result), err)
		}
		if o.Sites != nil && !flags.Changed("db") && o.Sweep.Axis != horizon.AxisGeneration {
			return rate(nil)
		}
		return withCache(cmd, o.db, &o.Referee, rate)
	}
	return cmd
}

// check refuses flags that do not go together.
func (o *rateOptions) check(cmd *cobra.Command) error {
	flags, by := cmd.Flags(), horizon.Breakdown(o.by)
	sweepsLimit := o.Sweep.Axis == horizon.AxisDepth || o.Sweep.Axis == horizon.AxisNodes
	switch {
	case o.Sweep.Axis == "" && o.Base >= len(o.Subjects):
		return usagef("--elo-base is beyond the last subject")
	case o.Sweep.Axis == "" && o.EloGames > 0 && len(o.Subjects) == 1:
		return usagef("--elo needs two subjects or more")
	case sweepsLimit && firstChanged(cmd, "depth", "nodes") != "":
		return usagef("--sweep %s gives the subjects their limit, so leave out --%s", o.Sweep.Axis, firstChanged(cmd, "depth", "nodes"))
	case !slices.Contains(horizon.Breakdowns(), by):
		return usagef("--by is %q, want cause, motif, class or all", o.by)
	case flags.Changed("by") && o.svg == "":
		return usagef("--by needs --svg")
	case flags.Changed("by") && (o.SumOnly && by != horizon.InAll || o.NoCauses && by == horizon.ByCause):
		return usagef("--by %s needs what --%s skips", by, firstChanged(cmd, "sum-only", "no-causes", "no-kinds"))
	case flags.Changed("likely") && o.set == "":
		return usagef("--likely needs --set")
	case o.csv == "-" && o.svg == "-", wantsJSON(cmd) && (o.csv == "-" || o.svg == "-"):
		return usagef("only one of --csv, --svg and --json can have standard output")
	}
	return nil
}

// readSet applies --set, and the defaults that depend on it.
func (o *rateOptions) readSet(cmd *cobra.Command) error {
	if o.set == "" {
		o.Likely = 0
		return nil
	}
	if exists, err := o.UseSet(o.set); err != nil || !exists {
		return err
	}
	choosers := []string{"seed", "unseen", "generation", "player"}
	if o.Sweep.Axis != horizon.AxisGeneration {
		choosers = append(choosers, "run")
	}
	if name := firstChanged(cmd, choosers...); name != "" {
		return usagef("--%s chooses games, but %s has its positions already", name, o.set)
	}
	if !cmd.Flags().Changed("positions") {
		o.Positions = len(o.Sites)
	}
	if !cmd.Flags().Changed("likely") {
		o.Likely = 0
	}
	return nil
}

// write gives the tables, unless the CSV or the plot takes their place on standard output.
func (o *rateOptions) write(cmd *cobra.Command, result *horizon.RateReport) error {
	var errs []error
	if o.csv != "" {
		errs = append(errs, writeOutput(cmd, o.csv, func(w io.Writer) error { return horizon.WriteRateCSV(w, result.Stored()) }))
	}
	if o.svg != "" {
		errs = append(errs, writeOutput(cmd, o.svg, func(w io.Writer) error { return horizon.WriteRatePlot(w, result.Stored(), horizon.Breakdown(o.by)) }))
	}
	if o.csv != "-" && o.svg != "-" {
		errs = append(errs, printResult(cmd, result, func(w io.Writer) { result.Write(w, o.markdown) }))
	}
	return errors.Join(errs...)
}

// readSubjects takes the flags for a subject of their own if --weights is given
// or there is no other.
func (o *rateOptions) readSubjects(cmd *cobra.Command, args []string, readSubject func() (player.Player, error)) error {
	flagged, err := readSubject()
	if err != nil {
		return err
	}
	if len(args) == 0 || cmd.Flags().Changed("weights") {
		o.Subjects = append(o.Subjects, flagged)
	} else if name := firstChanged(cmd, "algo", "quiescence", "off"); name != "" {
		return usagef("--%s belongs to the subject of --weights; write the others like material,quiescence=false", name)
	}
	var shared player.Player
	if err := applyFlags(cmd, &shared, "depth", "nodes"); err != nil {
		return err
	}
	for _, text := range args {
		spec, err := parseUnclocked(cmd, text)
		if err != nil {
			return err
		}
		if spec, err = spec.OrLimit(shared.Limit).OrKeptLimit(cmd.Context(), search.Limit{Nodes: subjectNodes}); err != nil {
			return err
		}
		o.Subjects = append(o.Subjects, spec)
	}
	o.Base--
	return nil
}
