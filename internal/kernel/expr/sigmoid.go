package expr

import (
	"fmt"
	"math"
)

// Sigmoid is tanh(A·Of + B).
type Sigmoid struct {
	Of   Node
	A, B float64
}

// Indefinite is the warning for a kernel that is not Definite.
const Indefinite = "sigmoid is not positive semi-definite in general, so it may match no feature space, " +
	"and an SVM may stop short of the best solution"

var sigmoidFunction = function{
	name: "sigmoid", signature: "kernel a b", example: "sigmoid(linear, a=1, b=0)",
	build: func(c *call) Node { return Sigmoid{c.kernel(), c.unsigned("a", 1), c.unsigned("b", 0)} },
}

func (n Sigmoid) String() string {
	return fmt.Sprintf("sigmoid(%v, a=%s, b=%s)", n.Of, number(n.A), number(n.B))
}

func (n Sigmoid) rebuild(f func(Node) Node) Node { return Sigmoid{f(n.Of), n.A, n.B} }
func (Sigmoid) dimensions(Sizes) float64         { return math.Inf(1) }
func (Sigmoid) indefinite()                      {}

func (n Sigmoid) rule() Rule {
	return Pointwise{Apply: func(row []float64) {
		for j, v := range row {
			row[j] = math.Tanh(float64(n.A*v) + n.B)
		}
	}}
}
