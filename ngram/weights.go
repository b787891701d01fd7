package ngram

import (
	"fmt"
	"iter"
	"math"
	"math/bits"
	"slices"

	"github.com/doccls/doccls/internal/base/wire"
	"github.com/doccls/doccls/internal/feature/weigh"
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

// Fit learns the weights from training documents. classes[i] holds the class
// numbers of counts[i], counted from 0; only contrast needs them.
func (w Weighting) Fit(counts []Vector, classes [][]int32) *Weights {
	fitted := &Weights{tf: w.TF}
	if w.MinDF <= 0 {
		fitted.unseen = weigh.Factor(w.IDF, w.Contrast, len(counts), 0, 0, 0, 2)
	}
	if !w.NeedsFit() {
		return fitted
	}
	if w.Contrast == 0 {
		classes = nil
	}
	all := sortedOccurrences(counts)
	var text []int
	features := 0
	for holders := range byHash(all, w.MinDF) {
		features++
		for c := range classesOf(holders, classes) {
			text = append(text, make([]int, max(0, c+1-len(text)))...)
			text[c]++
		}
	}
	worth, present := weigh.Balance(text)
	byClass := make([]int, len(text))
	// Without classes the factor depends on df alone, and most n-grams are rare.
	var byDF [64]float64
	for df := range byDF {
		byDF[df] = weigh.Factor(w.IDF, w.Contrast, len(counts), df, 0, 0, present)
	}
	fitted.hashes, fitted.factors = make([]uint64, 0, features), make([]float64, 0, features)
	for holders := range byHash(all, w.MinDF) {
		for c := range classesOf(holders, classes) {
			byClass[c]++
		}
		best, sum := 0.0, 0.0
		for c := range classesOf(holders, classes) {
			n := float64(float64(byClass[c]) * worth[c])
			best, sum, byClass[c] = max(best, n), sum+n, 0
		}
		f := byDF[len(holders)%len(byDF)]
		if classes != nil || len(holders) >= len(byDF) {
			f = weigh.Factor(w.IDF, w.Contrast, len(counts), len(holders), best, sum, present)
		}
		if f != fitted.unseen {
			fitted.hashes, fitted.factors = append(fitted.hashes, holders[0].hash), append(fitted.factors, f)
		}
	}
	fitted.index()
	return fitted
}

// byHash yields the occurrences of each n-gram that enough documents hold.
func byHash(all []occurrence, least int) iter.Seq[[]occurrence] {
	return func(yield func([]occurrence) bool) {
		for from, to := 0, 0; from < len(all); from = to {
			for to < len(all) && all[to].hash == all[from].hash {
				to++
			}
			if to-from >= least && !yield(all[from:to]) {
				return
			}
		}
	}
}

// classesOf yields each class of each holder.
func classesOf(holders []occurrence, classes [][]int32) iter.Seq[int] {
	return func(yield func(int) bool) {
		for _, h := range holders {
			if h.doc >= len(classes) {
				return
			}
			for _, c := range classes[h.doc] {
				if c >= 0 && !yield(int(c)) {
					return
				}
			}
		}
	}
}

// sortedOccurrences lists which document holds which n-gram, by hash and then
// by document. It deals them into buckets by the hash's top bits, so that what
// is left to sort fits the processor's cache.
func sortedOccurrences(counts []Vector) []occurrence {
	total := 0
	for _, v := range counts {
		total += len(v.Hashes)
	}
	width := min(bits.Len(uint(total>>13)), 10)
	next := make([]int, 1<<width+1)
	for _, v := range counts {
		for _, h := range v.Hashes {
			next[h>>(64-width)+1]++
		}
	}
	for b := 1; b < len(next); b++ {
		next[b] += next[b-1]
	}
	all := make([]occurrence, total)
	for d, v := range counts {
		for _, h := range v.Hashes {
			all[next[h>>(64-width)]] = occurrence{h, d}
			next[h>>(64-width)]++
		}
	}
	var sorter hashSorter
	from := 0
	for _, to := range next[:1<<width] {
		sorter.sort(all[from:to], width)
		from = to
	}
	return all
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
