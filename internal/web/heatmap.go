package web

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/tuning/sheet"
)

// termSheet lays out a term: as boards if it has an axis of squares, and else as
// a table whose columns are its last axis.
type termSheet struct {
	eval.Term
	Corner  string // names the axes: those of the rows, and last that of the columns
	Columns []string
	Rows    []heatRow
	Boards  bool
	Scale   int // the value that has full colour, unless each board has its own
}

type heatRow struct {
	Label, Phase string
	Cells        []heatCell
	Ranks        []heatRank // of a board, from the eighth down
	Scale        int
}

type heatRank struct {
	Number int
	Cells  []heatCell
}

type heatCell struct {
	Title  string
	Value  int
	Error  string  // "" if not known
	Change string  // "" unless compared
	Heat   float64 // from -1 to 1
}

// Tone and Strength give the style sheet the cell's colour.
func (c heatCell) Tone() string {
	if c.Heat < 0 {
		return "cold"
	}
	return "warm"
}

// Strength is from 0 to 100.
func (c heatCell) Strength() int { return int(100 * math.Abs(c.Heat)) }

var phaseNames = [...]string{"middlegame", "endgame"}

func inPhase(w eval.Weight, phase int) int { return [...]int{w.MG, w.EG}[phase] }

// newTermSheet colours by value or, given a base, by the change from it.
func newTermSheet(t eval.Term, w store.Weights, base *eval.Weights) termSheet {
	page := termSheet{Term: t, Columns: []string{""}}
	for _, axis := range t.Axes {
		page.Corner = strings.TrimPrefix(page.Corner+", "+axis.Name, ", ")
		page.Columns, page.Boards = axis.Labels, axis.Name == "square"
	}
	for n, label := range sheet.RowNames(t) {
		first := n * len(page.Columns)
		for phase, name := range phaseNames {
			if t.Kind == eval.Scale && phase == 0 {
				continue
			}
			row := heatRow{Label: label, Phase: name}
			for i := first; i < first+len(page.Columns); i++ {
				row.Cells = append(row.Cells, newHeatCell(t, i, phase, w, base))
			}
			page.Rows = append(page.Rows, row)
		}
	}
	if !page.Boards {
		page.Scale = scaleHeat(page.Rows)
		return page
	}
	for i, row := range page.Rows {
		const files = 8
		page.Rows[i].Scale = scaleHeat(page.Rows[i : i+1])
		for below, cells := range slices.Backward(slices.Collect(slices.Chunk(row.Cells, files))) {
			page.Rows[i].Ranks = append(page.Rows[i].Ranks, heatRank{below + 1, cells})
		}
	}
	return page
}

func newHeatCell(t eval.Term, i, phase int, w store.Weights, base *eval.Weights) heatCell {
	value := inPhase(w.Weights.Values[t.Offset+i], phase)
	cell := heatCell{Title: fmt.Sprintf("%s = %d", t.Label(i), value), Value: value, Heat: float64(value)}
	if w.Errors != nil && !math.IsNaN(w.Errors[t.Offset+i][phase]) {
		cell.Error = fmt.Sprintf("±%.0f", w.Errors[t.Offset+i][phase])
		cell.Title += fmt.Sprintf(" ± %.1f", w.Errors[t.Offset+i][phase])
	}
	if base != nil {
		before := inPhase(base.Values[t.Offset+i], phase)
		cell.Title += fmt.Sprint(", from ", before)
		cell.Change, cell.Heat = fmt.Sprintf("%+d", value-before), float64(value-before)
	}
	return cell
}

// scaleHeat gives full colour to the largest cell, unless even that is slight. It returns the value that has it.
func scaleHeat(rows []heatRow) int {
	largest := 20.0
	for _, row := range rows {
		for _, cell := range row.Cells {
			largest = max(largest, math.Abs(cell.Heat))
		}
	}
	for _, row := range rows {
		for i := range row.Cells {
			row.Cells[i].Heat /= largest
		}
	}
	return int(largest)
}
