package sheet

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/report"
	"github.com/farsight/farsight/internal/stats"
	"github.com/farsight/farsight/search"
)

// Sheet is one set of weights, term by term.
type Sheet struct {
	Entry
	K          float64         `json:"k"`
	Provenance eval.Provenance `json:"provenance"`
	Terms      []term          `json:"terms"`
	// MoveScore is the search's, and so the same for all weights. Only a sheet of all terms has it.
	MoveScore []moveTrait `json:"move_score,omitempty"`

	isModel bool
}

// term holds flat lists, in which the last axis runs fastest.
type term struct {
	Name    string     `json:"name"`
	Group   string     `json:"group"`
	Kind    string     `json:"kind"`
	Meaning string     `json:"meaning"`
	Axes    []axis     `json:"axes"`
	MG      []int      `json:"mg,omitempty"` // scale terms have none
	EG      []int      `json:"eg,omitempty"` // a model's untapered terms have none
	MGError []*float64 `json:"mg_error,omitempty"`
	EGError []*float64 `json:"eg_error,omitempty"`

	rows []string
}

type moveTrait struct {
	Name    string `json:"name"`
	Value   int    `json:"value"`
	Meaning string `json:"meaning"`
}

type axis struct {
	Name   string   `json:"name"`
	Labels []string `json:"labels"`
}

// Sheet describes the given terms.
func (s Subject) Sheet(terms []eval.Term) Sheet {
	w := s.Weights
	sheet := Sheet{Entry: Entry(w.WeightsInfo), K: w.Weights.K, Provenance: w.Weights.Provenance, isModel: s.Model != nil}
	for _, t := range terms {
		shown := term{Name: t.Name, Group: t.Group, Kind: t.Kind.String(), Meaning: t.Meaning, Axes: []axis{}, rows: RowNames(t)}
		for _, a := range t.Axes {
			shown.Axes = append(shown.Axes, axis(a))
		}
		for i := t.Offset; i < t.Offset+t.Size; i++ {
			shown.MG, shown.EG = append(shown.MG, w.Weights.Values[i].MG), append(shown.EG, w.Weights.Values[i].EG)
			if w.Errors != nil {
				shown.MGError, shown.EGError = append(shown.MGError, stats.FiniteOrNil(w.Errors[i][0])), append(shown.EGError, stats.FiniteOrNil(w.Errors[i][1]))
			}
		}
		if t.Kind == eval.Scale {
			shown.MG, shown.MGError = nil, nil
		}
		if s.untapered[t.Name] {
			shown.EG = nil
		}
		sheet.Terms = append(sheet.Terms, shown)
	}
	if !sheet.isModel && len(terms) == len(s.terms) {
		for _, p := range search.QuietTraits() {
			sheet.MoveScore = append(sheet.MoveScore, moveTrait{p.Name, p.Default, p.Meaning})
		}
	}
	return sheet
}

// Write prints the sheet, leaving out the terms that are all zero.
func (s Sheet) Write(w io.Writer) {
	fmt.Fprintf(w, "%v, K = %v\n", s.Entry, s.K)
	if s.Provenance.Source != "" {
		fmt.Fprintf(w, "Source: %s\n", report.Printable(s.Provenance.Source))
	}
	if s.isModel {
		for _, t := range s.Terms {
			t.writeNumbered(w)
		}
		return
	}
	fmt.Fprintln(w, "mg is the middlegame and eg the endgame; values are centipawns unless a term says otherwise.")
	unused := 0
	for _, t := range s.Terms {
		if !slices.ContainsFunc(slices.Concat(t.MG, t.EG), func(v int) bool { return v != 0 }) {
			unused++
			continue
		}
		units := map[string]string{eval.Danger.String(): ", in units of king danger", eval.Scale.String(): ", in 128ths"}
		fmt.Fprintf(w, "\n%s (%s%s): %s\n", t.Name, t.Group, units[t.Kind], t.Meaning)
		if n := len(t.Axes); n > 0 && t.Axes[n-1].Name == "square" {
			t.writeBoards(w)
		} else {
			t.writeRows(w)
		}
	}
	if unused > 0 {
		fmt.Fprintf(w, "\nTerms that are all zero, and not shown: %d\n", unused)
	}
	if len(s.MoveScore) > 0 {
		fmt.Fprintln(w, "\nWith any weights, the search tries quiet moves in the order of their history plus these parameters:")
		table := report.NewTable("<parameter", "value", "<meaning")
		for _, trait := range s.MoveScore {
			table.Add(trait.Name, trait.Value, trait.Meaning)
		}
		table.Write(w, "  ")
	}
}

// RowNames names each combination of the labels of all axes but the last.
func RowNames(t eval.Term) []string {
	names := []string{""}
	for _, a := range t.Axes[:max(0, len(t.Axes)-1)] {
		var longer []string
		for _, name := range names {
			for _, label := range a.Labels {
				longer = append(longer, strings.TrimPrefix(name+", "+label, ", "))
			}
		}
		names = longer
	}
	return names
}

// writeRows prints a table with the last axis across.
func (t term) writeRows(w io.Writer) {
	var axisNames []string
	columns := []string{"value"}
	for _, a := range t.Axes {
		axisNames, columns = append(axisNames, a.Name), a.Labels
	}
	table := report.NewTable(slices.Concat([]string{"<" + strings.Join(axisNames, ", ")}, columns)...)
	for row, name := range t.rows {
		addRow := func(phase string, values []int, errs []*float64) {
			cells := []any{strings.TrimSpace(name + " " + phase)}
			for i := row * len(columns); i < (row+1)*len(columns); i++ {
				cell := fmt.Sprint(values[i])
				if errs != nil && errs[i] != nil {
					cell += fmt.Sprintf("±%.0f", *errs[i])
				}
				cells = append(cells, cell)
			}
			table.Add(cells...)
		}
		if t.MG != nil {
			addRow("mg", t.MG, t.MGError)
		}
		addRow("eg", t.EG, t.EGError)
	}
	table.Write(w, "  ")
}

// writeNumbered prints a model's term, whose axes have no meaning that we know. Long rows are wrapped.
func (t term) writeNumbered(w io.Writer) {
	const wrapped, longest = 8, 16
	length := len(t.MG) / len(t.rows)
	width := length
	if width > longest {
		width = wrapped
	}
	headings := []string{"<" + t.Name}
	for i := range width {
		headings = append(headings, fmt.Sprint("+", i))
	}
	if len(t.Axes) == 0 {
		headings[1] = "value"
	}
	table := report.NewTable(headings...)
	for half, values := range [][]int{t.MG, t.EG} {
		for row := 0; row < len(values)/length; row++ {
			for from := 0; from < length; from += width {
				name := ""
				if len(t.Axes) > 0 {
					name = "[" + strings.TrimPrefix(fmt.Sprintf("%s, %d]", t.rows[row], from), ", ")
				}
				if t.EG != nil {
					name = strings.TrimSpace([]string{"mg ", "eg "}[half] + name)
				}
				cells := slices.Repeat([]any{""}, width)
				for i, v := range values[row*length+from : row*length+min(from+width, length)] {
					cells[i] = v
				}
				table.Add(append([]any{name}, cells...)...)
			}
		}
	}
	fmt.Fprintln(w)
	table.Write(w, "")
}

// writeBoards prints the two phases side by side, with the owner at the bottom.
func (t term) writeBoards(w io.Writer) {
	const side = 8
	files := strings.Split("abcdefgh", "")
	for n, name := range t.rows {
		table := report.NewTable(slices.Concat([]string{name + " mg"}, files, []string{"  eg"}, files)...)
		for rank := side - 1; rank >= 0; rank-- {
			var cells []any
			for _, values := range [][]int{t.MG, t.EG} {
				cells = append(cells, rank+1)
				for _, v := range values[(n*side+rank)*side:][:side] {
					cells = append(cells, fmt.Sprintf("%3d", v))
				}
			}
			table.Add(cells...)
		}
		table.Write(w, "  ")
	}
}

// WritePieceValues prints what each piece is worth, and an empty line.
func WritePieceValues(w io.Writer, weights *eval.Weights) {
	table := report.NewTable("<piece", "middlegame", "endgame")
	for i, value := range weights.Term("material") {
		table.Add(board.Pawn+board.Kind(i), value.MG, value.EG)
	}
	table.Write(w, "")
	fmt.Fprintln(w)
}
