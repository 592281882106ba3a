package store

import (
	"context"
	"database/sql"
	"errors"
)

// insertGames commits a batch and returns how many of its games were new, and how many corrected a stored one.
func (db *DB) insertGames(ctx context.Context, batch []*packedGame, known nameIDs) (added, corrected int, err error) {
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
		added, corrected = in.added, in.corrected
		return nil
	})
	return added, corrected, err
}

// inserter adds games within one transaction.
type inserter struct {
	tx                              *sql.Tx
	addGame, addWeights, findRepeat *sql.Stmt
	addAnnotation, findImported     *sql.Stmt
	players, openings               nameTable
	nextNumber                      map[int64]int // for imported games, by run
	added, corrected                int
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
		addWeights:    prepare(`INSERT INTO game_weights (game, white, black) VALUES (?, ?, ?)`),
		addAnnotation: prepare(`INSERT INTO game_annotation (game, annotated) VALUES (?, ?)`),
		findImported: prepare(`SELECT id, digest = ?1, ending, annotated FROM games LEFT JOIN game_annotation ON game = id
			WHERE digest = ?1 OR digest = ?2 ORDER BY 2 DESC`),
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
	if row.digest != nil && row.scores != nil {
		stored, err := in.correctStored(row)
		if err != nil || stored {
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
	id, err := result.LastInsertId()
	if err == nil && row.whiteWeights != row.blackWeights {
		_, err = in.addWeights.Exec(id, orNull(row.whiteWeights), orNull(row.blackWeights))
	}
	if err == nil && row.annotated != nil {
		_, err = in.addAnnotation.Exec(id, *row.annotated)
	}
	return err
}

// correctStored reports whether an imported game is stored already, in either point of view.
// It gives that game what this reading knows better: the view, a forfeit, or whose the scores are.
func (in *inserter) correctStored(row *packedGame) (stored bool, err error) {
	var id int64
	var sameView bool
	var ending string
	var annotated *bool
	err = in.findImported.QueryRow(row.digest, row.otherDigest).Scan(&id, &sameView, orZero(&ending), &annotated)
	if errors.Is(err, sql.ErrNoRows) {
		return false, nil
	}
	changed := false
	change := func(wanted bool, statement string, args ...any) {
		if wanted && err == nil {
			_, err = in.tx.Exec(statement, append(args, id)...)
			changed = true
		}
	}
	change(!sameView && row.corrects, `UPDATE games SET scores = ?, digest = ? WHERE id = ?`, row.scores, row.digest)
	change(ending == "" && row.ending != "", `UPDATE games SET ending = ? WHERE id = ?`, row.ending)
	change(annotated == nil && row.annotated != nil, `INSERT INTO game_annotation (annotated, game) VALUES (?, ?)`, row.annotated)
	if changed {
		in.corrected++
	}
	return true, err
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
