package fitted

import (
	"math"
	"slices"

	"github.com/doccls/doccls/internal/base/wire"
	"github.com/doccls/doccls/ngram"
)

// A weightList is [ngram.Weights] in the layout of its MarshalBinary.
type weightList struct {
	tf      uint64
	unseen  float64
	hashes  []uint64
	factors []float64
}

func listOf(weights *ngram.Weights) weightList {
	encoded, _ := weights.MarshalBinary() // it cannot fail
	r := wire.NewReader(encoded)
	return weightList{r.Uint(), r.Float(), wire.Get[uint64](r), wire.Get[float64](r)}
}

func (l weightList) marshal() []byte {
	w := wire.Writer{Bytes: make([]byte, 0, 32+16*len(l.hashes))}
	w.Uint(l.tf)
	w.Float(l.unseen)
	wire.Put(&w, l.hashes)
	wire.Put(&w, l.factors)
	return w.Bytes
}

// packWeights appends the weights. Nearly all their hashes are among those of the
// index, so it writes only the others, and then a factor for each of both.
func packWeights(w *wire.Writer, weights *ngram.Weights, indexed []uint64) {
	l := listOf(weights)
	var others []uint64
	rest := indexed
	for _, hash := range l.hashes {
		for len(rest) > 0 && rest[0] < hash {
			rest = rest[1:]
		}
		if len(rest) == 0 || rest[0] != hash {
			others = append(others, hash)
		}
	}
	w.Uint(l.tf)
	w.Float(l.unseen)
	wire.PutBits(w, func(b *wire.BitWriter) {
		wire.PutAscending(b, others, math.MaxUint64)
		var palette wire.Palette
		for _, hash := range merge(indexed, others) {
			factor := l.unseen
			if len(l.hashes) > 0 && l.hashes[0] == hash {
				factor, l.hashes, l.factors = l.factors[0], l.hashes[1:], l.factors[1:]
			}
			palette.PutFloat(b, factor)
		}
	})
}

// unpackWeights reads what packWeights wrote, as MarshalBinary would give it.
func unpackWeights(r *wire.Reader, indexed []uint64) []byte {
	l := weightList{tf: r.Uint(), unseen: r.Float()}
	b := wire.GetBits(r)
	all := merge(indexed, wire.AppendAscending[uint64](nil, b, math.MaxUint64))
	l.hashes, l.factors = all[:0], make([]float64, 0, len(all))
	var palette wire.Palette
	for _, hash := range all {
		if factor := palette.GetFloat(b); factor != l.unseen {
			l.hashes, l.factors = append(l.hashes, hash), append(l.factors, factor)
		}
	}
	return l.marshal()
}

// merge returns the values of two ascending lists, in a new one.
func merge(a, b []uint64) []uint64 {
	all := slices.Grow([]uint64(nil), len(a)+len(b))
	for len(a) > 0 && len(b) > 0 {
		if b[0] < a[0] {
			a, b = b, a
		}
		all, a = append(all, a[0]), a[1:]
	}
	return append(append(all, a...), b...)
}
