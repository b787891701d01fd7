package grams

import (
	"math/bits"
	"slices"

	"github.com/doccls/doccls/internal/base/alloc"
	"github.com/doccls/doccls/internal/base/simd"
)

// A Tally numbers hashes in order of first appearance, and counts them. Its
// memory follows the distinct hashes, however many are added. The zero Tally is empty.
type Tally struct {
	Hashes []uint64
	Counts []uint32
	// slots is an open-addressed table of numbers plus 1, at most half full.
	slots []uint32
	shift uint
}

// Numbering returns a tally without counts, in which to Find distinct hashes.
// It shares their memory.
func Numbering(hashes []uint64) *Tally {
	t := &Tally{Hashes: hashes}
	t.rehash(len(hashes))
	return t
}

// Reset empties the tally, and keeps its memory.
func (t *Tally) Reset() { t.Hashes, t.Counts, t.slots = t.Hashes[:0], t.Counts[:0], t.slots[:0] }

// Distinct returns how many of the hashes differ. It uses the tally as scratch space.
func (t *Tally) Distinct(hashes []uint64) (n int) {
	if len(hashes) > 8 {
		t.Reset()
		t.Add(hashes, nil)
		return len(t.Hashes)
	}
	for i, h := range hashes {
		n += simd.One[int](!slices.Contains(hashes[:i], h))
	}
	return n
}

// batch is the most hashes that room is made for before they are known to be new.
const batch = 1 << 15

// Add counts each hash once, or as often as times says if that is not nil.
func (t *Tally) Add(hashes []uint64, times []uint32) {
	for len(hashes) > 0 {
		n := min(batch, len(hashes))
		t.add(hashes[:n], times)
		hashes, times = hashes[n:], times[min(n, len(times)):]
	}
}

func (t *Tally) add(hashes []uint64, times []uint32) {
	distinct, room := uint32(len(t.Hashes)), len(t.Hashes)+len(hashes)
	if 2*room > len(t.slots) {
		t.rehash(room)
	}
	known, counts := slices.Grow(t.Hashes, len(hashes))[:room], slices.Grow(t.Counts, len(hashes))[:room]
	clear(counts[distinct:])
	slots, shift, mask := t.slots, t.shift&63, uint64(len(t.slots)-1)
	for i, h := range hashes {
		// Whether a hash is new is a coin toss. So that no branch asks, it is put
		// after the known ones, and an empty slot is taken to point there.
		known[distinct] = h
		for at := h * golden >> shift; ; at++ {
			empty := simd.One[uint32](slots[at&mask] == 0)
			number := slots[at&mask] | (distinct+1)&-empty
			if known[number-1] != h {
				continue
			}
			slots[at&mask], distinct = number, distinct+empty
			if times == nil {
				counts[number-1]++
			} else {
				counts[number-1] += times[i]
			}
			break
		}
	}
	t.Hashes, t.Counts = known[:distinct], counts[:distinct]
}

// rehash makes the table large enough for so many hashes.
func (t *Tally) rehash(room int) {
	// A sparse table makes collisions rare. Beyond the cache, it is better to be small.
	const cached = 17
	least := bits.Len(uint(room)) + 1
	width := max(least, min(least+2, cached))
	t.slots, t.shift = alloc.Resize(t.slots, 1<<width), uint(64-width)
	clear(t.slots)
	for n, h := range t.Hashes {
		*t.slot(h) = uint32(n + 1)
	}
}

// slot returns the hash's slot, or the empty one where it belongs.
func (t *Tally) slot(hash uint64) *uint32 {
	mask := uint64(len(t.slots) - 1)
	for at := hash * golden >> t.shift; ; at++ {
		slot := &t.slots[at&mask]
		if *slot == 0 || t.Hashes[*slot-1] == hash {
			return slot
		}
	}
}

// Find sets numbers to each hash's number plus 1, or to 0 if it has none. It is
// safe for concurrent use.
func (t *Tally) Find(numbers []uint32, hashes []uint64) {
	if len(t.Hashes) == 0 {
		clear(numbers[:len(hashes)])
		return
	}
	// The first loop has no branch, so its cache misses overlap.
	for i, h := range hashes {
		numbers[i] = t.slots[h*golden>>t.shift]
	}
	for i, h := range hashes {
		if n := numbers[i]; n != 0 && t.Hashes[n-1] != h {
			numbers[i] = *t.slot(h)
		}
	}
}
