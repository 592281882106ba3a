package solver

import (
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
)

// The inner loops in portable Go. Each has a twin in assembly for amd64.

// table has a value for every code, so that a look-up needs no bounds check.
type table [tableSize]Vec

// gatherGo sets sums[i] to the sum of the values of row i's codes.
func gatherGo(codes, lengths []uint16, values *table, sums []Vec) {
	for i, length := range lengths {
		var mg, eg float64
		for row := codes[:length]; len(row) >= unroll; row = row[unroll:] {
			a, b, c, d := &values[row[0]], &values[row[1]], &values[row[2]], &values[row[3]]
			mg += (a[MG] + b[MG]) + (c[MG] + d[MG])
			eg += (a[EG] + b[EG]) + (c[EG] + d[EG])
		}
		sums[i], codes = Vec{mg, eg}, codes[length:]
	}
}

// scatterGo adds slopes[i] times factors[i] to the total of each of row i's codes.
func scatterGo(codes, lengths []uint16, totals *table, gradients []Vec, factors []float64) {
	for i, length := range lengths {
		mg, eg := gradients[i][MG]*factors[i], gradients[i][EG]*factors[i]
		for _, code := range codes[:length] {
			totals[code][MG] += mg
			totals[code][EG] += eg
		}
		codes = codes[length:]
	}
}

// outerGo adds the outer product of by with each partial to the cell of the
// partial's weight, which must lie within cells.
func outerGo(cells [][2]Vec, by [2]float32, partials []partial) {
	byMG, byEG := float64(by[MG]), float64(by[EG])
	for _, p := range partials {
		cell, mg, eg := &cells[p.index], float64(p.gradient[MG]), float64(p.gradient[EG])
		cell[MG][MG] += byMG * mg
		cell[MG][EG] += byMG * eg
		cell[EG][MG] += byEG * mg
		cell[EG][EG] += byEG * eg
	}
}

// subtractProductGo subtracts a·bᵀ from c. All three share a stride, and every
// dimension is a multiple of panel.
func subtractProductGo(c, a, b blas64.General) {
	blas64.Gemm(blas.NoTrans, blas.Trans, -1, a, b, 1, c)
}
