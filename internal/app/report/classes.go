package report

import (
	"cmp"
	"context"
	"slices"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/evaluate"
	"github.com/doccls/doccls/internal/app/explain"
	"github.com/doccls/doccls/internal/base/alloc"
	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/train/metrics"
)

const (
	gramsAClass = 8
	// Strongest n-grams come from a sample of about maxExplained documents, but
	// of no fewer than leastExplained of each class.
	maxExplained, leastExplained = 1000, 20
	// maxListed bounds the rows of the table of classes.
	maxListed = 1000
)

// A Class is one class's figures, with the n-grams that count most for it.
type Class struct {
	metrics.ClassMetrics
	Grams []string
	// Encoder and Rest are what the encoders and all else add to its score, on average.
	Encoder, Rest float64
	// Unseen says that the model does not have the class.
	Unseen bool
}

// OwnMacroF1 is the mean F1 of the classes that some document has.
func (s *Study) OwnMacroF1() float64 {
	mean, _ := evaluate.OwnMacroF1(s.Metrics.Classes)
	return mean
}

// Listed returns the classes that the page has room for.
func (s *Study) Listed() []Class { return s.Classes[:min(len(s.Classes), maxListed)] }

func (s *Study) classes(ctx context.Context, model *classifier.Model, docs []corpora.Document, threads int) ([]Class, error) {
	explained := sample(docs, max(maxExplained, leastExplained*len(s.Metrics.Classes)))
	docs = alloc.Pick(docs, explained)
	var err error
	if len(s.Info.SupportVectors) > 0 {
		if model, docs, err = imitate(ctx, docs, alloc.Pick(s.Answers, explained), threads); err != nil {
			return nil, err
		}
	}
	evidence := map[string]Class{}
	if model != nil {
		strong, err := explain.Strongest(ctx, model, docs, gramsAClass, threads)
		if err != nil {
			return nil, err
		}
		for _, class := range strong {
			c := Class{Encoder: class.Encoder, Rest: class.Rest}
			for _, gram := range class.Grams {
				c.Grams = append(c.Grams, output.Excerpt(gram.Text, 40))
			}
			evidence[class.Label] = c
		}
	}
	var seen, unseen []Class
	for _, figures := range s.Metrics.Classes {
		if _, is := slices.BinarySearch(s.Metrics.Unseen, figures.Label); is {
			unseen = append(unseen, Class{ClassMetrics: figures, Unseen: true})
		} else if figures.Support > 0 {
			c := evidence[figures.Label]
			c.ClassMetrics = figures
			seen = append(seen, c)
		}
	}
	slices.SortStableFunc(seen, func(a, b Class) int { return cmp.Compare(a.F1, b.F1) })
	return append(seen, unseen...), nil
}

// imitate fits word weights to the answers of a model that has none, and returns
// the documents as it labelled them. There is no model without two different
// answers to texts.
func imitate(ctx context.Context, docs []corpora.Document, answers []Answer, threads int) (*classifier.Model, []corpora.Document, error) {
	var answered []corpora.Document
	for i, a := range answers {
		if a.Confidence > 0 && docs[i].Text != "" {
			answered = append(answered, corpora.Document{Text: docs[i].Text, Labels: []string{a.Label}})
		}
	}
	if !slices.ContainsFunc(answered, func(d corpora.Document) bool { return d.Labels[0] != answered[0].Labels[0] }) {
		return nil, nil, nil
	}
	model, err := classifier.Train(ctx, corpora.Slice(answered), classifier.Options{Kernel: "norm(words(1..3, weight=tfidf))", Threads: threads})
	return model, answered, err
}
