package postings

import (
	"github.com/RoaringBitmap/roaring/v2"

	"github.com/doccls/doccls/internal/base/wire"
)

// DecodeArrays reads an index of n documents as the section SVEC holds it: its
// arrays as they lie in memory. The result shares r's bytes. If they are not an
// index, it fails r and the result must not be used.
func DecodeArrays(r *wire.Reader, n int) *Index {
	ix := &Index{n: n}
	ix.hashes = wire.Get[uint64](r)
	ix.starts = wire.Get[uint32](r)
	ix.docs = wire.Get[uint32](r)
	ix.values = wire.Get[float64](r)
	ix.columns = wire.Get[float64](r)
	for left := r.Count(); left > 0 && r.Err() == nil; left-- {
		b, ok := decodeBitmap(wire.Get[uint8](r), n)
		r.Check(ok)
		ix.bitmaps = append(ix.bitmaps, b)
	}
	r.Check(r.Err() == nil && ix.valid())
	if r.Err() == nil {
		ix.makeDirectory()
	}
	return ix
}

func decodeBitmap(encoded []byte, n int) (*roaring.Bitmap, bool) {
	b := roaring.New()
	_, err := b.FromUnsafeBytes(encoded)
	return b, err == nil && b.Validate() == nil && !b.IsEmpty() && int(b.Maximum()) < n
}

// valid reports whether every position in the index lies inside it. The values
// are not checked: a row that is not finite is an error when it is computed.
func (ix *Index) valid() bool {
	if len(ix.starts) != len(ix.hashes)+1 || len(ix.docs) != len(ix.values) {
		return false
	}
	for f, hash := range ix.hashes {
		start, end := ix.starts[f], ix.starts[f+1]
		if f > 0 && hash <= ix.hashes[f-1] || start > end || int(end) > len(ix.docs) {
			return false
		}
		// addList checks the documents of a plain list as it goes.
		switch code := ix.code(ix.docs[start:end]); {
		case code < 0:
		case code%2 == 0 && (code/2+1)*ix.n > len(ix.columns), code%2 == 1 && code/2 >= len(ix.bitmaps):
			return false
		}
	}
	return true
}
