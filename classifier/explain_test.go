package classifier_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/dev/testenv"
)

func TestALongTextKeepsItsValuesWhenItsSpansAreBounded(t *testing.T) {
	const within = 3000
	texts := testenv.Texts(1, 300, 2)
	var docs []corpora.Document
	for i, text := range texts[:200] {
		docs = append(docs, corpora.Document{Text: text, Labels: []string{"ab"[i%2 : i%2+1]}})
	}
	doc := corpora.Document{Text: strings.Join(texts[100:], " ")} // of several pieces
	for _, kernel := range []string{
		"norm(words(1..3, tf=binary, min_df=2))", "norm(chars(2..4, inword=true))", "norm(chars(3, revcomp=true))", "norm(gapped(4, 1))",
	} {
		m := mustTrain(t, docs, classifier.Options{Kernel: kernel})
		whole, err := explain(m, doc, "a")
		if err != nil {
			t.Fatal(err)
		}
		decider, _ := m.Decider(classifier.Policy{Top: 2})
		top := decider.Decide(doc).Top
		if a := top[slices.IndexFunc(top, func(c classifier.Candidate) bool { return c.Label == "a" })]; math.Abs(whole.Score-a.Score) > 1e-4 {
			t.Errorf("%s: the parts add up to %v, want %v", kernel, whole.Score, a.Score)
		}
		bounded, err := m.Explain(t.Context(), doc, classifier.ExplainOptions{Label: "a", Top: 2, SpansWithin: within})
		if err != nil || len(bounded.Contributions) != len(whole.Contributions) || !slices.Equal(bounded.Top, top) {
			t.Fatalf("%s: %d parts of %d, classes %v, error %v", kernel, len(bounded.Contributions), len(whole.Contributions), bounded.Top, err)
		}
		dropped := 0
		for i, got := range bounded.Contributions {
			want := whole.Contributions[i]
			kept := slices.DeleteFunc(slices.Clone(want.Spans), func(s [2]int) bool {
				return s[0] >= within && !slices.Contains(got.Spans, s)
			})
			late := slices.IndexFunc(got.Spans, func(s [2]int) bool { return s[0] >= within })
			if got.Value != want.Value || got.Text != want.Text || !slices.Equal(got.Spans, kept) || len(kept) == 0 || 0 <= late && late < len(kept)-1 {
				t.Fatalf("%s: got %+v of %+v", kernel, got, want)
			}
			if first := got.Spans[0]; !strings.EqualFold(doc.Text[first[0]:first[1]], got.Text) {
				t.Fatalf("%s: %q is not at %v", kernel, got.Text, first)
			}
			dropped += len(want.Spans) - len(kept)
		}
		if dropped == 0 {
			t.Errorf("%s: no span was left out", kernel)
		}
	}
}
