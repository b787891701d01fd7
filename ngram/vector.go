package ngram

import "github.com/doccls/doccls/internal/base/simd"

// A Vector is a point in the space of all n-grams: Values[i] is its coordinate
// for the n-gram Hashes[i], and all others are 0. Hashes ascend, and the two
// slices have the same length.
type Vector struct {
	Hashes []uint64
	Values []float64
}

// Dot returns the inner product, in time linear in the two lengths.
func (v Vector) Dot(w Vector) float64 {
	sum := 0.0
	m, n := min(len(v.Hashes), len(v.Values)), min(len(w.Hashes), len(w.Values))
	for i, j := 0, 0; i < m && j < n; {
		a, b := v.Hashes[i], w.Hashes[j]
		if a == b {
			sum += float64(v.Values[i] * w.Values[j])
		}
		// Which hash is smaller is a coin toss, so step without a branch.
		i, j = i+simd.One[int](a <= b), j+simd.One[int](b <= a)
	}
	return sum
}
