package web

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/horizon"
)

const worstShown, openingsShown = 6, 12

// blunderReport is what a scan found in a player's moves.
type blunderReport struct {
	Count int
	// InScanned counts those in the Scanned games, which a scan has finished. Only these make a rate.
	InScanned, Scanned int
	Rate               float64 // blunders a game
	Breakdowns         []breakdown
	Worst              []findingCard
	Gallery, Drill     string // addresses
	// Unnamed counts those of an older version, which get their motif from the next scan.
	Unnamed int
}

// breakdown has the commonest first.
type breakdown struct {
	Field string
	Rows  []blunderRow
}

type blunderRow struct {
	Name               string
	Count, Percent     int // of the commonest
	Loss, Rate         float64
	InScanned, Scanned int
	Gallery, Drill     string
}

func readBlunders(ctx context.Context, db *library, f *form, who store.Standpoint, career store.Career) (report blunderReport, err error) {
	filter := store.FindingFilter{Mover: who, Opening: f.text("opening"), Order: "loss", Limit: worstShown}
	// Each read looks up the game of every finding, so they run side by side.
	var tallies []store.FindingTally
	var tallyErr error
	var tallying sync.WaitGroup
	tallying.Go(func() { tallies, tallyErr = db.TallyFindings(ctx, filter) })
	worst, err := horizon.List(ctx, db.DB, filter)
	tallying.Wait()
	chosen := &form{Values: f.Only("name", "side", "outcome", "opening")}
	chosen.Set("sort", "loss")
	report = blunderReport{Worst: cardsOf(worst), Gallery: chosen.At("/horizon"), Drill: chosen.At("/drill"), Breakdowns: []breakdown{
		breakDown(chosen, career, tallies, "motif", func(t store.FindingTally) string { return t.Motif }),
		breakDown(chosen, career, tallies, "phase", func(t store.FindingTally) string { return t.Stage }),
		breakDown(chosen, career, tallies, "opening", func(t store.FindingTally) string { return t.Opening }),
	}}
	for _, t := range tallies {
		report.Count += t.Findings
		report.InScanned += t.InScanned
		if t.Motif == "" {
			report.Unnamed += t.Findings
		}
	}
	report.Scanned, report.Rate = career.Scanned, perGame(report.InScanned, career.Scanned)
	return report, cmp.Or(tallyErr, err)
}

// perGame is NaN without a game.
func perGame(blunders, games int) float64 {
	if games == 0 {
		return math.NaN()
	}
	return float64(blunders) / float64(games)
}

// breakDown sums by one of the gallery's fields.
func breakDown(chosen *form, career store.Career, tallies []store.FindingTally, field string, nameOf func(store.FindingTally) string) breakdown {
	sums := map[string]blunderRow{}
	for _, t := range tallies {
		if name := nameOf(t); name != "" {
			sums[name] = blunderRow{Name: name, Count: sums[name].Count + t.Findings, Loss: sums[name].Loss + t.Loss, InScanned: sums[name].InScanned + t.InScanned}
		}
	}
	rows := slices.SortedFunc(maps.Values(sums), func(a, b blunderRow) int {
		return cmp.Or(b.Count-a.Count, cmp.Compare(b.Loss, a.Loss), strings.Compare(a.Name, b.Name))
	})
	if field == "opening" {
		rows = rows[:min(len(rows), openingsShown)]
	}
	for i, row := range rows {
		value, games := row.Name, career.Scanned
		if field == "opening" {
			value, games = `"`+value+`"`, career.ScannedIn[row.Name]
		}
		rows[i].Scanned, rows[i].Rate = games, perGame(row.InScanned, games)
		rows[i].Percent, rows[i].Gallery, rows[i].Drill = 100*row.Count/rows[0].Count, chosen.At("/horizon", field, value), chosen.At("/drill", field, value)
	}
	return breakdown{field, rows}
}
