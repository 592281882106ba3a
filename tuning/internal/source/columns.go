package source

import (
	"bytes"
	"strings"
)

// Cell is a number of a table, with the text that it is to have.
type Cell struct {
	Edit
	Line int
}

// LineUp returns the edits for all the cells of one table, which come in the
// order of the file. If its columns line up, they still do afterwards.
func (f *File) LineUp(cells []Cell) []Edit {
	var rows [][]Cell
	for i, cell := range cells {
		if i == 0 || cell.Line != cells[i-1].Line {
			rows = append(rows, nil)
		}
		rows[len(rows)-1] = append(rows[len(rows)-1], cell)
	}
	if f.linedUp(rows) {
		return f.inColumns(rows)
	}
	edits := make([]Edit, len(cells))
	for i, cell := range cells {
		edits[i] = cell.Edit
	}
	return edits
}

// linedUp reports whether spaces make most rows as long as the one before.
func (f *File) linedUp(rows [][]Cell) bool {
	alike, previous := 0, -1
	for _, row := range rows {
		first, last := row[0], row[len(row)-1]
		if bytes.IndexByte(f.Text[first.Start:last.End], '\t') >= 0 {
			return false
		}
		length := last.End - f.LineStart(first.Start)
		if length == previous && len(row) > 1 {
			alike++
		}
		previous = length
	}
	return alike > 0 && 2*alike >= len(rows)-1
}

func (f *File) spacesBefore(cell Cell) int {
	return cell.Start - len(bytes.TrimRight(f.Text[:cell.Start], " "))
}

// inColumns keeps the right edge of each number, and widens a whole column
// where one of its numbers needs the room.
func (f *File) inColumns(rows [][]Cell) (edits []Edit) {
	var gaps, growth []int // by column: the spaces that must remain, and those to add
	for _, row := range rows {
		for column, cell := range row {
			if column == len(gaps) {
				gaps, growth = append(gaps, f.spacesBefore(cell)), append(growth, 0)
			}
			gaps[column] = min(gaps[column], f.spacesBefore(cell))
			if column > 0 {
				gaps[column] = min(gaps[column], 1)
			}
		}
	}
	room := func(cell Cell) int { return f.spacesBefore(cell) + cell.End - cell.Start - len(cell.With) }
	for _, row := range rows {
		for column, cell := range row {
			growth[column] = max(growth[column], gaps[column]-room(cell))
		}
	}
	for _, row := range rows {
		for column, cell := range row {
			padding := strings.Repeat(" ", room(cell)+growth[column])
			edits = append(edits, Edit{cell.Start - f.spacesBefore(cell), cell.End, padding + cell.With})
		}
	}
	return edits
}
