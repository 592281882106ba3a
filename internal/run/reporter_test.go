package run_test

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/farsight/farsight/internal/run"
)

// The clock is synctest's, so the sleeps are exact and take no time.
func TestALogGetsALineEveryTenSecondsWithTheTimeLeft(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log strings.Builder
		reporter := run.NewReporter(&log)
		update := func(seconds time.Duration, share float64) {
			time.Sleep(seconds * time.Second)
			reporter.Progress(share, "at %v", share)
		}
		update(0, 0.5) // a resumed job: this half says nothing of the pace
		update(10, 0.5)
		update(9, 0.55)
		update(1, 0.6) // a tenth in 20 s, and four tenths to go
		time.Sleep(9 * time.Second)
		reporter.Notef("%d%% sure", 100)
		update(9, 0.7) // too soon after that line
		update(1, 1.5)
		if want := "at 0.5\nat 0.6, about 1m20s left\n100% sure\nat 1.5, about 0s left\n"; log.String() != want {
			t.Errorf("got\n%s", &log)
		}
	})
}
