package lab

import (
	"encoding/csv"
	"fmt"
	"io"

	"github.com/farsight/farsight/internal/report"
)

// title says in one line what was run.
func (r *Report) title() string {
	quiescence := "without"
	if r.Quiescence {
		quiescence = "with"
	}
	return fmt.Sprintf("%s at depth %d, %s quiescence", report.Counted(len(r.Positions), "position"), r.Depth, quiescence)
}

func (r *Report) inTime() string { return fmt.Sprintf("depth in %g ms", r.EqualTime*1000) }

// optional formats what may not have been measured.
func optional[T any](format string, value *T, missing string) string {
	if value == nil {
		return missing
	}
	return fmt.Sprintf(format, *value)
}

// WriteTable prints a row for each rung.
func (r *Report) WriteTable(w io.Writer) {
	fmt.Fprintf(w, "%s: b = %.1f, √b = %.1f, ⁴√b = %.1f\n\n", r.title(), r.B, r.SqrtB, r.FourthRootB)
	headings := []string{"<rung", "nodes", "saving", "seconds", "speed-up", "branching"}
	if r.EqualTime > 0 {
		headings = append(headings, r.inTime())
	}
	if r.Positions[0].Exact != nil {
		headings = append(headings, "same value", "best move", "loss")
	}
	table := report.NewTable(headings...)
	for _, row := range r.Rungs {
		cells := []any{
			row.Name, row.Nodes, optional("%.2f×", row.Saving, "-"), fmt.Sprintf("%.3f", row.Seconds),
			optional("%.2f×", row.SpeedUp, "-"), fmt.Sprintf("%.1f", row.Branching),
		}
		if row.DepthInTime != nil {
			cells = append(cells, fmt.Sprintf("%.1f", *row.DepthInTime))
		}
		if row.SameValue != nil {
			ofAll := "%d/" + fmt.Sprint(len(r.Positions))
			cells = append(cells, fmt.Sprintf(ofAll, *row.SameValue), fmt.Sprintf(ofAll, *row.BestMove), fmt.Sprintf("%.0f", *row.Loss))
		}
		table.Add(cells...)
	}
	table.Write(w, "")
	fmt.Fprintf(w, "\nSaving and speed-up are against the rung that each builds on. Times are %s, losses centipawns.\n", r.Clock)
}

// WriteAnswers prints each rung's move and score in each position.
func (r *Report) WriteAnswers(w io.Writer) {
	for i, p := range r.Positions {
		if i > 0 {
			fmt.Fprintln(w)
		}
		fmt.Fprintf(w, "%s: %s\n", report.Printable(p.Name), p.FEN)
		table := report.NewTable("<rung", "<move", "score", "nodes")
		if p.Exact != nil {
			table.Add("exact", p.Exact.san, p.Exact.forWhite)
		}
		for _, row := range r.Rungs {
			table.Add(row.Name, row.Trials[i].san, row.Trials[i].forWhite, row.Trials[i].Nodes)
		}
		table.Write(w, "")
	}
}

// WriteCSV writes a record for each rung. What was not measured is empty.
func (r *Report) WriteCSV(w io.Writer) error {
	records := [][]string{{
		"rung", "base", "positions", "depth", "quiescence", "nodes", "saving", "seconds", "speed_up",
		"branching", "b", "sqrt_b", "fourth_root_b", "depth_in_time", "same_value", "best_move", "loss",
	}}
	number := func(value *float64) string { return optional("%.6g", value, "") }
	for _, row := range r.Rungs {
		records = append(records, []string{
			row.Name, row.Base, fmt.Sprint(len(r.Positions)), fmt.Sprint(r.Depth), fmt.Sprint(r.Quiescence),
			fmt.Sprint(row.Nodes), number(row.Saving), number(&row.Seconds), number(row.SpeedUp),
			number(&row.Branching), number(&r.B), number(&r.SqrtB), number(&r.FourthRootB),
			number(row.DepthInTime), optional("%d", row.SameValue, ""), optional("%d", row.BestMove, ""), number(row.Loss),
		})
	}
	return csv.NewWriter(w).WriteAll(records)
}
