package horizonjob

import (
	"context"
	"errors"
	"runtime/debug"
	"time"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/horizon"
	"github.com/farsight/farsight/internal/view/progress"
)

// Scanned is the outcome of a scan.
type Scanned struct {
	horizon.ScanTotals
	Seconds float64 `json:"seconds"`
}

// Scan scans until the games are done, or for a time if limit is not zero. One that
// stored anything gives its totals beside an error.
func Scan(parent context.Context, db *store.DB, config horizon.ScanConfig, limit time.Duration, meter *progress.Meter) (*Scanned, error) {
	defer meter.Close()
	probe := Draw{Games: config.Games}
	probe.Games.Limit = 1 // enough to tell whether any game fits
	if _, err := probe.IDs(parent, db, 1); err != nil {
		return nil, err
	}
	config.PlayerOf, config.Referee.Cache = horizon.StoredPlayers(db), db

	// Nearly all of the heap is the searchers' tables, which hold no pointers. Collecting
	// often is therefore cheap, and keeps garbage from piling up to their size again.
	const gcPercent = 10
	defer debug.SetGCPercent(debug.SetGCPercent(gcPercent))

	ctx, began := parent, time.Now()
	if limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, limit)
		defer cancel()
	}
	config.Progress = func(t horizon.ScanTotals) {
		share := float64(t.Games) / float64(t.Games+t.GamesLeft)
		if limit > 0 {
			share = min(max(share, float64(time.Since(began))/float64(limit)), 1)
		}
		meter.Update(share, "%d findings, %d games judged in full", t.Findings, t.Games)
	}
	totals, err := horizon.Scan(ctx, db, config)
	switch {
	case parent.Err() != nil:
		err = errors.New("interrupted; the findings are saved, and the same command resumes")
	case errors.Is(err, context.DeadlineExceeded) && ctx.Err() != nil:
		err = nil
	case err != nil && totals.Games+totals.Findings == 0:
		return nil, err
	}
	return &Scanned{totals, time.Since(began).Seconds()}, err
}
