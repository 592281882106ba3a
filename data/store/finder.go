package store

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/farsight/farsight/board"
)

// Finder answers many searches for games from memory, in milliseconds for a
// million games. It keeps 32 bytes a game and the players' names, follows the database as games are
// added or deleted, and writes nothing. It is safe for many goroutines.
type Finder struct {
	db       *DB
	indexing sync.Mutex // held by IndexPositions

	mutex   sync.Mutex
	catalog *catalog
}

// A catalog only grows. If games are deleted, a new one takes its place.
type catalog struct {
	games   []listing     // in the order of their ids
	players []namedPlayer // likewise
	blocks  []*indexBlock // of the first games; replaced, never changed in place
	// scanned has the ids of the games that a scan has finished, as of so many marks. It is replaced likewise.
	scanned idSet
	marks   int
}

// listing is what a filter can ask of a game.
type listing struct {
	id                                     int64
	run, generation, white, black, opening int32
	result                                 board.Result
}

// Found is the answer to a search.
type Found struct {
	// IDs are those of the newest games that pass, up to the filter's Limit.
	IDs []int64
	// Results counts all that pass, by [board.Result], without regard to MaxID and Limit.
	Results [board.BlackWins + 1]int
	// Searched is how many of the Stored games were looked at: all of them, unless
	// a position was asked for and [Finder.IndexPositions] has more to do.
	Searched, Stored int
}

// NewFinder returns a finder, which reads the list of games at its first use.
func (db *DB) NewFinder() *Finder { return &Finder{db: db, catalog: new(catalog)} }

// Find returns the games that pass a filter and, unless it is nil, through a
// position. It ignores the filter's order.
func (f *Finder) Find(ctx context.Context, filter Filter, position *board.Position) (found Found, err error) {
	_, now, err := f.refresh(ctx)
	if err != nil {
		return found, err
	}
	passes, err := now.compile(ctx, f.db, filter)
	if err != nil {
		return found, err
	}
	var reached []bool
	found.Searched, found.Stored = len(now.games), len(now.games)
	if position != nil {
		if reached, err = now.through(ctx, f.db, position.Hash()); err != nil {
			return found, err
		}
		found.Searched = len(reached)
	}
	for i := found.Searched - 1; i >= 0; i-- {
		g := &now.games[i]
		if position != nil && !reached[i] || !passes(g) {
			continue
		}
		found.Results[min(g.result, board.BlackWins)]++
		found.IDs = filter.collect(found.IDs, g.id)
	}
	return found, nil
}

// through tells, for each indexed game, whether it has a position. The index names
// the candidates, and a replay of one in each block confirms them.
func (c *catalog) through(ctx context.Context, db *DB, hash uint64) ([]bool, error) {
	reached := make([]bool, 0, len(c.games))
	stakes := map[int64][]bool{} // the part of reached that each replay decides
	for _, block := range c.blocks {
		first := len(reached)
		reached = reached[:first+block.Games]
		block.Mark(hash, reached[first:])
		for i := first; i < len(reached); i++ {
			if !reached[i] {
				continue
			}
			if !block.IsMixed(hash) {
				stakes[c.games[i].id] = reached[i:]
				break
			}
			stakes[c.games[i].id] = reached[i : i+1]
		}
	}
	rows, err := queryAll(ctx, db, scanMoves, selectMoves+`WHERE id IN (SELECT value FROM json_each(?))`, jsonList(slices.Collect(maps.Keys(stakes))))
	for _, row := range rows {
		has := false
		row.eachHash(func(own uint64) { has = has || own == hash })
		if !has {
			clear(stakes[row.id])
		}
	}
	return reached, err
}

// compile turns a filter, but for its MaxID, into a test.
func (c *catalog) compile(ctx context.Context, db *DB, f Filter) (passes func(*listing) bool, err error) {
	var players, openings idSet
	if f.Player != "" {
		players = c.playersFound(f.Player)
	}
	if f.Opening != "" {
		openings, err = db.idSet(ctx, matchingOpenings, f.Opening)
	}
	return func(g *listing) bool {
		return g.id >= f.MinID && (f.Run == 0 || int64(g.run) == f.Run) && (f.Result == nil || g.result == *f.Result) &&
			int(g.generation) >= f.MinGeneration && (f.MaxGeneration == nil || int(g.generation) <= *f.MaxGeneration) &&
			(f.Player == "" || players.has(g.white) || players.has(g.black)) && (f.Opening == "" || openings.has(g.opening))
	}, err
}

// idSet has true at the index of each member.
type idSet []bool

func (s idSet) has(id int32) bool { return uint(id) < uint(len(s)) && s[id] }

func (db *DB) idSet(ctx context.Context, query string, args ...any) (idSet, error) {
	ids, err := queryAll(ctx, db, scanValue[int32], query+" AND id > 0", args...)
	if len(ids) == 0 {
		return nil, err
	}
	set := make(idSet, int(slices.Max(ids))+1)
	for _, id := range ids {
		set[id] = true
	}
	return set, err
}

// refresh returns the catalog, up to date, and a copy of it that will not change.
func (f *Finder) refresh(ctx context.Context) (*catalog, catalog, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if err := f.catalog.extend(ctx, f.db); err != nil {
		return nil, catalog{}, err
	}
	stored, err := f.db.CountGames(ctx, Filter{})
	if err == nil && stored < len(f.catalog.games) {
		f.catalog = new(catalog)
		err = f.catalog.extend(ctx, f.db)
	}
	return f.catalog, *f.catalog, err
}

// extend adds the games that are newer than its last, and their players.
func (c *catalog) extend(ctx context.Context, db *DB) error {
	const pageListings = 1 << 14
	scan := func(row scanner) (g listing, err error) {
		err = row.Scan(&g.id, &g.run, &g.generation, &g.white, &g.black, &g.opening, (*uint8)(&g.result))
		return g, err
	}
	for {
		var last int64
		if len(c.games) > 0 {
			last = c.games[len(c.games)-1].id
		}
		page, err := queryAll(ctx, db, scan, `SELECT id, run, generation, white, black, opening, result
			FROM games INDEXED BY games_listing WHERE id > ? ORDER BY id LIMIT ?`, last, pageListings)
		c.games = append(c.games, page...)
		if len(page) < pageListings {
			return cmp.Or(err, c.extendPlayers(ctx, db))
		}
	}
}

// IndexPositions replays the games that are not indexed yet, and keeps four bytes
// for each of their positions. Searches go on meanwhile, and see the index grow.
func (f *Finder) IndexPositions(ctx context.Context) error {
	f.indexing.Lock()
	defer f.indexing.Unlock()
	live, now, err := f.refresh(ctx)
	if err != nil {
		return err
	}
	var builder indexBuilder
	for i := 0; i*blockGames < len(now.games); i++ {
		games := now.games[i*blockGames : min((i+1)*blockGames, len(now.games))]
		if i < len(now.blocks) && now.blocks[i].Games == len(games) {
			continue
		}
		if err := f.db.replay(ctx, games, &builder); err != nil {
			return err
		}
		now.blocks = append(now.blocks[:i:i], builder.Build())
		f.mutex.Lock()
		live.blocks = now.blocks
		f.mutex.Unlock()
	}
	return nil
}

const selectMoves = `SELECT id, start_fen, moves FROM games `

func scanMoves(row scanner) (g packedGame, err error) {
	err = row.Scan(&g.id, orZero(&g.startFEN), &g.moves)
	return g, err
}

// replay adds games to a builder. Of a damaged one it adds what can be played.
func (db *DB) replay(ctx context.Context, games []listing, builder *indexBuilder) error {
	rows, err := queryAll(ctx, db, scanMoves, selectMoves+`WHERE id BETWEEN ? AND ? ORDER BY id`,
		games[0].id, games[len(games)-1].id)
	for _, g := range games {
		if len(rows) > 0 && rows[0].id == g.id {
			rows[0].eachHash(builder.Add)
			rows = rows[1:]
		}
		builder.EndGame()
	}
	return err
}

func (row *packedGame) eachHash(visit func(uint64)) {
	p := board.Start()
	if row.startFEN != "" {
		var err error
		if p, err = board.ParseFEN(row.startFEN); err != nil {
			return
		}
	}
	visit(p.Hash())
	for _, m := range unpackWords[board.Move](row.moves) {
		if !p.IsLegal(m) {
			return
		}
		p.PlayInto(m, &p)
		visit(p.Hash())
	}
}
