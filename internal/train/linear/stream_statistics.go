package linear

import (
	"github.com/doccls/doccls/internal/feature/weigh"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/model/weights"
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

// Extent measures the current shard, without its held documents if trial is set.
func (s *Stream) Extent(trial bool) Extent {
	if trial {
		return s.fold.extent(s.held)
	}
	return s.fold.extent(nil)
}
