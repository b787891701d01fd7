package expr

import "math"

// Sum adds kernels. Its features are all of theirs, side by side.
type Sum struct{ Terms []Node }

func (n Sum) String() string                      { return join(n, " + ") }
func (Sum) binding() int                          { return bindSum }
func (n Sum) rebuild(f func(Node) Node) Node      { return Sum{rebuildAll(n.Terms, f)} }
func (Sum) rescales() (weight float64, norm bool) { return 1, false }

func (n Sum) dimensions(s Sizes) float64 {
	total := math.Inf(-1)
	for _, term := range n.Terms {
		total = logSum(total, term.dimensions(s))
	}
	return total
}

func (Sum) rule() Rule {
	return Fold{Merge: func(row, other []float64) {
		for j, v := range other {
			row[j] += v
		}
	}}
}
