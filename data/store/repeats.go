package store

import (
	"context"

	"github.com/farsight/farsight/board"
)

// Played tells who played a stored game, and when.
type Played struct {
	ID, Run                    int64
	Generation, Index          int
	White, Black               string
	WhiteWeights, BlackWeights int64
}

// PlayedFrom returns the games, oldest first, that were played from a start and
// exactly these opening moves. Imported games do not count. It costs one look-up
// in an index, and does not see what a [Writer] has yet to commit.
func (db *DB) PlayedFrom(ctx context.Context, start board.Position, opening []board.Move) ([]Played, error) {
	scan := func(row scanner) (g Played, err error) {
		err = row.Scan(&g.ID, &g.Run, &g.Generation, &g.Index, &g.White, &g.Black, orZero(&g.WhiteWeights), orZero(&g.BlackWeights))
		return g, err
	}
	return queryAll(ctx, db, scan, selectPlayedFrom, packWords(opening), orNull(packStart(start)))
}

// The expressions are those of the indexes games_by_opening and games_by_last_moves.
const (
	selectPlayedFrom = `SELECT g.id, g.run, g.generation, g.number, w.name, b.name, coalesce(s.white, g.weights), coalesce(s.black, g.weights)
		FROM games g JOIN players w ON w.id = g.white JOIN players b ON b.id = g.black LEFT JOIN game_weights s ON s.game = g.id
		WHERE digest IS NULL AND coalesce(substr(moves, 1, 2 * opening_plies), x'') = ? AND start_fen IS ? ORDER BY g.id`
	selectRepeat = `SELECT EXISTS (SELECT 1 FROM games WHERE digest IS NULL
		AND coalesce(substr(moves, -8), x'') = coalesce(substr(?1, -8), x'') AND plies = length(?1) / 2 AND moves = ?1 AND start_fen IS ?2)`
)
