package main

import (
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/farsight/farsight/horizon"
	"github.com/farsight/farsight/internal/command/horizonjob"
	"github.com/farsight/farsight/internal/view/horizonview"
	"github.com/farsight/farsight/internal/view/progress"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/selfplay"
)

const (
	ratePositions    = 1000
	maxRatePositions = 200_000
	// More are drawn, to allow for the positions that the referee finds decided.
	sitesPerPosition, gamesPerPosition = 10, 2
)

type rateOptions struct {
	horizon.RateConfig
	matches  horizonjob.Matches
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
	intFlag(cmd, &o.matches.Games, "elo", 0, 1, maxMatchGames, "add Elo, from this many games of each subject against the base")
	intFlag(cmd, &o.matches.Base, "elo-base", 1, 1, maxMatchGames, "the place of the base among the subjects, counted from 1")
	flags.BoolVar(&o.markdown, "markdown", false, "print the tables as Markdown")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if err := o.readSubjects(cmd, args, readSubject); err != nil {
			return err
		}
		if o.Referee, err = readReferee(); err != nil {
			return err
		}
		db, err := withCache(cmd, o.db, &o.Referee)
		if err != nil {
			return err
		}
		defer db.Close()
		draw := readDraw()
		if o.Sites, err = draw.Sites(cmd.Context(), db, sitesPerPosition*o.Positions, gamesPerPosition*o.Positions); err != nil {
			return err
		}
		o.matches.Seed, o.matches.Threads = draw.Seed, o.Threads
		return o.rate(cmd)
	}
	return cmd
}

// readSubjects takes the flags for a subject of their own if --weights is given
// or there is no other.
func (o *rateOptions) readSubjects(cmd *cobra.Command, args []string, readSubject func() (player.Spec, error)) error {
	flagged, err := readSubject()
	if err != nil {
		return err
	}
	if len(args) == 0 || cmd.Flags().Changed("weights") {
		o.matches.Subjects = append(o.matches.Subjects, flagged)
	} else if name := firstChanged(cmd, "algo", "quiescence", "off"); name != "" {
		return usagef("--%s belongs to the subject of --weights; write the others like material,quiescence=false", name)
	}
	var shared player.Spec
	if err := applyFlags(cmd, &shared, "depth", "nodes"); err != nil {
		return err
	}
	shared = shared.OrLimit(search.Limit{Nodes: subjectNodes}, selfplay.TimeControl{})
	for _, text := range args {
		spec, err := parsePlayer(text)
		if err = errors.Join(err, refuseClock(spec)); err != nil {
			return err
		}
		o.matches.Subjects = append(o.matches.Subjects, spec.OrLimit(shared.Limit, shared.TimeControl))
	}
	for _, spec := range o.matches.Subjects {
		o.Subjects = append(o.Subjects, horizonjob.Player(spec))
	}
	switch o.matches.Base--; {
	case o.matches.Base >= len(o.Subjects):
		return usagef("--elo-base is beyond the last subject")
	case o.matches.Games > 0 && len(o.Subjects) == 1:
		return usagef("--elo needs two subjects or more")
	}
	return nil
}

func (o *rateOptions) rate(cmd *cobra.Command) (err error) {
	result := horizonview.RateReport{Referee: o.Referee.Name, Seed: o.matches.Seed}
	meter := progress.New(cmd.ErrOrStderr())
	o.Progress = func(done int) { meter.Update(float64(done)/float64(o.Positions), "%d positions", done) }
	result.Rates, err = horizon.Rate(cmd.Context(), o.RateConfig)
	meter.Close()
	switch {
	case cmd.Context().Err() != nil:
		return errors.New("interrupted; the verdicts are saved, and the same command resumes")
	case err != nil:
		return err
	case result.Positions == 0:
		return errors.New("the referee finds every position of these games decided")
	case result.Positions < o.Positions:
		notef(cmd, "warning: these games gave only %d undecided positions", result.Positions)
	}
	if o.matches.Games > 0 {
		meter = progress.New(cmd.ErrOrStderr())
		result.Matches, err = o.matches.Play(cmd.Context(), meter)
		meter.Close()
	}
	return errors.Join(report(cmd, result, func(w io.Writer) { result.Write(w, o.markdown) }), err)
}
