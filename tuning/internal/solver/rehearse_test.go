package solver

import (
	"math"
	"testing"
)

// A weight is fitted to scores of 100, but for the blocks of the rehearsal. With
// the same count in every row, the best prediction is the mean of the labels.
func TestRehearsalNeverDecidesTheFit(t *testing.T) {
	const k, usual = 2.0, 100
	expected := func(score float64) float64 { return 1 / (1 + math.Exp(-k*score/400)) }
	for _, c := range []struct {
		rehearsed float32
		helps     bool
	}{{120, true}, {-100, false}} {
		b := NewBuilder(1)
		var blocks []*Block
		for at := range warmStartBlocks {
			row := Row{Label: Label{Phase: 1, Result: float32(math.NaN()), Score: usual, Weight: 1}}
			if at%warmStartStride == 0 {
				row.Score = c.rehearsed
			}
			row.Parts[Linear] = []Entry{{0, 1}}
			b.Add(&row)
			blocks = append(blocks, b.Flush()...)
		}
		data, _ := NewData(t.Context(), blocks, 1, Settings{K: k, Threads: 2})
		p := Problem{
			Data: data, Start: []Vec{{}}, Prior: []Vec{{}}, Parameters: [][2]int{{0, Fixed}}, Size: 1,
			Penalties: []Penalty{{A: 0, B: Fixed, Precision: 1e-9}}, Classes: []int{0},
		}
		var seen []float64
		weights, _, err := p.Minimise(t.Context(), func(_ Loss, whole func() []Vec) bool {
			seen = append(seen, whole()[0][MG])
			return false
		})
		if err != nil {
			t.Fatal(err)
		}
		first := 0.0
		if c.helps {
			first = float64(c.rehearsed)
		}
		if math.Abs(seen[0]-first) > 0.1 {
			t.Errorf("%+v: the fit of the whole begins at %g, want %g", c, seen[0], first)
		}
		mean := (expected(float64(c.rehearsed)) + (warmStartStride-1)*expected(usual)) / warmStartStride
		if want := math.Round(400 / k * math.Log(mean/(1-mean))); weights[0][MG] != want {
			t.Errorf("%+v: the fit gives %g, want %g", c, weights[0][MG], want)
		}
	}
}
