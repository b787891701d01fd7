package classifier_test

import (
	"encoding/json"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
)

// stranger has one word of a class, among many that no model has met.
var stranger = corpora.Document{Text: "word1 " + strings.Repeat("quince xylophone jig fez vex ", 3)}

// answered returns the share of the documents that get an answer under a policy.
func answered(t *testing.T, m *classifier.Model, p classifier.Policy, docs []corpora.Document) (share float64) {
	t.Helper()
	decider, err := m.Decider(p)
	if err != nil {
		t.Fatal(err)
	}
	for _, doc := range docs {
		if decider.Decide(doc).Reason == "" {
			share += 1 / float64(len(docs))
		}
	}
	return share
}

func TestAnUnfamiliarDocumentGetsALowConfidenceOrNoAnswer(t *testing.T) {
	for _, kind := range kinds {
		m := mustTrain(t, synthetic(1, 30*kind.classes, kind.classes, kind.multi), kind.opts)
		d := decide(t, m, stranger)
		row, _ := json.Marshal(d)
		if d.Label == "" || d.Familiarity >= 0 || d.Confidence >= 0.5 || d.Top[0].Confidence != d.Confidence || !strings.Contains(string(row), `"unfamiliar":true`) {
			t.Errorf("%s: with no threshold, got %s", kind.name, row)
		}
		for _, policy := range []classifier.Policy{{MinConfidence: 0.01}, {Precision: 0.5}, {OnlyFamiliar: true}} {
			decider, err := m.Decider(policy)
			if got := decider.Decide(stranger); err != nil || got.Reason != classifier.Unfamiliar || got.Label != "" {
				t.Errorf("%s under %+v: got %+v, %v", kind.name, policy, got.Answer, err)
			}
		}
		if share := answered(t, m, classifier.Policy{OnlyFamiliar: true}, synthetic(2, 400, kind.classes, kind.multi)); share < 0.92 {
			t.Errorf("%s: only %.2f of ordinary documents are familiar", kind.name, share)
		}
	}
}

func TestAnUnfamiliarDocumentGetsAWideInterval(t *testing.T) {
	docs := rated(1, 200)
	m, odd := mustTrain(t, docs, ridge("norm(words(1))")), corpora.Document{Text: docs[0].Text + stranger.Text}
	e, g := estimate(t, m, odd), m.Info().Regression
	if e.Low > g.Mean-1.9*g.Deviation || e.High < g.Mean+1.9*g.Deviation {
		t.Errorf("got %+v from %+v", e, g)
	}
	policy := classifier.Policy{MinConfidence: 0.8}
	if strange, usual := answered(t, m, policy, []corpora.Document{odd}), answered(t, m, policy, rated(2, 100)); strange > 0 || usual < 0.9 {
		t.Errorf("%v of strange documents are answered, and %v of ordinary ones", strange, usual)
	}
}

func TestALongTextIsAsFamiliarAsItsParts(t *testing.T) {
	docs := synthetic(1, 200, 2, false)
	for _, kernel := range []string{"norm(words(1, tf=binary, min_df=1))", "norm(words(1, tf=binary))"} {
		m, text := mustTrain(t, docs, classifier.Options{Kernel: kernel}), strings.Repeat(docs[0].Text+" quince ", 100)
		short, long := m.Classify(text).Familiarity, m.Classify(strings.Repeat(text, 50)).Familiarity
		if short-long > 0.05 || long-short > 0.05 {
			t.Errorf("%s: the familiarity is %v, and %v when the text is repeated", kernel, short, long)
		}
	}
}

func TestRequestsThatFitNoClassGetNoAnswer(t *testing.T) {
	outside := split(t, "clinc150", "out-of-scope")
	for _, corpus := range []string{"banking77", "clinc150"} {
		train, test := split(t, corpus, "train"), split(t, corpus, "test")
		var labels []string
		for _, doc := range train {
			labels = append(labels, doc.Labels[0])
		}
		labels = slices.Compact(slices.Sorted(slices.Values(labels)))
		for _, classes := range []int{2, 10} {
			of := func(docs []corpora.Document) []corpora.Document {
				return slices.DeleteFunc(slices.Clone(docs), func(d corpora.Document) bool { return !slices.Contains(labels[:classes], d.Labels[0]) })
			}
			m := mustTrain(t, of(train), classifier.Options{})
			lost := 1 - answered(t, m, classifier.Policy{OnlyFamiliar: true}, of(test))
			for _, policy := range []classifier.Policy{{MinConfidence: 0.8}, {Precision: 0.95}} {
				got := answered(t, m, policy, outside)
				if t.Logf("%s, %d classes, %+v: answers %.3f; %.3f of its own are unfamiliar", corpus, classes, policy, got, lost); got > 0.15 || lost > 0.06 {
					t.Error("want at most 0.15 and 0.06")
				}
			}
		}
	}
}

// The answers are those that the release which wrote the file gave.
func TestAStoredModelKeepsItsFamiliarityAndItsSketch(t *testing.T) {
	m, err := classifier.LoadFile(filepath.Join("testdata", "familiar1", "letters.model"))
	if err != nil {
		t.Fatal(err)
	}
	docs := []corpora.Document{{Text: "Our parcel is lost!"}, {Text: "the parcel of land was sold at auction"}}
	for i, want := range []float64{0.9900695685277139, 0.016794927896300053} {
		if got := m.Classify(docs[i].Text); got.Label != "delivery" || math.Abs(got.Confidence-want) > 1e-6 {
			t.Errorf("%q: got %+v, want %v", docs[i].Text, got, want)
		}
		docs[i].Labels = []string{"delivery"}
	}
	if got := evaluate(t, m, docs); got.TrainedOn != 0.5 {
		t.Errorf("it was trained on %v of the documents, want one of two", got.TrainedOn)
	}
}
