package match

import (
	"fmt"
	"math"
)

// Pentanomial counts the pairs of games in which the first side took 0, ½, 1,
// 1½ and 2 points. The two games of a pair share an opening, so they are not
// independent, and the statistics take the pair as their unit.
type Pentanomial [5]int

// Estimate is a difference in logistic Elo, with its 95% interval. All its
// fields are finite.
type Estimate struct {
	Elo float64 `json:"elo"`
	// EloError is half the width of the interval. If an end lies beyond what the
	// games can measure, it is the distance to the farther end.
	EloError float64 `json:"elo_error"`
	EloLow   float64 `json:"elo_low"`
	EloHigh  float64 `json:"elo_high"`
}

// Text gives the estimate in whole numbers, such as "+12 ± 30 Elo".
func (e Estimate) Text() string { return fmt.Sprintf("%+.0f ± %.0f Elo", e.Elo, e.EloError) }

const (
	// z95 is the normal deviate that leaves 2.5% on each side.
	z95 = 1.959963984540054
	// unseenPairs is the rule of three: an outcome that never came up may still
	// be expected this often.
	unseenPairs = 3
)

// Pairs returns the number of pairs.
func (p Pentanomial) Pairs() int { return p[0] + p[1] + p[2] + p[3] + p[4] }

// Score returns the first side's share of the points, or ½ before any game.
func (p Pentanomial) Score() float64 {
	if p.Pairs() == 0 {
		return 0.5
	}
	mean, _ := p.frequencies(0).moments()
	return mean
}

// Elo estimates how much stronger the first side is. A clean sweep counts as if
// a quarter of a point had been dropped. With no games the Estimate is zero.
func (p Pentanomial) Elo() Estimate {
	pairs := float64(p.Pairs())
	if pairs == 0 {
		return Estimate{}
	}
	mean, variance := p.frequencies(0).moments()
	margin := z95 * math.Sqrt(variance/pairs)
	if variance == 0 { // identical pairs prove no certainty: allow for unseen ones, a game apart
		margin = unseenPairs * 0.5 / pairs
	}
	edge := 0.25 / (2 * pairs)
	elo := func(score float64) float64 { return scoreToElo(min(max(score, edge), 1-edge)) }
	e := Estimate{Elo: elo(mean), EloLow: elo(mean - margin), EloHigh: elo(mean + margin)}
	e.EloError = (e.EloHigh - e.EloLow) / 2
	if mean-margin < edge || mean+margin > 1-edge {
		e.EloError = max(e.EloHigh-e.Elo, e.Elo-e.EloLow)
	}
	return e
}

func scoreToElo(score float64) float64 { return 400 * math.Log10(score/(1-score)) }

func eloToScore(elo float64) float64 { return 1 / (1 + math.Pow(10, -elo/400)) }

// distribution gives the probability of each outcome of a pair.
type distribution [5]float64

// pairScore is the share of the points that an outcome stands for.
func pairScore(outcome int) float64 { return float64(outcome) / 4 }

// frequencies returns the observed distribution, with each count raised to at
// least floor.
func (p Pentanomial) frequencies(floor float64) (d distribution) {
	total := 0.0
	for i, count := range p {
		d[i] = max(float64(count), floor)
		total += d[i]
	}
	for i := range d {
		d[i] /= total
	}
	return d
}

func (d distribution) moments() (mean, variance float64) {
	for i, share := range d {
		mean += share * pairScore(i)
	}
	for i, share := range d {
		variance += share * (pairScore(i) - mean) * (pairScore(i) - mean)
	}
	return mean, variance
}
