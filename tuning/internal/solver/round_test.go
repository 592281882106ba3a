package solver

import (
	"math"
	"math/rand/v2"
	"testing"
)

// The second term counts about ten times what the first does, so the first can
// make up for most of what rounding takes from the second.
func TestOneWeightMakesUpForTheRoundingOfAnother(t *testing.T) {
	exact, nearest := []Vec{{20}, {1.4}}, []Vec{{20}, {1}}
	rng, b := rand.New(rand.NewPCG(1, 1)), NewBuilder(2)
	for range 2000 {
		few := float32(rng.IntN(7) - 3)
		many := 10*few + float32(rng.IntN(3)-1)
		row := Row{Label: Label{Phase: 1, Result: float32(math.NaN()), Score: few*float32(exact[0][MG]) + many*float32(exact[1][MG]), Weight: 1}}
		row.Parts[Linear] = []Entry{{0, few}, {1, many}}
		b.Add(&row)
	}
	data, _ := NewData(t.Context(), b.Flush(), 2, Settings{K: 2, Threads: 1})
	p := Problem{Data: data, Start: make([]Vec, 2), Prior: make([]Vec, 2), Parameters: [][2]int{{0, Fixed}, {1, Fixed}}, Size: 2}
	weights, _, err := p.Minimise(t.Context(), func(Loss, func() []Vec) bool { return false })
	if err != nil || weights[0][MG] != 24 || weights[1][MG] != 1 {
		t.Fatalf("got %v, %v; want 24 and 1", weights, err)
	}
	got, _ := data.Loss(t.Context(), weights)
	plain, _ := data.Loss(t.Context(), nearest)
	if got.Train.Mean() > plain.Train.Mean()/100 {
		t.Errorf("the loss is %g, and %g with each weight rounded alone", got.Train.Mean(), plain.Train.Mean())
	}
}
