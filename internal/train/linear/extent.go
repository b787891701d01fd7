package linear

import (
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/train/learner"
)

// An Extent sums what the solver and the packer need to know of the training
// documents' vectors.
type Extent struct {
	Documents int
	// Diagonal is Σ K(x,x).
	Diagonal float64
	// By leaf: Σ r² · tf² over the entries, and their number.
	Reach, Entries []float64
}

// Add adds another extent.
func (x *Extent) Add(other Extent) {
	if x.Reach == nil {
		x.Reach, x.Entries = make([]float64, len(other.Reach)), make([]float64, len(other.Reach))
	}
	x.Documents, x.Diagonal = x.Documents+other.Documents, x.Diagonal+other.Diagonal
	for l := range other.Reach {
		x.Reach[l] += other.Reach[l]
		x.Entries[l] += other.Entries[l]
	}
}

// Follow is [learner.Follow] for these documents.
func (x Extent) Follow(ridge float64) float64 { return learner.Follow(x.Diagonal, x.Documents, ridge) }

// meanReach returns each leaf's mean r² · tf² over the entries. A window's
// features under all masks recur together, so their parts of a score add up
// before they are squared, and each reaches as many times further.
func (x Extent) meanReach(form *expr.Form) []float64 {
	means := make([]float64, len(x.Reach))
	for _, t := range expr.Tables(form.Leaves) {
		means[t.Leaf] = x.Reach[t.Leaf] / max(1, x.Entries[t.Leaf]) * float64(max(1, len(t.Masks)))
	}
	return means
}

// extent measures the training documents, but for those that omit marks. It may be nil.
func (f *Fold) extent(omit []bool) Extent {
	leaves := len(f.form.Leaves)
	x := Extent{Reach: make([]float64, leaves), Entries: make([]float64, leaves)}
	for i, doc := range f.train {
		if omit != nil && omit[i] {
			continue
		}
		x.Documents, x.Diagonal = x.Documents+1, x.Diagonal+f.diagonal[i]
		for p := range f.parts {
			part := &f.parts[p]
			for _, side := range part.sides() {
				_, tf := part.row(side, doc)
				r, squares := float64(f.factors[i*leaves+part.leaf]), float64(len(tf))
				if side.Values != nil {
					squares = 0
					for _, v := range tf {
						squares += float64(v * v)
					}
				}
				x.Reach[part.leaf] += float64(r * r * squares)
				x.Entries[part.leaf] += float64(len(tf))
			}
		}
	}
	return x
}
