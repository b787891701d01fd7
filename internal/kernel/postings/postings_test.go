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
		ix.Subset(keep, rapid.Bool().Draw(t, "prune")).Encode(&w)
		r := wire.NewReader(w.Bytes)
		sub := Decode(r, len(keep))
		if r.Err() != nil {
			t.Fatal(r.Err())
		}
		checkRow(t, sub, sub.Query(stranger), stranger, kept, -1, 0, len(keep))
	})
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
	var w wire.Writer
	ix.Encode(&w)
	f.Add(w.Bytes)
	f.Fuzz(func(t *testing.T, b []byte) {
		r := wire.NewReader(b)
		if ix := Decode(r, n); r.Err() == nil {
			all := ngram.Vector{Hashes: ix.hashes, Values: make([]float64, len(ix.hashes))}
			q := ix.Query(all)
			if ix.Row(q, 0, make([]float64, n)); len(q.IDs) != ix.Features() {
				t.Fatalf("found %d of %d features", len(q.IDs), ix.Features())
			}
		}
	})
}
