package spsa

import (
	"math"

	"github.com/farsight/farsight/player"
)

// A posterior is what all steps so far say of one parameter. It takes strength to fall off
// on both sides of a best value, and weighs a grid of hypotheses of where that lies and how
// sharp the fall is. The other parameters are probed in random directions, so to this one
// they are noise.
//
// Distances are in the parameter's Step. Strength is in standard deviations of one step's
// result, which for a pair of games is about 200 Elo.
type posterior struct {
	player.Parameter // at its starting value
	peaks            [peakCount]float64
	// The logarithms of the prior and of the likelihood, by sharpness and peak.
	prior, evidence grid
	// pull is how hard the prior alone draws the value downward and upward.
	pull [2]float64
	estimate
}

type grid [sharpnessCount][peakCount]float64

// An estimate sums a posterior up.
type estimate struct {
	best      float64 // the value to stand at
	low, high float64 // the 95% interval of the peak
	sharpness float64 // the mean of what one Step from the peak costs
	sharpest  float64 // the upper end of its 95% interval
	regret    float64 // the mean of what best gives up
}

const (
	// Peaks lie close together near the start and ever wider apart, to a little beyond the
	// range, where the peak of a parameter lies that is best at its bound.
	peakCount, beyondRange = 161, 0.1
	// Most starting values are within nearSteps or so of the peak, but a share may be anywhere.
	nearSteps, anywhereShare = 2, 0.3

	// Sharpness runs over five powers of ten. It is usually within one of usualSharpness.
	sharpnessCount, leastSharpness, sharpnessRatio = 16, 1e-6, 2.154
	usualSharpness, sharpnessSpread                = 0.002, math.Ln10

	// The fall is a parabola for about so many Steps, and then a straight line.
	bendSteps = 8.0
)

func sharpnessAt(i int) float64 { return leastSharpness * math.Pow(sharpnessRatio, float64(i)) }

func newPosterior(parameter player.Parameter) *posterior {
	p := &posterior{Parameter: parameter}
	beyond := beyondRange * (p.Max - p.Min)
	first, last := math.Asinh((p.Min-beyond-p.Value)/p.Step), math.Asinh((p.Max+beyond-p.Value)/p.Step)
	bell := func(x, spread float64) float64 {
		return math.Exp(-x*x/(2*spread*spread)) / (spread * math.Sqrt(2*math.Pi))
	}
	for j := range p.peaks {
		at := first + (last-first)*float64(j)/(peakCount-1)
		p.peaks[j] = p.Value + p.Step*math.Sinh(at)
		chance := (1-anywhereShare)*bell(at, math.Asinh(nearSteps)) + anywhereShare/(last-first)
		for i := range p.prior {
			p.prior[i][j] = math.Log(chance * bell(math.Log(sharpnessAt(i)/usualSharpness), sharpnessSpread))
		}
	}
	for j, peak := range p.peaks {
		p.pull[one(peak > p.Value)] += math.Exp(p.prior[0][j]) * math.Abs(slope((peak-p.Value)/p.Step))
	}
	p.sumUp()
	return p
}

// centred scales the stakes so that the start is the best guess before any evidence. Else a parameter
// that does nothing would drift to the side on which its range has more room. They only steer: for
// an interval or a verdict they would make a start near a bound look known.
func (p *posterior) centred(stakes [peakCount]float64) []float64 {
	for j, peak := range p.peaks {
		if p.pull[0] > 0 && p.pull[1] > 0 {
			stakes[j] /= p.pull[one(peak > p.Value)]
		}
	}
	return stakes[:]
}

func one(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// fall is what lying so many Steps from the peak costs, at a sharpness of 1.
func fall(steps float64) float64 {
	return 2 * bendSteps * (math.Sqrt(bendSteps*bendSteps+steps*steps) - bendSteps)
}

// slope is the derivative of fall.
func slope(steps float64) float64 {
	return 2 * bendSteps * steps / math.Sqrt(bendSteps*bendSteps+steps*steps)
}

// A contrast is the steps in which one player had the value high and the other low.
type contrast struct {
	low, high float64
	steps     int
	result    float64 // of high, summed
}

// learn adds a round's contrasts, and keeps only a share of the earlier evidence.
func (p *posterior) learn(contrasts []contrast, kept float64) {
	var squares, products [peakCount]float64
	for j, peak := range p.peaks {
		for _, c := range contrasts {
			expected := fall((c.low-peak)/p.Step) - fall((c.high-peak)/p.Step)
			squares[j] += float64(c.steps) * expected * expected
			products[j] += c.result * expected
		}
	}
	for i := range p.evidence {
		sharpness := sharpnessAt(i)
		for j := range p.peaks {
			p.evidence[i][j] = kept*p.evidence[i][j] + sharpness*products[j] - sharpness*sharpness*squares[j]/2
		}
	}
	p.sumUp()
}

// marginals returns each peak's chance, that times the mean sharpness that goes with it, and each sharpness's chance.
func (p *posterior) marginals() (chances, stakes [peakCount]float64, bySharpness [sharpnessCount]float64) {
	top, total := math.Inf(-1), 0.0
	for i := range p.prior {
		for j := range p.peaks {
			top = max(top, p.prior[i][j]+p.evidence[i][j])
		}
	}
	for i := range p.prior {
		sharpness := sharpnessAt(i)
		for j := range p.peaks {
			chance := math.Exp(p.prior[i][j] + p.evidence[i][j] - top)
			chances[j], stakes[j], total = chances[j]+chance, stakes[j]+chance*sharpness, total+chance
			bySharpness[i] += chance
		}
	}
	for j := range p.peaks {
		chances[j], stakes[j] = chances[j]/total, stakes[j]/total
	}
	for i := range bySharpness {
		bySharpness[i] /= total
	}
	return chances, stakes, bySharpness
}

func (p *posterior) sumUp() {
	const tail = 0.025
	chances, stakes, bySharpness := p.marginals()
	p.estimate = estimate{
		best: p.leastCostly(p.centred(stakes)), sharpest: sharpnessAt(quantile(bySharpness[:], 1-tail)),
		low: p.within(p.peaks[quantile(chances[:], tail)]), high: p.within(p.peaks[quantile(chances[:], 1-tail)]),
	}
	for j, peak := range p.peaks {
		p.sharpness += stakes[j]
		p.regret += stakes[j] * (fall((p.best-peak)/p.Step) - fall((p.within(peak)-peak)/p.Step))
	}
}

// quantile returns the index at which the chances add up to a share.
func quantile(chances []float64, share float64) int {
	for i, chance := range chances {
		share -= chance
		if share <= 0 {
			return i
		}
	}
	return len(chances) - 1
}

// leastCostly finds by bisection the value at which the mean fall is least.
func (p *posterior) leastCostly(stakes []float64) float64 {
	const halvings = 40
	low, high := p.Min, p.Max
	for range halvings {
		middle, rise := (low+high)/2, 0.0
		for j, peak := range p.peaks {
			rise += stakes[j] * slope((middle-peak)/p.Step)
		}
		if rise > 0 {
			high = middle
		} else {
			low = middle
		}
	}
	return (low + high) / 2
}

func (p *posterior) within(value float64) float64 { return min(max(value, p.Min), p.Max) }

// State says what a run has found out about a parameter.
type State string

// The states of a parameter.
const (
	// Open is that of a parameter for which more steps may well find a better value.
	Open State = "open"
	// Settled is that of one whose best value would gain under about 1 Elo more.
	Settled State = "settled"
	// NoEffect is that of a settled one for which even a quarter of its range is very likely worth under about 10 Elo,
	// and whose start may be as good as any value.
	NoEffect State = "no effect"
)

const (
	settledRegret, noEffectFall = 0.005, 0.05
	// fewestSteps come before any verdict. After fewer, it would be the prior's.
	fewestSteps = 1000
	// widestProbe is the share of its range by which a parameter may be moved to each side.
	widestProbe = 0.25
)

// state judges a value, which an optimiser need not have taken from the posterior.
func (p *posterior) state(value float64, steps int) State {
	switch regret := p.regret + p.sharpness*fall((value-p.best)/p.Step); {
	case regret > settledRegret || steps < fewestSteps:
		return Open
	case p.Value < p.low || p.Value > p.high:
		return Settled
	case p.sharpest*fall(widestProbe*(p.Max-p.Min)/p.Step) < noEffectFall:
		return NoEffect
	}
	return Settled
}
