package store

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"maps"
	"math"
	"slices"
	"strings"
)

// Range is the values from Low to High, both included. A nil one holds all.
type Range struct{ Low, High float64 }

// FindingFilter chooses and orders findings. The zero value gives all, in the
// order of their ids. A list that is not empty asks for any one of its values.
type FindingFilter struct {
	Run, Game, Rate int64
	// RulesBefore, if not zero, chooses those whose MotifRules are older.
	RulesBefore int
	// Stages are opening, middlegame and endgame. Only a fooled subject has Classes and Cures.
	Classes, Stages, Cures        []string
	Motifs, Causes, Techniques    []string
	Loss, RevealDepth, Generation *Range
	// Material is a pattern such as "KR*vKR*", with either side first.
	Material string
	Subject  string // part of its name
	Fooled   *bool  // nil for either
	InGame   *bool  // likewise: whether the game went on with the move
	// Mover chooses by the side to move. With Names, it gives each move that they played, once.
	Mover   Standpoint
	Player  string // who made the move in its game, found as in [Filter]
	Opening string // as in [Filter]
	IDs     []int64
	// Order is one of [FindingOrders].
	Order   string
	Reverse bool
	Limit   int // 0 for no limit
	Offset  int // how many to pass over first
}

// findingOrders puts the most striking first.
var findingOrders = map[string]string{
	"id": "id", "loss": "-loss", "reveal-depth": "-coalesce(reveal_depth, 0)", "phase": "-phase",
	"game": "game * 1000000 + ply", "generation": "generation", "fooled": "id - (fooled << 62)", "motif": "motif",
}

// FindingOrders returns the orders in which findings can be listed.
func FindingOrders() []string { return slices.Sorted(maps.Keys(findingOrders)) }

// filterableFindings has the columns of finding_view that a filter needs. The view
// would read every finding's game, which is slow among a million; this looks at
// the narrow index, and only if a condition asks.
const filterableFindings = `(SELECT *,
	CASE WHEN phase >= 22 THEN 'opening' WHEN phase > 8 THEN 'middlegame' ELSE 'endgame' END AS stage,
	(SELECT min(id) FROM findings o WHERE (o.game, o.ply) = (findings.game, findings.ply) AND o.in_game) AS first_of_move,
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
	oneOf("motif IN (%s)", f.Motifs)
	oneOf("cause IN (%s)", f.Causes)
	c.addIf(len(f.Techniques) > 0, "EXISTS (SELECT 1 FROM json_each(?) WHERE instr(lower('+' || technique || '+'), lower('+' || value || '+')))", jsonList(f.Techniques))
	oneOf("fooled AND class IN (%s)", f.Classes)
	oneOf("stage IN (%s)", f.Stages)
	oneOf("fooled AND EXISTS (SELECT 1 FROM json_each(trials) WHERE value ->> 'cure' IN (%s) AND value ->> 'works')", f.Cures)
	within("loss", f.Loss)
	within("reveal_depth", f.RevealDepth)
	within("generation", f.Generation)
	c.addIf(f.Run != 0, "run = ?", f.Run)
	c.addIf(f.Game != 0, "game = ?", f.Game)
	c.addIf(f.Rate != 0, "id IN (SELECT finding FROM rate_findings WHERE rate = ?)", f.Rate)
	c.addIf(f.RulesBefore != 0, "motif_rules < ?", f.RulesBefore)
	c.addIf(f.Subject != "", "instr(subject, ?)", f.Subject)
	c.addIf(f.Fooled != nil, "fooled = ?", f.Fooled)
	c.addIf(f.InGame != nil, "in_game = ?", f.InGame)
	c.addIf(len(f.IDs) > 0, "id IN (SELECT value FROM json_each(?))", jsonList(f.IDs))
	c.addPlayer(f)
	swapped := f.Material
	if first, second, both := strings.Cut(f.Material, "v"); both {
		swapped = second + "v" + first
	}
	c.addIf(f.Material != "", "(material GLOB ? OR material GLOB ?)", f.Material, swapped)
	return c
}

// Findings returns the findings that pass a filter.
func (db *DB) Findings(ctx context.Context, filter FindingFilter) ([]Finding, error) {
	all := []Finding{}
	for f, err := range db.EachFinding(ctx, filter) {
		if err != nil {
			return nil, err
		}
		all = append(all, f)
	}
	return all, nil
}

// EachFinding yields the findings that pass a filter. It holds only a few at a
// time, and no lock between them.
func (db *DB) EachFinding(ctx context.Context, filter FindingFilter) iter.Seq2[Finding, error] {
	const atOnce = 500
	return func(yield func(Finding, error) bool) {
		ids, err := db.findingIDs(ctx, filter)
		for chunk := range slices.Chunk(ids, atOnce) {
			var rows []Finding
			query := selectFindings + `JOIN (SELECT key AS place, value AS id FROM json_each(?)) USING (id) ORDER BY place`
			if rows, err = queryAll(ctx, db, scanFinding, query, jsonList(chunk)); err != nil {
				break
			}
			for _, row := range rows {
				if !yield(row, nil) {
					return
				}
			}
		}
		if err != nil {
			yield(Finding{}, err)
		}
	}
}

func (db *DB) findingIDs(ctx context.Context, filter FindingFilter) ([]int64, error) {
	order, known := findingOrders[cmp.Or(filter.Order, "id")]
	if !known {
		return nil, fmt.Errorf("findings cannot be sorted by %q; choose from %s", filter.Order, strings.Join(FindingOrders(), ", "))
	}
	if filter.Reverse {
		order += " DESC"
	}
	c := filter.where()
	query := `SELECT id FROM ` + filterableFindings + c.text + ` ORDER BY ` + order + `, id LIMIT ? OFFSET ?`
	return queryAll(ctx, db, scanValue[int64], query, append(c.args, cmp.Or(filter.Limit, math.MaxInt), filter.Offset)...)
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
