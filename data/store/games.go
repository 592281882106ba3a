package store

import (
	"cmp"
	"context"
	"fmt"
	"iter"

	"github.com/farsight/farsight/data"
)

// Game is a game with its place in the database.
type Game struct {
	data.Game
	ID                int64
	Run               int64
	Generation, Index int
	// Weights are the stored weights that played both sides, as in self-play. A match's game
	// names each side's instead. In a game that was read, both sides' are always filled in.
	Weights                    int64
	WhiteWeights, BlackWeights int64
	ECO, OpeningName           string // "" if not known
}

// Games are read in pages, so that a slow reader holds no snapshot open, which
// would make the log of a busy writer grow without end.
const pageGames = 256

const selectGames = `SELECT g.id, g.run, g.generation, g.number, g.weights, w.name, b.name, o.eco, o.name,
	g.result, g.opening_plies, g.ending, g.start_fen, g.tags, g.moves, g.scores, s.white, s.black, a.annotated
	FROM games g LEFT JOIN players w ON w.id = g.white LEFT JOIN players b ON b.id = g.black
	LEFT JOIN openings o ON o.id = g.opening LEFT JOIN game_weights s ON s.game = g.id
	LEFT JOIN game_annotation a ON a.game = g.id `

func scanGame(row scanner) (*packedGame, error) {
	var g packedGame
	err := row.Scan(&g.id, &g.run, &g.generation, &g.number, orZero(&g.weights), &g.white, &g.black, &g.eco, &g.openingName,
		&g.result, &g.openingPlies, orZero(&g.ending), orZero(&g.startFEN), orZero(&g.tags), &g.moves, &g.scores,
		orZero(&g.whiteWeights), orZero(&g.blackWeights), &g.annotated)
	if err != nil {
		return nil, damagedGame(g.id, err)
	}
	return &g, nil
}

func damagedGame(id int64, cause error) error { return fmt.Errorf("game %d is damaged: %w", id, cause) }

func (db *DB) unpackGame(row *packedGame) (*Game, error) {
	game, err := row.unpack()
	if err != nil {
		return nil, db.explain(damagedGame(row.id, err))
	}
	return &Game{
		Game: game, ID: row.id, Run: row.run, Generation: row.generation, Index: row.number,
		Weights: row.weights, WhiteWeights: cmp.Or(row.whiteWeights, row.weights), BlackWeights: cmp.Or(row.blackWeights, row.weights),
		ECO: row.eco, OpeningName: row.openingName,
	}, nil
}

// Game returns the game with an id.
func (db *DB) Game(ctx context.Context, id int64) (*Game, error) {
	row, err := queryByID(ctx, db, scanGame, selectGames+`WHERE g.id = ?`, "game", id)
	if err != nil {
		return nil, err
	}
	return db.unpackGame(row)
}

// Games yields the games that pass a filter and were stored when the loop
// began, in constant memory. Their moves are legal, and the caller may keep
// them. An error, such as a damaged game, is the last thing yielded.
func (db *DB) Games(ctx context.Context, filter Filter) iter.Seq2[*Game, error] {
	return func(yield func(*Game, error) bool) {
		err := db.eachRow(ctx, filter, func(row *packedGame) bool {
			game, err := db.unpackGame(row)
			return yield(game, err) && err == nil
		})
		if err != nil {
			yield(nil, err)
		}
	}
}

func (db *DB) eachRow(ctx context.Context, filter Filter, visit func(*packedGame) bool) error {
	newest, err := queryAll(ctx, db, scanValue[int64], `SELECT coalesce(max(id), 0) FROM games`)
	if err != nil || newest[0] == 0 {
		return err
	}
	if filter.MaxID == 0 || filter.MaxID > newest[0] {
		filter.MaxID = newest[0]
	}
	var last *packedGame
	for left := filter.limit(); left > 0; left -= pageGames {
		query, args := filter.page(last, min(left, pageGames))
		rows, err := queryAll(ctx, db, scanGame, query, args...)
		if err != nil {
			return err
		}
		for _, last = range rows {
			if err := ctx.Err(); err != nil || !visit(last) {
				return err
			}
		}
		if len(rows) < pageGames {
			break
		}
	}
	return nil
}

// CountGames returns how many games [DB.Games] would yield.
func (db *DB) CountGames(ctx context.Context, filter Filter) (int, error) {
	query, args := filter.count()
	count, err := queryAll(ctx, db, scanValue[int], query, args...)
	if err != nil {
		return 0, err
	}
	return min(count[0], filter.limit()), nil
}

// Indexes returns the Index of each stored game of a generation, in rising
// order, so that a resumed run can skip them.
func (db *DB) Indexes(ctx context.Context, run int64, generation int) ([]int, error) {
	return queryAll(ctx, db, scanValue[int], `SELECT number FROM games WHERE run = ? AND generation = ? ORDER BY number`, run, generation)
}

// Totals counts the games of a run.
type Totals struct {
	Run                         int64
	Games, Plies                int
	WhiteWins, Draws, BlackWins int
}

// Totals returns the totals of each run that has games, oldest first. It does
// not read the games, so it is quick at any size.
func (db *DB) Totals(ctx context.Context) ([]Totals, error) {
	scan := func(row scanner) (t Totals, err error) {
		err = row.Scan(&t.Run, &t.Games, &t.Plies, &t.WhiteWins, &t.Draws, &t.BlackWins)
		return t, err
	}
	return queryAll(ctx, db, scan, `SELECT run, sum(games), sum(plies),
		sum(games * (result = 1)), sum(games * (result = 2)), sum(games * (result = 3))
		FROM game_totals WHERE games > 0 GROUP BY run ORDER BY run`)
}
