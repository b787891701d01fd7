package expr

import (
	"math"

	"github.com/doccls/doccls/ngram"
)

// Sizes are the numbers of distinct units in the training documents.
type Sizes struct {
	Words, Chars int
	// Coordinates is the length of the numeric rows.
	Coordinates int
}

// Dimensions returns the base-10 logarithm of the number of coordinates in n's
// usual feature map: +Inf if there are infinitely many, and 0 if there is at
// most one.
func Dimensions(n Node, s Sizes) float64 { return max(0, s.log(n)/math.Ln10) }

// log returns the natural logarithm of n's dimension.
func (s Sizes) log(n Node) float64 {
	total := math.Inf(-1)
	switch n := n.(type) {
	case Spectrum:
		for order := n.Spec.Min; order <= n.Spec.Max; order++ {
			total = logSum(total, s.strings(n.Spec.Unit, order))
		}
	case Subsequence:
		return s.strings(n.Unit, n.K)
	case Mismatch:
		if n.Alphabet != "" {
			letters := map[rune]bool{}
			for _, r := range n.Alphabet {
				letters[r] = true
			}
			s.Chars = len(letters)
		}
		return s.strings(ngram.Chars, n.K)
	case Linear:
		return math.Log(float64(max(1, s.Coordinates)))
	case Sum, Scale, Norm, Field:
		for _, o := range n.Operands() {
			total = logSum(total, s.log(o))
		}
	case Product:
		total = 0
		for _, o := range n.Factors {
			total += s.log(o)
		}
	case Power:
		return monomials(s.log(n.Of), n.Degree)
	case Poly:
		if n.C > 0 { // the constant is one more coordinate
			return monomials(logSum(s.log(n.Of), 0), n.Degree)
		}
		return monomials(s.log(n.Of), n.Degree)
	case Series:
		inner := s.log(n.Of)
		total = math.Inf(-1)
		for degree, a := range n.Coefficients {
			if a > 0 {
				total = logSum(total, monomials(inner, degree))
			}
		}
		return max(0, total)
	default:
		return math.Inf(1)
	}
	return total
}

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
