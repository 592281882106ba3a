package main

import (
	"github.com/spf13/cobra"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/horizon/blame"
	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/search"
)

func horizonBlameCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "blame",
		Short: "Rank the groups, terms and pruning techniques that cost a subject most",
		Long: "Have a referee judge positions from the stored games, and find which of the subject's weights disagree\n" +
			"with it, in which direction and how surely. It ends with the tune command that would mend the worst.\n" +
			"To do the like for another engine, see 'farsight improve'.",
		Example: "  farsight horizon blame --weights weights.json\n  farsight horizon blame --referee uci:stockfish --time 3m",
		Args:    cobra.NoArgs,
	}
	var job blame.Job
	dbFlag(cmd, &job.DBPath)
	threadsFlag(cmd, &job.Threads)
	readSubject, readReferee, readDraw := playerFlags(cmd, search.Limit{Nodes: blame.UsualNodes}), cappedRefereeFlags(cmd, blame.UsualRefereeNodes), drawFlags(cmd)
	limit := timeFlag(cmd, "time", blame.UsualTime, "take about this `TIME`, or less if the positions run out")
	intFlag(cmd, &job.Positions, "positions", blame.UsualPositions, 1, maxRatePositions, "the most positions to judge")

	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		if job.Subject, err = readSubject(); err != nil {
			return err
		} else if job.Subject.IsUCI() {
			return usagef("blame needs Farsight's weights; 'farsight improve' finds and mends the weights in another engine's source")
		}
		if job.Referee, err = readReferee(); err != nil {
			return err
		}
		job.Draw, job.Time = readDraw(), *limit
		return withCache(cmd, job.DBPath, &job.Referee, func(db *store.DB) error {
			result, err := job.Run(cmd.Context(), db)
			if cmd.Context().Err() != nil {
				return run.Interrupted("the referee's searches are saved, and the same command uses them")
			}
			return reporter(cmd)(result, err)
		})
	}
	return cmd
}
