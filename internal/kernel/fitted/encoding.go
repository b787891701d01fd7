package fitted

import (
	"github.com/doccls/doccls/internal/base/wire"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/kernel/postings"
	"github.com/doccls/doccls/internal/kernel/sequence"
)

// Encode appends the collection and what its kernel learned, but not the
// expression or the number of points. The kernel must be a parsed one.
func (c *Collection) Encode(w *wire.Writer) {
	k := c.kernel
	w.Float(min(k.maxSteps, 1e300))
	for _, alphabet := range k.alphabets {
		wire.Put(w, alphabet)
	}
	for _, slot := range c.slots {
		wire.Put(w, slot)
	}
	for b, ix := range c.indexes {
		ix.Pack(w)
		packWeights(w, k.sparse[b].weights, ix.Hashes())
	}
	for _, strings := range c.strings {
		wire.PutBits(w, func(b *wire.BitWriter) {
			var palette wire.Palette
			for _, s := range strings {
				palette.PutList(b, s.Symbols)
			}
		})
	}
}

// A Decoder reads a collection of n points, which shares r's bytes. If they are
// not one, it fails r and the result must not be used.
type Decoder func(r *wire.Reader, node expr.Node, n int) *Collection

// Decode is the [Decoder] of what Encode writes.
func Decode(r *wire.Reader, node expr.Node, n int) *Collection {
	index := func() (*postings.Index, []byte) {
		ix := postings.Unpack(r, n)
		return ix, unpackWeights(r, ix.Hashes())
	}
	strings := func() func() []uint64 {
		var palette wire.Palette
		b := wire.GetBits(r)
		return func() []uint64 { return palette.GetList(b) }
	}
	return decode(r, node, n, index, strings)
}

// DecodeArrays is the [Decoder] of the section SVEC, in which nothing is packed.
func DecodeArrays(r *wire.Reader, node expr.Node, n int) *Collection {
	index := func() (*postings.Index, []byte) {
		weights := wire.Get[uint8](r)
		return postings.DecodeArrays(r, n), weights
	}
	next := func() []uint64 { return wire.Get[uint64](r) }
	return decode(r, node, n, index, func() func() []uint64 { return next })
}

// decode reads what the two layouts share. index reads a sparse base with its
// weights, and strings starts on a pairwise base, whose points it gives in turn.
func decode(r *wire.Reader, node expr.Node, n int, index func() (*postings.Index, []byte), strings func() func() []uint64) *Collection {
	maxSteps := r.Float()
	k := compile(node, func(string) []rune { return wire.Get[int32](r) }, maxSteps)
	c := &Collection{kernel: k, n: n}
	for range k.slots {
		slot := wire.Get[float64](r)
		r.Check(len(slot) == n)
		c.slots = append(c.slots, slot)
	}
	for _, b := range k.sparse {
		ix, weights := index()
		b.weights = b.weighting.Fit(nil, nil)
		r.Check(b.weights.UnmarshalBinary(weights) == nil)
		c.indexes = append(c.indexes, ix)
	}
	for _, b := range k.pairwise {
		var prepared []*sequence.String
		next := strings()
		for len(prepared) < n && r.Err() == nil {
			prepared = append(prepared, b.Prepare(next()))
		}
		c.strings = append(c.strings, prepared)
	}
	return c
}
