package linear

import (
	"github.com/doccls/doccls/internal/expr"
	"github.com/doccls/doccls/internal/weigh"
	"github.com/doccls/doccls/internal/weights"
)

// Squares returns each feature's s², by leaf and n-gram length, from its number
// of documents in df and, for a leaf with contrast, its numbers by class in
// counts, feature after feature.
func Squares(form *expr.Form, documents, classes int, df, counts [][]uint32) [][]float32 {
	var squares [][]float32
	for _, leaf := range form.Leaves {
		least, most := weights.Orders(leaf)
		from, to := len(squares), len(squares)+most-least+1
		s := scaler{weighting: leaf.Weighting, documents: documents}
		var worth []float64
		if leaf.Weighting.Contrast != 0 {
			text := make([]int, classes)
			for p := from; p < to; p++ {
				for id, n := range df[p] {
					if int(n) >= leaf.Weighting.MinDF {
						for c, count := range counts[p][id*classes:][:classes] {
							text[c] += int(count)
						}
					}
				}
			}
			worth, s.classes = weigh.Balance(text)
		}
		for p := from; p < to; p++ {
			square := make([]float32, len(df[p]))
			for id, n := range df[p] {
				var sp spread
				for c, w := range worth {
					count := float32(float32(counts[p][id*classes+c]) * float32(w))
					sp.best, sp.sum = max(sp.best, count), sp.sum+count
				}
				square[id] = s.square(sp, n)
			}
			squares = append(squares, square)
		}
	}
	return squares
}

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

// Follow returns the share of a step that the bias takes, as in descend.
func (x Extent) Follow(ridge float64) float64 {
	n := float64(max(1, x.Documents))
	return min(1, (x.Diagonal/n+ridge)*max(0.02, 30/n))
}

// Extent measures the current shard, without its held documents if trial is set.
func (s *Stream) Extent(trial bool) Extent {
	f, leaves := &s.fold, len(s.fold.form.Leaves)
	x := Extent{Reach: make([]float64, leaves), Entries: make([]float64, leaves)}
	for i := range f.train {
		if trial && s.held[i] {
			continue
		}
		x.Documents, x.Diagonal = x.Documents+1, x.Diagonal+f.diagonal[i]
		for p := range f.parts {
			part := &f.parts[p]
			_, tf := part.row(&part.Shared, i)
			r, squares := float64(f.factors[i*leaves+part.leaf]), float64(len(tf))
			if part.Shared.Values != nil {
				squares = 0
				for _, v := range tf {
					squares += float64(v * v)
				}
			}
			x.Reach[part.leaf] += float64(r * r * squares)
			x.Entries[part.leaf] += float64(len(tf))
		}
	}
	return x
}
