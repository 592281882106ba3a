package store

import (
	"fmt"
	"math"
	"strings"

	"github.com/farsight/farsight/board"
)

// Filter chooses and orders games. The zero value gives all, in the order of
// their ids. Ranges include both ends.
type Filter struct {
	Run           int64
	MinGeneration int
	MaxGeneration *int
	MinID, MaxID  int64
	Result        *board.Result
	// Player is part of either player's name, or its words in any order. Case and accents do not count.
	Player string
	// Opening is the start of an ECO code, or a name likewise. In double quotes it is
	// exactly a name without its variation, such as "Sicilian Defense".
	Opening string
	Limit   int // 0 for no limit
	// ByIndex orders by run, generation and index. Unlike the order of ids, this
	// does not depend on which thread or machine finished its game first.
	ByIndex     bool
	NewestFirst bool // reverses the order
}

func (f Filter) limit() int {
	if f.Limit <= 0 {
		return math.MaxInt
	}
	return f.Limit
}

// collect adds an id to those found so far, if MaxID and Limit allow.
func (f Filter) collect(ids []int64, id int64) []int64 {
	if len(ids) < f.limit() && (f.MaxID == 0 || id <= f.MaxID) {
		return append(ids, id)
	}
	return ids
}

// conditions is a WHERE clause with its arguments.
type conditions struct {
	text string
	args []any
}

func (c *conditions) addIf(wanted bool, condition string, args ...any) {
	if wanted {
		c.text += " AND " + condition
		c.args = append(c.args, args...)
	}
}

// These queries take a filter's Player and its Opening.
const (
	matchingPlayers  = `SELECT id FROM players WHERE finds_player(?, name)`
	matchingOpenings = `SELECT id FROM openings WHERE finds_opening(?, eco, name)`
)

// where leaves out the conditions that cannot fail.
func (f Filter) where() conditions {
	const players, openings = "(" + matchingPlayers + ")", "(" + matchingOpenings + ")"
	c := conditions{text: "WHERE true"}
	c.addIf(f.Run != 0, "run = ?", f.Run)
	c.addIf(f.MinGeneration != 0, "generation >= ?", f.MinGeneration)
	c.addIf(f.MaxGeneration != nil, "generation <= ?", f.MaxGeneration)
	c.addIf(f.Result != nil, "result = ?", f.Result)
	c.addIf(f.MinID != 0, "id >= ?", f.MinID)
	c.addIf(f.MaxID != 0, "id <= ?", f.MaxID)
	c.addIf(f.Player != "", "(white IN "+players+" OR black IN "+players+")", f.Player, f.Player)
	c.addIf(f.Opening != "", "opening IN "+openings, f.Opening)
	return c
}

// count returns a query for the number of games, without regard to Limit.
func (f Filter) count() (query string, args []any) {
	c := f.where()
	if f.MinID == 0 && f.MaxID == 0 && f.Player == "" && f.Opening == "" {
		return "SELECT coalesce(sum(games), 0) FROM game_totals " + c.text, c.args
	}
	return "SELECT count(*) FROM games INDEXED BY games_listing " + c.text, c.args
}

// page returns a query for the games that follow last, which is nil at first.
// It states last's bound in place of the filter's own, not beside it: SQLite
// seeks by one bound only, and the wrong one would make each page start over.
func (f Filter) page(last *packedGame, size int) (query string, args []any) {
	direction, beyond := "", ">"
	if f.NewestFirst {
		direction, beyond = " DESC", "<"
	}
	index, key := "games_listing", []string{"id"}
	var position []any
	switch {
	case f.ByIndex && f.Run != 0:
		index, key = "games_by_number", []string{"generation", "number"}
	case f.ByIndex:
		index, key = "games_by_number", []string{"run", "generation", "number"}
	}
	if last != nil {
		position = f.advance(last)
	}
	c := f.where()
	marks := strings.Repeat(", ?", len(key))[2:]
	c.addIf(position != nil, fmt.Sprintf("(%s) %s (%s)", strings.Join(key, ", "), beyond, marks), position...)
	return fmt.Sprintf("%sWHERE g.id IN (SELECT id FROM games INDEXED BY %s %s ORDER BY %s LIMIT %d) ORDER BY g.%s",
		selectGames, index, c.text, strings.Join(key, direction+", ")+direction, size,
		strings.Join(key, direction+", g.")+direction), c.args
}

// advance drops the bound that last has passed, and returns last's key in the order.
func (f *Filter) advance(last *packedGame) []any {
	switch {
	case !f.ByIndex && f.NewestFirst:
		f.MaxID = 0
		return []any{last.id}
	case !f.ByIndex:
		f.MinID = 0
		return []any{last.id}
	case f.Run == 0:
		return []any{last.run, last.generation, last.number}
	case f.NewestFirst:
		f.MaxGeneration = nil
	default:
		f.MinGeneration = 0
	}
	return []any{last.generation, last.number}
}
