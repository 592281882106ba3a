package store

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/farsight/farsight/eval"
)

// Finding is a row of the findings table, which schema/1-horizon.sql describes.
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
	Class, Kind, Reason  string
	Curve, Trials, Terms string // JSON
}

const findingColumns = `game, ply, identity, fen, phase, material, subject, referee, depth, fooled, move, better,
	expected_line, played_line, better_line, expected_score, played_score, better_score, loss,
	class, kind, reason, curve, trials, terms, reveal_depth`

// columns follows findingColumns, up to the last, which may be NULL.
func (f *Finding) columns() []any {
	return []any{&f.Game, &f.Ply, &f.Identity, &f.FEN, &f.Phase, &f.Material, &f.Subject, &f.Referee, &f.Depth, &f.Fooled,
		&f.Move, &f.Better, &f.ExpectedLine, &f.PlayedLine, &f.BetterLine, &f.ExpectedScore, &f.PlayedScore, &f.BetterScore,
		&f.Loss, &f.Class, &f.Kind, &f.Reason, &f.Curve, &f.Trials, &f.Terms}
}

const selectFindings = `SELECT ` + findingColumns + `, id, (SELECT generation FROM games WHERE id = game) AS generation FROM findings `

func scanFinding(row scanner) (f Finding, err error) {
	err = row.Scan(append(f.columns(), orZero(&f.RevealDepth), &f.ID, orZero(&f.Generation))...)
	return f, err
}

// SaveFinding stores a finding, and reports whether it was new.
func (db *DB) SaveFinding(ctx context.Context, f Finding) (added bool, err error) {
	args := append(f.columns(), orNull(f.RevealDepth))
	err = db.update(ctx, func(tx *sql.Tx) error {
		var known bool // asked first, since a refused row would use up an id
		if err := tx.QueryRow(hasFinding, f.Identity).Scan(&known); err != nil || known {
			return err
		}
		_, err := tx.Exec(`INSERT INTO findings (`+findingColumns+`) VALUES (`+marks(len(args))+`)`, args...)
		added = true
		return err
	})
	return added && err == nil, err
}

func marks(n int) string { return strings.TrimPrefix(strings.Repeat(", ?", n), ", ") }

const hasFinding = `SELECT count(*) > 0 FROM findings WHERE identity = ?`

// HasFinding reports whether a finding with an identity is stored.
func (db *DB) HasFinding(ctx context.Context, identity string) (bool, error) {
	rows, err := queryAll(ctx, db, scanValue[bool], hasFinding, identity)
	return err == nil && rows[0], err
}

// Finding returns the finding with an id.
func (db *DB) Finding(ctx context.Context, id int64) (Finding, error) {
	return queryByID(ctx, db, scanFinding, selectFindings+`WHERE id = ?`, "finding", id)
}

// Range is the values from Low to High, both included. A nil one holds all.
type Range struct{ Low, High float64 }

// FindingFilter chooses and orders findings. The zero value gives all, in the
// order of their ids. A list that is not empty asks for any one of its values.
type FindingFilter struct {
	Run, Game int64
	// Stages are opening, middlegame and endgame.
	Kinds, Classes, Stages, Cures []string
	Loss, RevealDepth, Generation *Range
	// Material is a pattern such as "KR*vKR*", with either side first.
	Material string
	Subject  string // part of its name
	Fooled   *bool  // nil for either
	// Order is one of [FindingOrders].
	Order   string
	Reverse bool
	Limit   int // 0 for no limit
	Offset  int // how many to pass over first
}

// findingOrders puts the most striking first.
var findingOrders = map[string]string{
	"id": "id", "loss": "-loss", "reveal-depth": "-coalesce(reveal_depth, 0)", "kind": "kind", "phase": "-phase",
	"game": "game * 1000000 + ply", "generation": "generation",
}

// FindingOrders returns the orders in which findings can be listed.
func FindingOrders() []string { return slices.Sorted(maps.Keys(findingOrders)) }

// filterableFindings has the columns of finding_view that a filter needs. The view
// would read every finding's game, which is slow among a million; this looks at
// the narrow index, and only if a condition asks.
const filterableFindings = `(SELECT *,
	CASE WHEN phase >= 22 THEN 'opening' WHEN phase > 8 THEN 'middlegame' ELSE 'endgame' END AS stage,
	(SELECT run FROM games g INDEXED BY games_listing WHERE g.id = game) AS run,
	(SELECT generation FROM games g INDEXED BY games_listing WHERE g.id = game) AS generation FROM findings) `

func (f FindingFilter) where() conditions {
	c := conditions{text: "WHERE true"}
	oneOf := func(condition string, values []string) {
		args := make([]any, len(values))
		for i, value := range values {
			args[i] = value
		}
		c.addIf(len(args) > 0, fmt.Sprintf(condition, marks(len(args))), args...)
	}
	within := func(column string, r *Range) {
		if r != nil {
			c.addIf(true, column+" BETWEEN ? AND ?", r.Low, r.High)
		}
	}
	oneOf("kind IN (%s)", f.Kinds)
	oneOf("class IN (%s)", f.Classes)
	oneOf("stage IN (%s)", f.Stages)
	oneOf("EXISTS (SELECT 1 FROM json_each(trials) WHERE value ->> 'cure' IN (%s) AND value ->> 'works')", f.Cures)
	within("loss", f.Loss)
	within("reveal_depth", f.RevealDepth)
	within("generation", f.Generation)
	c.addIf(f.Run != 0, "run = ?", f.Run)
	c.addIf(f.Game != 0, "game = ?", f.Game)
	c.addIf(f.Subject != "", "instr(subject, ?)", f.Subject)
	c.addIf(f.Fooled != nil, "fooled = ?", f.Fooled)
	swapped := f.Material
	if first, second, both := strings.Cut(f.Material, "v"); both {
		swapped = second + "v" + first
	}
	c.addIf(f.Material != "", "(material GLOB ? OR material GLOB ?)", f.Material, swapped)
	return c
}

// Findings returns the findings that pass a filter.
func (db *DB) Findings(ctx context.Context, filter FindingFilter) ([]Finding, error) {
	order, known := findingOrders[cmp.Or(filter.Order, "id")]
	if !known {
		return nil, fmt.Errorf("findings cannot be sorted by %q; choose from %s", filter.Order, strings.Join(FindingOrders(), ", "))
	}
	if filter.Reverse {
		order += " DESC"
	}
	c := filter.where()
	order = ` ORDER BY ` + order + `, id`
	query := selectFindings + `WHERE id IN (SELECT id FROM ` + filterableFindings + c.text + order + ` LIMIT ? OFFSET ?)` + order
	return queryAll(ctx, db, scanFinding, query, append(c.args, cmp.Or(filter.Limit, math.MaxInt), filter.Offset)...)
}

// CountFindings returns how many findings pass a filter, without regard to its Limit and Offset.
func (db *DB) CountFindings(ctx context.Context, filter FindingFilter) (int, error) {
	c := filter.where()
	count, err := queryAll(ctx, db, scanValue[int], `SELECT count(*) FROM `+filterableFindings+c.text, c.args...)
	if err != nil {
		return 0, err
	}
	return count[0], nil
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
