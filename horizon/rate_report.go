package horizon

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/internal/report"
	"github.com/farsight/farsight/selfplay/match"
)

// RateReport is all that an [Experiment] finds.
type RateReport struct {
	Rates
	// ID is that of the stored rate, or 0.
	ID    int64 `json:"id,omitempty"`
	Sweep Axis  `json:"sweep,omitempty"`
	// Unseen says that the positions were drawn from games that no fit can have seen.
	Unseen  bool         `json:"unseen"`
	Referee string       `json:"referee"`
	Seed    uint64       `json:"seed,string"`
	Matches []SubjectElo `json:"matches,omitempty"`

	findings int // that are stored with it
}

// SubjectElo is the result of one subject's match against another.
type SubjectElo struct {
	Subject int `json:"subject"`
	Base    int `json:"base"`
	Games   int `json:"games"`
	match.Estimate
}

// place gives the subjects of a sweep their series and values. It keeps the comparisons
// of neighbours in a series, and of subjects at the same value.
func (r *RateReport) place(points []sweepPoint) {
	if r.Sweep == "" {
		return
	}
	for i, point := range points {
		r.Subjects[i].Series, r.Subjects[i].X = point.series, new(point.x)
	}
	r.Comparisons = slices.DeleteFunc(r.Comparisons, func(c Comparison) bool {
		subject, base := points[c.Subject], points[c.Base]
		return subject.x != base.x && (subject.series != base.series || c.Subject != c.Base+1)
	})
}

// Stored returns the report as the database holds it, for [WriteRateCSV] and [WriteRatePlot].
func (r *RateReport) Stored() store.Rate {
	rate := store.Rate{ID: r.ID, Sweep: string(r.Sweep), Referee: r.Referee, Seed: r.Seed, Positions: r.Positions, Games: r.Games, Unseen: r.Unseen}
	for _, s := range r.Subjects {
		row := store.RateRow{Subject: s.Name, Series: cmp.Or(s.Series, s.Name), MeanLoss: s.MeanLoss, LossError: s.LossError}
		if s.X != nil {
			row.X = *s.X
		}
		rate.Rows = slices.Concat(rate.Rows,
			rowsOf(row, InAll, []Breakdown{InAll}, map[Breakdown]Frequency{InAll: s.Blunders}),
			rowsOf(row, ByClass, Classes(), s.Classes), rowsOf(row, ByMotif, Motifs(), s.Motifs), rowsOf(row, ByCause, Causes(), s.Causes))
	}
	return rate
}

// rowsOf completes a subject's row for each label that was counted.
func rowsOf[L ~string](row store.RateRow, by Breakdown, labels []L, counted map[L]Frequency) (rows []store.RateRow) {
	for _, label := range labels {
		if f, ok := counted[label]; ok {
			row.By, row.Label, row.Blunders, row.Rate, row.Low, row.High = string(by), string(label), f.Count, f.Rate, f.Low, f.High
			rows = append(rows, row)
		}
	}
	return rows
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
		fmt.Fprintln(w)
		if markdown {
			table.WriteMarkdown(w)
		} else {
			table.Write(w, "")
		}
	}
	games := report.Counted(r.Games, "game")
	if r.Unseen {
		games += " that no fit has seen"
	}
	fmt.Fprintf(w, "Blunders, and the expected score that all moves lose, per 1,000 positions with 95%% intervals.\n%s from %s, seed %d. Referee: %s.\n",
		report.Counted(r.Positions, "undecided position"), games, r.Seed, report.Printable(r.Referee))
	write(r.byClass())
	if r.Subjects[0].Motifs != nil && r.Sweep == "" {
		write(byLabel(r.Subjects, "motif", Motifs(), func(s SubjectRate) map[Motif]Frequency { return s.Motifs }))
	}
	if r.Subjects[0].Causes != nil {
		write(r.byCause())
	}
	if len(r.Comparisons) > 0 {
		write(r.paired())
	}
	if r.ID != 0 && r.findings > 0 {
		fmt.Fprintf(w, "\nThis is rate %d in the view rate_view. 'farsight horizon list --rate %[1]d' lists its blunders.\n", r.ID)
	}
}

func interval(f Frequency) string {
	return fmt.Sprintf("%.1f (%.1f-%.1f)", f.Rate, f.Low, f.High)
}

func (r *RateReport) byClass() *report.Table {
	classes := len(r.Subjects[0].Classes)
	header := append([]string{"<subject", "horizon blunders", "misjudgements", "unresolved"}[:1+classes], "sum", "score lost")
	elo := map[int]string{}
	for _, m := range r.Matches {
		elo[m.Base], elo[m.Subject] = "0", fmt.Sprintf("%+.0f ± %.0f", m.Elo, m.EloError)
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
		count := 0
		for _, s := range subjects {
			row = append(row, interval(of(s)[label]))
			count += of(s)[label].Count
		}
		if count > 0 {
			table.Add(row...)
		}
	}
	return table
}

// byCause has a column for each subject, or in a sweep, which has many, a row.
func (r *RateReport) byCause() *report.Table {
	if r.Sweep == "" {
		return byLabel(r.Subjects, "cause", Causes(), func(s SubjectRate) map[Cause]Frequency { return s.Causes })
	}
	causes := slices.DeleteFunc(Causes(), func(c Cause) bool {
		return !slices.ContainsFunc(r.Subjects, func(s SubjectRate) bool { return s.Causes[c].Count > 0 })
	})
	table := report.NewTable(append([]string{"<by cause"}, asStrings(causes)...)...)
	for _, s := range r.Subjects {
		row := []any{s.Name}
		for _, cause := range causes {
			row = append(row, interval(s.Causes[cause]))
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
