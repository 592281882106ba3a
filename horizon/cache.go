package horizon

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/internal/sys/pool"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
)

const (
	recentPerCore = 4096            // results that a cache holds in memory
	saveInterval  = 2 * time.Second // the most work that a crash can cost
)

// cache holds the results of recent searches, and files all of them in a database if it has one.
type cache struct {
	db *store.DB

	mutex           sync.Mutex
	recent, unsaved map[store.CacheKey][]byte
	saved           time.Time
}

func newCache(db *store.DB) *cache {
	return &cache{db: db, recent: map[store.CacheKey][]byte{}, unsaved: map[store.CacheKey][]byte{}, saved: time.Now()}
}

// recall returns the value filed under a key, or nil.
func (c *cache) recall(ctx context.Context, key store.CacheKey) ([]byte, error) {
	c.mutex.Lock()
	value, found := c.recent[key]
	c.mutex.Unlock()
	if found || c.db == nil {
		return value, nil
	}
	return c.db.Cached(ctx, key)
}

func (c *cache) remember(key store.CacheKey, value []byte) error {
	c.mutex.Lock()
	if len(c.recent) >= recentPerCore*pool.Size(0) {
		clear(c.recent)
	}
	c.recent[key] = value
	if c.db != nil {
		c.unsaved[key] = value
	}
	isDue := time.Since(c.saved) >= saveInterval
	c.mutex.Unlock()
	if !isDue {
		return nil
	}
	return c.save()
}

func (c *cache) save() error {
	c.mutex.Lock()
	unsaved := c.unsaved
	c.unsaved, c.saved = map[store.CacheKey][]byte{}, time.Now()
	c.mutex.Unlock()
	if len(unsaved) == 0 {
		return nil
	}
	return c.db.Cache(context.Background(), unsaved)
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
