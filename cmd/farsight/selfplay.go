package main

import (
	"math"

	"github.com/spf13/cobra"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/selfplay"
)

const selfplayGames, selfplayNodes = 100, 5000

func selfplayCommand() *cobra.Command {
	var dbPath, bookPath string
	var job selfplay.Job
	cmd := &cobra.Command{
		Use:   "selfplay",
		Short: "Add games of one player against itself to the database",
		Long: "A seed gives the same games on any number of threads. Here --nodes is a soft limit: the iteration that\n" +
			"reaches it is finished. Ctrl-C saves, and the same command resumes.",
		Example: "  farsight selfplay --games 1000 --nodes 5000 --seed 1",
		Args:    cobra.NoArgs,
	}
	dbFlag(cmd, &dbPath)
	threadsFlag(cmd, &job.Threads)
	seedOfRunFlag(cmd, &job.Seed)
	readPlayer := playerFlags(cmd, search.Limit{Nodes: selfplayNodes})
	intFlag(cmd, &job.Games, "games", selfplayGames, 1, math.MaxInt32, "games to add")
	fileFlag(cmd, &bookPath, "openings", "", bookUsage+" (default: random ones)")
	connect := workersFlags(cmd)

	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		if job.Player, err = readPlayer(); err != nil {
			return err
		}
		if job.Player.IsUCI() && cmd.Flags().Changed("nats") {
			return usagef("workers start no programs, so --nats cannot be used with a UCI engine")
		}
		if job.Openings.Book, err = loadBook(cmd, bookPath); err != nil {
			return err
		}
		workers, err := connect()
		if err != nil {
			return err
		}
		if workers != nil {
			defer workers.Close()
			job.Workers = workers
		}
		return withDB(cmd, dbPath, store.Create, func(db *store.DB) error {
			job.DB = db
			return reporter(cmd)(job.Play(cmd.Context()))
		})
	}
	return cmd
}
