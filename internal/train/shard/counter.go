package shard

import (
	"math/bits"

	"github.com/doccls/doccls/internal/base/alloc"
)

// A counter numbers hashes in order of first appearance, and counts them. It is
// an open-addressed table that is at most half full.
type counter struct {
	hashes []uint64
	counts []uint32
	slots  []uint32 // numbers plus 1
	shift  uint
}

// reset empties the counter, and makes room for a number of hashes.
func (c *counter) reset(room int) {
	c.hashes, c.counts = c.hashes[:0], c.counts[:0]
	c.resize(room)
}

func (c *counter) resize(room int) {
	width := bits.Len(uint(room)) + 1
	c.slots, c.shift = alloc.Resize(c.slots, 1<<width), uint(64-width)
	clear(c.slots)
	for n, h := range c.hashes {
		*c.slot(h) = uint32(n + 1)
	}
}

// slot returns the hash's slot, or the empty one where it belongs.
func (c *counter) slot(hash uint64) *uint32 {
	mask := uint64(len(c.slots) - 1)
	for at := hash >> c.shift; ; at++ {
		if slot := &c.slots[at&mask]; *slot == 0 || c.hashes[*slot-1] == hash {
			return slot
		}
	}
}

// add counts each hash once, or as often as times says if that is not nil.
func (c *counter) add(hashes []uint64, times []uint32) {
	if need := len(c.hashes) + len(hashes); 2*need > len(c.slots) {
		c.resize(need)
	}
	for i, h := range hashes {
		slot := c.slot(h)
		if *slot == 0 {
			c.hashes, c.counts = append(c.hashes, h), append(c.counts, 0)
			*slot = uint32(len(c.hashes))
		}
		if times == nil {
			c.counts[*slot-1]++
		} else {
			c.counts[*slot-1] += times[i]
		}
	}
}

// find sets numbers to each hash's number plus 1, or to 0.
func (c *counter) find(numbers []uint32, hashes []uint64) {
	// The first loop has no branch, so its cache misses overlap.
	for i, h := range hashes {
		numbers[i] = c.slots[h>>c.shift]
	}
	for i, h := range hashes {
		if n := numbers[i]; n != 0 && c.hashes[n-1] != h {
			numbers[i] = *c.slot(h)
		}
	}
}
