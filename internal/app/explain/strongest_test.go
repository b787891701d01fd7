package explain

import (
	"testing"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
)

func TestTheWordThatAllOfAClassSharesIsItsStrongest(t *testing.T) {
	var docs []corpora.Document
	for _, filler := range []string{"the red", "the old", "the small"} {
		docs = append(docs,
			corpora.Document{Text: filler + " Apple", Labels: []string{"apple"}},
			corpora.Document{Text: filler + " hammer", Labels: []string{"hammer"}})
	}
	docs[2].Text = "the old APPLE"
	model, err := classifier.Train(t.Context(), corpora.Slice(docs), classifier.Options{Kernel: "words(1)"})
	if err != nil {
		t.Fatal(err)
	}
	classes, err := Strongest(t.Context(), model, docs, 1, 2)
	if err != nil || len(classes) != 2 {
		t.Fatalf("%v, %v", classes, err)
	}
	for _, class := range classes {
		if len(class.Grams) != 1 || class.Grams[0].Text != class.Label || class.Grams[0].Documents != 3 {
			t.Errorf("%+v", class)
		}
	}
}
