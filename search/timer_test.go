package search

import (
	"strings"
	"testing"
	"time"

	"github.com/farsight/farsight/board"
)

// The clock's parameters show only in time, so this asks the timer, and not a search.
func TestEveryParameterOfTheClockChangesTheTimeTaken(t *testing.T) {
	allowed := func(parameters Parameters, left time.Duration) [2]time.Duration {
		values := parameters.values()
		clock := Clock{Left: [2]time.Duration{left, left}, Increment: [2]time.Duration{time.Second, time.Second}}
		timer := newTimeManager(time.Time{}, Limit{Clock: clock}, board.White, &values)
		timer.stability = 3
		return [2]time.Duration{time.Duration(timer.factor(0.5, 10) * float64(timer.softLimit)), timer.hardLimit}
	}
	for _, row := range parameterTable {
		var changed Parameters
		if err := changed.Set(row.Name, min(row.Default+row.Step, row.Max)); err != nil {
			t.Fatal(err)
		}
		differs := allowed(changed, time.Minute) != allowed(Parameters{}, time.Minute) || allowed(changed, time.Second) != allowed(Parameters{}, time.Second)
		if differs != strings.HasPrefix(row.Name, "time_") {
			t.Errorf("%s changes the time: %v", row.Name, differs)
		}
	}
}
