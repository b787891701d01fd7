package expr

import (
	"fmt"
	"math"
)

// Exp is e^Of.
type Exp struct{ Of Node }

var expFunction = function{
	name: "exp", signature: "kernel", example: "exp(norm(words(1)))",
	build: func(c *call) Node { return Exp{c.kernel()} },
}

func (n Exp) String() string                 { return fmt.Sprintf("exp(%v)", n.Of) }
func (n Exp) rebuild(f func(Node) Node) Node { return Exp{f(n.Of)} }
func (Exp) dimensions(Sizes) float64         { return math.Inf(1) }

func (Exp) rule() Rule {
	return Pointwise{Apply: func(row []float64) {
		for j, v := range row {
			row[j] = math.Exp(v)
		}
	}}
}
