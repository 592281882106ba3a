package positions

import (
	"slices"
	"strings"
	"unicode"
)

// A role is what a column's name says that it holds.
type role int

const (
	unknownRole role = iota
	fenRole
	resultRole
	scoreRole
	otherRole // neither position nor label
)

// nameWords parts a name such as "White_Result" or "gameResult" into words in lower case.
func nameWords(name string) []string {
	var spaced strings.Builder
	last := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(last) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		last = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}

func roleOf(name string) role {
	found, words := unknownRole, nameWords(name)
	if slices.Contains(words, "black") && !slices.Contains(words, "white") {
		return otherRole // labels are never for Black
	}
	for _, word := range words {
		if slices.Contains(scoreWords, word) {
			found = scoreRole
		}
		switch word {
		case "result", "results", "outcome", "wdl", "winner":
			return resultRole
		case "id", "index", "game", "ply", "plies", "move", "depth", "nodes", "elo", "rating", "turn", "side", "stm",
			"color", "colour", "phase", "weight", "count", "time", "clock", "material", "check", "mate":
			if found == unknownRole {
				found = otherRole
			}
		case "fen", "fens", "epd", "position", "board":
			if found == unknownRole {
				found = fenRole
			}
		}
	}
	return found
}

// viewOfName returns the point of view that a column's name states, or "".
func viewOfName(name string) View {
	for _, word := range nameWords(name) {
		switch word {
		case "white":
			return WhiteView
		case "stm", "mover":
			return MoverView
		}
	}
	return ""
}

// findHeader looks for the names of the columns above the first position, and
// returns them by the index of their cells. What stands above them is a title.
func (l *layout) findHeader(lines []string) []string {
	first := slices.IndexFunc(lines, func(line string) bool { return findBoard(line) >= 0 && !isIgnored(line) })
	header := absent
	var names []string
	for i, line := range lines[:first] {
		cells := l.headerCells(line)
		named := slices.IndexFunc(cells, func(name string) bool { return roleOf(name) == fenRole })
		switch {
		case len(cells) < 2 || slices.ContainsFunc(cells, isValue):
		case named >= 0 && len(cells) >= l.width-1 && len(cells) <= l.width+1:
			// R leaves out the name of the column of row numbers.
			header, names = i, append(make([]string, max(l.fen-named, 0)), cells[max(named-l.fen, 0):]...)
		case names == nil && len(cells) == l.width && l.format.delimiter() != 0 && !isIgnored(line):
			header, names = i, cells
		}
	}
	if header == absent {
		if strings.HasPrefix(lines[0], "sep=") { // Excel's note of the delimiter
			l.firstLine = 2
		}
		return nil
	}
	l.header, l.firstLine = lines[header], header+2
	if l.format.delimiter() != 0 {
		l.width = len(names)
	}
	return names
}

// hasSemicolonHeader reports whether a line above the positions names them as one
// of several columns that semicolons part.
func hasSemicolonHeader(lines []string) bool {
	for _, line := range lines {
		if findBoard(line) >= 0 {
			break
		}
		names := appendColumns(nil, line, ';')
		if !isIgnored(line) && len(names) > 2 && slices.ContainsFunc(names, func(name string) bool { return roleOf(name) == fenRole }) {
			return true
		}
	}
	return false
}

func (l *layout) headerCells(line string) []string {
	line = strings.TrimLeft(line, "#")
	if delimiter := l.format.delimiter(); delimiter != 0 {
		return appendColumns(nil, line, delimiter)
	}
	return appendWords(nil, line)
}

// isValue reports whether a cell is a number or a result, and so no name.
func isValue(cell string) bool {
	_, isNumber := parseNumber(cell)
	_, isResult := pgnResult(cell)
	return isNumber || isResult
}
