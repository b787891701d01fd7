package evaluate

import (
	"context"
	"fmt"
	"math"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
)

// Values are what eval says of a regression.
type Values struct {
	classifier.ValueMetrics
	Against *ValuesAgainst `json:"against,omitempty"`
}

// ValuesAgainst compares a regression with an old one on the same documents.
type ValuesAgainst struct {
	// Errors are the old model's.
	classifier.Errors
	// Closer counts the documents on which the new model's error is smaller, and
	// Further those on which it is larger. P is their SignTest's.
	Closer  int     `json:"closer"`
	Further int     `json:"further"`
	P       float64 `json:"p"`
}

// Estimates returns a regression's answer for each document, and its error. One
// that has no estimate counts with the training mean.
func Estimates(ctx context.Context, model *classifier.Model, docs []corpora.Document, threads int) (answers []classifier.Answer, misses []float64, err error) {
	mean := model.Info().Regression.Mean
	for r, err := range model.ClassifyAll(ctx, corpora.Slice(docs), classifier.StreamOptions{Threads: threads}) {
		if err != nil {
			return nil, nil, err
		}
		value := mean
		if r.Estimate != nil {
			value = r.Estimate.Value
		}
		answers, misses = append(answers, r.Answer), append(misses, value-*docs[len(misses)].Target)
	}
	return answers, misses, nil
}

// CompareValues is [Compare] for regressions. docs have been evaluated.
func CompareValues(ctx context.Context, model, old *classifier.Model, docs, oldDocs []corpora.Document, threads int) (*ValuesAgainst, error) {
	m, err := old.EvaluateValues(ctx, corpora.Slice(oldDocs), threads)
	if err != nil {
		return nil, fmt.Errorf("the old model: %w", err)
	}
	if len(docs) != len(oldDocs) {
		return nil, errUnlike(len(docs), len(oldDocs))
	}
	_, after, err := Estimates(ctx, model, docs, threads)
	if err != nil {
		return nil, err
	}
	_, before, err := Estimates(ctx, old, oldDocs, threads)
	if err != nil {
		return nil, err
	}
	a := &ValuesAgainst{Errors: m.Errors}
	for i := range after {
		switch gain := math.Abs(before[i]) - math.Abs(after[i]); {
		case gain > 0:
			a.Closer++
		case gain < 0:
			a.Further++
		}
	}
	a.P = SignTest(a.Closer, a.Further)
	return a, nil
}
