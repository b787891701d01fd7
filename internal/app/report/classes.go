package report

import (
	"cmp"
	"context"
	"slices"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/explain"
	"github.com/doccls/doccls/internal/base/output"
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
	classifier.ClassMetrics
	Separation *classifier.Separation
	Grams      []string
}

// Listed returns the classes that the page has room for.
func (s *Study) Listed() []Class { return s.Classes[:min(len(s.Classes), maxListed)] }

func (s *Study) classes(ctx context.Context, model *classifier.Model, docs []corpora.Document, threads int) ([]Class, error) {
	explained := sample(docs, max(maxExplained, leastExplained*len(s.Metrics.Classes)))
	docs = pick(docs, explained)
	var err error
	if len(s.Info.SupportVectors) > 0 {
		if model, docs, err = imitate(ctx, docs, pick(s.Answers, explained), threads); err != nil {
			return nil, err
		}
	}
	grams := map[string][]string{}
	if model != nil {
		strong, err := explain.Strongest(ctx, model, docs, gramsAClass, threads)
		if err != nil {
			return nil, err
		}
		for _, class := range strong {
			for _, gram := range class.Grams {
				grams[class.Label] = append(grams[class.Label], output.Excerpt(gram.Text, 40))
			}
		}
	}
	out := make([]Class, len(s.Metrics.Classes))
	for i, figures := range s.Metrics.Classes {
		out[i] = Class{figures, s.Metrics.Separations[i], grams[figures.Label]}
	}
	slices.SortStableFunc(out, func(a, b Class) int { return cmp.Compare(a.F1, b.F1) })
	return out, nil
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
