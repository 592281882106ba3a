package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/horizon"

	"github.com/farsight/farsight/internal/sys/textfile"
)

func horizonReviewCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "review FILE",
		Short: "Annotate the blunders of whole games, as PGN",
		Long: "Copy a PGN file with each blunder marked, named and refuted, and a summary for each side. The games' own\n" +
			"tags, comments and variations are kept. The PGN goes to standard output, unless --out or --json is given.",
		Example: "  farsight horizon review games.pgn --player Carlsen --out reviewed.pgn",
		Args:    cobra.ExactArgs(1),
	}
	var job horizon.ReviewJob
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
		in, err := textfile.OpenBytes(args[0], cmd.InOrStdin())
		if err != nil {
			return err
		}
		defer in.Close()
		run := func(cache *store.DB) error {
			var result *horizon.ReviewReport
			job.Referee.Cache = cache
			write := func(w io.Writer) (err error) {
				result, err = job.Run(cmd.Context(), in, textfile.Name(args[0]), w)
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
