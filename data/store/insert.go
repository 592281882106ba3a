package store

import (
	"context"
	"database/sql"
)

// insertGames commits a batch and returns how many of its games were new.
func (db *DB) insertGames(ctx context.Context, batch []*packedGame, known nameIDs) (added int, err error) {
	for _, row := range batch {
		row.nameOpening()
	}
	err = db.update(ctx, func(tx *sql.Tx) error {
		in, err := newInserter(tx, known)
		if err != nil {
			return err
		}
		for _, row := range batch {
			if err := in.insert(row); err != nil {
				return err
			}
		}
		added = in.added
		return nil
	})
	return added, err
}

// inserter adds games within one transaction.
type inserter struct {
	tx                              *sql.Tx
	addGame, addWeights, findRepeat *sql.Stmt
	players, openings               nameTable
	nextNumber                      map[int64]int // for imported games, by run
	added                           int
}

func newInserter(tx *sql.Tx, known nameIDs) (*inserter, error) {
	var err error
	prepare := func(query string) (statement *sql.Stmt) {
		if err == nil {
			statement, err = tx.Prepare(query) // closed with the transaction
		}
		return statement
	}
	in := &inserter{
		tx: tx,
		addGame: prepare(`INSERT INTO games (run, generation, number, white, black, opening, result, plies,
			opening_plies, ending, weights, digest, start_fen, final_fen, tags, moves, scores, san)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`),
		addWeights: prepare(`INSERT INTO game_weights (game, white, black) VALUES (last_insert_rowid(), ?, ?)`),
		findRepeat: prepare(selectRepeat),
		players: nameTable{
			find: prepare(`SELECT id FROM players WHERE name = ?2`),
			add:  prepare(`INSERT INTO players (name) VALUES (?2) ON CONFLICT DO NOTHING`),
			ids:  known.players,
		},
		openings: nameTable{
			find: prepare(`SELECT id FROM openings WHERE eco = ?1 AND name = ?2`),
			add:  prepare(`INSERT INTO openings (eco, name) VALUES (?1, ?2) ON CONFLICT DO NOTHING`),
			ids:  known.openings,
		},
		nextNumber: map[int64]int{},
	}
	return in, err
}

func (in *inserter) insert(row *packedGame) error {
	if row.onlyIfNew {
		isRepeat, err := scanValue[bool](in.findRepeat.QueryRow(row.moves, orNull(row.startFEN)))
		if err != nil || isRepeat {
			return err
		}
	}
	white, err := in.players.id("", row.white)
	if err != nil {
		return err
	}
	black, err := in.players.id("", row.black)
	if err != nil {
		return err
	}
	opening, err := in.openings.id(row.eco, row.openingName)
	if err != nil {
		return err
	}
	number, err := in.number(row)
	if err != nil {
		return err
	}
	result, err := in.addGame.Exec(row.run, row.generation, number, white, black, opening, row.result,
		len(row.moves)/bytesPerPly, row.openingPlies, orNull(row.ending), orNull(row.weights), row.digest,
		orNull(row.startFEN), row.finalFEN, orNull(row.tags), row.moves, row.scores, row.san)
	if err != nil {
		return err
	}
	rows, err := result.RowsAffected()
	if err != nil || rows == 0 {
		return err
	}
	in.added++
	if row.whiteWeights != row.blackWeights {
		_, err = in.addWeights.Exec(orNull(row.whiteWeights), orNull(row.blackWeights))
	}
	return err
}

// number returns a played game's own number, or the next free one for an imported game.
func (in *inserter) number(row *packedGame) (number int, err error) {
	if row.digest == nil {
		return row.number, nil
	}
	number, known := in.nextNumber[row.run]
	if !known {
		err = in.tx.QueryRow(`SELECT coalesce(max(number) + 1, 0) FROM games WHERE run = ? AND generation = 0`, row.run).Scan(&number)
	}
	in.nextNumber[row.run] = number + 1
	return number, err
}

// nameIDs remembers ids from one batch to the next. After a failed batch it is wrong.
type nameIDs struct{ players, openings map[[2]string]int64 }

func newNameIDs() nameIDs { return nameIDs{map[[2]string]int64{}, map[[2]string]int64{}} }

// nameTable gives each name, with its code if it has one, an id.
type nameTable struct {
	find, add *sql.Stmt
	ids       map[[2]string]int64
}

func (t nameTable) id(code, name string) (int64, error) {
	const maxRemembered, maxNameBytes = 1 << 14, 256
	key := [2]string{code, name}
	if id, ok := t.ids[key]; ok {
		return id, nil
	}
	id, err := t.addOrFind(code, name)
	if len(t.ids) >= maxRemembered {
		clear(t.ids)
	}
	if err == nil && len(code)+len(name) <= maxNameBytes {
		t.ids[key] = id
	}
	return id, err
}

func (t nameTable) addOrFind(code, name string) (int64, error) {
	result, err := t.add.Exec(code, name)
	if err != nil {
		return 0, err
	}
	if added, _ := result.RowsAffected(); added == 0 {
		return scanValue[int64](t.find.QueryRow(code, name))
	}
	return result.LastInsertId()
}
