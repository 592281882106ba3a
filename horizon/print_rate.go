package horizon

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/farsight/farsight/internal/report"
)

// RateReport is all that the rate command finds.
type RateReport struct {
	Rates
	Referee string `json:"referee"`
	Seed    uint64 `json:"seed,string"`
	Matches []Elo  `json:"matches,omitempty"`
}

// Elo is the result of one subject's match against another.
type Elo struct {
	Subject int     `json:"subject"`
	Base    int     `json:"base"`
	Games   int     `json:"games"`
	Elo     float64 `json:"elo"`
	Error   float64 `json:"elo_error"`
}

// jsonComparison has null where a ratio or its interval is undefined.
type jsonComparison struct {
	Comparison
	Ratio         *float64 `json:"ratio"`
	RatioLow      *float64 `json:"ratio_low"`
	RatioHigh     *float64 `json:"ratio_high"`
	LossRatio     *float64 `json:"loss_ratio"`
	LossRatioLow  *float64 `json:"loss_ratio_low"`
	LossRatioHigh *float64 `json:"loss_ratio_high"`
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
		out.LossRatio, out.LossRatioLow, out.LossRatioHigh = unlessZero(c.LossRatio), unlessZero(c.LossRatioLow), unlessZero(c.LossRatioHigh)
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
	write := func(table *report.Table) {
		if fmt.Fprintln(w); markdown {
			table.WriteMarkdown(w)
		} else {
			table.Write(w, "")
		}
	}
	fmt.Fprintf(w, "Blunders, and the expected score that all moves lose, per 1,000 positions with 95%% intervals.\n%s from %s, seed %d. Referee: %s.\n",
		report.Counted(r.Positions, "undecided position"), report.Counted(r.Games, "game"), r.Seed, report.Printable(r.Referee))
	write(r.byClass())
	if r.Subjects[0].Motifs != nil {
		write(byLabel(r.Subjects, "motif", Motifs(), func(s SubjectRate) map[Motif]Frequency { return s.Motifs }))
	}
	if r.Subjects[0].Causes != nil {
		write(byLabel(r.Subjects, "cause", Causes(), func(s SubjectRate) map[Cause]Frequency { return s.Causes }))
	}
	if len(r.Comparisons) > 0 {
		write(r.paired())
	}
}

func interval(f Frequency) string {
	return fmt.Sprintf("%.1f (%.1f-%.1f)", f.Rate, f.Low, f.High)
}

// Percent writes a frequency as a percentage with its interval.
func Percent(f Frequency) string {
	return fmt.Sprintf("%.1f%% (95%% interval %.1f-%.1f%%)", f.Rate/10, f.Low/10, f.High/10)
}

func (r *RateReport) byClass() *report.Table {
	classes := len(r.Subjects[0].Classes)
	header := append([]string{"<subject", "horizon blunders", "misjudgements", "unresolved"}[:1+classes], "sum", "score lost")
	elo := map[int]string{}
	for _, m := range r.Matches {
		elo[m.Base], elo[m.Subject] = "0", fmt.Sprintf("%+.0f ± %.0f", m.Elo, m.Error)
	}
	if len(elo) > 0 {
		header = append(header, "Elo")
	}
	table := report.NewTable(header...)
	for i, s := range r.Subjects {
		row := []any{s.Name}
		for _, class := range Classes()[:classes] {
			row = append(row, interval(s.Classes[class]))
		}
		table.Add(append(row, interval(s.Blunders), fmt.Sprintf("%.1f ± %.1f", 1000*s.MeanLoss, 1000*s.LossError), elo[i])[:len(header)]...)
	}
	return table
}

func byLabel[L comparable](subjects []SubjectRate, title string, labels []L, of func(SubjectRate) map[L]Frequency) *report.Table {
	header := []string{"<" + title}
	for _, s := range subjects {
		header = append(header, s.Name)
	}
	table := report.NewTable(header...)
	for _, label := range labels {
		row := []any{label}
		for _, s := range subjects {
			row = append(row, interval(of(s)[label]))
		}
		table.Add(row...)
	}
	return table
}

func (r *RateReport) paired() *report.Table {
	table := report.NewTable("<subject", "<against", "difference", "ratio", "p", "ratio of score lost")
	ratio := func(value, low, high float64) string {
		if value == 0 {
			return "-"
		}
		return fmt.Sprintf("%.2f (%.2f-%.2f)", value, low, high)
	}
	for _, c := range r.Comparisons {
		table.Add(r.Subjects[c.Subject].Name, r.Subjects[c.Base].Name, fmt.Sprintf("%+.1f ± %.1f", c.Difference, c.Error),
			ratio(c.Ratio, c.RatioLow, c.RatioHigh), fmt.Sprintf("%.2g", c.P), ratio(c.LossRatio, c.LossRatioLow, c.LossRatioHigh))
	}
	return table
}

// WriteFindingsAudit writes what a second referee made of the findings.
func WriteFindingsAudit(w io.Writer, audit FindingsAudit, referee string) {
	fmt.Fprintf(w, "%s confirms %d of %d findings: %s.\nRejected: %v\n",
		referee, audit.Confirmed.Count, audit.Findings, Percent(audit.Confirmed), audit.Rejected)
}

// WriteFilterAudit writes what a scan's filter lets through.
func WriteFilterAudit(w io.Writer, audit FilterAudit) {
	fmt.Fprintf(w, "Of %d moves in %s, the filter passes %d: %s.\nOf %d blunders, it keeps %d: %s.\n",
		audit.Positions, report.Counted(audit.Games, "game"), audit.Passed.Count, Percent(audit.Passed),
		audit.Blunders, audit.Kept.Count, Percent(audit.Kept))
}

// WriteCalibration writes how well two referees can agree.
func WriteCalibration(w io.Writer, c Calibration, referee, standard string) {
	fmt.Fprintf(w, "With --referee-k %.2f, %s agrees with %s on %d positions, to %.3f of expected score (root mean square).\n",
		c.K, referee, standard, c.Positions, c.Residual)
}
