package expr

import (
	"fmt"
	"math"
)

// Norm is the cosine in Of's feature space, and 0 where either length is 0.
type Norm struct{ Of Node }

var normFunction = function{
	name: "norm", signature: "kernel", example: "norm(words(1..3))",
	build: func(c *call) Node { return Norm{c.kernel()} },
}

func (n Norm) String() string                      { return fmt.Sprintf("norm(%v)", n.Of) }
func (n Norm) rebuild(f func(Node) Node) Node      { return Norm{f(n.Of)} }
func (n Norm) dimensions(s Sizes) float64          { return n.Of.dimensions(s) }
func (Norm) rescales() (weight float64, norm bool) { return 1, true }

func (Norm) rule() Rule {
	return Geometric{Normalises: true, Apply: func(row []float64, xx float64, yy []float64) {
		for j, xy := range row {
			row[j] = cosine(xy, xx, yy[j])
		}
	}}
}

// leastNormal is the least float64 that has full precision.
const leastNormal = 0x1p-1022

// cosine returns xy/√(xx·yy) within [−1, 1].
func cosine(xy, xx, yy float64) float64 {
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
