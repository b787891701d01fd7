package train

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/model/modelfile"
	"github.com/doccls/doccls/internal/train/calibrate"
	"github.com/doccls/doccls/internal/train/plan"
)

// Recalibrate runs the driver's last step again: it returns old's machines with a
// calibration on the job's validation documents. Of the recipe it reads Learner,
// Balanced and Threads. A model that was balanced stays so.
func Recalibrate(ctx context.Context, old *model.Model, job Job) (Result, error) {
	docs, skipped, err := job.readValidation(ctx, old.Labels)
	if err != nil {
		return Result{}, err
	}
	if docs == nil {
		return Result{}, errNoValidation
	}
	for i := range docs {
		if len(docs[i].Labels) == 0 && !old.Multi && old.Regression == nil {
			return Result{}, fmt.Errorf("%s has no label", plan.Name(&docs[i], i))
		}
	}
	m := *old
	if old.Regression != nil {
		m.Regression = new(*old.Regression)
	}
	answers, err := Score(ctx, m.Scorer, docs, targetsFor(&m, docs), parallel.Threads(job.Threads))
	if err != nil {
		return Result{}, err
	}
	if !slices.Contains(answers.Known, true) {
		return Result{}, errors.New("the model knows nothing in any of the documents, so they cannot calibrate it")
	}
	outlook := calibrate.Assess(&m, answers, calibrate.Goal{Balanced: job.Balanced || old.Calibration.Balanced, Keep: mostAnswers})
	return Result{File: modelfile.Encode(&m), Outlook: outlook, Warnings: append(skipped, recalibrationWarnings(old, &m, docs)...)}, nil
}

// fewToCalibrate is about the fewest documents that tell more than the cautious first guess.
const fewToCalibrate = 100

func recalibrationWarnings(old, m *model.Model, docs []corpora.Document) (all []error) {
	unseen := make(map[string]bool)
	for _, doc := range docs {
		for _, label := range doc.Labels {
			if _, known := slices.BinarySearch(m.Labels, label); !known {
				unseen[label] = true
			}
		}
	}
	if len(unseen) > 0 {
		all = append(all, fmt.Errorf("the model never saw %s, and only training again can add a class", output.Some(slices.Sorted(maps.Keys(unseen)))))
	}
	if len(docs) < fewToCalibrate {
		all = append(all, fmt.Errorf("only %s to calibrate on; confidence needs about %d or more", output.Count(len(docs), "document"), fewToCalibrate))
	}
	if g := old.Regression; g != nil && len(docs) >= fewToCalibrate && m.Regression.HeldOut.RMSE < 0.7*g.HeldOut.RMSE {
		all = append(all, errors.New("the errors are far smaller than expected; if the model was trained on these documents, its interval will be too narrow"))
	}
	before, after := old.HeldOut, m.HeldOut
	expected := float64(before.Documents-before.Right) / float64(max(1, before.Documents)) * float64(after.Documents)
	if wrong := after.Documents - after.Right; expected >= 10 && float64(wrong) < expected/4 {
		all = append(all, fmt.Errorf("only %d answers are wrong where about %.0f were expected; "+
			"if the model was trained on these documents, its confidence will be too high", wrong, expected))
	}
	return all
}
