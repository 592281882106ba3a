package positions

import (
	"encoding/binary"
	"math"
	"strconv"
	"strings"

	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/sys/textfile"
)

var typography = strings.NewReplacer("½", "1/2", "–", "-", "—", "-", "‑", "-", "−", "-",
	"“", `"`, "”", `"`, "‘", "'", "’", "'", "\u00a0", " ", "\u202f", " ")

// plain turns typographic signs into ASCII.
func plain(text string) string {
	if isASCII(text) {
		return text
	}
	return typography.Replace(text)
}

// isASCII looks at eight bytes at a time.
func isASCII(text string) bool {
	var all uint64
	for ; len(text) >= 8; text = text[8:] {
		all |= binary.LittleEndian.Uint64([]byte(text[:8]))
	}
	for i := range len(text) {
		all |= uint64(text[i])
	}
	return all&0x8080808080808080 == 0
}

// cleaned makes UTF-8 of whole lines, and drops what is no part of them: the zero
// byte that ends each line of some published suites, and the marks that files
// joined end to end bring along.
func cleaned(lines string) string {
	lines = textfile.Latin1ToUTF8(lines)
	for _, mark := range [...]string{"\x00", "\x1a", "\ufeff"} {
		lines = strings.ReplaceAll(lines, mark, "")
	}
	return lines
}

// parseNumber reads a finite decimal number, with a point or a comma.
func parseNumber(cell string) (float64, bool) {
	for i := range len(cell) {
		switch c := cell[i]; {
		case isDigit(c), c == '.', c == '-', c == '+', c == 'e', c == 'E':
		case c == ',':
			return parseNumber(cell[:i] + "." + strings.ReplaceAll(cell[i+1:], ",", "!"))
		default:
			return 0, false
		}
	}
	if cell == "" {
		return 0, false
	}
	value, err := strconv.ParseFloat(cell, 64)
	return value, err == nil
}

// pgnResult reads a result that gives both sides' points, and so is White's in any file.
func pgnResult(cell string) (float64, bool) {
	switch cell {
	case "1-0", "1 - 0", "1:0":
		return 1, true
	case "0-1", "0 - 1", "0:1":
		return 0, true
	case "1/2-1/2", "1/2 - 1/2", "1/2:1/2", "1/2", "0.5-0.5", "0,5-0,5":
		return 0.5, true
	}
	return 0, false
}

// wordResult reads a result in words, and reports whether it names a colour.
// The letter w is for "win", but for "white" in a column that has b for "black".
func wordResult(cell string, colours bool) (points float64, forWhite, ok bool) {
	switch strings.ToLower(cell) {
	case "white":
		return 1, true, true
	case "black":
		return 0, true, true
	case "draw", "d":
		return 0.5, true, true
	case "w":
		return 1, colours, true
	case "b":
		return 0, true, colours
	case "win":
		return 1, false, true
	case "loss", "l":
		return 0, false, !colours
	}
	return 0, false, false
}

// A scale is the way in which a file spells its results. A result in PGN's
// spelling is read on any scale.
type scale struct {
	loss, win        float64
	inWords, colours bool
}

var (
	unitScale   = scale{loss: 0, win: 1}
	doubleScale = scale{loss: 0, win: 2}
	signedScale = scale{loss: -1, win: 1}
	wordScale   = scale{inWords: true}
	colourScale = scale{inWords: true, colours: true}
)

func (s scale) String() string {
	switch s {
	case doubleScale:
		return "0, 1 or 2"
	case signedScale:
		return "-1, 0 or 1"
	case colourScale:
		return "w, d or b"
	case wordScale:
		return "a word such as win, draw or loss"
	}
	return "a number from 0 to 1"
}

// read returns a result as points from 0 to 1, and whether its spelling shows
// that they are White's.
func (s scale) read(cell string) (points float64, forWhite, ok bool) {
	if points, ok := pgnResult(cell); ok {
		return points, true, true
	}
	if s.inWords {
		return wordResult(cell, s.colours)
	}
	value, ok := parseNumber(cell)
	if !ok || value < s.loss || value > s.win || s != unitScale && value != math.Trunc(value) {
		return 0, false, false
	}
	return (value - s.loss) / (s.win - s.loss), false, true
}

// isMissing reports whether a cell says that it has no value.
func isMissing(cell string) bool {
	switch cell {
	case "", "-", "none", "None", "null", "NULL", "NA", "N/A", "n/a", "nan", "NaN":
		return true
	}
	return false
}

// readScore reads a number of the given unit in centipawns, one that names that unit
// as "35cp" does, or a mate in moves such as "#-3" or "+M3".
func readScore(cell string, unit float64) (eval.Score, bool) {
	value, ok := parseNumber(cell)
	if !ok {
		value, ok = parseCentipawns(cell)
		unit = 1
	}
	if !ok {
		return readMate(cell)
	}
	if unit == plainUnit && math.Abs(value) > float64(eval.MaxCentipawns) { // its mates are ours
		unit = 1
	}
	return bounded(math.Round(value * unit)), true
}

// bounded makes a score of whole centipawns, which may lie beyond all mates.
func bounded(value float64) eval.Score {
	if math.Abs(value) > float64(eval.Mate) {
		value = math.Copysign(float64(eval.MaxCentipawns), value)
	}
	return eval.Score(value)
}

// parseCentipawns reads "35cp", or "cp 35" as UCI has it.
func parseCentipawns(cell string) (float64, bool) {
	before, after, found := strings.Cut(strings.ToLower(cell), "cp")
	if !found || before != "" && after != "" {
		return 0, false
	}
	return parseNumber(strings.TrimSpace(before + after))
}

func readMate(cell string) (eval.Score, bool) {
	const longestMate = 999
	if moves, ok := strings.CutPrefix(cell, "mate "); ok { // as UCI has it
		cell = "#" + moves
	}
	before, after, ok := strings.Cut(cell, "#")
	if !ok {
		before, after, ok = strings.Cut(cell, "M")
	}
	if !ok || before != "" && before != "+" && before != "-" {
		return 0, false
	}
	moves, err := strconv.Atoi(before + after)
	switch {
	case err != nil || moves > longestMate || moves < -longestMate:
		return 0, false
	case (before + after)[0] == '-':
		return -eval.Mate - eval.Score(2*moves), true
	}
	return eval.Mate - eval.Score(max(2*moves-1, 0)), true
}

// EPD's ce gives a mate as ceMate less the plies, and all beyond eval.Mate is one.
// Farsight once wrote its own scores there, which readScore still reads as mates.
const ceMate = 32767

// mateOfCE returns the mate that a value of ce stands for, or 0.
func mateOfCE(cell string) eval.Score {
	value, _ := parseNumber(cell)
	switch size := math.Abs(value); {
	case value == -ceMate-1: // the standard's mark of an illegal position
		return eval.NoScore
	case size > float64(eval.Mate) && size <= ceMate:
		return eval.Score(math.Copysign(size-(ceMate-float64(eval.Mate)), value))
	}
	return 0
}

// ceOf returns the value of ce for the mover's score.
func ceOf(score eval.Score) int {
	const shift = ceMate - int(eval.Mate)
	switch {
	case !score.IsMate() || int(max(score, -score))+shift <= int(eval.Mate): // too long a mate for the standard
		return int(score)
	case score < 0:
		return int(score) - shift
	}
	return int(score) + shift
}
