package postings

import (
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/doccls/doccls/internal/base/wire"
	"github.com/doccls/doccls/ngram"
)

// sample returns vectors whose features run from universal to unique, half of
// them binary, so that all three forms of postings occur from n = 1000.
func sample(seed uint64, n int, spread bool) []ngram.Vector {
	r := rand.New(rand.NewPCG(seed, 0))
	hashes := make([]uint64, 300)
	for f := range hashes {
		if hashes[f] = uint64(f); spread {
			hashes[f] = r.Uint64() >> (f % 3 * 24) // clustered, which the sort must survive
		}
	}
	slices.Sort(hashes)
	hashes = slices.Compact(hashes)
	vectors := make([]ngram.Vector, n)
	for d := range vectors {
		for f, h := range hashes {
			if v := &vectors[d]; r.IntN(1+f*f/50) == 0 && d%50 != 7 {
				v.Hashes, v.Values = append(v.Hashes, h), append(v.Values, []float64{1.5, r.NormFloat64()}[f%2])
			}
		}
	}
	return vectors
}

func checkRow(t rapid.TB, ix *Index, q Query, x ngram.Vector, vectors []ngram.Vector, skip, from, to int) {
	row := make([]float64, to-from)
	ix.Row(q, from, row)
	for j, got := range row {
		if want := x.Dot(vectors[from+j]); got != want && from+j != skip {
			t.Fatalf("entry %d is %v, want %v", from+j, got, want)
		}
	}
}

func TestRowsEqualPairwiseInnerProducts(t *testing.T) {
	ctx := t.Context()
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.SampledFrom([]int{1, 2, 30, 1500}).Draw(t, "n")
		vectors := sample(rapid.Uint64().Draw(t, "seed"), n+1, rapid.Bool().Draw(t, "spread"))
		stranger, vectors := vectors[n], vectors[:n]
		ix, err := Build(ctx, vectors, rapid.IntRange(1, 3).Draw(t, "threads"))
		if err != nil {
			t.Fatal(err)
		}
		if n == 1500 && (len(ix.bitmaps) == 0 || len(ix.columns) == 0) {
			t.Fatalf("the sample gave %d bitmaps and %d columns", len(ix.bitmaps), len(ix.columns)/n)
		}
		i, from := rapid.IntRange(0, n-1).Draw(t, "i"), rapid.IntRange(0, n).Draw(t, "from")
		checkRow(t, ix, ix.Query(stranger), stranger, vectors, -1, 0, n)
		checkRow(t, ix, ix.Queries()[i], vectors[i], vectors, i, from, rapid.IntRange(from, n).Draw(t, "to"))

		var keep []int
		var kept []ngram.Vector
		for d := i % 3; d < n; d += 1 + d%2 {
			keep, kept = append(keep, d), append(kept, vectors[d])
		}
		var w wire.Writer
		ix.Subset(keep, rapid.Bool().Draw(t, "prune")).Pack(&w)
		r := wire.NewReader(w.Bytes)
		sub := Unpack(r, len(keep))
		if r.Err() != nil {
			t.Fatal(r.Err())
		}
		checkRow(t, sub, sub.Query(stranger), stranger, kept, -1, 0, len(keep))
	})
}

func TestMinimaEqualThoseOfPairs(t *testing.T) {
	const n = 1500
	vectors := sample(1, n, true)
	for _, v := range vectors {
		for i, x := range v.Values {
			v.Values[i] = max(x, -x)
		}
	}
	ix, err := Build(t.Context(), vectors, 1)
	if err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		x, from := vectors[rapid.IntRange(0, n-1).Draw(t, "i")], rapid.IntRange(0, n).Draw(t, "from")
		row := make([]float64, rapid.IntRange(0, n-from).Draw(t, "length"))
		ix.Minima(ix.Query(x), from, row)
		for j, got := range row {
			if want := PairMinima(x, vectors[from+j]); got != want {
				t.Fatalf("entry %d is %v, want %v", from+j, got, want)
			}
		}
	})
}

// Roaring keeps 65,536 neighbours as a run, and counts in containers of that size.
func TestLongListsSurviveStoringAtEachContainerBoundary(t *testing.T) {
	for _, shared := range []int{leastBitmap - 1, leastBitmap, 4096, 4097, 65535, 65536, 65537} {
		vectors := make([]ngram.Vector, columnShare*shared+1)
		x := ngram.Vector{Hashes: []uint64{7}, Values: []float64{2}}
		for d := range shared {
			vectors[d] = x
		}
		ix, err := Build(t.Context(), vectors, 1)
		if err != nil {
			t.Fatal(err)
		}
		var packed, arrays wire.Writer
		ix.Pack(&packed)
		putArrays(&arrays, ix)
		r := wire.NewReader(append(packed.Bytes, arrays.Bytes...))
		for _, read := range []*Index{Unpack(r, len(vectors)), DecodeArrays(r, len(vectors))} {
			if r.Err() != nil {
				t.Fatalf("%d documents share a feature: %v", shared, r.Err())
			}
			checkRow(t, read, read.Query(x), x, vectors, -1, 0, len(vectors))
		}
	}
}

// putArrays writes an index as the section SVEC holds it.
func putArrays(w *wire.Writer, ix *Index) {
	wire.Put(w, ix.hashes)
	wire.Put(w, ix.starts)
	wire.Put(w, ix.docs)
	wire.Put(w, ix.values)
	wire.Put(w, ix.columns)
	w.Int(len(ix.bitmaps))
	for _, b := range ix.bitmaps {
		encoded, _ := b.ToBytes() // writing to memory cannot fail
		wire.Put(w, encoded)
	}
}

func FuzzDecode(f *testing.F) {
	const n = 600
	vectors := make([]ngram.Vector, n)
	for d := range vectors {
		vectors[d] = ngram.Vector{Hashes: []uint64{uint64(min(d/140, 2))}, Values: []float64{1}}
	}
	vectors[0] = ngram.Vector{Hashes: []uint64{0, 1, 2, 1 << 40}, Values: []float64{1, 1, 1, 1}}
	ix, err := Build(f.Context(), vectors, 1)
	if err != nil {
		f.Fatal(err)
	}
	var packed, arrays wire.Writer
	ix.Pack(&packed)
	putArrays(&arrays, ix)
	f.Add(packed.Bytes)
	f.Add(arrays.Bytes)
	for _, b := range ix.bitmaps {
		b.RunOptimize()
	}
	var runs wire.Writer
	putArrays(&runs, ix)
	f.Add(runs.Bytes)
	f.Fuzz(func(t *testing.T, b []byte) {
		for _, decode := range []func(*wire.Reader, int) *Index{Unpack, DecodeArrays} {
			r := wire.NewReader(b)
			ix := decode(r, n)
			if r.Err() != nil {
				continue
			}
			q := ix.Query(ngram.Vector{Hashes: ix.hashes, Values: make([]float64, len(ix.hashes))})
			ix.Row(q, 0, make([]float64, n))
			if len(q.IDs) != ix.Features() {
				t.Fatalf("found %d of %d features", len(q.IDs), ix.Features())
			}
		}
	})
}
