package incidence

import (
	"maps"
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"github.com/doccls/doccls/internal/dev/testenv"
	"github.com/doccls/doccls/internal/feature/grams"
	"github.com/doccls/doccls/ngram"
)

func TestMatrixEqualsCountingEachDocument(t *testing.T) {
	defer func(entries int) { tileEntries = entries }(tileEntries)
	rapid.Check(t, func(t *rapid.T) {
		tileEntries = rapid.SampledFrom([]int{0, 50, 1 << 15}).Draw(t, "entries of a tile")
		texts := testenv.Texts(rapid.Uint64().Draw(t, "seed"), rapid.SampledFrom([]int{0, 1, 2, 9, 40, 300}).Draw(t, "documents"), 3)
		texts = append(texts, rapid.SliceOfN(rapid.SampledFrom([]string{"", " ", "a a a a a", "中文 é", "word0"}), 0, 3).Draw(t, "odd ones")...)
		r := Request{
			Source: rapid.SampledFrom([]grams.Source{{}, {Punct: true}, {Chars: true}, {Chars: true, InWord: true}}).Draw(t, "source"),
			Min:    rapid.IntRange(1, 3).Draw(t, "min"), Counts: rapid.Bool().Draw(t, "counts"),
		}
		r.Max = r.Min + rapid.IntRange(0, 2).Draw(t, "more")
		r.Floors = rapid.SliceOfN(rapid.IntRange(1, 3), r.Max-r.Min+1, r.Max-r.Min+1).Draw(t, "floors")
		matrices, err := Build(t.Context(), texts, r, 1)
		threaded, _ := Build(t.Context(), texts, r, 5)
		if err != nil || !reflect.DeepEqual(matrices, threaded) {
			t.Fatalf("error %v, or five threads differ from one", err)
		}
		for i, m := range matrices {
			spec := ngram.Spec{Min: r.Min + i, Max: r.Min + i, Punct: r.Source.Punct, InWord: r.Source.InWord}
			if r.Source.Chars {
				spec.Unit = ngram.Chars
			}
			df := make(map[uint64]uint32)
			for _, text := range texts {
				for _, h := range spec.Count(text).Hashes {
					df[h]++
				}
			}
			for d, text := range texts {
				got, want := make(map[uint64]float64), make(map[uint64]float64)
				v := spec.Count(text)
				for j, h := range v.Hashes {
					if int(df[h]) >= r.Floors[i] {
						want[h] = v.Values[j]
						if !r.Counts {
							want[h] = 1
						}
					}
				}
				for side, rows := range m.sides() {
					for at := rows.Start[d]; at < rows.Start[d+1]; at++ {
						id, value := rows.IDs[at], 1.0
						if r.Counts {
							value = float64(rows.Values[at])
						}
						got[m.Hashes[id]] += value
						if n := df[m.Hashes[id]]; m.DF[id] != n || (n == 1) != (side == 1) || (n == 1) != (int(id) >= m.Common) {
							t.Fatalf("feature %d is in %d documents, but has df %d on side %d", id, n, m.DF[id], side)
						}
					}
				}
				if !maps.Equal(got, want) {
					t.Fatalf("%d-grams of %q: got %v, want %v", spec.Min, text, got, want)
				}
			}
		}
	})
}
