package postings

import (
	"math"

	"github.com/doccls/doccls/internal/base/wire"
)

// Hashes returns the features, in ascending order. They must not be changed.
func (ix *Index) Hashes() []uint64 { return ix.hashes }

// Pack appends the index to w, without loss: the hashes, and then each one's
// documents and values. Values are a term frequency times a weight, so few differ.
func (ix *Index) Pack(w *wire.Writer) {
	wire.PutBits(w, func(b *wire.BitWriter) {
		var greatest uint64
		if len(ix.hashes) > 0 {
			greatest = ix.hashes[len(ix.hashes)-1]
		}
		b.Fixed(greatest, 64)
		wire.PutAscending(b, ix.hashes, greatest)
		var scratch Query
		var palette wire.Palette
		for f := range ix.hashes {
			docs, values := ix.plain(f, &scratch)
			wire.PutAscending(b, docs, uint32(ix.n))
			for _, v := range values {
				palette.PutFloat(b, v)
			}
		}
	})
}

// Unpack reads an index of n documents. If the bytes are not one, it fails r and
// the result must not be used.
func Unpack(r *wire.Reader, n int) *Index {
	b := wire.GetBits(r)
	hashes := wire.AppendAscending(nil, b, b.Fixed(64))
	ix := newIndex(n, len(hashes), make([]uint32, 0, 2*len(hashes)), make([]float64, 0, 2*len(hashes)))
	var list Query
	var palette wire.Palette
	for _, hash := range hashes {
		list.IDs, list.Values = wire.AppendAscending(list.IDs[:0], b, uint32(n)), list.Values[:0]
		for _, d := range list.IDs {
			b.Check(int(d) < n)
			list.Values = append(list.Values, palette.GetFloat(b))
		}
		b.Check(len(ix.docs)+len(list.IDs) <= math.MaxInt32)
		if b.Failed() {
			return ix
		}
		ix.add(hash, list.IDs, list.Values)
	}
	ix.makeDirectory()
	return ix
}
