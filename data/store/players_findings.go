package store

import (
	"context"
	"encoding/json"

	"github.com/farsight/farsight/board"
)

// ofGame asks something of a finding's game, by way of the narrow index.
func ofGame(expression string) string {
	return `(SELECT ` + expression + ` FROM games g INDEXED BY games_listing WHERE g.id = game)`
}

const whiteMoves = `(instr(fen, ' w ') > 0)`

// addPlayer adds the conditions on who moved, and in what opening.
func (c *conditions) addPlayer(f FindingFilter) {
	who, playedBy := f.Mover, "in_game AND "+ofGame("iif("+whiteMoves+", white, black)")
	c.addIf(f.Player != "", playedBy+" IN ("+matchingPlayers+")", f.Player)
	c.addIf(who.Side != nil, whiteMoves+" = ?", who.Side != nil && *who.Side == board.White)
	c.addIf(len(who.Names) > 0, playedBy+" IN (SELECT id FROM players WHERE name IN (SELECT value FROM json_each(?))) AND id = first_of_move", jsonList(who.Names))
	c.addIf(who.Outcome != "", ofGame("result")+" = iif("+whiteMoves+", ?, ?)", who.Outcome.Result(board.White), who.Outcome.Result(board.Black))
	c.addIf(f.Opening != "", ofGame("opening")+" IN ("+matchingOpenings+")", f.Opening)
}

func jsonList[T string | int64](values []T) string {
	text, _ := json.Marshal(values) // cannot fail
	return string(text)
}

// FindingTally counts the findings that have a motif, a stage and an opening.
type FindingTally struct {
	// Opening is a name without its variation.
	Motif, Stage, Opening string
	Findings              int
	Loss                  float64 // summed
	// InScanned counts those in games that a scan has finished. A scan looks at the likeliest moves of many games first.
	InScanned int
}

// TallyFindings counts those that pass a filter, without regard to its Limit and Offset.
func (db *DB) TallyFindings(ctx context.Context, filter FindingFilter) ([]FindingTally, error) {
	c := filter.where()
	return queryAll(ctx, db, func(row scanner) (t FindingTally, err error) {
		err = row.Scan(&t.Motif, &t.Stage, &t.Opening, &t.Findings, &t.Loss, &t.InScanned)
		return t, err
	}, `WITH counted AS MATERIALIZED (SELECT motif, stage, `+ofGame("opening")+` AS opening, count(*) AS n, sum(loss) AS loss,
			sum(game IN (`+gamesScannedAsPlayed+`)) AS scanned
			FROM `+filterableFindings+c.text+` GROUP BY 1, 2, 3),
		families AS MATERIALIZED (SELECT id, opening_family(eco, name) AS family FROM openings WHERE id IN (SELECT opening FROM counted))
		SELECT motif, stage, family, sum(n), sum(loss), sum(scanned) FROM counted JOIN families ON id = opening GROUP BY 1, 2, 3`, c.args...)
}

// IsScanned reports whether some scan has judged all the moves of a game.
func (db *DB) IsScanned(ctx context.Context, game int64) (bool, error) {
	rows, err := queryAll(ctx, db, scanValue[bool], `SELECT EXISTS (`+gamesScannedAsPlayed+` AND s.game = ?)`, game)
	return err == nil && rows[0], err
}
