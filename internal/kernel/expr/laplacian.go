package expr

import (
	"fmt"
	"math"
)

// Laplacian is exp(−αd), with d the distance in Of's feature space.
type Laplacian struct {
	Of    Node
	Alpha float64
}

var laplacianFunction = function{
	name: "laplacian", signature: "kernel alpha", example: "laplacian(linear, alpha=1)",
	build: func(c *call) Node { return Laplacian{c.kernel(), c.positive("alpha", 1)} },
}

func (n Laplacian) String() string {
	return fmt.Sprintf("laplacian(%v, alpha=%s)", n.Of, number(n.Alpha))
}

func (n Laplacian) rebuild(f func(Node) Node) Node { return Laplacian{f(n.Of), n.Alpha} }
func (Laplacian) dimensions(Sizes) float64         { return math.Inf(1) }

func (n Laplacian) rule() Rule {
	return Geometric{Apply: func(row []float64, xx float64, yy []float64) {
		for j, xy := range row {
			row[j] = math.Exp(-n.Alpha * math.Sqrt(squaredDistance(xy, xx, yy[j])))
		}
	}}
}
