package train

import (
	"github.com/doccls/doccls/internal/document"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/train/calibrate"
	"github.com/doccls/doccls/internal/train/plan"
	"github.com/doccls/doccls/internal/train/problem"
)

// A task is what training needs to know of the thing that it learns: [classes], or a [number].
type task interface {
	// targets numbers the documents' labels, or standardises their targets.
	targets(docs []document.Document) problem.Targets
	// testable returns those of a fold of docs that a fit to the others can be tested on.
	testable(d *Dataset, docs, fold []int) []int
	// wanted returns how many held-out answers calibrate the model of a plan.
	wanted(d *Dataset, p plan.Plan, docs []int) int
	// loss judges a trial on its splits. noise is as in an [entry].
	loss(d *Dataset, t Trial, splits []Split) (loss, noise float64)
	// misses returns how wrong each answer is, and inUnits words their mean for a user.
	misses(a calibrate.Answers) []float64
	inUnits(mean float64) float64
	// calibrated returns the task's head, fitted to held-out answers.
	calibrated(a calibrate.Answers, goal calibrate.Goal) (model.Head, calibrate.Outlook)
	// largest returns the head with as much in it as a plan's calibration may put there.
	largest(p plan.Plan) model.Head
	// doubts returns warnings about the data and the calibration. named says that
	// class lines were among the documents.
	doubts(named bool) []error
}

func taskOf(head model.Head) (t task) {
	switch head := head.(type) {
	case *model.Classes:
		t = classes{head}
	case *model.Regression:
		t = number{head}
	}
	return t
}
