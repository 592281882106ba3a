package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/horizon"
)

func horizonReviewCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "review FILE",
		Short: "Mark the mistakes of whole games, as PGN, and give each side an accuracy",
		Long: "Copy a PGN file with ?!, ? and ?? at Lichess's thresholds. Each marked move is named and refuted, and each side gets\n" +
			"an accuracy. The games' own tags, marks, comments and variations are kept, and the notes of an earlier review are\n" +
			"replaced. The PGN goes to standard output; with --out or --json, the totals by game, player and clock are printed.",
		Example: "  farsight horizon review games.pgn --player Carlsen --out reviewed.pgn",
		Args:    cobra.ExactArgs(1),
	}
	var job horizon.FileReview
	var out string
	outputFlag(cmd, &out, "out", "", "write the games to a `FILE`, and print the summaries")
	cmd.Flags().StringVar(&job.Player, "player", "", "review only the moves of players whose name contains `TEXT`")
	db := databaseFlag(cmd, new(string), "", "keep the verdicts in this database `FILE`, so that an interrupted review resumes")
	threadsFlag(cmd, &job.Threads)
	readReferee := refereeFlags(cmd, "default", horizon.RefereeNodes)

	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if out == "-" && wantsJSON(cmd) {
			return usagef("--out - and --json both want standard output")
		}
		if job.Referee, err = readReferee(); err != nil {
			return err
		}
		run := func(cache *store.DB) error {
			var result *horizon.ReviewReport
			job.Referee.Cache = cache
			write := func(w io.Writer) (err error) {
				result, err = job.RunPath(cmd.Context(), args[0], cmd.InOrStdin(), w)
				return err
			}
			switch {
			case out == "" && wantsJSON(cmd):
				err = write(io.Discard)
			case out == "" || out == "-":
				return writeOutput(cmd, out, write)
			default:
				err = writeOutput(cmd, out, write)
			}
			return reporter(cmd)(result, err)
		}
		if *db == "" {
			return run(nil)
		}
		return withDB(cmd, *db, store.Create, run)
	}
	return cmd
}
