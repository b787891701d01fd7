package corpora_test

import (
	"iter"
	"maps"
	"testing"

	"github.com/doccls/doccls/corpora"
)

func TestDemoIsBalancedAndRepeatsNoText(t *testing.T) {
	seen := map[string]bool{}
	check := func(docs iter.Seq2[corpora.Document, error], each int) {
		counts := map[string]int{}
		for doc, err := range docs {
			if err != nil {
				t.Fatal(err)
			}
			if seen[doc.Text] {
				t.Errorf("%s repeats %q", doc.ID, doc.Text)
			}
			seen[doc.Text] = true
			counts[doc.Labels[0]]++
		}
		want := map[string]int{"account": each, "billing": each, "bug": each, "delivery": each}
		if !maps.Equal(counts, want) {
			t.Errorf("documents by class: %v, want %v", counts, want)
		}
	}
	train, test := corpora.Demo()
	check(train, 50)
	check(test, 12)
}
