package player

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"time"
)

// TimeControl is a player's time for a game. The zero value means no clock.
type TimeControl struct {
	// Base is the time at the start, and Increment is added after each move.
	Base, Increment time.Duration
	// Moves, if not zero, adds Base again each time that many have been played.
	Moves int
}

const maxTime = 1000 * time.Hour

var timeControlPattern = regexp.MustCompile(`^(?:(\d{1,4})/)?(?:(\d{1,4}):)?([\d.]+)s?(?:\+([\d.]+)s?)?$`)

// parseTimeControl reads [MOVES/][MINUTES:]SECONDS[+INCREMENT], as tournament
// runners write it.
func parseTimeControl(text string) (tc TimeControl, err error) {
	if parts := timeControlPattern.FindStringSubmatch(text); parts != nil {
		tc.Moves, _ = strconv.Atoi(parts[1])
		tc.Base, _ = time.ParseDuration(cmp.Or(parts[2], "0") + "m" + parts[3] + "s")
		tc.Increment, err = time.ParseDuration(cmp.Or(parts[4], "0") + "s")
	}
	if err != nil || tc.Base < time.Millisecond || max(tc.Base, tc.Increment) > maxTime {
		return TimeControl{}, fmt.Errorf("%q is no time control; write seconds and increment, such as 10+0.1, or 40/60 for 40 moves in a minute", text)
	}
	return tc, nil
}

// String writes a time control as a player's text and PGN have it.
func (tc TimeControl) String() string {
	seconds := func(d time.Duration) string { return strconv.FormatFloat(float64(d)/1e9, 'f', -1, 64) }
	text := seconds(tc.Base)
	if tc.Moves > 0 {
		text = strconv.Itoa(tc.Moves) + "/" + text
	}
	if tc.Increment > 0 {
		text += "+" + seconds(tc.Increment)
	}
	return text
}

// parseTime reads a time with its unit. A bare number counts in the given unit.
func parseTime(text, unit string) (time.Duration, error) {
	d, err := time.ParseDuration(text)
	if _, notBare := strconv.ParseFloat(text, 64); notBare == nil {
		d, err = time.ParseDuration(text + unit)
	}
	if err != nil || d < time.Millisecond || d > maxTime {
		return 0, fmt.Errorf("%q is no time; write it as 100ms or 2s", text)
	}
	return d, nil
}
