// Package sequence computes the string kernels that compare two sequences
// position by position: gap-weighted subsequences, mismatch and gapped k-mers.
package sequence

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/doccls/doccls/internal/base/alloc"
	"github.com/doccls/doccls/internal/base/simd"
)

// pause is the number of cells after which a long comparison looks at its context.
const pause = 1 << 22

// A Subsequence is the kernel of Lodhi et al. (2002). A string's feature for u,
// a sequence of K symbols, sums Decay^span over the occurrences of u as a
// subsequence.
//
// Decay^span alone can underflow, and the number of occurrences can overflow.
// So Scaled counts only the gaps against an occurrence, shrinks the features of
// a very long string by a power of two, and leaves both factors to Factor. A
// normalised kernel never needs them.
type Subsequence struct {
	K     int
	Decay float64
}

// A String is a sequence of symbols made ready for one kernel.
type String struct {
	Symbols []uint64

	// For Subsequence: the symbol distinct[s] stands at places[starts[s]:starts[s+1]], ascending.
	distinct       []uint64
	starts, places []int32
	shrink         float64 // the weight of each matched symbol

	// For Windows: the symbols and any second strand. If the vector instructions
	// can serve, ring holds these, and runs the first strand.
	strands []uint64
	runs    [][]byte
	ring    *simd.Ring
}

// Prepare returns the String of symbols, which it keeps.
func (k Subsequence) Prepare(symbols []uint64) *String {
	s := &String{Symbols: symbols, places: make([]int32, len(symbols)), shrink: 1}
	for i := range s.places {
		s.places[i] = int32(i)
	}
	slices.SortFunc(s.places, func(a, b int32) int { return cmp.Or(cmp.Compare(symbols[a], symbols[b]), cmp.Compare(a, b)) })
	for i, p := range s.places {
		if i == 0 || symbols[p] != symbols[s.places[i-1]] {
			s.distinct, s.starts = append(s.distinct, symbols[p]), append(s.starts, int32(i))
		}
	}
	s.starts = append(s.starts, int32(len(symbols)))

	// The features add up to at most C(n, K), and at most n/(1−Decay)^(K−1).
	// Keeping that sum under 2^200 leaves room for the product of two kernels.
	n := float64(len(symbols))
	var choices float64
	for i := range min(k.K, len(symbols)) {
		choices += math.Log2((n - float64(i)) / float64(i+1))
	}
	if k.Decay < 1 {
		choices = min(choices, math.Log2(n)-float64(k.K-1)*math.Log2(1-k.Decay))
	}
	if choices > 200 {
		s.shrink = math.Ldexp(1, -int(math.Ceil((choices-200)/float64(k.K))))
	}
	return s
}

// Factor returns the number g(x) for which the kernel is g(x)·g(y)·Scaled(x, y).
// It may be 0 or infinite.
func (k Subsequence) Factor(x *String) float64 { return math.Pow(k.Decay/x.shrink, float64(k.K)) }

// Steps returns the cost of comparing strings of m and n symbols.
func (k Subsequence) Steps(m, n float64) float64 { return float64(k.K) * m * n }

// lanes is the number of prefix lengths advanced in one pass. Each length's
// recurrence waits on its own last cell, so several run in the time of one.
const lanes = 4

type cell [lanes]float64

// A Table is the scratch space of Scaled. The zero Table is ready to use.
type Table struct {
	cells, entering []cell
}

// Scaled returns the kernel without its Factors, in O(K·|x|·|y|) time and
// O(K·min(|x|, |y|)) space.
//
// After some prefix of x, level i holds for each prefix of y the weight of the
// common subsequences of i+1 symbols, with their gaps counted to the prefixes'
// ends. Where the next symbol of x matches, level i−1 enters level i.
func (k Subsequence) Scaled(ctx context.Context, x, y *String, t *Table) (float64, error) {
	// One order for each pair makes the result exactly symmetric.
	if cmp.Or(cmp.Compare(len(x.Symbols), len(y.Symbols)), slices.Compare(x.Symbols, y.Symbols)) < 0 {
		x, y = y, x
	}
	if len(y.Symbols) < k.K {
		return 0, nil
	}
	// Cell 0 of each group of levels is the empty prefix.
	width, groups := len(y.Symbols)+1, (k.K-1+lanes-1)/lanes
	t.cells = append(t.cells[:0], make([]cell, width*groups)...)
	weight := x.shrink * y.shrink
	var sum float64
	pending, work := 1.0, 0 // pending is the decay of the symbols that matched nothing
	for _, symbol := range x.Symbols {
		s, found := slices.BinarySearch(y.distinct, symbol)
		if !found {
			pending *= k.Decay
			continue
		}
		matches, carry := y.places[y.starts[s]:y.starts[s+1]], pending*weight
		if k.K == 1 {
			sum += float64(len(matches))
			continue
		}
		top := t.cells[(k.K-2)/lanes*width:]
		for _, p := range matches {
			sum += float64(carry * top[p][(k.K-2)%lanes])
		}
		for g := groups - 1; g >= 0; g-- {
			row := t.cells[g*width:][:width]
			t.entering = alloc.Resize(t.entering, len(matches))
			for i, p := range matches {
				e, below := &t.entering[i], &row[p]
				e[0], e[1], e[2], e[3] = weight, carry*below[0], carry*below[1], carry*below[2]
				if g > 0 {
					e[0] = carry * t.cells[(g-1)*width+int(p)][lanes-1]
				}
			}
			advance(row[1:], matches, t.entering, k.Decay, pending*k.Decay)
		}
		pending = 1
		work += width * groups
		if work > pause {
			work = 0
			if ctx.Err() != nil {
				return 0, ctx.Err()
			}
		}
	}
	return sum, nil
}

// advance multiplies row by fade, and adds what enters at each match to that
// cell and, decaying, to all later ones.
func advance(row []cell, matches []int32, entering []cell, decay, fade float64) {
	var v0, v1, v2, v3 float64
	from := 0
	for m := 0; ; m++ {
		to := len(row)
		if m < len(matches) {
			to = int(matches[m])
		}
		run := row[from:to]
		for i := range run {
			c := &run[i]
			c[0] = float64(c[0]*fade) + v0
			c[1] = float64(c[1]*fade) + v1
			c[2] = float64(c[2]*fade) + v2
			c[3] = float64(c[3]*fade) + v3
			v0, v1, v2, v3 = float64(v0*decay), float64(v1*decay), float64(v2*decay), float64(v3*decay)
		}
		if m == len(matches) {
			return
		}
		e := &entering[m]
		v0, v1, v2, v3 = v0+e[0], v1+e[1], v2+e[2], v3+e[3]
		from = to
	}
}
