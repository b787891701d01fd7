package sequence

import (
	"slices"

	"github.com/doccls/doccls/internal/feature/grams"
	"github.com/doccls/doccls/ngram"
)

// Foreign stands for a character outside the alphabet. A k-gram that holds one
// is left out.
const Foreign = ^uint64(0)

// mostMasks is the number of masks beyond which comparing strings directly
// beats listing their masked k-grams.
const mostMasks = 64

// A Mismatch is the kernel of Leslie et al. (2004). A string's feature for u, a
// k-gram over the alphabet, counts its k-grams within m substitutions of u.
//
// Two k-grams at Hamming distance d add the size of the overlap of their
// neighbourhoods, which depends on d alone. Compare sums that over all pairs.
// But the pairs also match with some i positions masked, in C(k−d, i−d) ways,
// so the kernel is a weighted sum of the spectrum kernels of masked k-grams,
// which an index can serve.
type Mismatch struct {
	Windows
	// Weights[i] belongs to the k-grams with i positions masked, and may be
	// negative. It is nil where there are too many masks.
	Weights []float64
}

// NewMismatch returns the kernel over an alphabet of so many letters.
func NewMismatch(k, m, letters int) *Mismatch {
	overlaps, reach := make([]float64, k+1), min(2*m, k)
	var masks float64
	for d := range reach + 1 {
		overlaps[d] = overlap(k, m, d, letters)
		masks += grams.Choices(k, d)
	}
	kernel := &Mismatch{Windows: newWindows(overlaps, false)}
	// Weights of mixed sign are safe only while the sums are exact.
	if masks > mostMasks || overlaps[0] > 1<<24 {
		return kernel
	}
	kernel.Weights = make([]float64, reach+1)
	for d := reach; d >= 0; d-- {
		kernel.Weights[d] = overlaps[d]
		for i := d + 1; i <= reach; i++ {
			kernel.Weights[d] -= float64(kernel.Weights[i] * grams.Choices(k-d, i-d))
		}
	}
	return kernel
}

// overlap counts the k-grams within m of each of two k-grams that lie d apart.
func overlap(k, m, d, letters int) float64 {
	// ways[a][b] counts the prefixes that lie a from one and b from the other.
	ways := make([][]float64, m+1)
	for a := range ways {
		ways[a] = make([]float64, m+1)
	}
	ways[0][0] = 1
	at := func(a, b int) float64 {
		if a < 0 || b < 0 {
			return 0
		}
		return ways[a][b]
	}
	for position := range k {
		for a := m; a >= 0; a-- {
			for b := m; b >= 0; b-- {
				if position < d {
					ways[a][b] = at(a-1, b) + at(a, b-1) + float64(float64(max(0, letters-2))*at(a-1, b-1))
				} else {
					ways[a][b] += float64(float64(max(0, letters-1)) * at(a-1, b-1))
				}
			}
		}
	}
	var total float64
	for _, row := range ways {
		for _, w := range row {
			total += w
		}
	}
	return total
}

// Masked counts the k-grams of s under every mask of so many positions.
func (k *Mismatch) Masked(s []uint64, masked int) ngram.Vector {
	var hashes []uint64
	masks, run := grams.AllMasks(k.k, masked), 0
	for end, symbol := range s {
		run++
		if symbol == Foreign {
			run = 0
		}
		if run < k.k {
			continue
		}
		gram := s[end+1-k.k : end+1]
		for _, mask := range masks {
			h := uint64(1)
			for i, letter := range gram {
				if mask>>i&1 == 1 {
					letter = Foreign
				}
				h = Mix(h, letter)
			}
			hashes = append(hashes, h)
		}
	}
	slices.Sort(hashes)
	var v ngram.Vector
	for i, h := range hashes {
		if i == 0 || h != hashes[i-1] {
			v.Hashes, v.Values = append(v.Hashes, h), append(v.Values, 0)
		}
		v.Values[len(v.Values)-1]++
	}
	return v
}

// Mix returns the hash of a sequence whose hash was h before symbol was added.
// Saved models depend on it.
func Mix(h, symbol uint64) uint64 {
	h = (h ^ symbol) * 0x9e3779b97f4a7c15
	h = (h ^ h>>32) * 0xd6e8feb86659fd93
	return h ^ h>>32
}
