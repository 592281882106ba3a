package horizonview

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/pgn"
	"github.com/farsight/farsight/data/positions"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/horizon"
	"github.com/farsight/farsight/internal/view/texttable"
)

func cures(f *horizon.Finding) string { return strings.Trim(fmt.Sprint(f.Cures()), "[]") }

// revealDepth is "" unless the finding has one.
func revealDepth(f *horizon.Finding) string {
	if f.RevealDepth == 0 {
		return ""
	}
	return strconv.Itoa(f.RevealDepth)
}

// Table writes a row for each finding.
func Table(w io.Writer, records []*horizon.Record) error {
	table := texttable.New("id", "game", "<move", "<better", "loss", "depth", "<fooled", "reveal", "<class", "<kind", "<cures")
	for _, r := range records {
		table.Add(r.ID, r.Game, numbered(&r.Position, r.Played.Move), r.Position.SAN(r.Best.Move), fmt.Sprintf("%.2f", r.Loss),
			r.Expected.Depth, texttable.YesNo(r.Fooled), cmp.Or(revealDepth(&r.Finding), "-"), r.Class, r.Kind, cmp.Or(cures(&r.Finding), "-"))
	}
	table.Write(w, "")
	return nil
}

// CSV writes a header and a row for each finding.
func CSV(w io.Writer, records []*horizon.Record) error {
	rows := [][]string{strings.Fields("id game generation ply fen material subject referee depth move better refutation " +
		"score mate better_score better_mate loss fooled class reveal_depth kind cures reason")}
	for _, r := range records {
		p, after := &r.Position, r.Position.Play(r.Played.Move)
		score, mate := scoreCells(ForWhite(&r.Finding, r.Played.Score))
		betterScore, betterMate := scoreCells(ForWhite(&r.Finding, r.Best.Score))
		var row []string
		for _, cell := range []any{r.ID, r.Game, r.Generation, r.Ply, p.FEN(), r.Material(), plain(r.Subject), plain(r.Referee), r.Expected.Depth,
			p.SAN(r.Played.Move), p.SAN(r.Best.Move), after.LineSAN(r.Played.Line[1:]), score, mate, betterScore, betterMate,
			fmt.Sprintf("%.4f", r.Loss), r.Fooled, r.Class, revealDepth(&r.Finding), r.Kind, cures(&r.Finding), r.Reason} {
			row = append(row, fmt.Sprint(cell))
		}
		rows = append(rows, row)
	}
	return csv.NewWriter(w).WriteAll(rows)
}

func scoreCells(s eval.Score) (centipawns, mate string) {
	if s.IsMate() {
		return "", strconv.Itoa(s.MateMoves())
	}
	return strconv.Itoa(int(s)), ""
}

// plain keeps a spreadsheet from taking a name for a formula.
func plain(name string) string {
	if name = texttable.Printable(name); strings.IndexAny(strings.TrimSpace(name), "=+-@") == 0 {
		return "'" + name
	}
	return name
}

// EPD writes a test position for each finding.
func EPD(w io.Writer, records []*horizon.Record) error {
	for _, r := range records {
		record := positions.Record{Position: r.Position}
		record.AddMoves("bm", r.Best.Move)
		record.AddMoves("am", r.Played.Move)
		record.Add("id", fmt.Sprint(r.Kind, " ", r.ID))
		record.Add("hmvc", strconv.Itoa(r.Position.HalfMoveClock()))
		record.Add("fmvn", strconv.Itoa(r.Position.MoveNumber()))
		record.Add("c0", r.Reason)
		if _, err := fmt.Fprintln(w, record.String()); err != nil {
			return err
		}
	}
	return nil
}

// PGN writes a game for each finding: the blunder and its refutation, with the
// better line and the expected one as variations.
func PGN(w io.Writer, records []*horizon.Record) error {
	for _, r := range records {
		f := &r.Finding
		var players [2]string
		players[r.Position.Turn()], players[r.Position.Turn().Other()] = r.Subject, r.Referee
		game := data.Game{White: players[0], Black: players[1], Start: r.Position, Moves: r.Played.Line, Tags: []data.Tag{
			{Name: "Event", Value: fmt.Sprintf("Finding %d: %s", r.ID, r.Kind)},
			{Name: "Site", Value: fmt.Sprintf("Game %d", r.Game)},
			{Name: "Annotator", Value: "Farsight"},
		}}
		diagnosis := fmt.Sprintf("Class: %s. Reveal depth: %s. Cures: %s.", r.Class, cmp.Or(revealDepth(f), "none"), cmp.Or(cures(f), "none"))
		if !f.Fooled {
			diagnosis = fmt.Sprintf("Asked afresh, the subject sees it at depth %d.", r.Expected.Depth)
		}
		note := pgn.Note{
			Glyphs:  []pgn.Glyph{pgn.Blunder},
			Comment: fmt.Sprintf("%s Score %v, a loss of %.2f. %s", r.Reason, ForWhite(f, r.Played.Score), r.Loss, diagnosis),
			Variations: []pgn.Variation{
				{Moves: r.Best.Line, Comment: fmt.Sprint("Better: ", ForWhite(f, r.Best.Score))},
				{Moves: r.Expected.Line, Comment: fmt.Sprintf("Expected at depth %d: %v", r.Expected.Depth, ForWhite(f, r.Expected.Score))},
			},
		}
		if err := pgn.WriteAnnotated(w, &game, map[int]pgn.Note{0: note}); err != nil {
			return err
		}
	}
	return nil
}

// ScanTotals sums up a scan.
func ScanTotals(w io.Writer, t horizon.ScanTotals) {
	if t.Skimmed > 0 {
		fmt.Fprintf(w, "Moves judged first, because the score plunges after them: %d\n", t.Skimmed)
	}
	fmt.Fprintf(w, "Games judged in full: %d, with %d left", t.Games, t.GamesLeft)
	if t.Positions > 0 {
		fmt.Fprintf(w, "; the filter doubted %d of %d moves", t.Candidates, t.Positions)
	}
	fmt.Fprintf(w, "\nNew findings: %d\n", t.Findings)
	if t.Findings > 0 {
		fmt.Fprintf(w, "%sby class: %s\n%[1]sby kind:  %[3]s\n", indent, counts(horizon.Classes(), t.Classes), counts(horizon.Kinds(), t.Kinds))
		fmt.Fprintln(w, "'farsight horizon list' lists them, and 'farsight horizon show ID' explains one.")
	}
}

func counts[K ~string](order []K, counts map[K]int) string {
	var parts []string
	for _, key := range order {
		parts = append(parts, fmt.Sprint(string(key), " ", counts[key]))
	}
	return strings.Join(parts, ", ")
}

// Stages lists the phases of a game that findings can be chosen by.
func Stages() []string { return []string{"opening", "middlegame", "endgame"} }

// ParseRange reads N, N-M, N- or -M. With orMore, N means N-.
func ParseRange(text string, orMore bool) (*store.Range, error) {
	from, to, dash := strings.Cut(text, "-")
	if !dash && !orMore {
		to = from
	}
	low, badLow := strconv.ParseFloat(cmp.Or(from, "0"), 64)
	high, badHigh := strconv.ParseFloat(cmp.Or(to, "Inf"), 64)
	if badLow != nil || badHigh != nil || from+to == "" || !(low <= high) {
		return nil, errors.New("want a range such as 3, 3-5, 3- or -5")
	}
	return &store.Range{Low: low, High: high}, nil
}

// ParseMaterial reads a pattern of men such as KR*vKR*, in either case.
func ParseMaterial(text string) (string, error) {
	pattern := strings.ReplaceAll(strings.ToUpper(text), "V", "v")
	if text == "" || strings.Trim(pattern, "KQRBNPv*?") != "" {
		return "", errors.New("want the letters KQRBNP, a v between the sides, and * or ? for any")
	}
	return pattern, nil
}
