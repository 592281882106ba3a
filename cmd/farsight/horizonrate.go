package main

import (
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/horizon"
	"github.com/farsight/farsight/internal/command/horizonjob"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
)

const (
	ratePositions    = 1000
	maxRatePositions = 200_000
)

type rateOptions struct {
	horizonjob.Rate
	db       string
	markdown bool
}

func horizonRateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rate [SUBJECT...]",
		Short: "Count blunders per 1,000 positions, and compare subjects",
		Long: "Each subject moves in the same undecided positions, drawn from stored games. A subject is written like a\n" +
			"side of a match; --depth and --nodes apply to those without a limit. The database keeps the verdicts, so\n" +
			"another subject costs little and an interrupted command resumes.",
		Example: "  farsight horizon rate material default\n" +
			"  farsight horizon rate material,quiescence=false material weights.json --unseen --referee uci:stockfish --elo 400",
	}
	var o rateOptions
	flags := cmd.Flags()
	dbFlag(cmd, &o.db)
	threadsFlag(cmd, &o.Threads)
	readSubject, readReferee, readDraw := subjectFlags(cmd), refereeFlags(cmd, "default", horizon.RefereeNodes), drawFlags(cmd)
	intFlag(cmd, &o.Positions, "positions", ratePositions, 1, maxRatePositions, "the size of the sample")
	flags.BoolVar(&o.SumOnly, "sum-only", false, "skip the classes and kinds, which is much faster")
	flags.BoolVar(&o.NoKinds, "no-kinds", false, "skip only the kinds, which take a full-width search for each blunder")
	intFlag(cmd, &o.EloGames, "elo", 0, 1, maxMatchGames, "add Elo, from this many games of each subject against the base")
	intFlag(cmd, &o.Base, "elo-base", 1, 1, maxMatchGames, "the place of the base among the subjects, counted from 1")
	flags.BoolVar(&o.markdown, "markdown", false, "print the tables as Markdown")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if err := o.readSubjects(cmd, args, readSubject); err != nil {
			return err
		}
		if o.Referee, err = readReferee(); err != nil {
			return err
		}
		o.Draw = readDraw()
		return withCache(cmd, o.db, &o.Referee, func(db *store.DB) error {
			result, err := o.Run(cmd.Context(), db, newMeter(cmd))
			if result == nil {
				return err
			}
			return errors.Join(report(cmd, result, func(w io.Writer) { result.Write(w, o.markdown) }), err)
		})
	}
	return cmd
}

// readSubjects takes the flags for a subject of their own if --weights is given
// or there is no other.
func (o *rateOptions) readSubjects(cmd *cobra.Command, args []string, readSubject func() (player.Player, error)) error {
	flagged, err := readSubject()
	if err != nil {
		return err
	}
	if len(args) == 0 || cmd.Flags().Changed("weights") {
		o.Players = append(o.Players, flagged)
	} else if name := firstChanged(cmd, "algo", "quiescence", "off"); name != "" {
		return usagef("--%s belongs to the subject of --weights; write the others like material,quiescence=false", name)
	}
	var shared player.Player
	if err := applyFlags(cmd, &shared, "depth", "nodes"); err != nil {
		return err
	}
	shared = shared.OrLimit(search.Limit{Nodes: subjectNodes})
	for _, text := range args {
		spec, err := parseUnclocked(cmd, text)
		if err != nil {
			return err
		}
		o.Players = append(o.Players, spec.OrLimit(shared.Limit))
	}
	switch o.Base--; {
	case o.Base >= len(o.Players):
		return usagef("--elo-base is beyond the last subject")
	case o.EloGames > 0 && len(o.Players) == 1:
		return usagef("--elo needs two subjects or more")
	}
	return nil
}
