package main

import (
	"errors"
	"math"

	"github.com/spf13/cobra"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/horizon"
	"github.com/farsight/farsight/player"
)

// findingLoss keeps findings clear of the referee's own error.
const findingLoss = 0.18

func horizonScanCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "scan",
		Short: "Find and store the blunders in stored games",
		Long: "Judge the moves of stored games: first those after which the score collapsed, then each game in full,\n" +
			"newest first. With --weights, --depth, --nodes or a switch, judge what that subject would play in the same\n" +
			"positions. The same command resumes, stores nothing twice, and brings the findings of other versions up to date.",
		Example: "  farsight horizon scan --time 1m\n  farsight horizon scan --weights material --depth 2 --quiescence=false --last 10",
		Args:    cobra.NoArgs,
	}
	var dbPath string
	var last int
	dbFlag(cmd, &dbPath)
	readConfig, readFilter := scanFlags(cmd, findingLoss, examinerFlags(cmd, horizon.RefereeNodes)), gameFlags(cmd)
	intFlag(cmd, &last, "last", 0, 1, math.MaxInt32, "only this many of the newest games")
	limit := timeFlag(cmd, "time", 0, "stop after this `TIME`, such as 1m (default: when all games are done)")
	unfiltered := cmd.Flags().Bool("unfiltered", false, "send every move to the referee")

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		config, err := readConfig()
		if err != nil {
			return err
		}
		config.Games, config.Unfiltered = readFilter(), *unfiltered
		config.Games.Limit, config.Time = last, *limit
		return withDB(cmd, dbPath, store.ReadWrite, func(db *store.DB) error {
			totals, err := horizon.ScanStored(cmd.Context(), db, config)
			if totals == nil {
				return err
			}
			return errors.Join(printResult(cmd, totals, totals.Print), err)
		})
	}
	return cmd
}

// scanFlags adds the flags that a scan shares with the audit of its filter.
func scanFlags(cmd *cobra.Command, minLoss float64, readReferee func() (horizon.Referee, error)) func() (horizon.ScanConfig, error) {
	var config horizon.ScanConfig
	threadsFlag(cmd, &config.Threads)
	readSubject := subjectFlags(cmd)
	cmd.Flags().Float64Var(&config.MinLoss, "min-loss", minLoss, "only blunders that give up this `SHARE` of expected score, from 0.1 to 1")
	return func() (_ horizon.ScanConfig, err error) {
		if !(config.MinLoss >= horizon.BlunderLoss && config.MinLoss <= 1) {
			return config, usagef("--min-loss is %v, want a number from %v to 1", config.MinLoss, horizon.BlunderLoss)
		}
		var subject player.Player
		if firstChanged(cmd, subjectFlagNames...) != "" {
			if subject, err = readSubject(); err != nil {
				return config, err
			}
			config.Subject = &subject
		}
		if config.Referee, err = readReferee(); err != nil {
			return config, err
		}
		return config, checkSwitches(config.Referee, subject)
	}
}
