// Package perfecthash gives each of a fixed set of 64-bit hashes a slot of its own,
// so that a look-up is two loads and no probing.
//
// Keys fall into small buckets. Each bucket, the fullest first, tries "pilot"
// numbers until one sends all its keys to free slots, and only the pilots are
// stored: one byte a key.
package perfecthash

import (
	"math"
	"math/bits"
	"slices"
)

// An Index maps any key to a slot below Slots. The keys that it was built from
// get distinct slots.
type Index struct {
	Pilots []uint16
	Slots  int
}

// Valid reports whether Slot can be called.
func (x Index) Valid() bool { return len(x.Pilots) > 0 && x.Slots > 0 }

// Slot returns a key's slot.
func (x Index) Slot(key uint64) int {
	return slot(key, x.Pilots[scale(key, len(x.Pilots))], x.Slots)
}

// SlotsOf writes each key's slot to dst. Inlined, it would run out of registers.
//
//go:noinline
func (x Index) SlotsOf(dst []uint32, keys []uint64) {
	dst = dst[:len(keys)]
	for i, key := range keys {
		dst[i] = uint32(x.Slot(key))
	}
}

func slot(key uint64, pilot uint16, slots int) int {
	return scale((key^uint64(pilot)*0x9e3779b97f4a7c15)*0xbf58476d1ce4e5b9, slots)
}

// scale maps x to [0, n) by its top bits.
func scale(x uint64, n int) int {
	high, _ := bits.Mul64(x, uint64(n))
	return int(high)
}

// Size returns the numbers of pilots and slots for n well-mixed keys.
func Size(n int) (pilots, slots int) { return n/2 + 1, n + n/10 + 4 }

// Build returns the index of keys. Equal keys share a slot.
func Build(keys []uint64) Index {
	pilots, slots := Size(len(keys))
	// Only keys that were chosen to crowd one bucket can fail; an odd number
	// more of everything scatters them.
	for ; ; pilots, slots = 2*pilots+1, 2*slots+1 {
		if x := (Index{make([]uint16, pilots), slots}); x.place(keys) {
			return x
		}
	}
}

func (x Index) place(keys []uint64) bool {
	start := make([]uint32, len(x.Pilots)+2)
	for _, k := range keys {
		start[scale(k, len(x.Pilots))+2]++
	}
	// bySize[n] becomes the place of the next bucket of n keys, the fullest first.
	bySize := make([]uint32, slices.Max(start)+1)
	for b := 2; b < len(start); b++ {
		bySize[start[b]]++
		start[b] += start[b-1]
	}
	for n, at := len(bySize)-1, uint32(0); n >= 0; n-- {
		bySize[n], at = at, at+bySize[n]
	}
	grouped := make([]uint64, len(keys))
	for _, k := range keys {
		next := &start[scale(k, len(x.Pilots))+1]
		grouped[*next] = k
		*next++
	}
	order := make([]uint32, len(x.Pilots))
	for b := range order {
		next := &bySize[start[b+1]-start[b]]
		order[*next] = uint32(b)
		*next++
	}

	taken := make([]uint64, x.Slots/64+1)
	for _, b := range order {
		bucket := grouped[start[b]:start[b+1]]
		for pilot := 0; !x.claim(taken, bucket, uint16(pilot)); {
			pilot++
			if pilot > math.MaxUint16 {
				return false
			}
			x.Pilots[b] = uint16(pilot)
		}
	}
	return true
}

// claim marks the bucket's slots under a pilot, unless any is taken.
func (x Index) claim(taken []uint64, bucket []uint64, pilot uint16) bool {
	var clash uint64
	for _, k := range bucket {
		s := slot(k, pilot, x.Slots)
		clash |= taken[s/64] >> (s & 63)
	}
	if clash&1 != 0 {
		return false
	}
	for i, k := range bucket {
		s := slot(k, pilot, x.Slots)
		if taken[s/64]>>(s&63)&1 != 0 && !slices.Contains(bucket[:i], k) {
			for _, k := range bucket[:i] {
				s := slot(k, pilot, x.Slots)
				taken[s/64] &^= 1 << (s & 63)
			}
			return false
		}
		taken[s/64] |= 1 << (s & 63)
	}
	return true
}
