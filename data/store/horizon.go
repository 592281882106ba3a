package store

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"strings"

	"github.com/farsight/farsight/eval"
)

// Finding is a row of the findings table, which schema/*-horizon.sql describe.
// Package horizon writes it, and reads it back as positions and moves.
type Finding struct {
	ID, Game int64
	Ply      int
	// Generation is the game's. It is ignored on saving.
	Generation int
	// Identity tells findings apart: no two have the same.
	Identity, FEN    string
	Phase            int
	Material         string
	Subject, Referee string
	Depth            int
	Fooled           bool
	Move, Better     string

	ExpectedLine, PlayedLine, BetterLine    string
	ExpectedScore, PlayedScore, BetterScore eval.Score

	Loss                 float64
	RevealDepth          int
	Class, Reason        string
	Curve, Trials, Terms string // JSON

	Motif, Cause, Technique  string
	Player, Engine           string
	InGame, StandIn, Partial bool
	NodeCost                 float64
	Switches                 string // JSON
	MotifRules               int

	// Damage is not nil for a row with a value of the wrong type, of which only the ID is sure.
	Damage error
}

const findingColumns = `game, ply, identity, fen, phase, material, subject, referee, depth, fooled, move, better,
	expected_line, played_line, better_line, expected_score, played_score, better_score, loss,
	class, reason, curve, trials, terms, motif, cause, technique, player, engine, in_game, stand_in,
	partial, node_cost, switches, motif_rules, reveal_depth`

// columns follows findingColumns, up to the last, which may be NULL.
func (f *Finding) columns() []any {
	return []any{&f.Game, &f.Ply, &f.Identity, &f.FEN, &f.Phase, &f.Material, &f.Subject, &f.Referee, &f.Depth, &f.Fooled,
		&f.Move, &f.Better, &f.ExpectedLine, &f.PlayedLine, &f.BetterLine, &f.ExpectedScore, &f.PlayedScore, &f.BetterScore,
		&f.Loss, &f.Class, &f.Reason, &f.Curve, &f.Trials, &f.Terms,
		&f.Motif, &f.Cause, &f.Technique, &f.Player, &f.Engine, &f.InGame, &f.StandIn,
		&f.Partial, &f.NodeCost, &f.Switches, &f.MotifRules}
}

const selectFindings = `SELECT id, (SELECT generation FROM games WHERE id = game) AS generation, ` + findingColumns + ` FROM findings `

func scanFinding(row scanner) (f Finding, err error) {
	err = row.Scan(slices.Concat([]any{&f.ID, orZero(&f.Generation)}, f.columns(), []any{orZero(&f.RevealDepth)})...)
	if err != nil && f.ID != 0 {
		return Finding{ID: f.ID, Damage: err}, nil
	}
	return f, err
}

// SaveFinding stores a finding, in place of a Partial one with its Identity if there is one. It
// returns the id that the identity has, and whether anything was stored.
func (db *DB) SaveFinding(ctx context.Context, f Finding) (id int64, stored bool, err error) {
	err = db.update(ctx, func(tx *sql.Tx) error {
		var partial bool // asked first, since a refused row would use up an id
		err := tx.QueryRow(`SELECT id, partial FROM findings WHERE identity = ?`, f.Identity).Scan(&f.ID, &partial)
		if errors.Is(err, sql.ErrNoRows) {
			args := append(f.columns(), orNull(f.RevealDepth))
			stored = true
			return tx.QueryRow(`INSERT INTO findings (`+findingColumns+`) VALUES (`+marks(len(args))+`) RETURNING id`, args...).Scan(&f.ID)
		}
		if err != nil || !partial {
			return err
		}
		stored = true
		return updateFinding(tx, f)
	})
	return f.ID, stored && err == nil, err
}

// UpdateFindings replaces the stored findings that have these ids.
func (db *DB) UpdateFindings(ctx context.Context, findings ...Finding) error {
	return db.update(ctx, func(tx *sql.Tx) error {
		for _, f := range findings {
			if err := updateFinding(tx, f); err != nil {
				return err
			}
		}
		return nil
	})
}

func updateFinding(tx *sql.Tx, f Finding) error {
	args := append(f.columns(), orNull(f.RevealDepth))
	_, err := tx.Exec(`UPDATE findings SET (`+findingColumns+`) = (`+marks(len(args))+`) WHERE id = ?`, append(args, f.ID)...)
	return err
}

// StaleFindings returns the ids of the findings with another Engine, in the games
// that pass a filter. Of its order and Limit, only Limit counts: it takes the newest games.
func (db *DB) StaleFindings(ctx context.Context, engine string, games Filter) ([]int64, error) {
	c := games.where()
	return queryAll(ctx, db, scanValue[int64], `SELECT id FROM findings WHERE game IN (SELECT id FROM games `+c.text+` ORDER BY id DESC LIMIT ?)
		AND engine != ? AND NOT partial ORDER BY id`, append(c.args, games.limit(), engine)...)
}

func marks(n int) string { return strings.TrimPrefix(strings.Repeat(", ?", n), ", ") }

// FindingOf returns the finding with an identity. Its ID is 0 if there is none.
func (db *DB) FindingOf(ctx context.Context, identity string) (Finding, error) {
	rows, err := queryAll(ctx, db, scanFinding, selectFindings+`WHERE identity = ?`, identity)
	if len(rows) == 0 {
		return Finding{}, err
	}
	return rows[0], err
}

// Finding returns the finding with an id.
func (db *DB) Finding(ctx context.Context, id int64) (Finding, error) {
	return queryByID(ctx, db, scanFinding, selectFindings+`WHERE id = ?`, "finding", id)
}

// UnscannedGames returns the ids of the games that pass a filter and that the
// named scan has not finished, newest first. Of the filter's order and Limit,
// only Limit counts, and it does so before the finished games are left out.
func (db *DB) UnscannedGames(ctx context.Context, scan string, filter Filter) ([]int64, error) {
	c := filter.where()
	return queryAll(ctx, db, scanValue[int64], `SELECT id FROM (SELECT id FROM games `+c.text+` ORDER BY id DESC LIMIT ?) g
		WHERE NOT EXISTS (SELECT 1 FROM scanned_games s WHERE s.game = g.id AND scan = ?) ORDER BY id DESC`,
		append(c.args, filter.limit(), scan)...)
}

// SubjectScan begins the name of a scan that asks a subject for its own moves, and so leaves those of the games unjudged.
const SubjectScan = "subject "

// gamesScannedAsPlayed selects the games whose own moves a scan has judged.
const gamesScannedAsPlayed = `SELECT s.game AS id FROM scanned_games s WHERE s.scan NOT GLOB '` + SubjectScan + `*'`

// MarkScanned notes that the named scan has finished a game.
func (db *DB) MarkScanned(ctx context.Context, scan string, game int64) error {
	return db.update(ctx, func(tx *sql.Tx) error {
		_, err := tx.Exec(`INSERT OR IGNORE INTO scanned_games VALUES (?, ?)`, scan, game)
		return err
	})
}

// GameIDs returns the ids of the games that pass a filter, as if ByIndex were set.
// With unfitted, it leaves out all that a recorded fit can have seen: the games of
// training runs, and of runs that began before a fit which belongs to no run.
func (db *DB) GameIDs(ctx context.Context, filter Filter, unfitted bool) ([]int64, error) {
	c := filter.where()
	c.addIf(unfitted, `run NOT IN (SELECT id FROM runs r WHERE kind = ?
		OR EXISTS (SELECT 1 FROM fits f WHERE f.run = r.id OR f.run IS NULL AND f.created >= r.started))`, TrainRun)
	return queryAll(ctx, db, scanValue[int64], `SELECT id FROM games `+c.text+` ORDER BY run, generation, number LIMIT ?`,
		append(c.args, filter.limit())...)
}
