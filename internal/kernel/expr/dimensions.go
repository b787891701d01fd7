package expr

import (
	"math"

	"github.com/doccls/doccls/ngram"
)

// Sizes are the numbers of distinct units in the training documents.
type Sizes struct {
	Words, Chars int
	// Coordinates is the length of the numeric rows, and Embedded that of an encoder's.
	Coordinates, Embedded int
}

// Dimensions returns the base-10 logarithm of the number of coordinates in n's
// usual feature map: +Inf if there are infinitely many, and 0 if there is at
// most one.
func Dimensions(n Node, s Sizes) float64 { return max(0, n.dimensions(s)/math.Ln10) }

// strings returns the natural logarithm of the number of strings of a length.
func (s Sizes) strings(unit ngram.Unit, length int) float64 {
	size := s.Words
	if unit == ngram.Chars {
		size = s.Chars
	}
	return float64(float64(length) * math.Log(float64(max(1, size))))
}

// monomials returns ln C(N+d−1, d), the number of monomials of degree d in N
// variables, given ln N.
func monomials(logN float64, d int) float64 {
	var total float64
	for i := range d {
		total += logSum(logN, math.Log(float64(i))) - math.Log(float64(i+1))
	}
	return total
}

// logSum returns ln(e^a + e^b).
func logSum(a, b float64) float64 {
	high, low := max(a, b), min(a, b)
	if math.IsInf(high, 0) || math.IsInf(low, 0) {
		return high
	}
	return high + math.Log1p(math.Exp(low-high))
}
