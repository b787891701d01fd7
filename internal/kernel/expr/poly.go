package expr

import "fmt"

// Poly is (Of + C)^Degree.
type Poly struct {
	Of     Node
	Degree int
	C      float64
}

var polyFunction = function{
	name: "poly", signature: "kernel degree c", example: "poly(linear, degree=2, c=1)",
	build: func(c *call) Node { return Poly{c.kernel(), c.whole("degree", 2, 0, maxDegree), c.weight("c", 1)} },
}

func (n Poly) String() string {
	return fmt.Sprintf("poly(%v, degree=%d, c=%s)", n.Of, n.Degree, number(n.C))
}

func (n Poly) rebuild(f func(Node) Node) Node { return Poly{f(n.Of), n.Degree, n.C} }

func (n Poly) dimensions(s Sizes) float64 {
	variables := n.Of.dimensions(s)
	if n.C > 0 { // the constant is one more
		variables = logSum(variables, 0)
	}
	return monomials(variables, n.Degree)
}

func (n Poly) rule() Rule {
	return Pointwise{Apply: func(row []float64) {
		for j, v := range row {
			row[j] = power(v+n.C, n.Degree)
		}
	}}
}
