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
	job := selfplay.Job{Resume: store.ResumeSameSeed}
	cmd := &cobra.Command{
		Use:   "selfplay",
		Short: "Add games of one player against itself to the database",
		Long: "A seed gives the same games on any number of threads. Here --nodes is a soft limit: the iteration that\n" +
			"reaches it is finished. The same seed and settings resume a run that was interrupted.",
		Example: "  farsight selfplay --games 1000 --nodes 5000 --seed 1",
		Args:    cobra.NoArgs,
	}
	dbFlag(cmd, &dbPath)
	threadsFlag(cmd, &job.Threads)
	readSeed, readPlayer := runSeedFlag(cmd), playerFlags(cmd, search.Limit{Nodes: selfplayNodes})
	intFlag(cmd, &job.Games, "games", selfplayGames, 1, math.MaxInt32, "games to add")
	fileFlag(cmd, &bookPath, "openings", "", bookUsage+" (default: random ones)")
	workers := crewFlags(cmd)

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
		if job.Workers, err = workers.join(); err != nil {
			return err
		}
		defer workers.leave()
		var given bool
		if job.Openings.Seed, given = readSeed(); !given {
			job.Resume = store.ResumeNever
		}
		return withDB(cmd, dbPath, store.Create, func(db *store.DB) error {
			job.DB = db
			return reporter(cmd)(job.Play(cmd.Context(), newMeter(cmd)))
		})
	}
	return cmd
}
