package linear

import (
	"context"
	"iter"
	"math"
	"math/bits"

	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/base/simd"
	"github.com/doccls/doccls/internal/model/weights"
)

// A harvest is what is kept of a block once its memory goes to the next.
type harvest struct {
	first        int
	weights      []sparseRows // by piece
	coefficients sparseRows   // by training document
	// squaredNorms is each lane's ‖w‖² over the common features.
	squaredNorms [simd.MaxWidth]float64
}

// harvest keeps the weights that the model may want: all of them, unless it is
// lossy. reach is by leaf.
func (b *block) harvest(ctx context.Context, threads int, pieces []piece, lossy bool, reach []float64) (*harvest, error) {
	h := &harvest{first: b.first, weights: make([]sparseRows, len(pieces))}
	h.coefficients = sparsen(b.Coefficients, b.Lanes, b.Lanes, func(int) float32 { return 0 })
	byPiece := make([][simd.MaxWidth]float64, len(pieces))
	err := parallel.For(ctx, threads, len(pieces), func(_, i int) error {
		at := pieces[i]
		m, df, reach := &b.weights[at.part], b.df[at.part][at.from:at.to], reach[b.parts[at.part].leaf]
		byPiece[i] = b.squaredNorms(at)
		h.weights[i] = sparsen(m.Weights[at.from*m.Width:at.to*m.Width], m.Width, b.Lanes, func(row int) float32 {
			if !lossy {
				return 0
			}
			return weights.LeastWeight(df[row], len(b.train), reach)
		})
		return nil
	})
	for i := range byPiece {
		for lane, sum := range byPiece[i][:b.Lanes] {
			h.squaredNorms[lane] += sum
		}
	}
	return h, err
}

// squaredNorms returns each lane's Σ w_f² = Σ v_f²/s_f² over a piece.
func (b *block) squaredNorms(at piece) (sums [simd.MaxWidth]float64) {
	for id := at.from; id < at.to; id++ {
		if square := b.parts[at.part].square[id]; square > 0 {
			inverse := 1 / float64(square)
			for lane, v := range b.row(at.part, id) {
				sums[lane] += float64(float64(v) * float64(v) * inverse)
			}
		}
	}
	return sums
}

// sparseRows hold some of the values in each row of a block.
type sparseRows struct {
	lanes  []uint32  // by row, a bit for each lane that is kept
	values []float32 // row after row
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

// entries returns a function that appends a row's entries in all machines. It
// reads the rows that of picks from each harvest, which must be taken in order.
func entries(harvests []*harvest, of func(*harvest) sparseRows) func(dst []weights.Entry, row int) []weights.Entry {
	rows := make([]sparseRows, len(harvests))
	for i, h := range harvests {
		rows[i] = of(h)
	}
	return func(dst []weights.Entry, row int) []weights.Entry {
		for i := range rows {
			dst = rows[i].take(dst, row, harvests[i].first)
		}
		return dst
	}
}

// common yields the features of piece number i, with their weights in all machines.
func (f *Fold) common(i int, at piece, harvests []*harvest) iter.Seq[*weights.Feature] {
	part := &f.parts[at.part]
	return func(yield func(*weights.Feature) bool) {
		var feature weights.Feature
		gather := entries(harvests, func(h *harvest) sparseRows { return h.weights[i] })
		for id := at.from; id < at.to; id++ {
			feature = weights.Feature{Hash: part.Hashes[id], Square: part.square[id], DF: f.df[at.part][id], Entries: gather(feature.Entries[:0], id-at.from)}
			if f.holds(at.part, id) && !yield(&feature) {
				return
			}
		}
	}
}

// single yields a part's single features. The v of one is s² · tf · r times its
// document's α·y.
func (f *Fold) single(part *part, harvests []*harvest) iter.Seq[*weights.Feature] {
	return func(yield func(*weights.Feature) bool) {
		var feature weights.Feature
		var coefficients []weights.Entry
		gather := entries(harvests, func(h *harvest) sparseRows { return h.coefficients })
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
