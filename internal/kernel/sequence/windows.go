package sequence

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/doccls/doccls/internal/base/simd"
	"github.com/doccls/doccls/internal/feature/grams"
	"github.com/doccls/doccls/ngram"
)

// Windows is a kernel that sums, over all pairs of a window of one string and a
// window of the other, a weight that depends only on their Hamming distance.
type Windows struct {
	k       int
	weights []float64 // by distance, up to k
	// narrow holds the weights if the vector instructions can, and is else nil.
	narrow *simd.DistanceWeights
	// revcomp adds the windows of each string's reverse complement.
	revcomp bool
}

func newWindows(weights []float64, revcomp bool) Windows {
	k := Windows{k: len(weights) - 1, weights: weights, revcomp: revcomp}
	var narrow simd.DistanceWeights
	for d, weight := range weights {
		switch {
		case weight == 0:
		case d >= len(narrow) || weight > math.MaxUint16:
			return k
		default:
			narrow[d] = uint16(weight)
		}
	}
	k.narrow = &narrow
	return k
}

// NewGapped returns the gapped k-mer kernel of Ghandi et al. (2014). A feature
// is a window of g symbols with some m of them ignored. Two windows that differ
// in d places agree under the C(g−d, m−d) choices that ignore all of those.
func NewGapped(g, m int, revcomp bool) Windows {
	weights := make([]float64, g+1)
	for d := range m + 1 {
		weights[d] = grams.Choices(g-d, m-d)
	}
	return newWindows(weights, revcomp)
}

// Prepare returns the String of symbols, which it keeps. With revcomp they must
// be code points.
func (k Windows) Prepare(symbols []uint64) *String {
	s := &String{Symbols: symbols, strands: symbols}
	if k.revcomp {
		s.strands = append(make([]uint64, 0, 2*len(symbols)+1), symbols...)
		s.strands = append(s.strands, Foreign)
		for _, symbol := range slices.Backward(symbols) {
			s.strands = append(s.strands, uint64(grams.Complement(rune(symbol))))
		}
	}
	wide := func(symbol uint64) bool { return symbol > math.MaxUint8 && symbol != Foreign }
	if k.narrow != nil && !slices.ContainsFunc(symbols, wide) {
		s.runs, s.ring = k.runs(symbols), simd.NewRing(k.runs(s.strands), k.k)
	}
	return s
}

// runs returns the stretches between foreign symbols that hold a window, as bytes.
func (k Windows) runs(symbols []uint64) (runs [][]byte) {
	letters, start := make([]byte, len(symbols)), 0
	for i := range len(symbols) + 1 {
		if i < len(symbols) && symbols[i] != Foreign {
			letters[i] = byte(symbols[i])
			continue
		}
		if i-start >= k.k {
			runs = append(runs, letters[start:i])
		}
		start = i + 1
	}
	return runs
}

// Steps returns the cost of comparing m symbols with n.
func (k Windows) Steps(m, n float64) float64 {
	steps := 4 * m * n
	if k.narrow != nil {
		steps = m * n / 8
	}
	return steps * k.strands()
}

func (k Windows) strands() float64 {
	if k.revcomp {
		return 2
	}
	return 1
}

// Compare returns the kernel's value. The pairs from x's second strand mirror
// those from its first, so they are not visited.
func (k Windows) Compare(ctx context.Context, x, y *String, _ *Table) (float64, error) {
	if x.ring == nil || y.ring == nil {
		sum, err := k.Direct(ctx, x.Symbols, y.strands)
		return sum * k.strands(), err
	}
	var sum uint64
	stride := ngram.MaxOrder + 16*pause/(1+y.ring.Len())
	for _, run := range x.runs {
		for ; len(run) > stride+k.k; run = run[stride:] {
			sum += y.ring.Weigh(run[:stride+k.k-1], k.narrow)
			if ctx.Err() != nil {
				return 0, ctx.Err()
			}
		}
		sum += y.ring.Weigh(run, k.narrow)
	}
	return float64(sum) * k.strands(), nil
}

// Direct sums the weights for one strand of each string, by sliding a window of
// k comparisons down each diagonal. It takes any symbols and weights.
func (k Windows) Direct(ctx context.Context, x, y []uint64) (float64, error) {
	var pairs [ngram.MaxOrder + 1]int // by distance
	window, work := ^uint64(0)>>(64-k.k), 0
	for offset := k.k - len(x); offset <= len(y)-k.k; offset++ {
		a, b := x[max(0, -offset):], y[max(0, offset):]
		a = a[:min(len(a), len(b))]
		var differ uint64
		run := 0
		for i, letter := range a {
			if differ <<= 1; letter != b[i] {
				differ |= 1
			}
			run++
			if letter == Foreign || b[i] == Foreign {
				run = 0
			}
			if run >= k.k {
				pairs[bits.OnesCount64(differ&window)]++
			}
		}
		work += len(a)
		if work > pause {
			work = 0
			if ctx.Err() != nil {
				return 0, ctx.Err()
			}
		}
	}
	var sum float64
	for d, weight := range k.weights {
		if pairs[d] > 0 {
			sum += float64(float64(pairs[d]) * weight)
		}
	}
	return sum, nil
}
