package explain

import (
	"math"
	"testing"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
)

func TestSimilarityIsTheCosineUnderTheModelsKernel(t *testing.T) {
	docs := []corpora.Document{
		{Text: "a b c d", Labels: []string{"x"}},
		{Text: "e f", Labels: []string{"y"}},
		{Text: "a b", Labels: []string{"x"}},
	}
	model, err := classifier.Train(t.Context(), corpora.Slice(docs), classifier.Options{Kernel: "words(1)"})
	if err != nil {
		t.Fatal(err)
	}
	index, err := NewIndex(t.Context(), model, docs, 2)
	if err != nil {
		t.Fatal(err)
	}
	found, err := index.Search(corpora.Document{Text: "a"}, 5)
	if err != nil || len(found) != 2 || found[0].Document != &docs[2] ||
		math.Abs(found[0].Similarity-1/math.Sqrt2) > 1e-6 || math.Abs(found[1].Similarity-0.5) > 1e-6 {
		t.Errorf("%v, %v", found, err)
	}
}
