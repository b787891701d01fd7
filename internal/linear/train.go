package linear

import (
	"context"
	"iter"
	"math"
	"math/bits"
	"slices"

	"github.com/doccls/doccls/internal/machine"
	"github.com/doccls/doccls/internal/simd"
	"github.com/doccls/doccls/internal/weigh"
	"github.com/doccls/doccls/internal/weights"
)

// A harvest is what is kept of a block once its memory goes to the next.
type harvest struct {
	first        int
	weights      []sparseRows // by part
	coefficients sparseRows   // by training document
}

// sparseRows hold some of the values in each row of a block.
type sparseRows struct {
	lanes  []uint32  // by row, a bit for each lane that is kept
	values []float32 // row after row
}

// Train trains all machines, and packs their weights.
func (f *Fold) Train(ctx context.Context, s machine.Settings, c weights.Compression) (*weights.Model, []machine.Outcome, error) {
	machines := f.targets.Machines()
	learned := weights.Learned{Form: f.form, Documents: len(f.train), Bias: make([]float64, machines), Reach: f.extent(nil).meanReach()}
	outcomes := make([]machine.Outcome, machines)
	harvests := make([]*harvest, (machines+simd.Lanes-1)/simd.Lanes)
	err := f.solve(ctx, s, []float64{s.C}, func(_ int, b *block) error {
		copy(learned.Bias[b.first:], b.bias[:b.lanes])
		h := &harvest{first: b.first, weights: make([]sparseRows, len(f.parts))}
		harvests[b.first/simd.Lanes] = h
		return s.Crew().For(ctx, 1+len(f.parts), func(_, task int) error {
			if p := task - 1; p >= 0 {
				h.weights[p] = b.harvest(p, c.Lossy, learned.Reach[f.parts[p].leaf])
			} else {
				copy(outcomes[b.first:], b.outcomes(s.Learner))
				h.coefficients = sparsen(b.coefficients, b.lanes, b.lanes, func(int) float32 { return 0 })
			}
			return nil
		})
	})
	if err != nil {
		return nil, nil, err
	}
	harvests = slices.DeleteFunc(harvests, func(h *harvest) bool { return h == nil })
	learned.Unseen = f.unseen(len(f.train))
	for p := range f.parts {
		learned.Tables = append(learned.Tables, f.features(p, harvests))
	}
	model, err := weights.Pack(ctx, learned, c, s.Crew())
	return model, outcomes, err
}

// unseen returns each leaf's s² for an n-gram that none of the training
// documents holds, given their number.
func (f *Fold) unseen(documents int) []float64 {
	squares := make([]float64, len(f.form.Leaves))
	for l, leaf := range f.form.Leaves {
		if w := leaf.Weighting; w.MinDF == 0 {
			s := weigh.Factor(w.IDF, w.Contrast, documents, 0, 0, 0, f.targets.Classes)
			squares[l] = s * s
		}
	}
	return squares
}

// harvest returns the weights of a part that the model may want.
func (b *block) harvest(p int, lossy bool, reach float64) sparseRows {
	df := b.df[p]
	return sparsen(b.weights[p].Weights, b.weights[p].Width, b.lanes, func(id int) float32 {
		if !lossy {
			return 0
		}
		return weights.LeastWeight(df[id], len(b.train), reach)
	})
}

// sparsen keeps the values of a matrix that are larger in size than their row's floor.
func sparsen(matrix []float32, width, lanes int, floor func(row int) float32) sparseRows {
	s, total := sparseRows{lanes: make([]uint32, len(matrix)/width)}, 0
	for row := range s.lanes {
		var kept uint32
		least := math.Float32bits(floor(row))
		for lane, v := range matrix[row*width:][:lanes] {
			kept |= (least - math.Float32bits(v)&^(1<<31)) >> 31 << (lane & 31)
		}
		s.lanes[row], total = kept, total+bits.OnesCount32(kept)
	}
	s.values = make([]float32, 0, total)
	for row, kept := range s.lanes {
		for ; kept != 0; kept &= kept - 1 {
			s.values = append(s.values, matrix[row*width+bits.TrailingZeros32(kept)])
		}
	}
	return s
}

// take appends a row's entries to dst, and moves past them. Rows must be taken in order.
func (s *sparseRows) take(dst []weights.Entry, row, first int) []weights.Entry {
	n := 0
	for kept := s.lanes[row]; kept != 0; kept &= kept - 1 {
		dst, n = append(dst, weights.Entry{Machine: uint32(first + bits.TrailingZeros32(kept)), Weight: s.values[n]}), n+1
	}
	s.values = s.values[n:]
	return dst
}

// features yields a part's features with their weights in all machines.
func (f *Fold) features(p int, harvests []*harvest) iter.Seq[*weights.Feature] {
	part := &f.parts[p]
	return func(yield func(*weights.Feature) bool) {
		var feature weights.Feature
		rows := make([]sparseRows, len(harvests))
		gather := func(dst []weights.Entry, row int) []weights.Entry {
			for i := range rows {
				dst = rows[i].take(dst, row, harvests[i].first)
			}
			return dst
		}
		for i, h := range harvests {
			rows[i] = h.weights[p]
		}
		for id := range part.Common {
			feature = weights.Feature{Hash: part.Hashes[id], Square: part.square[id], DF: f.df[p][id], Entries: gather(feature.Entries[:0], id)}
			if f.holds(p, id) && !yield(&feature) {
				return
			}
		}
		if len(part.Single.IDs) == 0 {
			return
		}
		// A single feature's v is s² · tf · r times its document's α·y.
		for i, h := range harvests {
			rows[i] = h.coefficients
		}
		var coefficients []weights.Entry
		for i, doc := range f.train {
			coefficients = gather(coefficients[:0], i)
			ids, tf := part.row(&part.Single, doc)
			for j, id := range ids {
				feature = weights.Feature{Hash: part.Hashes[id], Square: part.square[id], DF: 1, Entries: feature.Entries[:0], Repeats: j > 0 && tf[j] == tf[j-1]}
				scale := part.square[id] * tf[j] * f.factors[i*len(f.form.Leaves)+part.leaf]
				for _, c := range coefficients {
					feature.Entries = append(feature.Entries, weights.Entry{Machine: c.Machine, Weight: scale * c.Weight})
				}
				if !yield(&feature) {
					return
				}
			}
		}
	}
}
