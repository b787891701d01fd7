package grams

import (
	"math/big"
	"math/bits"
	"slices"
)

const gapSeed = 0xa4093822299f31d0 // more digits of π

// A Mask is a choice of positions to ignore in a window: bit i is position i.
type Mask uint64

// Choices returns C(window, ignored), the number of masks.
func Choices(window, ignored int) float64 {
	v, _ := new(big.Int).Binomial(int64(window), int64(ignored)).Float64()
	return v
}

// AllMasks lists every choice of so many positions.
func AllMasks(window, ignored int) []Mask {
	var all []Mask
	var extend func(mask Mask, left int)
	extend = func(mask Mask, left int) {
		if left == 0 {
			all = append(all, mask)
			return
		}
		for i := bits.Len64(uint64(mask)); i <= window-left; i++ {
			extend(mask|1<<i, left-1)
		}
	}
	extend(0, ignored)
	return all
}

// SampleMasks draws n of the choices uniformly and without replacement, or
// returns them all if there are no more. Saved models depend on what a seed gives.
func SampleMasks(window, ignored, n int, seed uint64) []Mask {
	if Choices(window, ignored) <= float64(n) {
		return AllMasks(window, ignored)
	}
	masks, drawn := make([]Mask, 0, n), make(map[Mask]bool, n)
	for state := Mix(seed ^ gapSeed); len(masks) < n; {
		var mask Mask
		for bits.OnesCount64(uint64(mask)) < ignored {
			state += golden
			position, _ := bits.Mul64(Mix(state), uint64(window))
			mask |= 1 << position
		}
		if !drawn[mask] {
			masks, drawn[mask] = append(masks, mask), true
		}
	}
	return masks
}

// Append appends the hash of each window of symbols that has no Break in it, in
// the order of the text. A hash covers the mask and the symbols that it keeps.
func (m Mask) Append(dst, symbols []uint64, window int) []uint64 {
	for len(symbols) >= window {
		end := slices.Index(symbols, Break)
		if end < 0 {
			end = len(symbols)
		}
		if windows := end - window + 1; windows > 0 {
			n := len(dst)
			dst = slices.Grow(dst, windows)[:n+windows]
			m.hash(dst[n:], symbols, window)
		}
		symbols = symbols[min(end+1, len(symbols)):]
	}
	return dst
}

// hash goes position by position, so that no multiplication waits for another.
func (m Mask) hash(hashes, symbols []uint64, window int) {
	seed := Mix(gapSeed ^ uint64(m))
	for i := range hashes {
		hashes[i] = seed
	}
	for position := range window {
		if m>>position&1 == 0 {
			for i, symbol := range symbols[position:][:len(hashes)] {
				hashes[i] = Roll(hashes[i], symbol)
			}
		}
	}
}

// Features hands use the piece's features of one length: its
// [Counter.Occurrences] or, if there are masks, its windows under each in turn.
func (c *Counter) Features(n int, masks []Mask, use func(hashes []uint64)) {
	if masks == nil {
		use(c.Occurrences(n))
	}
	for _, mask := range masks {
		c.whole = mask.Append(c.whole[:0], c.symbols[c.firstNew(n):], n)
		use(c.whole)
	}
}
