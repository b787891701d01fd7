package expr

import (
	"math"
	"slices"

	"github.com/doccls/doccls/internal/feature"
	"github.com/doccls/doccls/internal/feature/grams"
	"github.com/doccls/doccls/ngram"
)

// A Leaf is a kernel whose features can be listed.
//
//sumtype:decl
type Leaf interface {
	// tables returns its tables of features, given its number.
	tables(number int) []feature.Table
}

// Grams is the leaf of a kernel that counts n-grams.
type Grams struct {
	// Field is the field that it reads, or "" for the text.
	Field string
	Spec  ngram.Spec
	// Masks, unless nil, make each n-gram one feature for each of them.
	Masks     []grams.Mask
	Weighting ngram.Weighting
}

// A Form is a kernel with an explicit sparse map: the leaves' vectors side by
// side, each times a number that depends on the document.
type Form struct {
	// Leaves are in the order in which they are written.
	Leaves []Leaf
	root   part
}

// A part is a weighted sum of parts, perhaps normalised, over the leaves
// [from, to). With no parts it is the leaf from.
type part struct {
	from, to int
	parts    []part
	weight   float64
	norm     bool
}

// A kernel has an explicit map if all its nodes are of these two kinds.
type (
	// An explicitBase may have features that the linear learners can list. Its leaf is nil if not.
	explicitBase interface {
		leaf(field string) Leaf
	}
	// A rescaling sets its operands' features side by side and multiplies them by a
	// number: √weight, or with norm the inverse of their length.
	rescaling interface {
		rescales() (weight float64, norm bool)
	}
)

// Explicit returns n's form if it has an explicit map, as it does if it is made
// of words, chars, listed gapped and linear by sums, weights, norm and field.
func Explicit(n Node) (*Form, bool) {
	f := new(Form)
	root, ok := f.add(n, "")
	if !ok {
		return nil, false
	}
	f.root = root
	return f, true
}

func (f *Form) add(n Node, field string) (part, bool) {
	p := part{from: len(f.Leaves), weight: 1}
	if on, ok := n.rule().(OnField); ok {
		return f.add(Operands(n)[0], on.Name)
	}
	if base, ok := n.(explicitBase); ok {
		leaf := base.leaf(field)
		f.Leaves = append(f.Leaves, leaf)
		p.to = len(f.Leaves)
		return p, leaf != nil
	}
	r, ok := n.(rescaling)
	if !ok {
		return p, false
	}
	p.weight, p.norm = r.rescales()
	for _, o := range Operands(n) {
		inner, ok := f.add(o, field)
		if !ok {
			return p, false
		}
		p.parts = append(p.parts, inner)
	}
	p.to = len(f.Leaves)
	return p, true
}

// Counts reports whether all the leaves count n-grams.
func (f *Form) Counts() bool {
	return !slices.ContainsFunc(f.Leaves, func(leaf Leaf) bool { _, is := leaf.(Grams); return !is })
}

// Scales takes each leaf's K_l(x,x) in self, and sets scales so that
// K(x,y) = Σ_l scales_x[l] · scales_y[l] · K_l(x,y). It allocates nothing and
// is safe for concurrent use.
func (f *Form) Scales(self, scales []float64) { f.root.scale(self, scales) }

// scale sets the scales of p's leaves and returns p's K(x,x).
func (p *part) scale(self, scales []float64) float64 {
	if p.parts == nil {
		scales[p.from] = 1
		return self[p.from]
	}
	var sum float64
	for i := range p.parts {
		sum += p.parts[i].scale(self, scales)
	}
	factor := math.Sqrt(p.weight)
	switch {
	case !p.norm:
		sum = float64(sum * p.weight)
	case sum > math.MaxFloat64: // an overflow must not pass for a scale of 0
		factor = math.NaN()
	case sum > 0:
		factor, sum = 1/math.Sqrt(sum), 1
	default:
		factor = 0
	}
	for l := p.from; l < p.to; l++ {
		scales[l] *= factor
	}
	return sum
}
