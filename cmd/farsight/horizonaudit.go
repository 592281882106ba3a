package main

import (
	"math"

	"github.com/spf13/cobra"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/horizon"
)

const (
	auditFindings = 300
	auditGames    = 20
	standardJudge = "uci:stockfish"
)

func horizonAuditCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "audit",
		Short:   "Check the findings, the filter or the referee's scale",
		Example: "  farsight horizon audit findings --referee uci:stockfish",
	}
	cmd.AddCommand(auditFindingsCommand(), auditFilterCommand(), auditScaleCommand())
	return cmd
}

// auditWith makes a command open the database for a referee, and then audit.
func auditWith(cmd *cobra.Command, readReferee func() (horizon.Referee, error), audit func(*store.DB, horizon.Referee) error) *cobra.Command {
	var dbPath string
	dbFlag(cmd, &dbPath)
	cmd.Args = cobra.NoArgs
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		referee, err := readReferee()
		if err != nil {
			return err
		}
		return withCache(cmd, dbPath, &referee, func(db *store.DB) error { return audit(db, referee) })
	}
	return cmd
}

func auditFindingsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "findings",
		Short:   "Have another referee judge a random sample of the stored findings",
		Example: "  farsight horizon audit findings --findings 300 --referee uci:stockfish,nodes=100000",
	}
	var count, threads int
	intFlag(cmd, &count, "findings", auditFindings, 1, math.MaxInt32, "the size of the sample")
	threadsFlag(cmd, &threads)
	seed, readFooled := sampleSeedFlag(cmd), fooledFlag(cmd)
	return auditWith(cmd, refereeFlags(cmd, standardJudge, horizon.RefereeNodes), func(db *store.DB, referee horizon.Referee) error {
		return reporter(cmd)(horizon.AuditFindings(cmd.Context(), db, referee, readFooled(), count, threads, *seed))
	})
}

func auditFilterCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "filter",
		Short:   "Referee random games in full, and see how many blunders a scan's filter keeps",
		Example: "  farsight horizon audit filter --games 20",
	}
	var games int
	var config horizon.ScanConfig
	intFlag(cmd, &games, "games", auditGames, 1, math.MaxInt32, "the size of the sample")
	readConfig, readDraw := scanFlags(cmd, horizon.BlunderLoss, refereeFlags(cmd, "default", horizon.RefereeNodes)), drawFlags(cmd)
	readReferee := func() (_ horizon.Referee, err error) {
		config, err = readConfig()
		return config.Referee, err
	}
	return auditWith(cmd, readReferee, func(db *store.DB, referee horizon.Referee) error {
		config.Referee = referee
		return reporter(cmd)(horizon.AuditFilter(cmd.Context(), db, config, readDraw(), games))
	})
}

func auditScaleCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "scale",
		Short:   "Find the --referee-k at which a referee agrees with Stockfish",
		Example: "  farsight horizon audit scale --referee uci:ethereal-chess",
	}
	var positions, threads int
	intFlag(cmd, &positions, "positions", horizon.DefaultPositions, 1, maxRatePositions, "the size of the sample")
	threadsFlag(cmd, &threads)
	text := cmd.Flags().String("standard", standardJudge, "the `PLAYER` to agree with, at its usual K")
	refereeText := cmd.Flags().String("referee", "default", "the `PLAYER` whose K is wanted")
	readDraw := drawFlags(cmd)
	readReferee := func() (horizon.Referee, error) { return parseReferee(cmd, *refereeText, horizon.RefereeNodes) }
	return auditWith(cmd, readReferee, func(db *store.DB, referee horizon.Referee) error {
		standard, err := parseReferee(cmd, *text, horizon.RefereeNodes)
		if err != nil {
			return err
		}
		standard.Cache = referee.Cache
		sites, err := readDraw().Sites(cmd.Context(), db, positions, positions)
		if err != nil {
			return err
		}
		return reporter(cmd)(horizon.Calibrate(cmd.Context(), referee, standard, sites, threads))
	})
}
