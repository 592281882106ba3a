package match

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// Meeting is how a match between two of several players went, for A.
type Meeting struct {
	Pairing
	Pairs Pentanomial
}

// Ratings are logistic Elo ratings that were fitted to many matches together.
// Only their differences have a meaning.
type Ratings struct {
	// Swept lists the pairings whose sweeps leave a gap without any upper bound: no
	// chain of points leads back from the loser to the winner. Such a gap is rated as if
	// the winner had dropped a quarter of a point in all, and may be far larger.
	Swept []Pairing

	strength   *mat.VecDense // in natural logarithms of the odds
	covariance *mat.Dense
}

const (
	eloPerLogOdds = 400 / math.Ln10
	// concededShare is a quarter of a point, as a share of a pair's two.
	concededShare = 0.25 / 2
	// borrowedPairs is the weight of all matches' spread in the estimate of one's own.
	borrowedPairs = 4

	maxNewtonSteps = 200
	longestStep    = 2.0 // in log odds
	settledStep    = 1e-10
)

// Rate finds the ratings under which each player's expected points equal those that
// it scored. A draw is half a point, so between two players this is the Elo of their
// match. The intervals come from the spread of the pairs about the fit, so they allow
// for draws and lopsided openings, and widen if one scale does not suit the results.
//
// It fails unless chains of games join all the players.
func Rate(players int, meetings []Meeting) (*Ratings, error) {
	f := ratingFit{strength: mat.NewVecDense(max(players, 1), nil)}
	for _, m := range meetings {
		if err := m.validate(players); err != nil {
			return nil, err
		}
		if pairs := float64(m.Pairs.Pairs()); pairs > 0 {
			f.links = append(f.links, link{Meeting: m, pairs: pairs, points: pairs * m.Pairs.Score()})
		}
	}
	if players < 2 || slices.Contains(f.reached(0, func(float64) bool { return true }), false) {
		return nil, errors.New("ratings need games that join all the players")
	}
	swept := f.softenSweeps()
	inverse, err := f.solve()
	if err != nil {
		return nil, err
	}
	var covariance mat.Dense
	covariance.Product(inverse, f.spread(inverse), inverse)
	return &Ratings{Swept: swept, strength: f.strength, covariance: &covariance}, nil
}

// Over returns a player's Elo over the mean of some players, among whom it may be.
// If none are given, they are all.
func (r *Ratings) Over(player int, others ...int) Estimate {
	players := r.strength.Len()
	contrast := make([]float64, players)
	for _, other := range others {
		contrast[other] -= 1 / float64(len(others))
	}
	if len(others) == 0 {
		contrast = slices.Repeat([]float64{-1 / float64(players)}, players)
	}
	contrast[player]++
	c := mat.NewVecDense(players, contrast)
	elo := eloPerLogOdds * mat.Dot(c, r.strength)
	margin := eloPerLogOdds * z95 * math.Sqrt(max(mat.Inner(c, r.covariance, c), 0))
	return Estimate{Elo: elo, EloError: margin, EloLow: elo - margin, EloHigh: elo + margin}
}

// link is a meeting within a fit. A pair is worth one point here.
type link struct {
	Meeting
	pairs, points float64
	softened      bool
}

type ratingFit struct {
	links    []link
	strength *mat.VecDense
}

// reached says to which players a chain leads from one, by the steps for which the
// share of the points that was taken is enough.
func (f *ratingFit) reached(from int, enough func(share float64) bool) []bool {
	seen := make([]bool, f.strength.Len())
	seen[from] = true
	for grown := true; grown; {
		grown = false
		for _, l := range f.links {
			share := l.Pairs.Score()
			if seen[l.A] && !seen[l.B] && enough(share) || seen[l.B] && !seen[l.A] && enough(1-share) {
				seen[l.A], seen[l.B], grown = true, true, true
			}
		}
	}
	return seen
}

// softenSweeps changes just those results that would make a rating infinite. Nobody
// gives or gets more than concededShare, which is too little to change the order.
func (f *ratingFit) softenSweeps() (swept []Pairing) {
	reaches, sweeps := make([][]bool, f.strength.Len()), make([]float64, f.strength.Len())
	for i := range reaches {
		reaches[i] = f.reached(i, func(share float64) bool { return share > 0 })
	}
	for i := range f.links {
		if l := &f.links[i]; !reaches[l.A][l.B] || !reaches[l.B][l.A] {
			l.softened, swept = true, append(swept, l.Pairing)
			sweeps[l.A]++
			sweeps[l.B]++
		}
	}
	for i := range f.links {
		if l := &f.links[i]; l.softened {
			conceded := concededShare / max(sweeps[l.A], sweeps[l.B])
			l.points = min(max(l.points, conceded), l.pairs-conceded)
		}
	}
	return swept
}

// expected returns A's share of the points by the present ratings.
func (f *ratingFit) expected(l link) float64 {
	return eloToScore(eloPerLogOdds * (f.strength.AtVec(l.A) - f.strength.AtVec(l.B)))
}

// slope returns how fast A's expected points grow with its lead.
func (f *ratingFit) slope(l link) float64 { return l.pairs * f.expected(l) * (1 - f.expected(l)) }

// network returns the matrix in which each link pulls its two players together with a weight.
func (f *ratingFit) network(weight func(link) float64) *mat.Dense {
	m := mat.NewDense(f.strength.Len(), f.strength.Len(), nil)
	for _, l := range f.links {
		w := weight(l)
		for _, ends := range [2]Pairing{{l.A, l.B}, {l.B, l.A}} {
			m.Set(ends.A, ends.A, m.At(ends.A, ends.A)+w)
			m.Set(ends.A, ends.B, m.At(ends.A, ends.B)-w)
		}
	}
	return m
}

// solve fits the ratings by Newton's method, and returns the inverse of the curvature.
func (f *ratingFit) solve() (*mat.Dense, error) {
	for range maxNewtonSteps {
		surplus := make([]float64, f.strength.Len())
		for _, l := range f.links {
			extra := l.points - l.pairs*f.expected(l)
			surplus[l.A] += extra
			surplus[l.B] -= extra
		}
		curvature := f.network(f.slope)
		curvature.Set(0, 0, curvature.At(0, 0)+1) // holds one player still, which no difference notices
		var inverse mat.Dense
		if err := inverse.Inverse(curvature); err != nil {
			break
		}
		var step mat.VecDense
		step.MulVec(&inverse, mat.NewVecDense(len(surplus), surplus))
		longest := 0.0
		for _, l := range f.links {
			longest = max(longest, math.Abs(step.AtVec(l.A)-step.AtVec(l.B)))
		}
		if longest < settledStep {
			return &inverse, nil
		}
		f.strength.AddScaledVec(f.strength, min(1, longestStep/longest), &step)
	}
	return nil, errors.New("the ratings do not settle")
}

// spread returns the covariance of the players' points. A match of few pairs says
// little about its own variance, so it borrows from all, by way of the factor by which
// they fall short of unpaired games without draws.
func (f *ratingFit) spread(inverse *mat.Dense) *mat.Dense {
	plain := func(l link) float64 { return f.slope(l) / 2 }
	var seen, plainSum, pairs float64
	for _, l := range f.links {
		seen, plainSum, pairs = seen+f.squares(l), plainSum+plain(l), pairs+l.pairs
	}
	freePairs := pairs - float64(f.strength.Len()-1)
	factor := (seen/plainSum*pairs + unseenPairs) / (freePairs + unseenPairs)
	return f.network(func(l link) float64 {
		if l.softened {
			return plain(l)
		}
		// The fit leans toward each match, which hides this many of its pairs' misses.
		leverage := f.slope(l) * (inverse.At(l.A, l.A) + inverse.At(l.B, l.B) - 2*inverse.At(l.A, l.B))
		return (l.pairs*f.squares(l) + borrowedPairs*factor*plain(l)) / (l.pairs - leverage + borrowedPairs)
	})
}

// squares adds up the squared misses of a link's pairs.
func (f *ratingFit) squares(l link) (sum float64) {
	for outcome, count := range l.Pairs {
		miss := pairScore(outcome) - f.expected(l)
		sum += float64(count) * miss * miss
	}
	return sum
}
