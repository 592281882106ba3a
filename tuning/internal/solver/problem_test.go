package solver

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// The made-up model has this many weights in each of its linear, danger and scale parts.
const perKind = 4

func randomRow(rng *rand.Rand, label Label) *Row {
	row := &Row{Label: label, Base: Vec{float64(rng.IntN(50)), float64(rng.IntN(50))}}
	row.Phase = rng.Float32()
	for part, kind := range [parts]int{0, 1, 1, 2, 2} {
		for range rng.IntN(6) {
			row.Parts[part] = append(row.Parts[part], Entry{int32(kind*perKind + rng.IntN(perKind)), float32(rng.IntN(9)-3) / 2})
		}
	}
	return row
}

// randomProblem has every feature: all parts, blended labels, importance,
// held-out groups, springs, and fixed and tied halves.
func randomProblem(t *testing.T) *Problem {
	rng := rand.New(rand.NewPCG(3, 4))
	b := NewBuilder(3 * perKind)
	for i := range 400 {
		label := Label{Result: rng.Float32(), Score: float32(rng.IntN(200)), Weight: 0.5 + rng.Float32(), Group: GroupKey(int64(i / 10))}
		b.Add(randomRow(rng, label))
	}
	data, err := NewData(t.Context(), b.Flush(), 3*perKind, Settings{K: 2, Lambda: 0.3, Holdout: 0.2, Threads: 2})
	if err != nil {
		t.Fatal(err)
	}
	p := &Problem{Data: data, Parameters: [][2]int{{0, 0}, {Fixed, 1}}, Size: 2, noise: 0.5}
	for range 3 * perKind {
		p.Start = append(p.Start, Vec{rng.Float64()*80 - 20, rng.Float64()*120 - 50})
		p.Prior = append(p.Prior, Vec{rng.Float64(), rng.Float64()})
	}
	p.Start[0][EG] = p.Start[0][MG]
	for len(p.Parameters) < 3*perKind {
		p.Parameters, p.Size = append(p.Parameters, [2]int{p.Size, p.Size + 1}), p.Size+2
	}
	p.Penalties = []Penalty{{A: 2, B: Fixed, Precision: 1e-3}, {A: 3, B: 5, Precision: 2e-3}}
	return p
}

func nudged(x []float64, i int, by float64) []float64 {
	x = slices.Clone(x)
	x[i] += by
	return x
}

const nudge = 1e-5

func TestGradientMatchesTheNumericalOne(t *testing.T) {
	p := randomProblem(t)
	visit := func(x []float64) *point {
		at, err := p.evaluate(t.Context(), x)
		if err != nil {
			t.Fatal(err)
		}
		return at
	}
	at, moved := visit(p.pack(p.Start)), 0
	for i, got := range at.gradient {
		want := (visit(nudged(at.x, i, nudge)).objective - visit(nudged(at.x, i, -nudge)).objective) / (2 * nudge)
		if math.Abs(got-want) > 1e-7+1e-5*math.Abs(want) {
			t.Errorf("parameter %d: the gradient is %g, and numerically %g", i, got, want)
		}
		if math.Abs(want) > 1e-5 {
			moved++
		}
	}
	if want := p.Size - perKind; moved != want { // scale weights have no middlegame half
		t.Errorf("%d parameters matter, want %d", moved, want)
	}
}

// trainingErrors returns each error that is trained on.
func trainingErrors(p *Problem, x []float64) (errors []float64) {
	s := p.worker(0)
	for _, b := range p.blocks {
		p.computeResiduals(s, b, p.unpack(x, p.Start))
		for i := range b.labels {
			if !p.isHeldOut(&b.labels[i]) {
				errors = append(errors, s.residuals[i])
			}
		}
	}
	return errors
}

func TestCurvatureMatchesTheNumericalJacobian(t *testing.T) {
	p := randomProblem(t)
	x := p.pack(p.Start)
	slopes := make([][]float64, p.Size)
	for i := range slopes {
		up, down := trainingErrors(p, nudged(x, i, nudge)), trainingErrors(p, nudged(x, i, -nudge))
		for row := range up {
			slopes[i] = append(slopes[i], (up[row]-down[row])/(2*nudge))
		}
	}
	m := newMatrix(p.Size)
	const everyRow = 1e12
	if err := p.hessian(t.Context(), m, p.Start, everyRow, 1e-9); err != nil {
		t.Fatal(err)
	}
	for i := range slopes {
		for j := range i + 1 {
			var want float64
			for row := range slopes[i] {
				want += slopes[i][row] * slopes[j][row]
			}
			if got := *m.at(i, j); math.Abs(got-want) > 1e-9+1e-4*math.Abs(want) {
				t.Errorf("curvature[%d][%d] is %g, and numerically %g", i, j, got, want)
			}
		}
	}
}

func TestCountsThatNeverRepeatOutgrowADictionary(t *testing.T) {
	b := NewBuilder(1)
	var want []float64
	for i := range 100 {
		row, sum := Row{Label: Label{Phase: 1}}, 0.0
		for j := range 1000 {
			n := float64(1000*i+j) + 0.5
			row.Parts[Linear], sum = append(row.Parts[Linear], Entry{0, float32(n)}), sum+2*n
		}
		b.Add(&row)
		want = append(want, sum)
	}
	blocks := b.Flush()
	if got := Scores(blocks, []Vec{{2, 7}}); !slices.Equal(got, want) || len(blocks) != 2 {
		t.Errorf("%d blocks score %v, want 2 and %v", len(blocks), got, want)
	}
}

func TestNoiseGrowsWithRowsThatShareAResult(t *testing.T) {
	for _, copies := range []int{1, 10} {
		rng, b := rand.New(rand.NewPCG(4, 4)), NewBuilder(1)
		for group := range 1000 {
			row := Row{Label: Label{Phase: 1, Result: float32(rng.IntN(2)), Weight: 1, Group: GroupKey(int64(group))}}
			row.Parts[Linear] = []Entry{{0, 1}}
			for range copies {
				b.Add(&row)
			}
		}
		data, _ := NewData(t.Context(), b.Flush(), 1, Settings{K: 2.5, Threads: 1})
		p := Problem{Data: data, Classes: []int{0}}
		// A coin's variance is a quarter.
		if err := p.measureNoise(t.Context(), []Vec{{}}); err != nil || math.Abs(p.noise/(0.25*float64(copies))-1) > 0.01 {
			t.Errorf("with %d copies the noise is %g (%v)", copies, p.noise, err)
		}
	}
}

func TestADraftOnAPartReachesTheSameMinimumInFewerPasses(t *testing.T) {
	truth := []Vec{{300, 500}, {100, 150}, {-40, 20}}
	fit := func(rowsABlock, threads int) ([]Vec, int) {
		rng, b := rand.New(rand.NewPCG(5, 6)), NewBuilder(len(truth))
		var blocks []*Block
		for i := range 1 << 16 {
			row, score := Row{Label: Label{Phase: rng.Float32(), Weight: 1}}, 30*rng.NormFloat64()
			for index, w := range truth {
				n := float32(rng.IntN(5) - 2)
				row.Parts[Linear] = append(row.Parts[Linear], Entry{int32(index), n})
				score += float64(n*row.Phase)*w[MG] + float64(n*(1-row.Phase))*w[EG]
			}
			row.Result = float32(sigmoid(score * 2.5 / centipawnsPerLogit))
			if b.Add(&row); (i+1)%rowsABlock == 0 {
				blocks = append(blocks, b.Flush()...)
			}
		}
		data, _ := NewData(t.Context(), blocks, len(truth), Settings{K: 2.5, Threads: threads})
		p := Problem{Data: data, Start: make([]Vec, 3), Prior: make([]Vec, 3), Parameters: [][2]int{{0, 1}, {2, 3}, {4, 5}}, Size: 6}
		if weights, _, _ := p.Minimise(t.Context(), func(Loss, func() []Vec) bool { return true }); !slices.Equal(weights, p.Start) {
			t.Errorf("a start that is good enough became %v", weights)
		}
		weights, _, err := p.Minimise(t.Context(), func(Loss, func() []Vec) bool { return false })
		if err != nil {
			t.Fatal(err)
		}
		return weights, p.Passes
	}
	plain, plainPasses := fit(BlockRows, 1) // too few blocks for a draft
	drafted, passes := fit(256, 1)
	roundsAlike := func(a, b Vec) bool { return math.Abs(a[MG]-b[MG]) <= 1 && math.Abs(a[EG]-b[EG]) <= 1 }
	if !slices.EqualFunc(drafted, plain, roundsAlike) || passes >= plainPasses {
		t.Errorf("%d passes give %v; without a draft, %d give %v", passes, drafted, plainPasses, plain)
	}
	if threaded, _ := fit(256, 3); !slices.Equal(threaded, drafted) {
		t.Errorf("three threads give %v, and one %v", threaded, drafted)
	}
}
