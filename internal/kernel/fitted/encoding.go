package fitted

import (
	"slices"

	"github.com/doccls/doccls/internal/base/wire"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/kernel/postings"
	"github.com/doccls/doccls/internal/kernel/sequence"
)

// Encode appends the collection and what its kernel learned, but not the
// expression or the number of points. The kernel must be a parsed one.
func (c *Collection) Encode(w *wire.Writer) {
	k := c.kernel
	var weights [][]byte
	room := 0
	for b, base := range k.sparse {
		encoded, _ := base.weights.MarshalBinary() // it cannot fail
		weights = append(weights, encoded)
		room += len(encoded) + int(c.indexes[b].Size())
	}
	// Growing once saves copying a large model several times.
	w.Bytes = slices.Grow(w.Bytes, room+8*c.n*k.slots)
	w.Float(min(k.maxSteps, 1e300))
	for _, alphabet := range k.alphabets {
		wire.Put(w, alphabet)
	}
	for _, slot := range c.slots {
		wire.Put(w, slot)
	}
	for b, ix := range c.indexes {
		wire.Put(w, weights[b])
		ix.Encode(w)
	}
	for _, strings := range c.strings {
		for _, s := range strings {
			wire.Put(w, s.Symbols)
		}
	}
}

// Decode reads a collection of n points, which shares r's bytes. If they are
// not one, it fails r and the result must not be used.
func Decode(r *wire.Reader, node expr.Node, n int) *Collection {
	maxSteps := r.Float()
	k := compile(node, func(string) []rune { return wire.Get[int32](r) }, maxSteps)
	c := &Collection{kernel: k, n: n}
	for range k.slots {
		slot := wire.Get[float64](r)
		r.Check(len(slot) == n)
		c.slots = append(c.slots, slot)
	}
	for _, b := range k.sparse {
		b.weights = b.weighting.Fit(nil, nil)
		r.Check(b.weights.UnmarshalBinary(wire.Get[uint8](r)) == nil)
		c.indexes = append(c.indexes, postings.Decode(r, n))
	}
	for _, b := range k.pairwise {
		var strings []*sequence.String
		for len(strings) < n && r.Err() == nil {
			strings = append(strings, b.Prepare(wire.Get[uint64](r)))
		}
		c.strings = append(c.strings, strings)
	}
	return c
}
