package expr

import (
	"fmt"
	"math"
)

// Gaussian is exp(−d²/2σ²), with d the distance in Of's feature space.
type Gaussian struct {
	Of    Node
	Sigma float64
}

var gaussianFunction = function{
	name: "gaussian", signature: "kernel sigma", example: "gaussian(linear, sigma=1)",
	foreign: "gamma", advice: "gaussian takes sigma, not gamma; sigma is 1/√(2·gamma)",
	build: func(c *call) Node { return Gaussian{c.kernel(), c.positive("sigma", 1)} },
}

func (n Gaussian) String() string {
	return fmt.Sprintf("gaussian(%v, sigma=%s)", n.Of, number(n.Sigma))
}

func (n Gaussian) rebuild(f func(Node) Node) Node { return Gaussian{f(n.Of), n.Sigma} }
func (Gaussian) dimensions(Sizes) float64         { return math.Inf(1) }

func (n Gaussian) rule() Rule {
	return Geometric{Apply: func(row []float64, xx float64, yy []float64) {
		for j, xy := range row {
			row[j] = math.Exp(squaredDistance(xy, xx, yy[j]) / n.Sigma / n.Sigma * -0.5)
		}
	}}
}

// squaredDistance returns xx + yy − 2xy, or 0 where rounding makes that negative.
func squaredDistance(xy, xx, yy float64) float64 {
	if d := (xx - xy) + (yy - xy); d > 0 {
		return d
	}
	return 0
}
