package shard

import (
	"math"
	"math/bits"

	"github.com/doccls/doccls/internal/base/wire"
)

// Weights and class counts travel in slices of sliceSize values: a bit for each,
// and those that are not 0. Slices are keyed by their number, from 1.
const sliceSize = 1 << 20

type amount interface{ uint32 | float32 }

// cut returns the arrays' slices.
func cut[T amount](arrays [][]T) (all [][]T) {
	for _, a := range arrays {
		for from := 0; from < len(a); from += sliceSize {
			all = append(all, a[from:min(len(a), from+sliceSize)])
		}
	}
	return all
}

func emitSlices[T amount](arrays [][]T, emit emitter) error {
	var s slicer[T]
	for i, slice := range cut(arrays) {
		if err := emit(piece{i + 1, s.pack(slice)}); err != nil {
			return err
		}
	}
	return nil
}

// A slicer holds the buffers for packing slices.
type slicer[T amount] struct {
	w      wire.Writer
	masks  []uint64
	values []T
}

func (s *slicer[T]) pack(slice []T) []byte {
	if len(s.values) <= len(slice) {
		s.values = make([]T, len(slice)+1)
	}
	s.masks = s.masks[:0]
	n := 0
	for from := 0; from < len(slice); from += 64 {
		var mask uint64
		for bit, v := range slice[from:min(len(slice), from+64)] {
			var set uint64
			if v != 0 {
				set = 1
			}
			s.values[n], mask, n = v, mask|set<<(bit&63), n+int(set)
		}
		s.masks = append(s.masks, mask)
	}
	s.w.Bytes = s.w.Bytes[:0]
	s.w.Int(len(slice))
	s.w.Bool(T(1)/2 != 0) // whether the values are floats
	wire.Put(&s.w, s.masks)
	wire.Put(&s.w, s.values[:n])
	return s.w.Bytes
}

// addSlice adds a piece to the slice that its key names.
func addSlice[T amount](all [][]T, p piece) error {
	if p.key < 1 || p.key > len(all) {
		return wire.ErrCorrupt
	}
	slice, r := all[p.key-1], wire.NewReader(p.bytes)
	r.Check(r.Int(math.MaxInt) == len(slice))
	r.Bool()
	masks, values := wire.Get[uint64](r), wire.Get[T](r)
	for word, mask := range masks {
		if bits.OnesCount64(mask) > len(values) || 64*word+bits.Len64(mask) > len(slice) {
			return wire.ErrCorrupt
		}
		for ; mask != 0; mask, values = mask&(mask-1), values[1:] {
			slice[64*word+bits.TrailingZeros64(mask)] += values[0]
		}
	}
	return r.Err()
}

// sumSlices adds up each run of slices with one key, and passes on all else.
func sumSlices(in pieces, emit emitter) error {
	var (
		key    int
		counts []uint32
		floats []float32
	)
	flush := func() error {
		switch {
		case floats != nil:
			return emit(piece{key, new(slicer[float32]).pack(floats)})
		case counts != nil:
			return emit(piece{key, new(slicer[uint32]).pack(counts)})
		}
		return nil
	}
	for p, err := range in {
		if err == nil && p.key != key {
			err, key, counts, floats = flush(), p.key, nil, nil
		}
		if err != nil {
			return err
		}
		r := wire.NewReader(p.bytes)
		size, areFloats := r.Int(sliceSize), r.Bool()
		switch {
		case p.key == 0:
			err = emit(p)
		case areFloats:
			floats = append(floats, make([]float32, max(0, size-len(floats)))...)
			err = addSlice([][]float32{floats}, piece{1, p.bytes})
		default:
			counts = append(counts, make([]uint32, max(0, size-len(counts)))...)
			err = addSlice([][]uint32{counts}, piece{1, p.bytes})
		}
		if err != nil {
			return err
		}
	}
	return flush()
}
