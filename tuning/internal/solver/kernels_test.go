package solver

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func TestKernelsAgreeWithTheirPortableTwins(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	// Multiples of 1/8 add and multiply exactly, with or without fused instructions.
	number := func() float64 { return float64(rng.IntN(2001)-1000) / 8 }
	var codes, lengths []uint16
	var slopes []Vec
	var factors []float64
	var partials []partial
	for range 300 {
		length := unroll * rng.IntN(6)
		for range length {
			codes = append(codes, uint16(rng.IntN(50)-25)) // both ends of the table, with repeats
		}
		lengths, slopes, factors = append(lengths, uint16(length)), append(slopes, Vec{number(), number()}), append(factors, number())
		partials = append(partials, partial{rng.Int32N(20), [2]float32{float32(number()), float32(number())}})
	}

	got, want := new(table), new(table)
	scatter(codes, lengths, got, slopes, factors)
	scatterGo(codes, lengths, want, slopes, factors)
	if *got != *want || want[tableSize-1] == (Vec{}) {
		t.Error("scatter differs")
	}
	gotSums, wantSums := slices.Clone(slopes), slices.Clone(slopes)
	gather(codes, lengths, want, gotSums)
	gatherGo(codes, lengths, want, wantSums)
	if !slices.Equal(gotSums, wantSums) {
		t.Error("gather differs")
	}
	gotCells, wantCells := make([][2]Vec, 20), make([][2]Vec, 20)
	outer(gotCells, [2]float32{3, -0.5}, partials)
	outerGo(wantCells, [2]float32{3, -0.5}, partials)
	if !reflect.DeepEqual(gotCells, wantCells) {
		t.Error("outer differs")
	}

	const length = 9 * panel // more than one tile's
	a, b := newMatrix(length+panel), newMatrix(length+panel)
	for i := range a.data {
		a.data[i] = number()
	}
	copy(b.data, a.data)
	subtractProduct(a.strip(panel, length, panel), a.strip(panel, 0, length), a.strip(0, 0, length))
	subtractProductGo(b.strip(panel, length, panel), b.strip(panel, 0, length), b.strip(0, 0, length))
	if !slices.Equal(a.data, b.data) {
		t.Error("subtractProduct differs")
	}
}

func TestCholeskySolvesWhatGonumMultiplied(t *testing.T) {
	const n = 2*panel + 17
	rng := rand.New(rand.NewPCG(2, 2))
	root, want := mat.NewDense(n, 2*n, nil), make([]float64, n)
	root.Apply(func(_, _ int, _ float64) float64 { return rng.NormFloat64() }, root)
	var a mat.SymDense
	a.SymOuterK(1, root)
	m := newMatrix(n)
	for i := range n {
		want[i] = rng.NormFloat64()
		for j := range i + 1 {
			*m.at(i, j) = a.At(i, j)
		}
	}
	got := make([]float64, n)
	mat.NewVecDense(n, got).MulVec(&a, mat.NewVecDense(n, want))
	if err := m.factorise(t.Context(), 3); err != nil {
		t.Fatal(err)
	}
	m.solve(got)
	if !floats.EqualApprox(got, want, 1e-9) {
		t.Errorf("the solution is off by %g", floats.Distance(got, want, 2))
	}
	if err := newMatrix(n).factorise(t.Context(), 1); err == nil {
		t.Error("a singular matrix was factored")
	}
}
