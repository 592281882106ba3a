package spsa

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/farsight/farsight/player"
)

// simulate tunes a made-up engine, whose loss in Elo is known, by pairs of games as noisy as real ones.
func simulate(optimiser Optimiser, parameters []player.Parameter, loss func(i int, value float64) float64, steps int, seed uint64) *tuner {
	const eloPerWin, noise = 174, 1.15
	t, random := newTuner(parameters, optimiser, seed, true), rand.New(rand.NewPCG(seed, 1))
	for t.steps < steps {
		var trials []trial
		for step := t.steps; step < min(t.steps+roundSize(t.steps), steps); step++ {
			elo := 0.0
			for i, p := range t.probes(step) {
				elo += loss(i, p.valueOf(1)) - loss(i, p.valueOf(0))
			}
			trials = append(trials, trial{step, 2*math.Tanh(elo/(2*eloPerWin)) + noise*random.NormFloat64(), 1})
		}
		t.learn(trials, float64(t.steps+len(trials))/float64(steps))
	}
	return t
}

func madeUp(count int) []player.Parameter {
	return slices.Repeat([]player.Parameter{{Value: 100, Min: 20, Max: 420, Step: 10, Rate: player.UsualRate}}, count)
}

func TestTheModelWinsBackWhatClassicSPSAHardlyMoves(t *testing.T) {
	peaks, sharpness := []float64{170, 190, 140, 50, 170, 190}, []float64{0.6, 0.2, 1.2, 0.8, 0.6, 0.2}
	loss := func(i int, value float64) float64 { return sharpness[i] * math.Pow((value-peaks[i])/10, 2) }
	left := func(optimiser Optimiser) (share float64) {
		var before, after float64
		for seed := range uint64(3) {
			for i, value := range simulate(optimiser, madeUp(6), loss, 500, seed).values {
				before, after = before+loss(i, 100), after+loss(i, value)
			}
		}
		return after / before
	}
	if model, classic := left(Model), left(Classic); model > 0.25 || classic < 0.75 || classic >= 1 {
		t.Errorf("of the loss, the model leaves %.2f and classic SPSA %.2f", model, classic)
	}
}

func TestWhatMattersSettlesAndWhatDoesNotIsToldApart(t *testing.T) {
	const peak = 130
	loss := func(i int, value float64) float64 { return float64(1-i) * math.Pow((value-peak)/10, 2) }
	if early := simulate(Model, madeUp(2), loss, 400, 1); early.posteriors[0].state(early.values[0], early.steps) != Open || early.posteriors[1].state(early.values[1], early.steps) != Open {
		t.Error("400 steps gave a verdict")
	}
	tuned := simulate(Model, madeUp(2), loss, 6000, 1)
	if b := tuned.posteriors[0]; b.state(b.best, tuned.steps) != Settled || b.low > peak || b.high < peak || b.high-b.low > (b.Max-b.Min)/3 {
		t.Errorf("a peak at %d gives %+v", peak, b.estimate)
	}
	if b := tuned.posteriors[1]; b.state(b.best, tuned.steps) != NoEffect {
		t.Errorf("a parameter that does nothing gives %+v", b.estimate)
	}
}

func TestAGentleSlopeThatRulesOutTheStartIsAnEffect(t *testing.T) {
	b := newPosterior(player.Parameter{Value: 400, Max: 420, Step: 10})
	for high, want := range map[float64]State{30: Settled, 420: NoEffect} {
		b.estimate = estimate{high: high, sharpness: 1e-4, sharpest: 2e-4}
		if got := b.state(0, fewestSteps); got != want {
			t.Errorf("a start of 400 with a best value of up to %v is %q, want %q", high, got, want)
		}
	}
}

func TestWithoutEvidenceTheStartIsTheBestGuess(t *testing.T) {
	if b := newPosterior(madeUp(1)[0]); math.Abs(b.best-100) > 1e-6 {
		t.Errorf("got %v", b.best)
	}
}

func TestAStartNearABoundIsNotTakenForKnown(t *testing.T) {
	b := newPosterior(player.Parameter{Value: -80, Min: -100, Max: 600, Step: 25})
	if b.state(b.best, fewestSteps) != Open || b.high < 300 {
		t.Errorf("without evidence it is %s, with %+v", b.state(b.best, fewestSteps), b.estimate)
	}
}

func TestProbesOfWholeNumbersDifferAndKeepToTheRange(t *testing.T) {
	for _, optimiser := range []Optimiser{Model, Classic} {
		loss := func(_ int, value float64) float64 {
			if value != math.Round(value) || value < 0 || value > 3 {
				t.Fatalf("%s probes %v", optimiser, value)
			}
			return 40 * (3 - value)
		}
		if got := simulate(optimiser, []player.Parameter{{Whole: true, Max: 3, Step: 0.5, Rate: 0.05}}, loss, 1000, 1).values[0]; got < 2.5 {
			t.Errorf("%s ends at %v, want 3", optimiser, got)
		}
	}
}

// At the end of a run, OpenBench probes by c_end, and moves by r_end times c_end for each net win.
func TestClassicEndsAtTheGivenStepAndRate(t *testing.T) {
	tuner := newTuner(madeUp(1), Classic, 1, true)
	tuner.share = 1
	p := tuner.probes(0)[0]
	tuner.learn([]trial{{0, 2, 1}}, 1)
	if want := 100 + p.sign*2*0.002*10; p.low != 90 || p.high != 110 || math.Abs(tuner.values[0]-want) > 1e-9 {
		t.Errorf("the probe %+v leads to %v, want %v", p, tuner.values[0], want)
	}
}
