package positions

import (
	"math"
	"strings"
)

// A resultTally counts the spellings in a column that may hold results.
type resultTally struct {
	filled               int // cells that are not empty
	pgn, words           int
	bees, losses         int // among the words, "b" and those for a loss
	zeros, halves, ones  int
	shares               int // other numbers between 0 and 1
	twos, minusOnes      int
	pointed, pointedOdds int  // numbers from 0 to 1, and twos and minus ones, written with a decimal point
	rises, falls         bool // whether a number is ever above, or below, the one before
}

func tallyResults(rows []row, index int) (t resultTally) {
	last := math.NaN()
	for _, r := range rows {
		text := cell(r.cells, index)
		if text == "" {
			continue
		}
		t.filled++
		if _, ok := pgnResult(text); ok {
			t.pgn++
		} else if value, ok := parseNumber(text); ok {
			t.addNumber(value, strings.ContainsAny(text, ".,"))
			t.rises, t.falls, last = t.rises || value > last, t.falls || value < last, value
		} else if strings.EqualFold(text, "b") {
			t.words, t.bees = t.words+1, t.bees+1
		} else if points, forWhite, ok := wordResult(text, false); ok {
			t.words, t.losses = t.words+1, t.losses+truth(points == 0 && !forWhite)
		}
	}
	return t
}

func (t *resultTally) addNumber(value float64, pointed bool) {
	points := &t.pointed
	switch {
	case value == 0:
		t.zeros++
	case value == 0.5:
		t.halves++
	case value == 1:
		t.ones++
	case value == 2:
		t.twos, points = t.twos+1, &t.pointedOdds
	case value == -1:
		t.minusOnes, points = t.minusOnes+1, &t.pointedOdds
	case value > 0 && value < 1:
		t.shares++
	default:
		return
	}
	if pointed {
		*points++
	}
}

// scale returns the scale that the column is on, and how many cells hold an
// exact win, draw or loss on it. A few stray values do not change the scale,
// unless they are where sorting would put them.
func (t *resultTally) scale(format Format) (s scale, exact int) {
	const rarestResult = 50 // one line in so many
	wholes, odd := t.pgn+t.zeros+t.ones, max(t.twos, t.minusOnes)
	against := t.pgn + t.pointed
	if t.pointedOdds > 0 && format != Brackets && format != EPD {
		against = t.pgn + t.halves + t.shares // a table of floating-point numbers
	}
	switch {
	case t.words > wholes+t.halves+t.shares+odd && t.bees > t.losses:
		return colourScale, t.words + t.pgn
	case t.words > wholes+t.halves+t.shares+odd:
		return wordScale, t.words + t.pgn
	case odd <= against || odd*rarestResult < t.filled && (t.rises == t.falls || t.zeros == 0 || t.ones == 0):
		return unitScale, wholes + t.halves
	case t.twos >= t.minusOnes:
		return doubleScale, wholes + t.twos
	}
	return signedScale, wholes + t.minusOnes
}

// arePoints reports whether a column that is called a score holds results all
// the same: a game's points, or too many chances of winning to be pawns.
func (t *resultTally) arePoints() bool {
	const strays = 50 // one cell in so many
	points := t.pgn + t.zeros + t.halves + t.ones
	if t.filled >= fewRows {
		points += t.shares
	}
	return points > t.zeros && (t.filled-points)*strays <= t.filled
}

// areFlags reports whether a column says yes or no to something other than a
// win: it has only bare zeros and ones, which do not follow the material.
func (t *resultTally) areFlags(rows []row, index int) bool {
	if t.filled < fewRows || t.zeros+t.ones < t.filled || t.pointed > 0 {
		return false
	}
	l := layout{result: column{index: index}, scale: unitScale}
	return !variesWithMaterial(rows, l.resultSignal)
}
