package match

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/optimize"
)

func TestKnownFigure(t *testing.T) {
	p := Pentanomial{559, 3841, 7174, 3978, 642}
	e, test := p.Elo(), SPRT{Elo0: 0, Elo1: 3, Model: Normalised}
	_, upper := test.Bounds()
	for _, figure := range [][2]float64{{e.Elo, 3.25}, {e.EloError, 2.36}, {test.LLR(p), 2.98}, {upper, 2.94}} {
		if math.Abs(figure[0]-figure[1]) > 0.005 {
			t.Errorf("got %.4f, want %.2f", figure[0], figure[1])
		}
	}
	if test.Verdict(p) != AcceptH1 {
		t.Errorf("the verdict is %s", test.Verdict(p))
	}
}

// TestExtremesAreFiniteAndMirrored tries every mix of empty, rare and common outcomes.
func TestExtremesAreFiniteAndMirrored(t *testing.T) {
	for code := range 243 {
		var p, mirror Pentanomial
		for i := range p {
			p[i], code = []int{0, 1, 400}[code%3], code/3
			mirror[4-i] = p[i]
		}
		e, m := p.Elo(), mirror.Elo()
		if !(math.Abs(e.Elo+m.Elo) < 1e-6 && math.Abs(e.EloError-m.EloError) < 1e-6) || p.Pairs() > 0 && e.EloError <= 0 {
			t.Errorf("%v: %+v, mirrored %+v", p, e, m)
		}
		for _, s := range []SPRT{{Elo1: 15}, {Elo0: -1000, Elo1: 1000}, {Elo1: 5, Model: Normalised}, {Elo0: -100, Elo1: 100, Model: Normalised}} {
			llr, mirrored := s.LLR(p), SPRT{Elo0: -s.Elo1, Elo1: -s.Elo0, Model: s.Model}.LLR(mirror)
			if !(math.Abs(llr+mirrored) < 1e-3) || p.Pairs() <= 5 && s.Elo0 == 0 && s.Verdict(p) != Undecided {
				t.Errorf("%v, %+v: LLR %g, mirrored %g", p, s, llr, mirrored)
			}
		}
	}
}

// TestLLRAgainstDirectMaximisation finds each hypothesis's likeliest distribution
// with a general optimiser and a penalty for straying from the hypothesis.
func TestLLRAgainstDirectMaximisation(t *testing.T) {
	p := Pentanomial{3, 11, 30, 19, 7}
	best := func(stray func(mean, deviation float64) float64) float64 {
		cost := func(x []float64) (cost float64) {
			var total, mean, square float64
			weights := append([]float64{0}, x...)
			for _, w := range weights {
				total += math.Exp(w)
			}
			for i, w := range weights {
				share := math.Exp(w) / total
				cost -= float64(p[i]) * math.Log(share)
				mean, square = mean+share*float64(i)/4, square+share*float64(i*i)/16
			}
			return cost + 100*math.Pow(stray(mean, math.Sqrt(square-mean*mean)), 2)
		}
		found, err := optimize.Minimize(optimize.Problem{Func: cost}, make([]float64, 4), nil, &optimize.NelderMead{})
		if err != nil {
			t.Fatal(err)
		}
		return -found.F
	}
	measures := map[Model]func(mean, deviation float64) float64{
		Logistic:   func(mean, _ float64) float64 { return -400 * math.Log10(1/mean-1) },
		Normalised: func(mean, deviation float64) float64 { return 347.436 * (mean - 0.5) / (deviation * math.Sqrt2) },
	}
	for model, elo := range measures {
		want := best(func(m, d float64) float64 { return elo(m, d) - 40 }) - best(func(m, d float64) float64 { return elo(m, d) + 10 })
		if got := (SPRT{Elo0: -10, Elo1: 40, Model: model}).LLR(p); math.Abs(got-want) > 0.005 {
			t.Errorf("%s: got %.4f, want %.4f", model, got, want)
		}
	}
}

func TestErrorRatesInSimulation(t *testing.T) {
	const trials = 400
	rng := rand.New(rand.NewPCG(1, 2))
	level := []int{0, 1, 1, 2, 2, 2, 2, 3, 3, 4} // the outcomes of equal players
	wrong, missed := 0, 0
	for range trials {
		var p Pentanomial
		for (SPRT{Elo1: 60}).Verdict(p) == Undecided {
			p[level[rng.IntN(len(level))]]++
		}
		if (SPRT{Elo1: 60}).Verdict(p) == AcceptH1 {
			wrong++
		}
		p = Pentanomial{}
		for range 200 {
			p[level[rng.IntN(len(level))]]++
		}
		if e := p.Elo(); e.EloLow > 0 || e.EloHigh < 0 {
			missed++
		}
	}
	if min(wrong, missed) < 8 || max(wrong, missed) > 32 { // 5% is 20 ± 4.4
		t.Errorf("of %d, the SPRT was wrong in %d and the interval missed in %d", trials, wrong, missed)
	}
}

func TestBadTestsAreRefused(t *testing.T) {
	for _, s := range []SPRT{{}, {Elo0: 5}, {Elo1: math.NaN()}, {Elo1: 101, Model: Normalised}, {Elo1: 5, Model: "bayes"}, {Elo1: 5, Beta: 0.5}} {
		if s.Validate() == nil {
			t.Errorf("%+v was accepted", s)
		}
	}
}
