package expr

// Scale is Weight × Of.
type Scale struct {
	Weight float64
	Of     Node
}

func (n Scale) String() string                        { return number(n.Weight) + "*" + join(n, "") }
func (Scale) binding() int                            { return bindScale }
func (n Scale) rebuild(f func(Node) Node) Node        { return Scale{n.Weight, f(n.Of)} }
func (n Scale) dimensions(s Sizes) float64            { return n.Of.dimensions(s) }
func (n Scale) rescales() (weight float64, norm bool) { return n.Weight, false }

func (n Scale) rule() Rule {
	return Pointwise{Homogeneous: true, Apply: func(row []float64) {
		for j := range row {
			row[j] *= n.Weight
		}
	}}
}
