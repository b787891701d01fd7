package classifier

import (
	"fmt"
	"math"
	"slices"

	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/train/metrics"
	"github.com/doccls/doccls/internal/train/plan"
)

// An Estimate is a regression's answer. The true value lies between Low and High
// for 90% of documents that are like the held-out ones.
type Estimate struct{ Value, Low, High float64 }

// A Regression describes a model that predicts a number.
type Regression struct {
	// Target is the column that it learned.
	Target string `json:"target"`
	// Mean and Deviation are the training targets' mean and standard deviation.
	Mean      float64 `json:"mean"`
	Deviation float64 `json:"deviation"`
	// Radius is how far each interval reaches on either side of its value.
	Radius float64 `json:"radius"`
	// HeldOut has the RMSE, MAE and correlations of the documents from which the Radius comes.
	HeldOut model.Errors `json:"held_out"`
}

// valueHead is the head of a regression.
type valueHead struct{ *model.Regression }

func (valueHead) conclude(*verdict) (class int, probability float64) { return 0, 1 }

func (h valueHead) answer(v *verdict, _ []float64) Answer {
	value, radius := h.Value(v.scores[0]), h.Radius
	if v.familiarity < 0 { // The value then says no more than the mean does.
		radius = max(radius, 2*h.Deviation+math.Abs(value-h.Mean))
	}
	return Answer{Estimate: &Estimate{value, value - radius, value + radius}}
}

func (valueHead) blank() Decision { return Decision{regression: true} }

func (h valueHead) score(int) (label string, machine int, offset, scale float64) {
	return "", 0, h.Mean, h.Deviation
}

func (h valueHead) describe(info *Info) {
	info.Regression = &Regression{Target: h.Target, Mean: h.Mean, Deviation: h.Deviation, Radius: h.Radius, HeldOut: h.HeldOut}
	info.HeldOut = HeldOut{Recipes: info.HeldOut.Recipes, Latest: info.HeldOut.Latest}
}

func (h valueHead) tally() tally { return &valueTally{mean: h.Mean} }

type valueTally struct {
	mean                float64
	truth, values       []float64
	covered, unanswered int
}

func (t *valueTally) add(d *Decision) (bool, error) {
	target, value := d.Document.Target, t.mean
	switch {
	case target == nil || math.IsNaN(*target) || math.IsInf(*target, 0):
		return false, fmt.Errorf("%s has no finite target", plan.Name(&d.Document, len(t.truth)))
	case d.Estimate == nil:
		t.unanswered++
	default:
		value = d.Estimate.Value
		if d.Estimate.Low <= *target && *target <= d.Estimate.High {
			t.covered++
		}
	}
	t.truth, t.values = append(t.truth, *target), append(t.values, value)
	return false, nil
}

func (t *valueTally) result() Metrics {
	n := len(t.truth)
	return Metrics{Documents: n, Values: &metrics.Values{
		Errors: metrics.ErrorsOf(t.truth, t.values), Baseline: metrics.ErrorsOf(t.truth, slices.Repeat([]float64{t.mean}, n)).RMSE,
		Coverage: float64(t.covered) / float64(max(1, n)), Unanswered: t.unanswered,
	}}
}
