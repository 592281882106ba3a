package spsa

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/farsight/farsight/player"
)

// Optimiser is how a run probes, and what it makes of the results.
type Optimiser string

const (
	// Model fits a curve to all the steps so far, for each parameter, and goes to its peak.
	// It probes as far as the curve says is needed for a result to show.
	Model Optimiser = "model"
	// Classic is SPSA with OpenBench's schedule: it probes by Step and follows each result by Rate.
	Classic Optimiser = "classic"
)

// A tuner is the arithmetic of a run. It knows nothing of chess, and its
// path follows from its seed and the results that it is told.
type tuner struct {
	optimiser Optimiser
	seed      uint64
	// isGames says that results are wins less losses, which is the unit of Rate.
	isGames bool

	values     []float64
	posteriors []*posterior
	steps      int     // each pair of a step counts as one
	share      float64 // of the run that is done, for Classic's schedule
	// squares and weight give the mean square of the results.
	squares, weight float64
}

func newTuner(parameters []player.Parameter, optimiser Optimiser, seed uint64, isGames bool) *tuner {
	t := &tuner{optimiser: optimiser, seed: seed, isGames: isGames}
	for _, p := range parameters {
		t.values, t.posteriors = append(t.values, p.Value), append(t.posteriors, newPosterior(p))
	}
	return t
}

// The steps of a round are all probed from the same values, so they can run side by side. Late
// steps change the values little, so rounds grow. Their size must not depend on the threads.
const leastRound, largestRound, stepsPerRoundStep = 8, 512, 8

// roundSize returns the size of the round that begins with that step.
func roundSize(first int) int { return min(max(first/stepsPerRoundStep, leastRound), largestRound) }

// A purpose keeps the random numbers of a run's parts apart.
type purpose uint64

const (
	forProbes purpose = iota
	forOpenings
	forPositions
	forHeldOut
)

// seedFor stirs a seed, since a PCG's first numbers from neighbouring seeds are related.
func seedFor(seed uint64, p purpose, index int) uint64 {
	const indexBits = 48
	return rand.NewPCG(rand.NewPCG(seed, uint64(p)<<indexBits|uint64(index)).Uint64(), seed).Uint64()
}

func randomFor(seed uint64, p purpose, index int) *rand.Rand {
	return rand.New(rand.NewPCG(seedFor(seed, p, index), seed))
}

// A probe is the two values that one parameter has in a step.
type probe struct {
	low, high float64
	sign      float64 // 1 if the first player has high, and else -1
}

func (p probe) valueOf(side int) float64 {
	if (side == 0) == (p.sign > 0) {
		return p.high
	}
	return p.low
}

// probes returns each parameter's probe in a step of the round under way.
func (t *tuner) probes(step int) []probe {
	random, probes := randomFor(t.seed, forProbes, step), make([]probe, len(t.values))
	sign := func() float64 { return float64(2*random.IntN(2) - 1) }
	for i, b := range t.posteriors {
		centre, radius, rounding := t.values[i], t.radius(b), 0.5
		if t.optimiser == Classic {
			rounding = random.Float64() // so that a value between two whole numbers counts
		} else {
			centre += sign() * sway * radius
		}
		low, high := centre-radius, centre+radius
		if b.Whole {
			low, high = math.Floor(low+rounding), math.Floor(high+rounding)
		}
		probes[i] = probe{b.within(low), b.within(high), sign()}
	}
	return probes
}

// A wide probe shows a slope soonest, but misleads where the curve is lopsided. So Model's
// probes cost a player about what the steps so far can measure, and ever less.
const (
	probeCost, earlySteps = 1.0, 200.0
	// allProbesCost bounds the sum over the parameters, so that the players stay like the one that is tuned.
	allProbesCost = 0.6
	// Each probe is off centre by this share of its radius. Two slopes tell how sharp the peak is.
	sway = 0.25
)

// OpenBench's schedule, after Spall: the powers by which probes and gains shrink, and
// the share of the run by which the gains' decline is put forward.
const probePower, gainPower, stability, earliestShare = 0.101, 0.602, 0.1, 0.001

// radius is how far a parameter is probed to each side.
func (t *tuner) radius(b *posterior) (radius float64) {
	if t.optimiser == Classic {
		radius = b.Step / math.Pow(max(t.share, earliestShare), probePower)
	} else {
		cost := min(probeCost/math.Sqrt(float64(t.steps)+earlySteps), allProbesCost/float64(len(t.values)))
		radius = min(b.Step*math.Sqrt(cost/b.sharpness), widestProbe*(b.Max-b.Min))
	}
	if b.Whole {
		return max(radius, 0.5) // so that the two differ
	}
	return radius
}

// A trial is a step that is done. It has several pairs of games if its players are costly to make.
type trial struct {
	step   int
	result float64 // of the first player, summed
	pairs  int
}

// Evidence counts by this power of its step's number: early steps were taken where the other
// parameters stood then, and far from the peak, where the curve fits worst.
const memoryPower = 0.5

// learn ends a round, after which that share of the run is done.
func (t *tuner) learn(trials []trial, share float64) {
	if len(trials) == 0 {
		return
	}
	pairs := 0
	for _, trial := range trials {
		pairs += trial.pairs
	}
	kept := math.Pow(float64(t.steps)/float64(t.steps+pairs), memoryPower)
	// The pairs of a step share the other parameters' probes. Their sums show that as more noise.
	t.squares, t.weight = kept*t.squares, kept*t.weight+float64(pairs)
	for _, trial := range trials {
		t.squares += trial.result * trial.result
	}
	noise := 1.0
	if t.squares > 0 {
		noise = math.Sqrt(t.squares / t.weight)
	}
	contrasts := t.contrasts(trials, noise)
	for i, b := range t.posteriors {
		radius := t.radius(b)
		b.learn(contrasts[i], kept)
		if t.optimiser == Classic {
			t.values[i] = b.within(t.values[i] + t.classicMove(b, contrasts[i], radius, noise))
		} else {
			t.values[i] = b.best
		}
	}
	t.steps, t.share = t.steps+pairs, min(share, 1)
}

// contrasts sums the results, in units of the noise, for each parameter and each pair of its values.
func (t *tuner) contrasts(trials []trial, noise float64) [][]contrast {
	all := make([][]contrast, len(t.values))
	for _, trial := range trials {
		for i, p := range t.probes(trial.step) {
			at := slices.IndexFunc(all[i], func(c contrast) bool { return c.low == p.low && c.high == p.high })
			if at < 0 {
				at, all[i] = len(all[i]), append(all[i], contrast{low: p.low, high: p.high})
			}
			all[i][at].steps += trial.pairs
			all[i][at].result += p.sign * trial.result / noise
		}
	}
	return all
}

func (t *tuner) classicMove(b *posterior, contrasts []contrast, radius, noise float64) float64 {
	result := 0.0
	for _, c := range contrasts {
		result += c.result
	}
	if t.isGames {
		result *= noise
	}
	gain := b.Rate * b.Step * b.Step * math.Pow((stability+1)/(stability+t.share), gainPower)
	return gain / radius * result
}
