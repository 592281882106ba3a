//go:build !purego

package solver

import (
	"golang.org/x/sys/cpu"
	"gonum.org/v1/gonum/blas/blas64"
)

// These three need only SSE2, which every amd64 processor has.

//go:noescape
func gather(codes, lengths []uint16, values *table, sums []Vec)

//go:noescape
func scatter(codes, lengths []uint16, totals *table, gradients []Vec, factors []float64)

//go:noescape
func outer(cells [][2]Vec, by [2]float32, partials []partial)

// subtractTile subtracts from a tile of c the dot products of tileRows rows of
// a with tileColumns rows of b. The length is a positive multiple of 4.
//
//go:noescape
func subtractTile(c, a, b *float64, stride, length int)

const (
	tileRows, tileColumns = 4, 3 // twelve sums and four operands fill the registers
	tileLength            = 384  // keeps a tile's rows in the first-level cache
)

func subtractProduct(c, a, b blas64.General) {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		subtractProductGo(c, a, b)
		return
	}
	stride := c.Stride
	for k := 0; k < a.Cols; k += tileLength {
		for i := 0; i < c.Rows; i += tileRows {
			for j := 0; j < c.Cols; j += tileColumns {
				subtractTile(&c.Data[i*stride+j], &a.Data[i*stride+k], &b.Data[j*stride+k], stride, min(tileLength, a.Cols-k))
			}
		}
	}
}
