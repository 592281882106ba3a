package horizon

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/pgn"
	"github.com/farsight/farsight/data/positions"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"

	"github.com/farsight/farsight/internal/report"
)

func cures(f *Finding) string { return strings.Trim(fmt.Sprint(f.Cures()), "[]") }

// revealDepth is "" unless the finding has one.
func revealDepth(f *Finding) string {
	if f.RevealDepth == 0 {
		return ""
	}
	return strconv.Itoa(f.RevealDepth)
}

// Records yields findings one at a time, as [horizon.All] does.
type Records = iter.Seq2[*Record, error]

func eachFinding(records Records, write func(*Record) error) error {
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
	return fmt.Sprintf("%s (%v)", f.Cause, f.Technique)
}

// WriteTable writes a row for each finding. A long list is set out in parts, each with its headings.
func WriteTable(w io.Writer, records Records) error {
	const part = 2000
	start := func() *report.Table {
		return report.NewTable("id", "game", "<move", "<better", "loss", "depth", "<fooled", "reveal", "<class", "<motif", "<cures", "<cause")
	}
	table, rows, mistakes, standIns := start(), 0, false, false
	err := eachFinding(records, func(r *Record) error {
		if rows++; rows > part {
			table.Write(w, "")
			table, rows = start(), 1
		}
		mistakes, standIns = mistakes || !r.Fooled, standIns || r.StandIn
		table.Add(r.ID, r.Game, numbered(&r.Position, r.Played.Move), r.Position.SAN(r.Best.Move), fmt.Sprintf("%.2f", r.Loss),
			r.Expected.Depth, report.YesNo(r.Fooled), cmp.Or(revealDepth(&r.Finding), "-"), cmp.Or(r.Class, "-"), r.Motif,
			cmp.Or(cures(&r.Finding), "-"), cmp.Or(cause(&r.Finding), "-"))
		return nil
	})
	if err != nil {
		return err
	}
	if table.Write(w, ""); mistakes {
		fmt.Fprintln(w, "\nWhere the subject is not fooled, the move is a mistake that it does not make afresh, and reveal is the depth that sees it.")
	}
	if standIns {
		fmt.Fprintln(w, "\n"+standInNote)
	}
	return nil
}

const standInNote = "Farsight at depth 1 stands in for players whose search is not known, such as people."

// WriteCSV writes a header and a row for each finding.
func WriteCSV(w io.Writer, records Records) error {
	out := csv.NewWriter(w)
	out.Write(strings.Fields("id game generation ply fen material subject referee depth move better refutation " +
		"score mate better_score better_mate loss fooled class reveal_depth cures reason motif cause technique in_game stand_in"))
	err := eachFinding(records, func(r *Record) error {
		p, after := &r.Position, r.Position.Play(r.Played.Move)
		score, mate := scoreCells(ForWhite(&r.Finding, r.Played.Score))
		betterScore, betterMate := scoreCells(ForWhite(&r.Finding, r.Best.Score))
		var row []string
		for _, cell := range []any{r.ID, r.Game, r.Generation, r.Ply, p.FEN(), r.Material(), plain(r.Subject), plain(r.Referee), r.Expected.Depth,
			p.SAN(r.Played.Move), p.SAN(r.Best.Move), after.LineSAN(r.Played.Line[1:]), score, mate, betterScore, betterMate,
			fmt.Sprintf("%.4f", r.Loss), r.Fooled, r.Class, revealDepth(&r.Finding), cures(&r.Finding), r.Reason,
			r.Motif, r.Cause, r.Technique, r.InGame, r.StandIn} {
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

// WriteEPD writes a test position for each finding.
func WriteEPD(w io.Writer, records Records) error {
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

// WritePGN writes a game for each finding: the blunder and its refutation, with the
// better line and the expected one as variations.
func WritePGN(w io.Writer, records Records) error {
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
			r.Class, cmp.Or(cause(f), "not known"), cmp.Or(revealDepth(f), "none"), cmp.Or(cures(f), "none"))
		if !f.Fooled {
			diagnosis = "This is " + classPhrase(r) + ". " + RevealSentence(r)
		}
		note := pgn.Note{
			Glyphs:  []pgn.Glyph{pgn.Blunder},
			Comment: fmt.Sprintf("%s Score %v, a loss of %.2f. %s", r.Reason, ForWhite(f, r.Played.Score), r.Loss, diagnosis),
			Variations: []pgn.Variation{
				{Moves: r.Best.Line, Comment: fmt.Sprint("Better: ", ForWhite(f, r.Best.Score))},
				{Moves: r.Expected.Line, Comment: fmt.Sprintf("Expected at depth %d: %v", r.Expected.Depth, ForWhite(f, r.Expected.Score))},
			},
		}
		return pgn.WriteAnnotated(w, &game, map[int]pgn.Note{0: note})
	})
}

// Print sums up a scan.
func (t *ScanTotals) Print(w io.Writer) {
	if t.Skimmed > 0 {
		fmt.Fprintf(w, "Moves judged first, because the score plunges after them: %d\n", t.Skimmed)
	}
	fmt.Fprintf(w, "Games judged in full: %d, with %d left", t.Games, t.GamesLeft)
	if t.Positions > 0 {
		fmt.Fprintf(w, "; the filter doubted %d of %d moves", t.Candidates, t.Positions)
	}
	if t.Updated > 0 {
		fmt.Fprintf(w, "\nFindings of another version, brought up to date: %d", t.Updated)
	}
	for _, missing := range slices.Sorted(maps.Keys(t.Stale)) {
		fmt.Fprintf(w, "\nFindings of another version that wait for %s: %d", report.Printable(missing), t.Stale[missing])
	}
	if fmt.Fprintf(w, "\nNew findings: %d", t.Findings); t.Findings == 0 {
		fmt.Fprintln(w)
		return
	}
	fmt.Fprintf(w, ". The subject is fooled in %d. Mistakes that it does not make afresh: %d.\n", t.Fooled, t.Findings-t.Fooled)
	fmt.Fprintf(w, "%sby motif: %s\n", indent, counts(Motifs(), t.Motifs))
	if t.Fooled > 0 {
		fmt.Fprintf(w, "%sby class: %s\n%[1]sby cause: %[3]s\n", indent, counts(Classes(), t.Classes), counts(Causes(), t.Causes))
	}
	if t.StandIns > 0 {
		fmt.Fprintf(w, "%s It is the subject of %d.\n", standInNote, t.StandIns)
	}
	fmt.Fprintln(w, "'farsight horizon list' lists them, and 'farsight horizon show ID' explains one.")
}

func counts[K ~string](order []K, counts map[K]int) string {
	var parts []string
	for _, key := range order {
		if counts[key] > 0 {
			parts = append(parts, fmt.Sprint(string(key), " ", counts[key]))
		}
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
