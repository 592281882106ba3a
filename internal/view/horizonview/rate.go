package horizonview

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/farsight/farsight/horizon"
	"github.com/farsight/farsight/internal/command/horizonjob"
	"github.com/farsight/farsight/internal/view/texttable"
)

// RateReport is all that the rate command finds.
type RateReport struct {
	horizon.Rates
	Referee string           `json:"referee"`
	Seed    uint64           `json:"seed,string"`
	Matches []horizonjob.Elo `json:"matches,omitempty"`
}

// jsonComparison has null where a ratio or its interval is undefined.
type jsonComparison struct {
	horizon.Comparison
	Ratio     *float64 `json:"ratio"`
	RatioLow  *float64 `json:"ratio_low"`
	RatioHigh *float64 `json:"ratio_high"`
}

// MarshalJSON counts the subjects from 1, as --elo-base does.
func (r RateReport) MarshalJSON() ([]byte, error) {
	r.Matches = slices.Clone(r.Matches)
	for i := range r.Matches {
		r.Matches[i].Subject++
		r.Matches[i].Base++
	}
	comparisons := make([]jsonComparison, len(r.Comparisons))
	for i, c := range r.Comparisons {
		out := &comparisons[i]
		out.Comparison = c
		out.Subject, out.Base = c.Subject+1, c.Base+1
		if r.Subjects[c.Base].Blunders.Count > 0 {
			out.Ratio = &c.Ratio
		}
		if c.Ratio > 0 {
			out.RatioLow, out.RatioHigh = &c.RatioLow, &c.RatioHigh
		}
	}
	type fields RateReport // without this method
	return json.Marshal(struct {
		fields
		Comparisons []jsonComparison `json:"comparisons"`
	}{fields(r), comparisons})
}

// Write prints the report's tables, for a terminal or as Markdown.
func (r *RateReport) Write(w io.Writer, markdown bool) {
	write := plainTable
	if markdown {
		write = markdownTable
	}
	fmt.Fprintf(w, "Blunders per 1,000 positions, with 95%% intervals.\n%s from %s, seed %d. Referee: %s.\n\n",
		texttable.Counted(r.Positions, "undecided position"), texttable.Counted(r.Games, "game"), r.Seed, texttable.Printable(r.Referee))
	write(w, r.byClass())
	if r.Subjects[0].Kinds != nil {
		fmt.Fprintln(w)
		write(w, r.byKind())
	}
	if len(r.Comparisons) > 0 {
		fmt.Fprintln(w)
		write(w, r.paired())
	}
}

func interval(f horizon.Frequency) string {
	return fmt.Sprintf("%.1f (%.1f-%.1f)", f.Rate, f.Low, f.High)
}

// Percent writes a frequency as a percentage with its interval.
func Percent(f horizon.Frequency) string {
	return fmt.Sprintf("%.1f%% (95%% interval %.1f-%.1f%%)", f.Rate/10, f.Low/10, f.High/10)
}

func (r *RateReport) byClass() [][]string {
	header := []string{"<subject"}
	if r.Subjects[0].Classes != nil {
		header = append(header, "horizon blunders", "misjudgements", "unresolved")
	}
	rows := [][]string{append(header, "sum")}
	for _, s := range r.Subjects {
		row := []string{s.Name}
		for _, class := range horizon.Classes()[:len(s.Classes)] {
			row = append(row, interval(s.Classes[class]))
		}
		rows = append(rows, append(row, interval(s.Blunders)))
	}
	if len(r.Matches) == 0 {
		return rows
	}
	cells := map[int]string{-1: "Elo", r.Matches[0].Base: "0"}
	for _, m := range r.Matches {
		cells[m.Subject] = fmt.Sprintf("%+.0f ± %.0f", m.Elo, m.Error)
	}
	for i := range rows {
		rows[i] = append(rows[i], cells[i-1])
	}
	return rows
}

func (r *RateReport) byKind() [][]string {
	rows := [][]string{{"<kind"}}
	for _, s := range r.Subjects {
		rows[0] = append(rows[0], s.Name)
	}
	for _, kind := range horizon.Kinds() {
		row := []string{string(kind)}
		for _, s := range r.Subjects {
			row = append(row, interval(s.Kinds[kind]))
		}
		rows = append(rows, row)
	}
	return rows
}

func (r *RateReport) paired() [][]string {
	rows := [][]string{{"<subject", "<against", "difference", "ratio", "p"}}
	for _, c := range r.Comparisons {
		ratio := "-"
		if c.Ratio > 0 {
			ratio = fmt.Sprintf("%.2f (%.2f-%.2f)", c.Ratio, c.RatioLow, c.RatioHigh)
		}
		rows = append(rows, []string{r.Subjects[c.Subject].Name, r.Subjects[c.Base].Name,
			fmt.Sprintf("%+.1f ± %.1f", c.Difference, c.Error), ratio, fmt.Sprintf("%.2g", c.P)})
	}
	return rows
}

func plainTable(w io.Writer, rows [][]string) {
	table := texttable.New(rows[0]...)
	for _, row := range rows[1:] {
		cells := make([]any, len(row))
		for i, cell := range row {
			cells[i] = cell
		}
		table.Add(cells...)
	}
	table.Write(w, "")
}

func markdownTable(w io.Writer, rows [][]string) {
	escape := strings.NewReplacer(`\`, `\\`, "|", `\|`, "<", "&lt;", "*", `\*`, "_", `\_`, "`", "\\`", "[", `\[`)
	rule := "|"
	for i, row := range rows {
		for _, cell := range row {
			if title, left := strings.CutPrefix(cell, "<"); i == 0 && left {
				cell, rule = title, rule+"---|"
			} else if i == 0 {
				rule += "--:|"
			}
			fmt.Fprintf(w, "| %s ", escape.Replace(texttable.Printable(cell)))
		}
		if fmt.Fprintln(w, "|"); i == 0 {
			fmt.Fprintln(w, rule)
		}
	}
}
