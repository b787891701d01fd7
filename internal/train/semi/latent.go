package semi

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"
)

// powerSteps is how often the subspace is multiplied by X·Xᵀ.
const powerSteps = 4

// latent returns the rows of X on its leading singular directions, the greatest
// first (latent semantic analysis). It is subspace iteration from a random start.
func latent(ctx context.Context, x sparse, rank int, seed uint64, threads int) (dense, error) {
	random := rand.New(rand.NewPCG(seed, 0))
	basis := newDense(len(x.rows), rank)
	basis.each(func(_ int, row []float32) {
		for c := range row {
			row[c] = float32(random.NormFloat64())
		}
	})
	for step := 1; ; step++ {
		y, err := x.gramTimes(ctx, basis, threads)
		if err != nil {
			return dense{}, err
		}
		// The eigenvalues of YᵀY tend to σ⁴. So the power −½ makes Y
		// orthonormal, and −¼ leaves its columns the lengths σ.
		if step == powerSteps {
			return rotate(ctx, y, -0.25, threads)
		}
		basis, err = rotate(ctx, y, -0.5, threads)
		if err != nil {
			return dense{}, err
		}
	}
}

// rotate returns Y·V·Λ^power, where YᵀY = V·Λ·Vᵀ and Λ descends.
func rotate(ctx context.Context, y dense, power float64, threads int) (dense, error) {
	k, rows := y.columns, y.byRow()
	product, err := rows.transposeTimes(ctx, y, threads)
	if err != nil {
		return dense{}, err
	}
	gram := mat.NewSymDense(k, product.float64s().RawMatrix().Data)
	var eigen mat.EigenSym
	if !eigen.Factorize(gram, true) {
		return dense{}, errors.New("the low-rank view of the documents did not converge")
	}
	values, vectors := eigen.RawValues(), eigen.RawQ() // ascending
	rotation := newDense(k, k)
	rotation.each(func(i int, row []float32) {
		// Directions beyond the rank of Y hold only rounding errors.
		for j := 0; j < k && values[k-1-j] > 1e-7*values[k-1]; j++ {
			row[j] = float32(vectors.At(i, k-1-j) * math.Pow(values[k-1-j], power))
		}
	})
	return rows.times(ctx, rotation, threads)
}
