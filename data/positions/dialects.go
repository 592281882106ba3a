package positions

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
)

// A dialect is one program's own format, in which nothing is left to detect.
type dialect struct {
	name Format
	// holds reports whether a line with a position is in the dialect.
	holds func(line string) bool
	// fold, if not nil, puts each record on its first line and blanks the others.
	fold func(text string) string
	// split returns a record's position, result, score and move.
	split func(line string) (fen, result, score, move string)
	unit  float64 // of the scores, in centipawns
	view  View
	scale scale // of the results, or zero if there are none
}

// Stockfish's .plain has its scores in the engine's own units, in which an endgame pawn is plainPawn.
const (
	plainPawn = 208
	plainUnit = 100.0 / plainPawn
)

var dialects = []*dialect{
	{name: "Stockfish's plain", holds: beginsPlainRecord, fold: foldPlain, split: splitPlain, view: MoverView, unit: plainUnit, scale: signedScale},
	{name: "Lichess's evaluations", holds: holdsEvaluations, split: splitEvaluations, view: WhiteView, unit: 1},
}

// dialectLayout returns the layout of lines that are in a dialect, or nil.
func dialectLayout(lines []string) *layout {
	lines = positionLines(lines)
	for _, d := range dialects {
		count := 0
		for _, line := range lines {
			count += truth(d.holds(line))
		}
		if 2*count > len(lines) {
			const reason = "as the format defines"
			l := &layout{format: d.name, dialect: d, scale: d.scale, unit: d.unit, result: column{index: absent}, score: column{scoreCell, d.view, reason, true}}
			if d.scale != (scale{}) {
				l.result = column{resultCell, d.view, reason, true}
			}
			return l
		}
	}
	return nil
}

// A record of Stockfish's .plain has a line for each of these keys, and then "e".
var plainKeys = []string{"fen", "move", "score", "ply", "result"}

func beginsPlainRecord(line string) bool {
	key, rest := nextWord(line)
	_, rest, _ = cutFEN(rest)
	return key == plainKeys[0] && strings.TrimSpace(rest) == ""
}

// insidePlainRecord reports whether more of a record is to follow a line.
func insidePlainRecord(line []byte) bool {
	key, _ := nextWord(string(line))
	return slices.Contains(plainKeys, key)
}

func foldPlain(text string) string {
	var out strings.Builder
	owed, open := 0, false // line ends, and whether a record is unfinished
	for line := range strings.Lines(text) {
		line = line[:len(line)-1]
		key, _ := nextWord(line)
		if open && (key == "" || key == "e" || slices.Contains(plainKeys[1:], key)) {
			out.WriteByte(';')
			open = key != "e"
		} else {
			out.WriteString(strings.Repeat("\n", owed))
			owed, open = 0, slices.Contains(plainKeys, key)
		}
		out.WriteString(line)
		owed++
	}
	return out.String() + strings.Repeat("\n", owed)
}

func splitPlain(record string) (fen, result, score, move string) {
	const noScore = "32002"
	for line := range strings.SplitSeq(record, ";") {
		key, value := nextWord(line)
		value = strings.TrimSpace(value)
		switch {
		case key == "fen":
			fen = value
		case key == "score" && value != noScore:
			score = value
		case key == "result":
			result = value
		case key == "move":
			move = value
		}
	}
	return fen, result, score, move
}

func holdsEvaluations(line string) bool { return strings.Contains(line, `"evals"`) }

// splitEvaluations takes the first line of play of the deepest evaluation.
func splitEvaluations(line string) (fen, _, score, move string) {
	var record struct {
		FEN   string
		Evals []struct {
			Depth json.Number
			PVs   []struct {
				CP, Mate json.Number
				Line     string
			}
		}
	}
	if err := json.Unmarshal([]byte(strings.Trim(line, "[], \t")), &record); err != nil {
		return "", "", "", ""
	}
	deepest := -1.0
	for _, e := range record.Evals {
		if depth, _ := e.Depth.Float64(); depth > deepest && len(e.PVs) > 0 {
			deepest, score = depth, scoreOrMate([]string{string(e.PVs[0].CP), string(e.PVs[0].Mate)})
			move, _ = nextWord(e.PVs[0].Line)
		}
	}
	return record.FEN, "", score, move
}

// A compound is a label that a table spreads over several columns.
type compound struct {
	name string // of the column that the parts become
	// parts gives for each column the words of which its name has one.
	parts [][]string
	join  func(cells []string) string
	// flagged is set if a last column of ones and zeros only says yes or no.
	flagged bool
}

var (
	scoreWords = []string{"score", "scores", "eval", "evaluation", "cp", "centipawns", "ce"}
	drawWords  = []string{"draws", "draw", "drawn", "d"}
)

var compounds = []compound{
	{"score", [][]string{scoreWords, {"mate"}}, scoreOrMate, true},
	{"result", [][]string{{"wins", "win", "won", "w"}, drawWords, {"losses", "loss", "lost", "l"}}, shareOfPoints, false},
	{"white result", [][]string{{"white"}, drawWords, {"black"}}, shareOfPoints, false},
}

// scoreOrMate joins a score and a number of moves to mate.
func scoreOrMate(cells []string) string {
	score, mate := cells[0], strings.TrimPrefix(cells[1], "#")
	moves, isNumber := parseNumber(mate)
	if value, ok := parseNumber(score); isNumber && moves != 0 && (isMissing(score) || ok && value == 0) {
		return "#" + strconv.FormatFloat(moves, 'f', -1, 64)
	}
	return score
}

// shareOfPoints joins counts, or chances, of wins, draws and losses.
func shareOfPoints(cells []string) string {
	var counts [3]float64
	for i, cell := range cells {
		var ok bool
		if counts[i], ok = parseNumber(strings.TrimSuffix(cell, "%")); !ok || counts[i] < 0 {
			return strings.Join(cells, " ")
		}
	}
	wins, draws, losses := counts[0], counts[1], counts[2]
	if wins+draws+losses == 0 {
		return ""
	}
	return string(appendPoints(nil, (wins+draws/2)/(wins+draws+losses)))
}

// A merger is a compound in the columns of one file. Its label takes the first.
type merger struct {
	columns []int
	join    func(cells []string) string
}

func (m *merger) apply(cells []string) {
	if m.columns[0] < len(cells) {
		parts := make([]string, len(m.columns))
		for i, index := range m.columns {
			parts[i] = cell(cells, index)
		}
		cells[m.columns[0]] = m.join(parts)
	}
}

// findCompounds looks for compounds among the names of the columns, and renames
// their parts. A column of results has the say over counts.
func (l *layout) findCompounds(rows []row, names []string) {
	for _, c := range compounds {
		columns := c.find(names)
		hasResult := false
		for i, name := range names {
			hasResult = hasResult || roleOf(name) == resultRole && !slices.Contains(columns, i)
		}
		if columns == nil || hasResult && roleOf(c.name) == resultRole {
			continue
		}
		if t := tallyResults(rows, columns[len(columns)-1]); c.flagged && t.ones > 0 && t.zeros+t.ones == len(rows) {
			continue
		}
		l.mergers = append(l.mergers, merger{columns, c.join})
		var parts []string
		for _, i := range columns {
			parts, names[i] = append(parts, names[i]), "count" // a name that holds no label
		}
		names[columns[0]] = c.name + " " + string(cmp.Or(viewOfName(parts[0]), viewOfName(c.name)))
		l.merged += "; " + strings.Join(parts, " + ") + " as one label"
	}
}

// find returns the compound's columns, or nil if one is missing.
func (c *compound) find(names []string) (columns []int) {
	for _, wanted := range c.parts {
		found := absent
		for i, name := range slices.Backward(names) {
			words := nameWords(name)
			has := func(list ...string) bool {
				return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(list, word) })
			}
			if has(wanted...) && !has("is", "has", "elo", "rating") && !slices.Contains(columns, i) {
				found = i
			}
		}
		if found == absent {
			return nil
		}
		columns = append(columns, found)
	}
	return columns
}
