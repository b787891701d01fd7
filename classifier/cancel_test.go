package classifier_test

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
)

// A countdown is a context that ends once it has been asked so often whether it has.
type countdown struct {
	context.Context
	cancel func()
	left   atomic.Int64
}

func endAfter(t *testing.T, looks int64) context.Context {
	c := new(countdown)
	c.Context, c.cancel = context.WithCancel(t.Context())
	c.left.Store(looks)
	return c
}

func (c *countdown) Err() error {
	if c.left.Add(-1) < 0 {
		c.cancel()
	}
	return c.Context.Err()
}

var twoPets = []corpora.Document{{Text: "cats purr", Labels: []string{"cat"}}, {Text: "dogs bark", Labels: []string{"dog"}}}

// endless returns a model, and a document whose comparison with itself would
// outlast the time that go test allows.
func endless(t *testing.T) (*classifier.Model, corpora.Document) {
	m := mustTrain(t, twoPets, classifier.Options{Kernel: "norm(subsequence(3))"})
	return m, corpora.Document{Text: strings.Repeat("cats purr ", 50_000), Labels: []string{"cat"}}
}

func TestAContextStopsEveryWayOfScoring(t *testing.T) {
	if testing.Short() {
		t.Skip("scores a long text by a slow kernel")
	}
	slow, doc := endless(t)
	quick := mustTrain(t, twoPets, classifier.Options{Kernel: "norm(words(1..2))"})
	docs := func(yield func(corpora.Document, error) bool) { yield(doc, nil) }
	for kind, m := range map[string]*classifier.Model{"support vectors": slow, "weights": quick} {
		decider, err := m.Decider(classifier.Policy{})
		if err != nil {
			t.Fatal(err)
		}
		for name, score := range map[string]func(context.Context) error{
			"DecideContext": func(ctx context.Context) error { return decider.DecideContext(ctx, doc).Err },
			"Explain": func(ctx context.Context) error {
				_, err := m.Explain(ctx, doc, classifier.ExplainOptions{})
				return err
			},
		} {
			if err := score(endAfter(t, 20)); !errors.Is(err, context.Canceled) {
				t.Errorf("%s by %s: got %v", name, kind, err)
			}
		}
	}
	// These hand their workers a context of their own, so only time can end it midway.
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := slow.Evaluate(ctx, docs, classifier.EvaluateOptions{Threads: 1}); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("Evaluate: got %v", err)
	}
	ctx, cancel = context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := classifier.Suggest(ctx, slow, docs, classifier.SuggestOptions{}); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("Suggest: got %v", err)
	}
}
