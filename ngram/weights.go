package ngram

import (
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/doccls/doccls/internal/base/wire"
)

// Weights are a Weighting fitted to training documents. They are safe for
// concurrent use.
type Weights struct {
	tf TF
	// An n-gram's factor is idf^p × contrast^q, or 0 if it is dropped. Only
	// those that differ from an unseen n-gram's are listed, by ascending hash.
	unseen  float64
	hashes  []uint64
	factors []float64
	// Hashes are uniform, so their top bits say where in the list to look.
	starts []uint32
	shift  int
}

func (w *Weights) index() {
	width := bits.Len(uint(len(w.hashes) / 2))
	w.shift, w.starts = 64-width, make([]uint32, 1<<width+1)
	for _, h := range w.hashes {
		w.starts[h>>w.shift+1]++
	}
	for b := 1; b < len(w.starts); b++ {
		w.starts[b] += w.starts[b-1]
	}
}

// factor looks for hash among the listed n-grams from start, where its bucket begins.
func (w *Weights) factor(hash uint64, start int) float64 {
	for i := start; i < len(w.hashes) && w.hashes[i] <= hash; i++ {
		if w.hashes[i] == hash {
			return w.factors[i]
		}
	}
	return w.unseen
}

// Apply returns a document's weighted vector, given its counts.
func (w *Weights) Apply(counts Vector) Vector {
	n := min(len(counts.Hashes), len(counts.Values))
	v := Vector{Hashes: make([]uint64, n), Values: make([]float64, n)}
	// Two loops with no branch first fetch what the search will read, so that
	// the cache misses overlap. They use v as scratch space.
	if last := uint64(len(w.hashes) - 1); len(w.hashes) > 0 {
		for i, h := range counts.Hashes[:n] {
			v.Hashes[i] = uint64(w.starts[h>>w.shift])
		}
		for i, start := range v.Hashes {
			v.Values[i] = math.Float64frombits(w.hashes[min(start, last)] ^ math.Float64bits(w.factors[min(start, last)]))
		}
	}
	kept := 0
	for i, h := range counts.Hashes[:n] {
		if f := w.factor(h, int(v.Hashes[i])); f != 0 {
			v.Hashes[kept], v.Values[kept] = h, w.tf.Value(counts.Values[i])*f
			kept++
		}
	}
	return Vector{v.Hashes[:kept], v.Values[:kept]}
}

// MarshalBinary returns the weights in a form that every later release reads.
func (w *Weights) MarshalBinary() ([]byte, error) {
	var out wire.Writer
	out.Int(int(w.tf))
	out.Float(w.unseen)
	wire.Put(&out, w.hashes)
	wire.Put(&out, w.factors)
	return out.Bytes, nil
}

// UnmarshalBinary reads what MarshalBinary wrote.
func (w *Weights) UnmarshalBinary(data []byte) error {
	in := wire.NewReader(slices.Clone(data))
	read := Weights{tf: TF(in.Int(int(Log))), unseen: in.Float(), hashes: wire.Get[uint64](in), factors: wire.Get[float64](in)}
	in.Check(len(read.hashes) == len(read.factors) && in.Len() == 0 && slices.IsSorted(read.hashes))
	in.Check(!slices.ContainsFunc(read.factors, func(f float64) bool { return math.IsNaN(f) || math.IsInf(f, 0) }))
	if err := in.Err(); err != nil {
		return fmt.Errorf("n-gram weights: %w", err)
	}
	read.index()
	*w = read
	return nil
}
