package metrics

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/doccls/doccls/internal/model"
)

// Values are a regression's scores on documents with targets.
type Values struct {
	model.Errors
	// Coverage is the share of the documents whose target lies within their interval.
	Coverage float64 `json:"coverage"`
	// Unanswered counts those that got no estimate. They count with the mean of
	// the training targets, and as outside their interval.
	Unanswered int `json:"unanswered"`
	// Baseline is the RMSE of always answering that mean.
	Baseline float64 `json:"baseline_rmse"`
}

// ErrorsOf compares a regression's values with as many true ones.
func ErrorsOf(truth, values []float64) model.Errors {
	if len(truth) == 0 {
		return model.Errors{}
	}
	n := float64(len(truth))
	return model.Errors{
		Documents: len(truth),
		RMSE:      floats.Distance(truth, values, 2) / math.Sqrt(n), MAE: floats.Distance(truth, values, 1) / n,
		Pearson: correlation(truth, values), Spearman: correlation(ranks(truth), ranks(values)),
	}
}

func correlation(x, y []float64) float64 {
	r := stat.Correlation(x, y, nil)
	if slices.Min(x) == slices.Max(x) || slices.Min(y) == slices.Max(y) || math.IsNaN(r) {
		return 0
	}
	return min(max(r, -1), 1)
}

// ranks gives equal values the mean of their ranks.
func ranks(values []float64) []float64 {
	order, ranks := make([]int, len(values)), make([]float64, len(values))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(values[i], values[j]) })
	for from, to := 0, 1; from < len(order); from, to = to, to+1 {
		for to < len(order) && values[order[to]] == values[order[from]] {
			to++
		}
		for _, i := range order[from:to] {
			ranks[i] = float64(from+1+to) / 2
		}
	}
	return ranks
}
