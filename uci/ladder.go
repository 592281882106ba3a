package uci

import (
	_ "embed"
	"math"
	"slices"
)

//go:embed ladder.json
var ladderFile []byte

// shippedLadder returns the ratings that the default weights earned without quiescence.
var shippedLadder = shipped[Ladder](ladderFile)

// Ladder lists searches with their ratings, both in rising order.
type Ladder []Rung

// Rung is the rating of so many nodes a move, with half its 95% interval.
type Rung struct {
	Nodes    int `json:"nodes"`
	Elo      int `json:"elo"`
	EloError int `json:"elo_error"`
}

// Range returns the lowest and the highest rating.
func (l Ladder) Range() (low, high int) { return l[0].Elo, l[len(l)-1].Elo }

// Nodes returns the nodes a move that play at a rating, or else at the nearest that was
// measured. Between two rungs, each doubling is taken to be worth the same.
func (l Ladder) Nodes(elo int) int64 {
	low, high := l.Range()
	elo = min(max(elo, low), high)
	i := slices.IndexFunc(l[1:], func(r Rung) bool { return r.Elo >= elo })
	below, above := l[i], l[i+1]
	share := float64(elo-below.Elo) / float64(above.Elo-below.Elo)
	return int64(math.Round(float64(below.Nodes) * math.Pow(float64(above.Nodes)/float64(below.Nodes), share)))
}
