package weigh

import (
	"iter"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// A matrix holds numbers of documents by class and n-gram. It yields a class as
// one block of sums, or else as a block for each document.
type matrix struct {
	byClass [][]uint32
	summed  bool
}

func (m matrix) DF() []uint32 {
	df := make([]uint32, len(m.byClass[0]))
	for _, counts := range m.byClass {
		for id, n := range counts {
			df[id] += n
		}
	}
	return df
}

func (m matrix) Class(c int) iter.Seq[Block] {
	blocks := make([]Block, mostDocuments)
	for id, n := range m.byClass[c] {
		if m.summed {
			blocks[0].IDs, blocks[0].Documents = append(blocks[0].IDs, uint32(id)), append(blocks[0].Documents, n)
			continue
		}
		for d := range n {
			blocks[d].IDs = append(blocks[d].IDs, uint32(id))
		}
	}
	return slices.Values(blocks)
}

const mostDocuments = 5 // of one class

// plainFactor follows the definition in package ngram.
func plainFactor(w Weighting, documents int, tables []matrix, table, id int) float64 {
	df := tables[table].DF()[id]
	if int(df) < w.MinDF {
		return 0
	}
	var texts, counts []float64 // of the classes with any text
	total := 0.0
	for c := range tables[0].byClass {
		text := 0.0
		for _, m := range tables {
			for other, n := range m.DF() {
				if int(n) >= w.MinDF {
					text += float64(m.byClass[c][other])
				}
			}
		}
		if text > 0 {
			texts, counts, total = append(texts, text), append(counts, float64(tables[table].byClass[c][id])), total+text
		}
	}
	best, sum := 0.0, 0.0
	for c, n := range counts {
		balanced := n * total / float64(len(texts)) / texts[c]
		best, sum = max(best, balanced), sum+balanced
	}
	if df == 0 {
		best, sum = 1, 1
	}
	idf := math.Log(float64(1+documents)/float64(1+df)) + 1
	contrast := math.Log((best+1)/((sum-best)/float64(max(1, len(texts)-1))+1)) + 0.02
	return math.Pow(idf, w.IDF) * math.Pow(contrast, w.Contrast)
}

func TestFactorsFollowTheDefinitionHoweverCountsAreStored(t *testing.T) {
	power := rapid.SampledFrom([]float64{0, 0.5, 1, 1.5})
	rapid.Check(t, func(t *rapid.T) {
		w := Weighting{IDF: power.Draw(t, "idf"), Contrast: power.Draw(t, "contrast"), MinDF: rapid.IntRange(0, 3).Draw(t, "min_df")}
		classes := rapid.IntRange(1, 5).Draw(t, "classes")
		// With many zeros, a class is taken by its entries and not in a sweep.
		count := rapid.SampledFrom(append(make([]uint32, rapid.SampledFrom([]int{1, 40}).Draw(t, "zeros")), 1, 2, mostDocuments))
		var tables []matrix
		var counts []Counts
		for range rapid.IntRange(1, 3).Draw(t, "tables") {
			n := rapid.IntRange(0, 70).Draw(t, "n-grams")
			m := matrix{rapid.SliceOfN(rapid.SliceOfN(count, n, n), classes, classes).Draw(t, "counts"), rapid.Bool().Draw(t, "summed")}
			tables, counts = append(tables, m), append(counts, m)
		}
		documents := classes * mostDocuments
		fit := w.Fit(Training{Documents: documents, Classes: classes}, counts...)
		for i, table := range tables {
			df, yielded := table.DF(), 0
			for id, got := range fit.Factors(table) {
				want := plainFactor(w, documents, tables, i, id)
				if !(math.Abs(got-want) <= 1e-11) || df[id] == 0 && got != w.Unseen(documents) {
					t.Fatalf("n-gram %d of table %d: got %v, want %v; an unseen one has %v", id, i, got, want, w.Unseen(documents))
				}
				yielded++
			}
			if yielded != len(df) {
				t.Fatalf("%d factors for %d n-grams", yielded, len(df))
			}
		}
	})
}

func TestTermFrequenciesInBulkEqualThoseOneByOne(t *testing.T) {
	for _, tf := range []TF{Count, Binary, Log} {
		for count := 1.0; count < 200; count++ {
			got := []float32{float32(count)}
			tf.Apply(got)
			if want := float32(tf.Value(count)); got[0] != want {
				t.Errorf("term frequency %d of %v: got %v, want %v", tf, count, got[0], want)
			}
		}
	}
}
