package horizon

import (
	"cmp"
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"iter"
	"strconv"
	"strings"

	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/pgn"
	"github.com/farsight/farsight/data/positions"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"

	"github.com/farsight/farsight/internal/report"
	"github.com/farsight/farsight/internal/run"
)

// Listing writes the stored findings that pass a filter.
type Listing struct {
	Filter store.FindingFilter
	// Format is one of [ListFormats], or "" for a table.
	Format string
	// DBPath is the database that the commands in JSON name.
	DBPath string
}

// ListFormats returns the formats of a listing.
func ListFormats() []string { return []string{"table", "json", "csv", "epd", "pgn"} }

// Write holds only a few findings at a time.
func (l Listing) Write(ctx context.Context, db *store.DB, w io.Writer) error {
	reporter := run.ReporterOf(ctx)
	found := func(yield func(*Record, error) bool) {
		count, stale := 0, 0
		for r, err := range All(ctx, db, l.Filter) {
			if !yield(r, err) || err != nil {
				return
			}
			count++
			if r.Stale {
				stale++
			}
		}
		if count == 0 {
			reporter.Notef("no stored finding fits; 'farsight horizon scan' looks for more")
		}
		if stale > 0 {
			reporter.Warnf("another version of Farsight examined %s; 'farsight horizon scan' asks the subjects again", report.Counted(stale, "finding"))
		}
	}
	switch l.Format {
	case "", "table":
		return writeTable(w, found)
	case "json":
		return writeJSON(w, found, l.DBPath, reporter)
	case "csv":
		return writeCSV(w, found)
	case "epd":
		return writeEPD(w, found)
	case "pgn":
		return writePGN(w, found)
	}
	return fmt.Errorf("findings cannot be written as %q; choose from %s", l.Format, strings.Join(ListFormats(), ", "))
}

func cures(f *Finding) string { return strings.Trim(fmt.Sprint(f.Cures()), "[]") }

// revealDepth is "" unless the finding has one.
func revealDepth(f *Finding) string {
	if f.RevealDepth == 0 {
		return ""
	}
	return strconv.Itoa(f.RevealDepth)
}

// records yields findings one at a time, as [All] does.
type records iter.Seq2[*Record, error]

func eachFinding(records records, write func(*Record) error) error {
	for r, err := range records {
		if err == nil {
			err = write(r)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// cause gives the cause with its technique, or "".
func cause(f *Finding) string {
	if f.Technique == "" {
		return string(f.Cause)
	}
	if f.NodeCost == 0 {
		return fmt.Sprintf("%s (%s)", f.Cause, f.Technique)
	}
	return fmt.Sprintf("%s (%s, %.1f× nodes)", f.Cause, f.Technique, f.NodeCost)
}

// writeTable writes a row for each finding. A long list is set out in parts, each with its headings.
func writeTable(w io.Writer, records records) error {
	const part = 2000
	start := func() *report.Table {
		return report.NewTable("id", "game", "<move", "<played", "<better", "loss", "depth", "<fooled", "reveal", "<class", "<motif", "<cures", "<cause")
	}
	table, rows, mistakes, unplayed, standIns := start(), 0, false, false, false
	err := eachFinding(records, func(r *Record) error {
		rows++
		if rows > part {
			table.Write(w, "")
			table, rows = start(), 1
		}
		mistakes, unplayed, standIns = mistakes || !r.Fooled, unplayed || !r.InGame, standIns || r.StandIn
		table.Add(r.ID, r.Game, numbered(&r.Position, r.Played.Move), report.YesNo(r.InGame), r.Position.SAN(r.Best.Move), fmt.Sprintf("%.2f", r.Loss),
			r.Expected.Depth, report.YesNo(r.Fooled), cmp.Or(revealDepth(&r.Finding), "-"), cmp.Or(r.Class, "-"), r.Motif,
			cmp.Or(cures(&r.Finding), "-"), cmp.Or(cause(&r.Finding), "-"))
		return nil
	})
	if err != nil {
		return err
	}
	table.Write(w, "")
	if mistakes {
		fmt.Fprintln(w, "\nThe subject is the search under study. Where it is not fooled, it chooses another move, and reveal is the depth that sees the mistake.")
	}
	if unplayed {
		fmt.Fprintln(w, "\nA move that was not played is the subject's own choice in that position. --in-game and --player keep to the games' moves.")
	}
	if standIns {
		fmt.Fprintln(w, "\n"+standInNote)
	}
	return nil
}

const standInNote = "Farsight at depth 1 stands in for players whose search is not known, such as people."

// writeCSV writes a header and a row for each finding.
func writeCSV(w io.Writer, records records) error {
	out := csv.NewWriter(w)
	out.Write(strings.Fields("id game generation ply fen material subject referee depth move better refutation " +
		"score mate better_score better_mate loss fooled class reveal_depth cures reason motif cause technique in_game stand_in " +
		"side phase move_uci node_cost"))
	err := eachFinding(records, func(r *Record) error {
		p, after := &r.Position, r.Position.Play(r.Played.Move)
		score, mate := scoreCells(r.ForWhite(r.Played.Score))
		betterScore, betterMate := scoreCells(r.ForWhite(r.Best.Score))
		var row []string
		for _, cell := range []any{r.ID, r.Game, r.Generation, r.Ply, p.FEN(), r.Material(), plain(r.Subject), plain(r.Referee), r.Expected.Depth,
			p.SAN(r.Played.Move), p.SAN(r.Best.Move), after.LineSAN(r.Played.Line[1:]), score, mate, betterScore, betterMate,
			fmt.Sprintf("%.4f", r.Loss), r.Fooled, r.Class, revealDepth(&r.Finding), cures(&r.Finding), r.Reason,
			r.Motif, r.Cause, plain(r.Technique), r.InGame, r.StandIn, strings.ToLower(p.Turn().String()), eval.Phase(p), r.Played.Move, nodeCostCell(r.NodeCost)} {
			row = append(row, fmt.Sprint(cell))
		}
		return out.Write(row)
	})
	if err != nil {
		return err
	}
	out.Flush()
	return out.Error()
}

func nodeCostCell(cost float64) string {
	if cost == 0 {
		return ""
	}
	return fmt.Sprintf("%.2f", cost)
}

func scoreCells(s eval.Score) (centipawns, mate string) {
	if s.IsMate() {
		return "", strconv.Itoa(s.MateMoves())
	}
	return strconv.Itoa(int(s)), ""
}

// plain keeps a spreadsheet from taking a name for a formula.
func plain(name string) string {
	if name = report.Printable(name); strings.IndexAny(strings.TrimSpace(name), "=+-@") == 0 {
		return "'" + name
	}
	return name
}

// writeEPD writes a test position for each finding.
func writeEPD(w io.Writer, records records) error {
	return eachFinding(records, func(r *Record) error {
		record := positions.Record{Position: r.Position}
		record.AddMoves("bm", r.Best.Move)
		record.AddMoves("am", r.Played.Move)
		record.Add("id", fmt.Sprint(r.Motif, " ", r.ID))
		record.Add("hmvc", strconv.Itoa(r.Position.HalfMoveClock()))
		record.Add("fmvn", strconv.Itoa(r.Position.MoveNumber()))
		record.Add("c0", r.Reason)
		record.Add("c1", string(r.Motif))
		_, err := fmt.Fprintln(w, record.String())
		return err
	})
}

// writePGN writes a game for each finding: the blunder and its refutation, with the
// better line and the expected one as variations.
func writePGN(w io.Writer, records records) error {
	return eachFinding(records, func(r *Record) error {
		f := &r.Finding
		var players [2]string
		players[r.Position.Turn()], players[r.Position.Turn().Other()] = r.Subject, r.Referee
		game := data.Game{White: players[0], Black: players[1], Start: r.Position, Moves: r.Played.Line, Tags: []data.Tag{
			{Name: "Event", Value: fmt.Sprintf("Finding %d: %s", r.ID, r.Motif)},
			{Name: "Site", Value: fmt.Sprintf("Game %d", r.Game)},
			{Name: "Annotator", Value: "Farsight"},
			{Name: "Motif", Value: string(r.Motif)},
		}}
		diagnosis := fmt.Sprintf("Class: %s. Cause: %s. Reveal depth: %s. Cures: %s.",
			cmp.Or(r.Class, "not known"), cmp.Or(cause(f), "not known"), cmp.Or(revealDepth(f), "none"), cmp.Or(cures(f), "none"))
		if !f.Fooled {
			diagnosis = "This is " + classPhrase(r) + ". " + revealSentence(r)
		}
		note := pgn.Note{
			Glyphs:  []pgn.Glyph{pgn.Blunder},
			Comment: fmt.Sprintf("%s Score %v, a loss of %.2f. %s", r.Reason, f.ForWhite(r.Played.Score), r.Loss, diagnosis),
			Variations: []pgn.Variation{
				{Moves: r.Best.Line, Comment: fmt.Sprint("Better: ", f.ForWhite(r.Best.Score))},
				{Moves: r.Expected.Line, Comment: fmt.Sprintf("Expected at depth %d: %v", r.Expected.Depth, f.ForWhite(r.Expected.Score))},
			},
		}
		return pgn.WriteAnnotated(w, &game, map[int]pgn.Note{0: note})
	})
}
