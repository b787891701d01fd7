package sparsekernel

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/doccls/doccls/internal/kernel/fitted"
	"github.com/doccls/doccls/internal/kernel/gram"
)

// Eigenvalues returns g's eigenvalues in ascending order, in O(n³) time. If ctx
// ends first it returns at once, and the factorisation runs out in the background.
func Eigenvalues(ctx context.Context, g mat.Symmetric, opts Options) ([]float64, error) {
	eigen, err := factorize(ctx, g, false, opts)
	if err != nil {
		return nil, err
	}
	return eigen.Values(nil), nil
}

// PositiveSemidefinite reports whether none of a matrix's eigenvalues is
// negative by more than rounding error.
func PositiveSemidefinite(eigenvalues []float64) bool {
	return len(eigenvalues) == 0 || slices.Min(eigenvalues) >= -roundingError(eigenvalues)
}

// roundingError bounds the error in each eigenvalue. The factorisation adds
// about n·2⁻⁵² of the greatest, and a kernel's own sums some more.
func roundingError(eigenvalues []float64) float64 {
	greatest := max(slices.Max(eigenvalues), -slices.Min(eigenvalues))
	return greatest * max(1e-12, float64(len(eigenvalues))*0x1p-50)
}

// Coordinates returns V with VᵀV = g: column i is input i as an explicit
// vector. There is a row for each eigenvalue above rounding error, greatest
// first, or one row of zeros if g is 0. Only a positive semi-definite matrix has
// coordinates. The cost and the handling of ctx are as for Eigenvalues.
func Coordinates(ctx context.Context, g mat.Symmetric, opts Options) (*mat.Dense, error) {
	eigen, err := factorize(ctx, g, true, opts)
	if err != nil {
		return nil, err
	}
	values := eigen.Values(nil)
	if !PositiveSemidefinite(values) {
		return nil, fmt.Errorf("the matrix has the negative eigenvalue %g, so no coordinates give it", values[0])
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	n := len(values)
	zeros, _ := slices.BinarySearch(values, math.Nextafter(roundingError(values), math.Inf(1)))
	v := mat.NewDense(max(1, n-zeros), n, nil)
	for row := range n - zeros {
		length := math.Sqrt(values[n-1-row])
		for i := range n {
			v.Set(row, i, length*vectors.At(i, n-1-row))
		}
	}
	return v, nil
}

func factorize(ctx context.Context, g mat.Symmetric, vectors bool, opts Options) (*mat.EigenSym, error) {
	if dense, ok := g.(*mat.SymDense); g == nil || ok && dense == nil || g.SymmetricDim() == 0 {
		return nil, errNoInputs
	}
	n := g.SymmetricDim()
	if err := gram.AffordEigen(n, vectors, opts.limits(), "use fewer inputs"); err != nil {
		return nil, err
	}
	for i := range n {
		for j := i; j < n; j++ {
			if !fitted.Finite(g.At(i, j)) {
				return nil, ErrNotFinite
			}
		}
	}
	// gonum cannot be interrupted, so it works on a goroutine of its own.
	eigen, done := new(mat.EigenSym), make(chan bool, 1)
	go func() { done <- eigen.Factorize(g, vectors) }()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case ok := <-done:
		if !ok || slices.ContainsFunc(eigen.Values(nil), func(v float64) bool { return !fitted.Finite(v) }) {
			return nil, errors.New("the eigenvalues could not be found; normalise the kernel with norm")
		}
		return eigen, nil
	}
}
