package match

import "gonum.org/v1/gonum/stat/distuv"

// PValue returns the chance that an equal player would lead by as much as the first side does, or
// by more. Between equals, each pair that is not level could as well have gone the other way by the
// same margin, so this counts those ways. It is exact for any number of games and share of draws.
func (p Pentanomial) PValue() float64 {
	narrow, wide := p[1]+p[3], p[0]+p[4] // the pairs decided by half a point, and by a whole one
	won := p[3] + 2*p[4]                 // in half points; the lead grows with this
	narrowWins := distuv.Binomial{N: float64(narrow), P: 0.5}
	wideWins := distuv.Binomial{N: float64(wide), P: 0.5}
	chance := 0.0
	for k := range wide + 1 {
		chance += wideWins.Prob(float64(k)) * narrowWins.Survival(float64(won-2*k-1))
	}
	return min(chance, 1)
}
