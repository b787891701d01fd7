package expr

// Product multiplies kernels. Its features are the products of one from each.
type Product struct{ Factors []Node }

func (n Product) String() string                 { return join(n, " * ") }
func (Product) binding() int                     { return bindProduct }
func (n Product) rebuild(f func(Node) Node) Node { return Product{rebuildAll(n.Factors, f)} }

func (n Product) dimensions(s Sizes) (total float64) {
	for _, factor := range n.Factors {
		total += factor.dimensions(s)
	}
	return total
}

func (Product) rule() Rule {
	return Fold{Homogeneous: true, Merge: func(row, other []float64) {
		for j, v := range other {
			row[j] *= v
		}
	}}
}
