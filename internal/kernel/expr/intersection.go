package expr

import (
	"errors"
	"fmt"
	"math"
)

// Intersection sums, over Of's features, the lesser of two documents' coordinates.
// It is a kernel because min(a, b) is the inner product of the indicator
// functions of [0, a] and [0, b].
type Intersection struct{ Of Node }

var intersectionFunction = function{
	name: "intersection", signature: "kernel", example: "intersection(chars(3..5))",
	build: func(c *call) Node {
		of := c.kernel()
		if c.err != nil {
			return nil
		}
		if err := Counts(of); err != nil {
			c.failf(c.get("kernel").at, "%v", err)
		}
		return Intersection{of}
	},
}

// Counts returns an error unless n's coordinates can be listed and are never negative.
func Counts(n Node) error {
	form, ok := Explicit(n)
	if !ok || !form.Counts() {
		return errors.New("intersection compares counts of n-grams; give it words, chars or gapped with samples, " +
			"or a sum of them with weights, norm and field")
	}
	return nil
}

func (n Intersection) String() string                 { return fmt.Sprintf("intersection(%v)", n.Of) }
func (n Intersection) rebuild(f func(Node) Node) Node { return Intersection{f(n.Of)} }
func (Intersection) dimensions(Sizes) float64         { return math.Inf(1) }
func (Intersection) rule() Rule                       { return Minima{} }
