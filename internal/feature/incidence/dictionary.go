package incidence

import (
	"math/bits"
	"slices"

	"github.com/doccls/doccls/internal/base/alloc"
	"github.com/doccls/doccls/internal/feature/grams"
)

// A dictionary numbers symbol hashes in order of first appearance, with 0 for
// the break. It is an open-addressed table that is at most a quarter full, so
// that the first probe is nearly always right.
type dictionary struct {
	slots  []uint32
	hashes []uint64
}

func (d *dictionary) reset(expected int) {
	d.hashes = append(make([]uint64, 0, expected+1), grams.Break)
	d.slots = alloc.Make[uint32](1 << bits.Len(uint(4*expected+64)))
}

// append appends the number of each hash to dst.
func (d *dictionary) append(dst []uint32, hashes []uint64) []uint32 {
	n := len(dst)
	dst = slices.Grow(dst, len(hashes))[:n+len(hashes)]
	out, mask := dst[n:], uint64(len(d.slots)-1)
	// The first loop has no branch, so its cache misses overlap.
	for i, h := range hashes {
		out[i] = d.slots[h&mask]
	}
	for i, h := range hashes {
		if d.hashes[out[i]] != h {
			out[i] = d.number(h)
		}
	}
	return dst
}

func (d *dictionary) number(hash uint64) uint32 {
	if hash == grams.Break {
		return 0
	}
	slot := d.find(hash)
	if *slot != 0 {
		return *slot
	}
	number := uint32(len(d.hashes))
	*slot, d.hashes = number, append(d.hashes, hash)
	if 4*len(d.hashes) > len(d.slots) {
		d.slots = alloc.Make[uint32](2 * len(d.slots))
		for n, h := range d.hashes[1:] {
			*d.find(h) = uint32(n + 1)
		}
	}
	return number
}

// find returns the hash's slot, or the empty one where it belongs.
func (d *dictionary) find(hash uint64) *uint32 {
	mask := uint64(len(d.slots) - 1)
	for at := hash; ; at++ {
		if slot := &d.slots[at&mask]; *slot == 0 || d.hashes[*slot] == hash {
			return slot
		}
	}
}
