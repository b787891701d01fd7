package evaluate

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/train/metrics"
)

// Values are what eval says of a regression.
type Values struct {
	*metrics.Values
	NoLabel  int             `json:"no_label,omitempty"` // rows that were left out
	Answered *ValuesAnswered `json:"answered,omitempty"`
	// TrainedOn is the share of the documents that the model learned from, and
	// Fresh has the figures on the others.
	TrainedOn float64         `json:"trained_on"`
	Fresh     *metrics.Values `json:"fresh,omitempty"`
	Against   *ValuesAgainst  `json:"against,omitempty"`
}

// ValuesOf returns what eval says of a regression's metrics.
func ValuesOf(m classifier.Metrics) Values {
	v := Values{Values: m.Values, TrainedOn: m.TrainedOn}
	if m.Fresh != nil {
		v.Fresh = m.Fresh.Values
	}
	return v
}

// ValuesAnswered describes the documents that get a value under a threshold.
type ValuesAnswered struct {
	model.Errors
	// Coverage is their share of all, and Unfamiliar counts those that were held back.
	Coverage   float64 `json:"coverage"`
	Unfamiliar int     `json:"unfamiliar"`
}

// CountValues is [CountAnswered] for a regression. docs have been evaluated.
func CountValues(ctx context.Context, decider *classifier.Decider, docs []corpora.Document, threads int) (*ValuesAnswered, error) {
	var truth, values []float64
	unfamiliar := 0
	for d, err := range decider.DecideAll(ctx, corpora.Slice(docs), threads) {
		switch {
		case err != nil:
			return nil, err
		case d.Reason == classifier.Unfamiliar:
			unfamiliar++
		case d.Estimate != nil:
			truth, values = append(truth, *d.Document.Target), append(values, d.Estimate.Value)
		}
	}
	return &ValuesAnswered{metrics.ErrorsOf(truth, values), float64(len(truth)) / float64(len(docs)), unfamiliar}, nil
}

// ValuesAgainst compares a regression with an old one on the same documents.
type ValuesAgainst struct {
	// Errors are the old model's.
	model.Errors
	// Closer counts the documents on which the new model's error is smaller, and
	// Further those on which it is larger. P is their SignTest's.
	Closer  int     `json:"closer"`
	Further int     `json:"further"`
	P       float64 `json:"p"`
}

// Estimates evaluates a regression, and also returns its answer for each document,
// and that answer's error. One that has no estimate counts with the training mean.
func Estimates(ctx context.Context, model *classifier.Model, docs []corpora.Document, threads int) (m classifier.Metrics, answers []classifier.Answer, misses []float64, err error) {
	regression := model.Info().Regression
	if regression == nil {
		return m, nil, nil, errors.New("the model gives labels, and predicts no number")
	}
	m, err = model.Evaluate(ctx, corpora.Slice(docs), classifier.EvaluateOptions{Threads: threads, Each: func(d classifier.Decision, _ bool) {
		value := regression.Mean
		if d.Estimate != nil {
			value = d.Estimate.Value
		}
		answers, misses = append(answers, d.Answer), append(misses, value-*d.Document.Target)
	}})
	return m, answers, misses, err
}

// CompareValues is [Compare] for regressions. docs have been evaluated.
func CompareValues(ctx context.Context, model, old *classifier.Model, docs, oldDocs []corpora.Document, threads int) (*ValuesAgainst, error) {
	m, _, before, err := Estimates(ctx, old, oldDocs, threads)
	if err != nil {
		return nil, fmt.Errorf("the old model: %w", err)
	}
	if len(docs) != len(oldDocs) {
		return nil, errUnlike(len(docs), len(oldDocs))
	}
	_, _, after, err := Estimates(ctx, model, docs, threads)
	if err != nil {
		return nil, err
	}
	a := &ValuesAgainst{Errors: m.Values.Errors}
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
