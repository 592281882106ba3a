package horizon

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
)

const (
	maxRecent    = 4096            // results that a judge holds in memory
	saveInterval = 2 * time.Second // the most work that a crash can cost
)

// recall passes the value filed under a key to accept, which may turn it down.
func (j *Judge) recall(ctx context.Context, key store.CacheKey, accept func([]byte) bool) (found bool, err error) {
	value, found := j.recent[key]
	if !found && j.referee.Cache != nil {
		value, found, err = j.referee.Cache.Cached(ctx, key)
	}
	return found && accept(value), err
}

func (j *Judge) remember(key store.CacheKey, value []byte) error {
	if len(j.recent) >= maxRecent {
		clear(j.recent)
	}
	j.recent[key] = value
	if j.referee.Cache == nil {
		return nil
	}
	if j.unsaved[key] = value; time.Since(j.saved) < saveInterval {
		return nil
	}
	return j.save()
}

func (j *Judge) save() error {
	if len(j.unsaved) == 0 {
		return nil
	}
	err := j.referee.Cache.Cache(context.Background(), j.unsaved)
	clear(j.unsaved)
	j.saved = time.Now()
	return err
}

// positionKey holds all that a search can see of a position.
func positionKey(p *board.Position) string { return fmt.Sprint(p.EPD(), " ", p.HalfMoveClock()) }

// describeLimit writes a limit as stored keys have it.
func describeLimit(limit search.Limit) string {
	return strings.Replace(player.Player{Limit: limit}.LimitText(), "movetime", "time", 1)
}

// encode writes the depth, the score and the line of a search of p.
func (c *Choice) encode(p *board.Position) []byte {
	return fmt.Appendf(nil, "%d %d: %s", c.Depth, c.Score, writeLine(p, c.Line))
}

// decode reports whether value is what encode writes.
func (c *Choice) decode(p *board.Position, value []byte) bool {
	numbers, text, _ := strings.Cut(string(value), ":")
	line, err := readLine(p, text)
	if err != nil {
		return false
	}
	c.Move, c.Line = line[0], line
	_, err = fmt.Sscan(numbers, &c.Depth, &c.Score)
	return err == nil
}
