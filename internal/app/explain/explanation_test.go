package explain

import (
	"strings"
	"testing"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
)

func TestOnlyALongTextHasItsSpansBoundedAndSaysSo(t *testing.T) {
	docs := func(yield func(corpora.Document, error) bool) {
		_ = yield(corpora.Document{Text: "cats purr", Labels: []string{"cat"}}, nil) &&
			yield(corpora.Document{Text: "dogs bark", Labels: []string{"dog"}}, nil)
	}
	model, err := classifier.Train(t.Context(), docs, classifier.Options{Kernel: "norm(words(1))"})
	if err != nil {
		t.Fatal(err)
	}
	line := "purr" + strings.Repeat(" ", 1020)
	for _, c := range []struct {
		lines         int
		whole         bool
		spans, within int
	}{{1000, false, 1000, 0}, {1100, false, 256, 256 << 10}, {1100, true, 1100, 0}} {
		doc := corpora.Document{Text: strings.Repeat(line, c.lines) + "cats"}
		e, err := Explainer{Model: model, Whole: c.whole}.Explain(t.Context(), doc)
		if err != nil || len(e.Parts) != 2 || len(e.Parts[0].Spans) != c.spans || e.SpansWithin != c.within {
			t.Fatalf("%+v: %d parts, spans within %d, error %v", c, len(e.Parts), e.SpansWithin, err)
		}
		if phrases := LayOut(doc, e.Parts).Phrases(); len(phrases) != 2 || phrases[0].Text != "purr" || phrases[1].Text != "cats" {
			t.Errorf("%+v: got %v", c, phrases)
		}
	}
}
