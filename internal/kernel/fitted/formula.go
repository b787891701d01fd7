package fitted

import (
	"errors"
	"math"
)

// ErrNotFinite reports a kernel value beyond the range of float64.
var ErrNotFinite = errors.New("a kernel value is not finite; put norm around the innermost kernel, as in exp(norm(words(1)))")

var errUnderflow = errors.New("a subsequence kernel value is too small for float64; raise decay, or put norm directly around it, which is computed without underflow")

const leastNormal = 0x1p-1022

// Finite reports whether v is neither infinite nor NaN.
func Finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }

// Cosine returns xy/√(xx·yy) within [−1, 1], or 0 where either length is 0.
func Cosine(xy, xx, yy float64) float64 {
	product := xx * yy
	if product < leastNormal || product > math.MaxFloat64 {
		return extremeCosine(xy, xx, yy)
	}
	c := xy / math.Sqrt(product)
	if math.Abs(c) > 1 {
		return math.Copysign(1, c)
	}
	return c
}

func extremeCosine(xy, xx, yy float64) float64 {
	switch {
	case xx <= 0 || yy <= 0:
		return 0
	case xx == yy:
		return min(max(xy/xx, -1), 1)
	}
	return min(max(xy/(math.Sqrt(xx)*math.Sqrt(yy)), -1), 1)
}

// Distance returns the squared distance in feature space, clamped at 0.
func Distance(xy, xx, yy float64) float64 {
	if d := (xx - xy) + (yy - xy); d > 0 {
		return d
	}
	return 0
}

// Gaussian returns exp(−d²/2σ²) for the squared distance d².
func Gaussian(distance, sigma float64) float64 { return math.Exp(distance / sigma / sigma * -0.5) }

// Laplacian returns exp(−αd) for the squared distance d².
func Laplacian(distance, alpha float64) float64 { return math.Exp(-alpha * math.Sqrt(distance)) }

// Power returns vⁿ by squaring.
func Power(v float64, n int) float64 {
	result := 1.0
	for ; n > 0; n >>= 1 {
		if n&1 == 1 {
			result *= v
		}
		v *= v
	}
	return result
}

// Series returns Σ coefficients[n]·vⁿ by Horner's rule.
func Series(v float64, coefficients []float64) float64 {
	var sum float64
	for n := len(coefficients) - 1; n >= 0; n-- {
		sum = float64(sum*v) + coefficients[n]
	}
	return sum
}

// Sigmoid returns tanh(a·v + b).
func Sigmoid(v, a, b float64) float64 { return math.Tanh(float64(a*v) + b) }
