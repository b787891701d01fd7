package classifier

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"math"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/train/metrics"
	"github.com/doccls/doccls/internal/train/plan"
)

// ErrNoClasses is a regression, where a model of classes is needed.
var ErrNoClasses = errors.New("the model is a regression: it predicts a number, and has no classes")

// ErrNoValues is a model of classes, where a regression is needed.
var ErrNoValues = errors.New("the model gives labels, and predicts no number")

// An Estimate is a regression's answer. The true value lies between Low and High
// for 90% of documents that are like the held-out ones.
type Estimate struct{ Value, Low, High float64 }

// Errors compare a regression's values with the true ones: RMSE and MAE, in the
// targets' units, and the correlations of Pearson and of Spearman, which are 0 if
// either side is constant.
type Errors = model.Errors

// A Regression describes a model that predicts a number.
type Regression struct {
	// Target is the column that it learned.
	Target string `json:"target"`
	// Mean and Deviation are the training targets' mean and standard deviation.
	Mean      float64 `json:"mean"`
	Deviation float64 `json:"deviation"`
	// Radius is how far each interval reaches on either side of its value.
	Radius float64 `json:"radius"`
	// HeldOut is how the documents fared from which the Radius comes.
	HeldOut Errors `json:"held_out"`
}

func (m *Model) regresses() bool { return !m.empty() && m.trained.Regression != nil }

// checkClasses returns an error unless the model has classes.
func (m *Model) checkClasses() error {
	switch {
	case m.empty():
		return ErrEmptyModel
	case m.regresses():
		return ErrNoClasses
	}
	return nil
}

func (m *Model) regression() *Regression {
	g := m.trained.Regression
	if g == nil {
		return nil
	}
	return &Regression{Target: m.trained.Schema.Target, Mean: g.Mean, Deviation: g.Deviation, Radius: g.Radius, HeldOut: g.HeldOut}
}

func (m *Model) estimate(score float64) *Estimate {
	g := m.trained.Regression
	value := g.Value(score)
	return &Estimate{value, value - g.Radius, value + g.Radius}
}

// ValueMetrics are a regression's scores on documents with targets.
type ValueMetrics struct {
	Errors
	// Coverage is the share of the documents whose target lies within their interval.
	Coverage float64 `json:"coverage"`
	// Unanswered counts those that got no estimate. They count with the mean of
	// the training targets, and as outside their interval.
	Unanswered int `json:"unanswered"`
	// Baseline is the RMSE of always answering that mean.
	Baseline float64 `json:"baseline_rmse"`
}

// EvaluateValues is [Model.Evaluate] for a regression. Every document needs a Target.
func (m *Model) EvaluateValues(ctx context.Context, docs iter.Seq2[corpora.Document, error], threads int) (ValueMetrics, error) {
	switch {
	case m.empty():
		return ValueMetrics{}, ErrEmptyModel
	case !m.regresses():
		return ValueMetrics{}, ErrNoValues
	}
	var result ValueMetrics
	var truth, values, means []float64
	mean, covered := m.trained.Regression.Mean, 0
	for d, err := range m.plainDecider(0, 0).DecideAll(ctx, docs, threads) {
		target, value := d.Document.Target, mean
		switch {
		case err != nil:
			return ValueMetrics{}, err
		case target == nil && d.Err != nil:
			continue
		case target == nil || math.IsNaN(*target) || math.IsInf(*target, 0):
			return ValueMetrics{}, fmt.Errorf("%s has no finite target", plan.Name(&d.Document, len(truth)))
		case d.Estimate == nil:
			result.Unanswered++
		default:
			value = d.Estimate.Value
			if d.Estimate.Low <= *target && *target <= d.Estimate.High {
				covered++
			}
		}
		truth, values, means = append(truth, *target), append(values, value), append(means, mean)
	}
	if len(truth) == 0 {
		return ValueMetrics{}, errNothingToEvaluate
	}
	result.Errors, result.Baseline = metrics.ErrorsOf(truth, values), metrics.ErrorsOf(truth, means).RMSE
	result.Coverage = float64(covered) / float64(len(truth))
	return result, nil
}
