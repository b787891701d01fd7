package expr

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// Series is Σ Coefficients[n] Ofⁿ.
type Series struct {
	Of           Node
	Coefficients []float64
}

var seriesFunction = function{
	name: "series", signature: "kernel a0", example: "series(linear, 1, 1, 0.5)",
	more: func(position int) string { return "a" + strconv.Itoa(position-1) },
	build: func(c *call) Node {
		n := Series{Of: c.kernel()}
		c.require("a0")
		for i, a := range c.arguments[1:] {
			if a == nil || a.value.kind != numeral || a.value.value < 0 {
				c.weight(c.parameters[1+i], -1) // reports the fault
				return nil
			}
			n.Coefficients = append(n.Coefficients, a.value.value)
		}
		return n
	},
}

func (n Series) String() string {
	parts := []string{n.Of.String()}
	for _, a := range n.Coefficients {
		parts = append(parts, number(a))
	}
	return "series(" + strings.Join(parts, ", ") + ")"
}

func (n Series) rebuild(f func(Node) Node) Node { return Series{f(n.Of), n.Coefficients} }

func (n Series) dimensions(s Sizes) float64 {
	variables, total := n.Of.dimensions(s), math.Inf(-1)
	for degree, a := range n.Coefficients {
		if a > 0 {
			total = logSum(total, monomials(variables, degree))
		}
	}
	return max(0, total)
}

func (n Series) rule() Rule {
	return Pointwise{Apply: func(row []float64) {
		for j, v := range row {
			var sum float64 // by Horner's rule
			for _, a := range slices.Backward(n.Coefficients) {
				sum = float64(sum*v) + a
			}
			row[j] = sum
		}
	}}
}
