package expr

import "strconv"

// Power is Of^Degree.
type Power struct {
	Of     Node
	Degree int
}

func (n Power) String() string                 { return join(n, "") + "^" + strconv.Itoa(n.Degree) }
func (Power) binding() int                     { return bindPower }
func (n Power) rebuild(f func(Node) Node) Node { return Power{f(n.Of), n.Degree} }
func (n Power) dimensions(s Sizes) float64     { return monomials(n.Of.dimensions(s), n.Degree) }

func (n Power) rule() Rule {
	return Pointwise{Homogeneous: true, Apply: func(row []float64) {
		for j, v := range row {
			row[j] = power(v, n.Degree)
		}
	}}
}

// power returns vⁿ by squaring.
func power(v float64, n int) float64 {
	result := 1.0
	for ; n > 0; n >>= 1 {
		if n&1 == 1 {
			result *= v
		}
		v *= v
	}
	return result
}
