package linear

import (
	"context"

	"github.com/doccls/doccls/internal/base/alloc"
	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/base/simd"
	"github.com/doccls/doccls/internal/feature/incidence"
)

// Joined rows hold each training document's common features of all parts, numbered
// part after part, with the values r·tf. A short text has so few in each part that
// going from one to the next costs as much as the entries do.
type joined struct {
	incidence.Rows
	squares []float32
}

// mostJoined bounds the entries of joined rows, which are a copy.
const mostJoined = 1 << 22

// join returns the fold's joined rows, or nil if they would not repay the copying.
func (f *Fold) join(ctx context.Context, threads int) (*joined, error) {
	const shortRow = 48 // entries in a part
	if len(f.parts) == 1 || f.targets.Machines() <= simd.MaxWidth {
		return nil, nil
	}
	j, entries := &joined{Rows: incidence.Rows{Start: make([]int, len(f.train)+1)}}, 0
	for i, doc := range f.train {
		for p := range f.parts {
			entries += f.parts[p].Shared.Start[doc+1] - f.parts[p].Shared.Start[doc]
		}
		j.Start[i+1] = entries
	}
	if entries > min(mostJoined, shortRow*len(f.parts)*len(f.train)) {
		return nil, nil
	}
	for p := range f.parts {
		j.squares = append(j.squares, f.parts[p].square[:f.parts[p].Common]...)
	}
	j.IDs, j.Values = alloc.Make[uint32](entries), alloc.Make[float32](entries)
	return j, parallel.For(ctx, threads, (len(f.train)+batch-1)/batch, func(_, task int) error {
		for i := task * batch; i < min((task+1)*batch, len(f.train)); i++ {
			ids, values := j.row(i)
			first := uint32(0)
			for p := range f.parts {
				part := &f.parts[p]
				own, tf := part.row(&part.Shared, f.train[i])
				r := f.factorsOf(i)[part.leaf]
				for at, id := range own {
					ids[at], values[at] = first+id, r*tf[at]
				}
				ids, values, first = ids[len(own):], values[len(own):], first+uint32(part.Common)
			}
		}
		return nil
	})
}

func (j *joined) row(i int) ([]uint32, []float32) {
	return j.IDs[j.Start[i]:j.Start[i+1]], j.Values[j.Start[i]:j.Start[i+1]]
}

// joinedVectors are a block's [learner.Vectors] on joined rows.
type joinedVectors struct {
	*joined
	weights simd.Matrix
	lanes   int
}

// vectors returns those that work on a block's weights.
func (j *joined) vectors(b *block) *joinedVectors {
	v := &joinedVectors{j, simd.Matrix{Weights: b.memory, Width: b.weights[0].Width, Scales: j.squares, Stride: 1}, b.Lanes}
	if width := v.weights.Width; b.Lanes < width && len(b.memory) > 0 {
		v.weights.Scales, v.weights.Stride = b.memory[width-1:], width
	}
	return v
}

// Dot implements [learner.Vectors].
func (v *joinedVectors) Dot(sum *simd.Row, i int) {
	ids, values := v.row(i)
	simd.PrefetchRows(&v.weights, ids)
	simd.Gather(sum, &v.weights, ids, values)
}

// Add implements [learner.Vectors].
func (v *joinedVectors) Add(step *simd.Row, i int) {
	var row simd.Row // A lane that holds the scales must not move.
	copy(row[:], step[:v.lanes])
	ids, values := v.row(i)
	simd.Scatter(&row, &v.weights, ids, values)
}

// Prefetch implements [learner.Vectors].
func (v *joinedVectors) Prefetch(docs []int) {
	simd.Prefetch(v.Start[docs[min(2, len(docs)-1)]:][:2])
	ids, values := v.row(docs[1])
	simd.Prefetch(ids)
	simd.Prefetch(values)
}
