package positions

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/farsight/farsight/board"
)

const (
	// maxColumns is how many columns are searched for labels.
	maxColumns = 256
	// fewRows are too few to tell labels from other numbers.
	fewRows = 50
)

var (
	errNoPositions = errors.New("no line holds a position in FEN")
	errNoLabels    = errors.New(`the positions have no labels; want a result on each line, as in "FEN [1.0]", or a score`)
	errJSON        = errors.New("the positions are in JSON, which is read only as Lichess's evaluations, one a line; save them as CSV")
)

// A row is a line of the sample from which a layout is detected.
type row struct {
	cells    []string
	position board.Position
}

// detect finds the layout of a file from its first lines. A view that is not ""
// is taken as given. If the result is not settled, more lines may change it.
func detect(lines []string, view View) (l *layout, settled bool, err error) {
	l = dialectLayout(lines)
	if l != nil {
		return l, true, nil
	}
	l = &layout{format: commonFormat(lines), scale: unitScale, unit: 1, result: column{index: absent}, score: column{index: absent}}
	if l.format == "" {
		return nil, true, errNoPositions
	}
	l.measure(lines)
	rows, err := l.rows(lines)
	if err != nil && strings.Contains(positionLines(lines)[0], `":`) {
		return nil, true, errJSON
	} else if err != nil {
		return nil, false, err
	}
	names := l.findHeader(lines)
	l.findStyles(rows)
	l.findCompounds(rows, names)
	for _, r := range rows {
		l.tidy(r.cells)
	}
	l.chooseResult(rows, names)
	l.chooseScore(rows, names)
	if l.result.index == absent && l.score.index == absent {
		return nil, true, errNoLabels
	}
	settled, err = l.chooseViews(rows, names, view)
	l.sorted = l.isSorted(rows)
	return l, settled, err
}

// commonest returns the most frequent value; of several, the first to get there.
func commonest[T comparable](values []T) (best T) {
	counts := map[T]int{}
	for _, v := range values {
		counts[v]++
		if counts[v] > counts[best] {
			best = v
		}
	}
	return best
}

// positionLines returns the first few lines that seem to hold a position.
func positionLines(lines []string) (found []string) {
	const enough = 500
	for _, line := range lines {
		if findBoard(line) >= 0 && !isIgnored(line) {
			if found = append(found, line); len(found) == enough {
				break
			}
		}
	}
	return found
}

func commonFormat(lines []string) Format {
	var formats, labelled []Format
	for _, line := range positionLines(lines) {
		formats = append(formats, formatOf(line))
		if _, rest, _ := cutFEN(line); strings.TrimSpace(rest) != "" {
			labelled = append(labelled, formats[len(formats)-1])
		}
	}
	format := cmp.Or(commonest(labelled), commonest(formats))
	if format == EPD && hasSemicolonHeader(lines) { // a column of moves looks like an operation
		return Semicolon
	}
	return format
}

// measure finds the shape of the lines: where the FEN is, and how many cells there are.
func (l *layout) measure(lines []string) {
	lines = positionLines(lines)
	if l.format == EPD {
		l.resultCode = commonResultCode(lines)
	}
	var counters []bool
	negatives, beyond := 0, false
	for _, line := range lines {
		_, rest, has := cutFEN(line[findBoard(line):])
		counters = append(counters, has)
		word, _ := nextWord(rest)
		negatives += truth(!has && len(word) > 1 && word[0] == '-')
		beyond = beyond || has && word != ""
	}
	// In "FEN 35 1" the labels look like counters, but for the lines whose score is negative.
	l.fourFields = l.format == Spaces && negatives > 0 && !beyond
	l.counters = commonest(counters) && !l.fourFields
	var places, widths []int
	for _, line := range lines {
		cells := l.split(nil, line)
		places = append(places, slices.IndexFunc(cells, func(c string) bool { return findBoard(c) == 0 }))
		if len(cells) > 1 {
			widths = append(widths, len(cells))
		}
	}
	l.fen, l.width = max(commonest(places), 0), commonest(widths)
}

// rows splits the lines that hold a legal position. If none does, the error is
// the first one's.
func (l *layout) rows(lines []string) ([]row, error) {
	rows := make([]row, 0, len(lines))
	var first error
	for i, line := range lines {
		if isIgnored(line) || findBoard(line) < 0 {
			continue
		}
		cells := l.split(nil, line)
		p, err := board.ParseFEN(cell(cells, l.fen))
		if err == nil {
			rows = append(rows, row{cells, p})
		} else if first == nil {
			first = &LineError{Line: i + 1, Err: err}
		}
	}
	if len(rows) == 0 {
		return nil, first
	}
	return rows, nil
}

// chooseResult finds the column of results: the one so named, or else the one
// that looks most like it. Of equals, the last is taken.
func (l *layout) chooseResult(rows []row, names []string) {
	if l.format == EPD {
		names = []string{resultCell: "result", scoreCell: "score"}
	}
	var best []int
	namesScore := slices.ContainsFunc(names, func(name string) bool { return roleOf(name) == scoreRole })
	for index := range min(l.width, maxColumns) {
		role := roleOf(cell(names, index))
		if index == l.fen || role == otherRole || role == scoreRole && l.format == EPD {
			continue
		}
		t := tallyResults(rows, index)
		if role != resultRole && namesTheMover(rows, index) {
			continue
		}
		if role == scoreRole && !t.arePoints() || role == unknownRole && namesScore && t.areFlags(rows, index) {
			continue
		}
		s, exact := t.scale(l.format)
		readable := exact
		if s == unitScale {
			readable += t.shares
		}
		if readable == 0 || role != resultRole && !holdsResults(rows, index, readable, t.filled) {
			continue
		}
		standIn := t.zeros == t.filled && t.pointed == 0 // for scores that nobody has
		rank := []int{truth(role == resultRole), truth(role != scoreRole), t.pgn, truth(index > l.fen), truth(!s.inWords), truth(!standIn),
			readable, exact, truth(t.pointed > 0)}
		if slices.Compare(rank, best) >= 0 {
			best, l.result.index, l.scale = rank, index, s
		}
	}
}

// namesTheMover reports whether a column only repeats the side to move, as "w" or "b".
func namesTheMover(rows []row, index int) bool {
	return !slices.ContainsFunc(rows, func(r row) bool {
		text := cell(r.cells, index)
		return text != "" && !strings.EqualFold(text, [...]string{"w", "b"}[r.position.Turn()])
	})
}

// holdsResults reports whether a column, of whose filled cells some would do as
// results, is one of results with bad lines and not one of scores or of text.
func holdsResults(rows []row, index, asResults, filled int) bool {
	const few = 20 // among fewer cells, any share may be bad by chance
	otherNumbers := len(readScores(rows, index, 1)) - asResults
	if filled < few {
		return otherNumbers <= asResults
	}
	return 4*otherNumbers <= filled && 4*asResults >= filled
}

func truth(b bool) int {
	if b {
		return 1
	}
	return 0
}

// readScores returns the values of a column that can be read as scores.
func readScores(rows []row, index int, unit float64) (scores []float64) {
	for _, r := range rows {
		if score, ok := readScore(cell(r.cells, index), unit); ok {
			scores = append(scores, float64(score))
		}
	}
	return scores
}

// chooseScore finds the column of scores: the one so named, or else the column
// of numbers that follows the material best.
func (l *layout) chooseScore(rows []row, names []string) {
	if l.format == EPD {
		if len(readScores(rows, scoreCell, 1)) > 0 {
			l.score.index = scoreCell
		}
		return
	}
	best := math.Inf(-1)
	for index := range min(l.width, maxColumns) {
		role := roleOf(cell(names, index))
		if index == l.fen || index == l.result.index || role == otherRole || role == resultRole {
			continue
		}
		unit := scoreUnit(rows, index)
		scores := readScores(rows, index, unit)
		if !slices.ContainsFunc(scores, func(s float64) bool { return s != 0 }) {
			continue // zeros stand in for scores that nobody has
		}
		fit := math.Inf(1)
		if role != scoreRole {
			found := weigh(rows, l.scoreSignal(index, unit), materialSignal)
			_, conclusive := found.view()
			likely := index > l.fen && l.result.index != absent && len(rows) < fewRows && names == nil
			if 2*len(scores) < len(rows) || !likely && (!conclusive && !found.white.follows() || len(rows) >= fewRows && slices.Min(scores) >= 0) {
				continue
			}
			if names != nil && len(rows) >= fewRows && !variesWithMaterial(rows, l.scoreSignal(index, unit)) {
				continue
			}
			fit = found.white.net() + math.Abs(found.black.net())
		}
		if fit > best {
			best, l.score.index, l.unit = fit, index, unit
		}
	}
}

const pawnUnit = 100

// scoreUnit returns pawnUnit for a column in pawns, whose numbers are small and not
// all whole, and 1 for one in centipawns.
func scoreUnit(rows []row, index int) float64 {
	const largestTypicalPawns = 15
	var sizes []float64
	pointed := false
	for _, r := range rows {
		text := cell(r.cells, index)
		if value, ok := parseNumber(text); ok && value != 0 {
			sizes, pointed = append(sizes, math.Abs(value)), pointed || value != math.Trunc(value)
		}
	}
	slices.Sort(sizes)
	if pointed && sizes[(len(sizes)-1)/2] < largestTypicalPawns {
		return pawnUnit
	}
	return 1
}
