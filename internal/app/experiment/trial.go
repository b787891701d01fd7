package experiment

import (
	"context"
	"math"
	"slices"

	"github.com/doccls/doccls/internal/base/alloc"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/train"
	"github.com/doccls/doccls/internal/train/calibrate"
	"github.com/doccls/doccls/internal/train/metrics"
	"github.com/doccls/doccls/internal/train/plan"
)

// An outcome is a trial with its single answers, which the paired test needs.
type outcome struct {
	Trial
	// Right has a '1' for each held-out document that was answered rightly, and
	// a '0' for each other.
	Right string `json:"right"`
	// Misses take its place in a regression, with the size of each error.
	Misses []float64 `json:"misses,omitempty"`
	held   []int
}

// merit says how good the answer for the kth held-out document was.
func (o outcome) merit(k int) float64 {
	if o.Misses != nil {
		return -o.Misses[k]
	}
	return float64(o.Right[k] - '0')
}

// try returns one outcome for each of the task's values of C.
func try(ctx context.Context, data *train.Dataset, t task, recipe plan.Recipe) ([]outcome, error) {
	s := train.Split{Train: t.train, Test: t.held}
	if t.share < 1 {
		s.Train = data.HoldOut(s.Train, 1-t.share, t.seed).Train
	}
	p, err := data.Choose(ctx, recipe, s.Train)
	if err != nil {
		return nil, err
	}
	p.AllScores = true // each class's ranking is judged
	fits, err := data.Try(ctx, p, s)
	if err != nil {
		return nil, err
	}
	outcomes := make([]outcome, len(fits))
	for i, fit := range fits {
		o := &outcomes[i]
		o.Trial = Trial{
			Candidate: t.family, Seed: t.seed, Fold: t.fold, Share: t.share,
			TrainDocuments: len(s.Train), HeldDocuments: len(t.held), Converged: fit.Converged,
			Fit: Fit{FittedKernel: p.Kernel.String(), FittedC: fit.C, Features: fit.Features, Bytes: fit.Bytes, Seconds: fit.Elapsed.Seconds()},
		}
		if t.cs != nil {
			o.C = t.cs[i]
		}
		if !t.family.method().TakesC {
			o.FittedC = 0
		}
		if recipe.Method().Regresses {
			o.Scores, o.Misses = judgeValues(data, fit)
		} else {
			o.Scores, o.Right = judge(data, s, fit, recipe.Balanced)
		}
	}
	return outcomes, nil
}

// judge scores a fit's answers. Each half of the held-out documents is answered
// with a calibration learned on the other half: one learned on the same
// documents would flatter both the calibration error and any thresholds
// or offsets.
func judge(data *train.Dataset, s train.Split, fit train.Trial, balanced bool) (Scores, string) {
	held := s.Test
	var calibrations [2]model.Calibration
	for half := range calibrations {
		var others []int
		for i := 1 - half; i < len(held); i += 2 {
			others = append(others, i)
		}
		scores, targets := alloc.Pick(fit.Rows, others), data.Targets.Subset(alloc.Pick(held, others))
		if balanced {
			calibrations[half] = calibrate.Balance(scores, targets, data.Counts(s.Train))
		} else {
			calibrations[half] = calibrate.Fit(scores, targets)
		}
	}
	names := func(classes []int32) []string {
		labels := make([]string, len(classes))
		for i, class := range classes {
			labels[i] = data.Labels[class]
		}
		return labels
	}
	var tally metrics.Tally
	ranking := metrics.NewRanking(len(data.Labels), math.MaxInt) // The fit holds as many scores.
	right := make([]byte, len(held))
	p := make([]float64, len(data.Labels))
	for i, doc := range held {
		var chosen []int32
		var confidences []float64
		confidence := 0.0
		if fit.Known[i] {
			calibrations[i%2].Probabilities(fit.Rows[i].Scores, p)
			chosen, confidences, confidence = calibrations[i%2].Chosen(p), p, slices.Max(p)
		}
		truth := data.Targets.Of[doc]
		tally.Add(names(truth), names(chosen), confidence)
		ranking.Add(truth, 0, confidences)
		right[i] = '0'
		if slices.Equal(truth, slices.Sorted(slices.Values(chosen))) {
			right[i] = '1'
		}
	}
	return scoresOf(tally.Result().Ranked(ranking, data.Labels)), string(right)
}
