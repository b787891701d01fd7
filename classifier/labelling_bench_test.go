package classifier_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
)

// These give the figures of docs/accuracy.md. They are benchmarks, so that they run only when asked.

// firstFive splits training data into the first five documents of each class, and the rest.
func firstFive(docs []corpora.Document) (few, rest []corpora.Document) {
	seen := make(map[string]int)
	for _, doc := range docs {
		seen[doc.Labels[0]]++
		if seen[doc.Labels[0]] <= 5 {
			few = append(few, doc)
		} else {
			rest = append(rest, doc)
		}
	}
	return few, rest
}

func percentRight(b *testing.B, m *classifier.Model, test []corpora.Document) float64 {
	b.Helper()
	metrics, err := m.Evaluate(b.Context(), corpora.Slice(test), classifier.EvaluateOptions{})
	if err != nil {
		b.Fatal(err)
	}
	return 100 * metrics.Accuracy
}

func BenchmarkUnlabelled(b *testing.B) {
	for _, c := range []struct {
		name  string
		floor float64
	}{
		{"20news", 54}, {"banking77", 66}, {"clinc150", 71}, {"c50", 54}, {"thucnews", 0}, {"dsl2015", 0}, {"ohsumed", 0}, {"imdb", 0},
	} {
		b.Run(c.name, func(b *testing.B) {
			few, rest := firstFive(split(b, c.name, "train"))
			var m *classifier.Model
			for b.Loop() {
				m = mustTrain(b, few, classifier.Options{Unlabelled: corpora.Slice(rest)})
			}
			test := split(b, c.name, "test")
			alone, with := percentRight(b, mustTrain(b, few, classifier.Options{}), test), percentRight(b, m, test)
			b.ReportMetric(alone, "%alone")
			b.ReportMetric(with, "%with")
			b.ReportMetric(100*m.Info().HeldOut.Accuracy, "%expected")
			if with < max(c.floor, alone-1) {
				b.Errorf("got %.1f%%, and %.1f%% alone; want at least %v", with, alone, c.floor)
			}
		})
	}
}

func BenchmarkSuggestedLabels(b *testing.B) {
	few, pile := firstFive(split(b, "banking77", "train"))
	test := split(b, "banking77", "test")
	for b.Loop() {
		chosen, curve, accuracy := slices.Clone(few), "labels, suggested, random (mean of 3)", 0.0
		m := mustTrain(b, chosen, classifier.Options{})
		for len(chosen) < 1500 {
			for _, s := range suggest(b, m, pile, classifier.SuggestOptions{Top: min(100, 1500-len(chosen)), Except: chosen}) {
				chosen = append(chosen, s.Document)
			}
			m = mustTrain(b, chosen, classifier.Options{})
			if added := len(chosen) - len(few); added%200 == 0 || len(chosen) == 1500 {
				accuracy = percentRight(b, m, test)
				curve += fmt.Sprintf("\n%d %.1f %.1f", len(chosen), accuracy, atRandom(b, few, pile, test, added))
			}
		}
		b.Log(curve)
		if accuracy < 82 {
			b.Error("want 82% from 1,500 labels")
		}
	}
}

// atRandom returns the mean accuracy with so many more documents, drawn from the pile.
func atRandom(b *testing.B, few, pile, test []corpora.Document, more int) (mean float64) {
	const draws = 3
	for seed := range uint64(draws) {
		docs := slices.Clone(few)
		for _, i := range rand.New(rand.NewPCG(seed, 0)).Perm(len(pile))[:more] {
			docs = append(docs, pile[i])
		}
		mean += percentRight(b, mustTrain(b, docs, classifier.Options{}), test) / draws
	}
	return mean
}
