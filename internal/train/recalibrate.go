package train

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/train/calibrate"
	"github.com/doccls/doccls/internal/train/plan"
)

// Recalibrate runs the driver's last step again: it returns old's machines with a
// calibration on the job's validation documents. Of the recipe it reads Learner,
// Balanced and Threads. A model that was balanced stays so.
func Recalibrate(ctx context.Context, old *model.Model, job Job) (Result, error) {
	var labels []string
	head, labelled := old.Head.(*model.Classes)
	if labelled {
		labels = head.Labels
	}
	docs, warnings, err := job.readValidation(ctx, labels, old.Trained)
	if err != nil {
		return Result{}, err
	}
	if docs == nil {
		return Result{}, errNoValidation
	}
	unseen := make(map[string]bool)
	for i, doc := range docs {
		if labelled && len(doc.Labels) == 0 && !head.Multi {
			return Result{}, fmt.Errorf("%s has no label", plan.Name(&doc, i))
		}
		for _, label := range doc.Labels {
			if _, known := slices.BinarySearch(labels, label); !known {
				unseen[label] = true
			}
		}
	}
	if len(unseen) > 0 {
		warnings = append(warnings, fmt.Errorf("the model never saw %s, and only training again can add a class", output.Some(slices.Sorted(maps.Keys(unseen)))))
	}
	if len(docs) < fewToCalibrate {
		warnings = append(warnings, fmt.Errorf("only %s to calibrate on; confidence needs about %d or more", output.Count(len(docs), "document"), fewToCalibrate))
	}

	answers, err := job.answersOf(ctx, old, docs)
	if err != nil {
		return Result{}, err
	}
	if !slices.Contains(answers.Known, true) {
		return Result{}, errors.New("the model knows nothing in any of the documents, so they cannot calibrate it")
	}
	result := Result{Model: new(*old)}
	result.Outlook = assess(result.Model, answers, calibrate.Goal{Balanced: job.Balanced, Keep: mostAnswers})
	if len(old.Trained.Prints) == 0 && tooGood(old.Head, result.Model.Head) {
		warnings = append(warnings, errors.New("the answers are far better than expected; if the model was trained on these documents, it will be too sure"))
	}
	result.Warnings = warnings
	return result, nil
}

// fewToCalibrate is about the fewest documents that tell more than the cautious first guess.
const fewToCalibrate = 100

// tooGood reports whether a head's new answers look like those on its own training
// documents. That is all that can be said of a model with no sketch of them.
func tooGood(old, calibrated model.Head) (is bool) {
	switch old := old.(type) {
	case *model.Regression:
		after := calibrated.(*model.Regression).HeldOut
		is = after.Documents >= fewToCalibrate && after.RMSE < 0.7*old.HeldOut.RMSE
	case *model.Classes:
		before, after := old.HeldOut, calibrated.(*model.Classes).HeldOut
		expected := float64(before.Documents-before.Right) / float64(max(1, before.Documents)) * float64(after.Documents)
		is = expected >= 10 && float64(after.Documents-after.Right) < expected/4
	}
	return is
}
