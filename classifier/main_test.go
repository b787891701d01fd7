package classifier_test

import (
	"bytes"
	"context"
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/dev/testenv"
)

func TestMain(m *testing.M) {
	testenv.Seed()
	m.Run()
}

// synthetic returns labelled documents; with multi, every fourth has a second label.
func synthetic(seed uint64, n, classes int, multi bool) []corpora.Document {
	var docs []corpora.Document
	for i, text := range testenv.Texts(seed, n, classes) {
		doc := corpora.Document{ID: fmt.Sprint(i), Text: text, Labels: []string{fmt.Sprint("class", i%classes)}}
		if multi && i%4 == 0 {
			doc.Text, doc.Labels = text+" urgently", append(doc.Labels, "urgent")
		}
		docs = append(docs, doc)
	}
	return docs
}

func mustTrain(t testing.TB, docs []corpora.Document, opts classifier.Options) *classifier.Model {
	t.Helper()
	m, err := classifier.Train(context.Background(), corpora.Slice(docs), opts)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func bytesOf(t testing.TB, m *classifier.Model) []byte {
	t.Helper()
	var b bytes.Buffer
	if _, err := m.WriteTo(&b); err != nil {
		t.Fatal(err)
	}
	return b.Bytes()
}

// kinds are the ways to make a model that differ in what its file holds.
var kinds = []struct {
	name    string
	classes int
	multi   bool
	opts    classifier.Options
}{
	{"default-binary", 2, false, classifier.Options{}},
	{"default", 11, false, classifier.Options{}},
	{"multi-label", 3, true, classifier.Options{}},
	{"exact", 5, false, classifier.Options{Kernel: "norm(words(1..2, weight=tfidf)) + 0.5*norm(chars(3))"}},
	{"perceptron", 3, false, classifier.Options{Kernel: "norm(words(1))", Learner: classifier.Perceptron}},
	{"gaussian", 3, false, classifier.Options{Kernel: "gaussian(norm(words(1..2, weight=tfidf)), sigma=1)", Loss: classifier.Hinge}},
	{"strings", 2, false, classifier.Options{Kernel: "norm(subsequence(2, unit=words)) * norm(mismatch(3, 1)) + norm(words(1, weight=binary))"}},
}

// decide returns a document's decision, with every class in Top if there are classes.
func decide(t rapid.TB, m *classifier.Model, doc corpora.Document) classifier.Decision {
	t.Helper()
	decider, err := m.Decider(classifier.Policy{Top: len(m.Info().Labels)})
	if err != nil {
		t.Fatal(err)
	}
	return decider.Decide(doc)
}

func explain(m *classifier.Model, doc corpora.Document, label string) (classifier.Explanation, error) {
	return m.Explain(context.Background(), doc, classifier.ExplainOptions{Label: label})
}
