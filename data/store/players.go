package store

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
)

// Outcome is a game's result for one of its players.
type Outcome string

// The outcomes. A game without a result has none.
const (
	Won   Outcome = "won"
	Drawn Outcome = "drawn"
	Lost  Outcome = "lost"
)

// Result returns the result that gives a side this outcome.
func (o Outcome) Result(side board.Color) board.Result {
	switch {
	case o == Drawn:
		return board.Draw
	case o != Won && o != Lost:
		return board.Unfinished
	case (o == Won) == (side == board.White):
		return board.WhiteWins
	}
	return board.BlackWins
}

// Standpoint chooses by one player's part in a game.
type Standpoint struct {
	// Names are the player's, exactly, in as many spellings as the games have.
	Names   []string
	Side    *board.Color // nil for either
	Outcome Outcome      // "" for any
}

func (s Standpoint) admits(side board.Color, result board.Result) bool {
	return (s.Side == nil || *s.Side == side) && (s.Outcome == "" || s.Outcome.Result(side) == result)
}

// Career is the answer to a search for one player's games.
type Career struct {
	// IDs are those of the newest games that pass, up to the filter's Limit, and Games counts them all.
	IDs   []int64
	Games int
	// Scanned counts those whose moves a scan has all judged, and ScannedIn divides
	// these by the name of their opening without its variation.
	Scanned   int
	ScannedIn map[string]int
	// Results counts the player's games by side and by [board.Result], whatever side and
	// outcome were asked for. A game against oneself counts once for each side.
	Results [2][board.BlackWins + 1]int
}

// Career is [Finder.Find] from a player's standpoint.
func (f *Finder) Career(ctx context.Context, who Standpoint, filter Filter) (career Career, err error) {
	_, now, err := f.refresh(ctx)
	if err != nil {
		return career, err
	}
	passes, err := now.compile(ctx, f.db, filter)
	if err != nil {
		return career, err
	}
	scanned, err := f.scannedGames(ctx)
	if err != nil {
		return career, err
	}
	byOpening := map[int64]int{}
	own := now.playersThat(func(p *namedPlayer) bool { return slices.Contains(who.Names, p.name) })
	for i := len(now.games) - 1; i >= 0; i-- {
		g, admitted := &now.games[i], false
		for side, player := range [...]int32{board.White: g.white, board.Black: g.black} {
			if own.has(player) && passes(g) {
				career.Results[side][min(g.result, board.BlackWins)]++
				admitted = admitted || who.admits(board.Color(side), g.result)
			}
		}
		if admitted {
			career.Games++
			career.IDs = filter.collect(career.IDs, g.id)
		}
		if admitted && scanned.has(int32(g.id)) {
			career.Scanned++
			byOpening[int64(g.opening)]++
		}
	}
	career.ScannedIn, err = f.db.sumByFamily(ctx, byOpening)
	return career, err
}

// sumByFamily joins the counts of openings that differ only in their variation.
func (db *DB) sumByFamily(ctx context.Context, byOpening map[int64]int) (map[string]int, error) {
	sums := map[string]int{}
	_, err := queryAll(ctx, db, func(row scanner) (id int64, err error) {
		var family string
		err = row.Scan(&id, &family)
		sums[family] += byOpening[id]
		return id, err
	}, `SELECT id, opening_family(eco, name) FROM openings WHERE id IN (SELECT value FROM json_each(?))`, jsonList(slices.Collect(maps.Keys(byOpening))))
	return sums, err
}

// CountScanned returns how many games some scan has finished, and how many there are.
func (f *Finder) CountScanned(ctx context.Context) (scanned, stored int, err error) {
	_, now, err := f.refresh(ctx)
	if err != nil {
		return 0, 0, err
	}
	counts, err := queryAll(ctx, f.db, scanValue[int], `SELECT count(DISTINCT game) FROM scanned_games`)
	if err != nil {
		return 0, 0, err
	}
	return counts[0], len(now.games), nil
}

// scannedGames reads the marks of finished games again only if their number has changed.
func (f *Finder) scannedGames(ctx context.Context) (idSet, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	marks, err := queryAll(ctx, f.db, scanValue[int], `SELECT count(*) FROM scanned_games`)
	if err != nil || marks[0] == f.catalog.marks {
		return f.catalog.scanned, err
	}
	ids, err := f.db.idSet(ctx, gamesScannedAsPlayed)
	if err == nil {
		f.catalog.scanned, f.catalog.marks = ids, marks[0]
	}
	return ids, err
}

// PlayerGames is a name with the number of its games.
type PlayerGames struct {
	Name  string
	Games int
}

// Players returns those with games whom a text finds, as [Filter].Player does.
// The ones with the most games come first.
func (f *Finder) Players(ctx context.Context, text string) ([]PlayerGames, error) {
	_, now, err := f.refresh(ctx)
	if err != nil {
		return nil, err
	}
	found := now.playersFound(text)
	counts := make([]int, len(found))
	for _, g := range now.games {
		if found.has(g.white) {
			counts[g.white]++
		}
		if g.black != g.white && found.has(g.black) {
			counts[g.black]++
		}
	}
	var players []PlayerGames
	for _, p := range now.players {
		if found.has(p.id) && counts[p.id] > 0 {
			players = append(players, PlayerGames{p.name, counts[p.id]})
		}
	}
	slices.SortFunc(players, func(a, b PlayerGames) int {
		if a.Games != b.Games {
			return b.Games - a.Games
		}
		return cmp.Compare(a.Name, b.Name)
	})
	return players, nil
}

// namedPlayer is a row of the players table, kept because preparing a name
// costs far more than comparing it.
type namedPlayer struct {
	id       int32
	name     string
	prepared data.Name
}

// extendPlayers adds the players that are newer than the catalog's last.
func (c *catalog) extendPlayers(ctx context.Context, db *DB) error {
	var last int32
	if len(c.players) > 0 {
		last = c.players[len(c.players)-1].id
	}
	page, err := queryAll(ctx, db, func(row scanner) (p namedPlayer, err error) {
		err = row.Scan(&p.id, &p.name)
		p.prepared = data.NewName(p.name)
		return p, err
	}, `SELECT id, name FROM players WHERE id > ? ORDER BY id`, last)
	c.players = append(c.players, page...)
	return err
}

func (c *catalog) playersFound(text string) idSet {
	search := data.NewName(text)
	return c.playersThat(func(p *namedPlayer) bool { return search.Finds(p.prepared) })
}

func (c *catalog) playersThat(fit func(*namedPlayer) bool) (set idSet) {
	for i := len(c.players) - 1; i >= 0; i-- { // the highest id first, which sizes the set
		if p := &c.players[i]; fit(p) {
			if set == nil {
				set = make(idSet, p.id+1)
			}
			set[p.id] = true
		}
	}
	return set
}
