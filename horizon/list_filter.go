package horizon

import (
	"cmp"
	"errors"
	"strconv"
	"strings"

	"github.com/farsight/farsight/data/store"
)

// Stages lists the phases of a game that findings can be chosen by.
func Stages() []string { return []string{"opening", "middlegame", "endgame"} }

// ParseRange reads N, N-M, N- or -M. With orMore, N means N-.
func ParseRange(text string, orMore bool) (*store.Range, error) {
	from, to, dash := strings.Cut(text, "-")
	if !dash && !orMore {
		to = from
	}
	low, badLow := strconv.ParseFloat(cmp.Or(from, "0"), 64)
	high, badHigh := strconv.ParseFloat(cmp.Or(to, "Inf"), 64)
	if badLow != nil || badHigh != nil || from+to == "" || !(low <= high) {
		return nil, errors.New("want a range such as 3, 3-5, 3- or -5")
	}
	return &store.Range{Low: low, High: high}, nil
}

// ParseMaterial reads a pattern of pieces such as KR*vKR*, in either case.
func ParseMaterial(text string) (string, error) {
	pattern := strings.ReplaceAll(strings.ToUpper(text), "V", "v")
	if text == "" || strings.Trim(pattern, "KQRBNPv*?") != "" {
		return "", errors.New("want the letters KQRBNP, a v between the sides, and * or ? for any")
	}
	return pattern, nil
}
