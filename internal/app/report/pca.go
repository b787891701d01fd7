package report

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// kernelPCA returns the documents' coordinates on the two directions of
// greatest variance in the kernel's feature space, and each direction's share
// of the variance. They are the leading eigenvectors of the centred Gram
// matrix, scaled by the roots of their eigenvalues. It overwrites gram.
func kernelPCA(gram *mat.SymDense) (coordinates [2][]float64, variance [2]float64, err error) {
	n := gram.SymmetricDim()
	means := make([]float64, n)
	for i := range n {
		for j := range n {
			means[i] += gram.At(i, j) / float64(n)
		}
	}
	mean := floats.Sum(means) / float64(n)
	if math.IsNaN(mean) || math.IsInf(mean, 0) {
		return coordinates, variance, errors.New("the kernel's values are not finite")
	}
	for i := range n {
		for j := i; j < n; j++ {
			gram.SetSym(i, j, gram.At(i, j)-means[i]-means[j]+mean)
		}
	}
	var eigen mat.EigenSym
	if n < 3 || !eigen.Factorize(gram, true) {
		return coordinates, variance, errors.New("there are too few documents")
	}
	values, total := eigen.RawValues(), 0.0 // ascending
	for _, v := range values {
		total += max(v, 0) // A sigmoid can give negative ones.
	}
	if total <= 1e-12*math.Abs(mean) {
		return coordinates, variance, errors.New("the kernel sees all documents as one point")
	}
	for k := range coordinates {
		value := max(values[n-1-k], 0)
		column := mat.Col(nil, n-1-k, eigen.RawQ())
		// An eigenvector's sign is arbitrary: put the farthest point on the right.
		floats.Scale(math.Copysign(math.Sqrt(value), floats.Max(column)+floats.Min(column)), column)
		coordinates[k], variance[k] = column, value/total
	}
	return coordinates, variance, nil
}
