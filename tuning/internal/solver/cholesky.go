package solver

import (
	"context"
	"errors"
	"fmt"

	"github.com/farsight/farsight/internal/sys/sysmem"
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"
)

// panel is the side of the squares in which a matrix is factored.
const panel = 48

// matrix is the lower triangle of a symmetric matrix, or of its Cholesky
// factor. It is padded to whole panels.
type matrix struct {
	n, stride int
	data      []float64
}

func newMatrix(n int) *matrix {
	stride := (n + panel - 1) / panel * panel
	return &matrix{n, stride, make([]float64, stride*stride)}
}

// needMatrix fails if there is no memory for a matrix, and for so many more rows of its size.
func needMatrix(purpose string, n, moreRows int) error {
	return sysmem.Need(fmt.Sprintf("%s of %d numbers", purpose, n), 8*int64(n+panel)*int64(n+panel+moreRows))
}

// at returns the cell that stands for both (i, j) and (j, i).
func (m *matrix) at(i, j int) *float64 { return &m.data[max(i, j)*m.stride+min(i, j)] }

// left returns the cells of a row that lie left of the diagonal.
func (m *matrix) left(i int) []float64 { return m.data[i*m.stride:][:i] }

// strip returns a panel of rows, from a column on.
func (m *matrix) strip(row, column, columns int) blas64.General {
	return blas64.General{Rows: panel, Cols: columns, Stride: m.stride, Data: m.data[row*m.stride+column:]}
}

var errIndefinite = errors.New("the curvature of the loss is not positive: are some counts enormous?")

// factorise replaces the matrix with its Cholesky factor. Gonum factors and solves
// each panel; the products between panels, which are nearly all of the work,
// go through our own kernel.
func (m *matrix) factorise(ctx context.Context, threads int) error {
	for i := m.n; i < m.stride; i++ {
		*m.at(i, i) = 1
	}
	for j := 0; j < m.stride; j += panel {
		corner, done := m.strip(j, j, panel), m.strip(j, 0, j)
		subtractProduct(corner, done, done)
		triangle, ok := lapack64.Potrf(blas64.Symmetric{Uplo: blas.Lower, N: panel, Stride: m.stride, Data: corner.Data})
		if !ok {
			return errIndefinite
		}
		err := parallel(ctx, threads, (m.stride-j)/panel-1, func(_, task int) {
			i := j + (task+1)*panel
			below := m.strip(i, j, panel)
			subtractProduct(below, m.strip(i, 0, j), done)
			blas64.Trsm(blas.Right, blas.Trans, 1, triangle, below)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// solve multiplies each vector by the inverse of the matrix that was factored.
// Several at once share one trip through memory.
func (m *matrix) solve(vectors ...[]float64) {
	for i := range m.n {
		for _, x := range vectors {
			x[i] = (x[i] - floats.Dot(m.left(i), x[:i])) / *m.at(i, i)
		}
	}
	m.substituteBack(m.n, vectors...)
}

// substituteBack solves with the transpose of the factor's first n rows.
func (m *matrix) substituteBack(n int, vectors ...[]float64) {
	for i := n - 1; i >= 0; i-- {
		for _, x := range vectors {
			x[i] /= *m.at(i, i)
			floats.AddScaled(x[:i], -x[i], m.left(i))
		}
	}
}
