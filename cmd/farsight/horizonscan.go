package main

import (
	"context"
	"errors"
	"io"
	"math"
	"runtime/debug"
	"time"

	"github.com/spf13/cobra"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/horizon"
	"github.com/farsight/farsight/internal/command/horizonjob"
	"github.com/farsight/farsight/internal/view/horizonview"
	"github.com/farsight/farsight/internal/view/progress"
)

// findingLoss keeps findings clear of the referee's own error.
const findingLoss = 0.18

func horizonScanCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "scan",
		Short: "Find and store the blunders in stored games",
		Long: "Judge the moves of stored games: first those after which the score collapsed, then each game in full,\n" +
			"newest first. With --weights, --depth, --nodes or a switch, judge what that subject would play in the same\n" +
			"positions. The same command resumes, and stores nothing twice.",
		Example: "  farsight horizon scan --time 1m\n  farsight horizon scan --weights material --depth 2 --quiescence=false --last 10",
		Args:    cobra.NoArgs,
	}
	var dbPath string
	var last int
	dbFlag(cmd, &dbPath)
	readConfig, readFilter := scanFlags(cmd, findingLoss), gameFlags(cmd)
	intFlag(cmd, &last, "last", 0, 1, math.MaxInt32, "only this many of the newest games")
	limit := cmd.Flags().Duration("time", 0, "stop after this `TIME`, such as 1m (default: when all games are done)")
	unfiltered := cmd.Flags().Bool("unfiltered", false, "send every move to the referee")

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if cmd.Flags().Changed("time") && *limit <= 0 {
			return usagef("--time is %v, want a positive time such as 1m", *limit)
		}
		config, err := readConfig()
		if err != nil {
			return err
		}
		db, err := store.Open(cmd.Context(), dbPath, store.ReadWrite)
		if err != nil {
			return err
		}
		defer db.Close()
		config.Games, config.Unfiltered, config.PlayerOf, config.Referee.Cache = readFilter(), *unfiltered, horizonjob.PlayersOf(db), db
		config.Games.Limit = 1 // enough to tell whether any game fits
		if _, err := (horizonjob.Draw{Games: config.Games}).IDs(cmd.Context(), db, 1); err != nil {
			return err
		}
		config.Games.Limit = last
		return runScan(cmd, db, config, *limit)
	}
	return cmd
}

// scanFlags adds the flags that a scan shares with the audit of its filter.
func scanFlags(cmd *cobra.Command, minLoss float64) func() (horizon.ScanConfig, error) {
	var config horizon.ScanConfig
	threadsFlag(cmd, &config.Threads)
	readSubject, readReferee := subjectFlags(cmd), refereeFlags(cmd, "default", horizon.RefereeNodes)
	cmd.Flags().Float64Var(&config.MinLoss, "min-loss", minLoss, "only blunders that give up this `SHARE` of expected score, from 0.1 to 1")
	return func() (_ horizon.ScanConfig, err error) {
		if !(config.MinLoss >= horizon.BlunderLoss && config.MinLoss <= 1) {
			return config, usagef("--min-loss is %v, want a number from %v to 1", config.MinLoss, horizon.BlunderLoss)
		}
		if firstChanged(cmd, subjectFlagNames...) != "" {
			spec, err := readSubject()
			if err != nil {
				return config, err
			}
			config.Subject = horizonjob.Player(spec)
		}
		config.Referee, err = readReferee()
		return config, err
	}
}

func runScan(cmd *cobra.Command, db *store.DB, config horizon.ScanConfig, limit time.Duration) error {
	// Nearly all of the heap is the searchers' tables, which hold no pointers. Collecting
	// often is therefore cheap, and keeps garbage from piling up to their size again.
	const gcPercent = 10
	defer debug.SetGCPercent(debug.SetGCPercent(gcPercent))

	ctx, began := cmd.Context(), time.Now()
	if limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, limit)
		defer cancel()
	}
	meter := progress.New(cmd.ErrOrStderr())
	config.Progress = func(t horizon.ScanTotals) {
		share := float64(t.Games) / float64(t.Games+t.GamesLeft)
		if limit > 0 {
			share = min(max(share, float64(time.Since(began))/float64(limit)), 1)
		}
		meter.Update(share, "%d findings, %d games judged in full", t.Findings, t.Games)
	}
	totals, err := horizon.Scan(ctx, db, config)
	meter.Close()
	switch {
	case cmd.Context().Err() != nil:
		err = errors.New("interrupted; the findings are saved, and the same command resumes")
	case errors.Is(err, context.DeadlineExceeded) && ctx.Err() != nil:
		err = nil
	case err != nil && totals.Games+totals.Findings == 0:
		return err
	}
	result := struct {
		horizon.ScanTotals
		Seconds float64 `json:"seconds"`
	}{totals, time.Since(began).Seconds()}
	return errors.Join(report(cmd, result, func(w io.Writer) { horizonview.ScanTotals(w, totals) }), err)
}
