package wire

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// edgy draws numbers on both sides of every power of two.
var edgy = rapid.Custom(func(t *rapid.T) uint64 {
	return uint64(1)<<rapid.IntRange(0, 64).Draw(t, "power") + uint64(rapid.IntRange(-2, 1).Draw(t, "offset"))
})

func TestPackedValuesComeBackAtEveryWidth(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(edgy, 0, 200).Draw(t, "values")
		ascending := slices.Compact(slices.Sorted(slices.Values(values)))
		most := slices.Max(append([]uint64{edgy.Draw(t, "most")}, values...))
		var w Writer
		PutBits(&w, func(b *BitWriter) {
			for i, v := range values {
				b.Fixed(v, i%65)
				b.Small(min(v, math.MaxUint64-1))
			}
			PutAscending(b, ascending, most)
			new(Palette).PutList(b, values)
		})
		r := NewReader(w.Bytes)
		b := GetBits(r)
		for i, v := range values {
			if fixed, small := b.Fixed(i%65), b.Small(); fixed != v&(1<<(i%65)-1) || small != min(v, math.MaxUint64-1) {
				t.Fatalf("value %d: %x came back as %x and %x", i, v, fixed, small)
			}
		}
		if got := AppendAscending(nil, b, most); !slices.Equal(got, ascending) {
			t.Fatalf("got %x, want %x", got, ascending)
		}
		if got := new(Palette).GetList(b); !slices.Equal(got, values) || r.Err() != nil {
			t.Fatalf("got %x (%v), want %x", got, r.Err(), values)
		}
	})
}

func TestAnyBytesGiveAnAscendingListOrAFailure(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		bytes, most := rapid.SliceOf(rapid.Byte()).Draw(t, "bytes"), edgy.Draw(t, "most")
		var w Writer
		Put(&w, bytes)
		got := AppendAscending(nil, GetBits(NewReader(w.Bytes)), most)
		for i, v := range got {
			if v > most || i > 0 && v <= got[i-1] || i >= 8*len(bytes) {
				t.Fatalf("got %x, up to %x", got, most)
			}
		}
	})
}
